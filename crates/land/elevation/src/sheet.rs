//! Lays a file on a projection in which its lengths are true: its own if that will do, or else one about its centre.

use crate::World;
use crate::resample::Mapping;
use landwright_core::{Crs, Error, Place, Point, Result, bounds};
use landwright_formats::{Chart, Georeference, System, local};
use libm::{atan2, hypot};
use std::sync::Arc;

/// What a length may be out by at the centre. Survey grids such as UTM keep within it.
const TOLERANCE: f64 = 1e-3;

/// East-west lengths that are wrong by more than this at an edge earn a note.
const NOTABLE_STRETCH: f64 = 0.05;

/// A projection that stretches its file more than this is not the one that the file is in.
const MOST_SCALE: f64 = 100.0;

/// The points along each side at which an outline is followed.
const OUTLINE_POINTS: usize = 16;

/// A file's rectangle in a projected system.
pub struct SourceSheet {
    /// With the rectangle's north-west corner.
    origin: Place,
    pub extent_m: [f64; 2],
    /// The width and height of the file's cell in the middle.
    pub spacing_m: [f64; 2],
    /// From metres east and south of that corner.
    pub mapping: Mapping,
    /// Whether the system is the file's own.
    pub is_file: bool,
}

/// A file, and how it lies on the ground at its centre.
struct Located<'a> {
    georeference: &'a Georeference,
    size: [f64; 2],
    chart: Chart,
    /// Metres east and north for a unit of x, and for one of y.
    units_m: [Point; 2],
}

/// Points around a rectangle that has a corner at 0.
pub fn outline([width, height]: [f64; 2]) -> impl Iterator<Item = Point> {
    let shares = (0..=OUTLINE_POINTS).map(|point| point as f64 / OUTLINE_POINTS as f64);
    shares.flat_map(move |share| {
        [
            [share * width, 0.0],
            [share * width, height],
            [0.0, share * height],
            [width, share * height],
        ]
    })
}

fn off_the_globe(Georeference { north_west: [west, north], .. }: &Georeference) -> Error {
    Error::input(
        format!("the file's corner ({west:?}, {north:?}) and size are not those of a globe"),
        "name its true system with gdal_translate -a_srs, or set `cell_size`",
    )
}

impl SourceSheet {
    pub fn new(
        georeference: &Georeference,
        size: [usize; 2],
        world: Option<&World>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let size = size.map(|count| count as f64);
        let centre = georeference.at(size.map(|count| 0.5 * count));
        let located = Chart::of(&georeference.system).and_then(|chart| {
            let chart = chart.around(centre);
            Some(Located { georeference, size, units_m: chart.units_m(centre)?, chart })
        });
        let mut own_notes = Vec::new();
        let sheet = match (&georeference.system, &located) {
            (System::Degrees(_), Some(file)) if file.is_on_globe() => {
                file.on_local_projection(&mut own_notes)?
            }
            (System::Degrees(_), _) => return Err(off_the_globe(georeference)),
            (&System::Projected { ref crs, units_per_metre }, file) => {
                let origin = Place {
                    crs: crs.clone(),
                    corner: georeference.north_west,
                    units_per_metre,
                    scale: 1.0,
                };
                match file {
                    Some(file) => file.on_true_projection(origin, &mut own_notes)?,
                    None => Self::as_stated(georeference, size, origin, &mut own_notes),
                }
            }
        };
        let is_apart = |world: &&World| {
            (&world.place.crs, world.place.units_per_metre)
                != (&sheet.origin.crs, sheet.origin.units_per_metre)
        };
        let Some(file) = located else {
            notes.append(&mut own_notes);
            return Ok(sheet);
        };
        if file.chart.is_adrift() {
            notes.push("the shift of the file's datum is not known, so it may lie some hundred metres from its place on Earth".into());
        }
        if let Some((world, chart)) =
            world.filter(is_apart).and_then(|world| Some((world, Chart::of_place(&world.place)?)))
        {
            notes.push("projected onto the first import".into());
            return file.in_world(world, chart);
        }
        notes.append(&mut own_notes);
        Ok(sheet)
    }

    /// For a system whose projection is not known.
    fn as_stated(
        georeference: &Georeference,
        size: [f64; 2],
        mut origin: Place,
        notes: &mut Vec<String>,
    ) -> Self {
        if origin.crs != Crs::Local && origin.crs != Place::default().crs {
            notes.push("the file's projection is not known, or does not reach its place; took its lengths as true".into());
        }
        if georeference.is_turned() {
            notes.push("the grid is turned in a system that has no tie to the Earth; kept its cells, and not its position".into());
            origin = Place { crs: Crs::Local, corner: [0.0; 2], ..origin };
        }
        Self::of_file(georeference, size, origin)
    }

    fn of_file(georeference: &Georeference, size: [f64; 2], origin: Place) -> Self {
        let spacing_m = georeference.steps().map(|[x, y]| hypot(x, y) / origin.units_per_metre);
        let mapping = Mapping::Separable(
            spacing_m.map(|side_m| Arc::new(move |along_m: f64| along_m / side_m) as _),
        );
        Self {
            origin,
            extent_m: [0, 1].map(|axis| size[axis] * spacing_m[axis]),
            spacing_m,
            mapping,
            is_file: true,
        }
    }

    /// The place of a world `height_m` tall, set in by `margin_m` from the north-west corner.
    pub fn place(&self, margin_m: [f64; 2], height_m: f64) -> Place {
        let Place { units_per_metre, corner: [west, north], .. } = self.origin;
        let [east, down] = margin_m.map(|margin_m| margin_m * units_per_metre);
        Place {
            corner: [west + east, north - down - height_m * units_per_metre],
            ..self.origin.clone()
        }
    }
}

/// The place at a corner of a local system, and its chart.
fn charted(system: System) -> Option<(Place, Chart)> {
    let chart = Chart::of(&system)?;
    let System::Projected { crs, .. } = system else { return None };
    Some((Place { crs, ..Place::default() }, chart))
}

impl Located<'_> {
    fn degrees_at(&self, cells: Point) -> Result<Point> {
        self.chart
            .unproject(self.georeference.at(cells))
            .ok_or_else(|| off_the_globe(self.georeference))
    }

    /// Samples may lie on a pole, and both ends of a row on one meridian.
    fn is_on_globe(&self) -> bool {
        let inner = |[x, y]: Point| {
            self.georeference
                .at([x.max(1.0).min(self.size[0] - 1.0), y.max(1.0).min(self.size[1] - 1.0)])
        };
        let [[west, south], [east, north]] = bounds(outline(self.size).map(inner));
        north <= 90.0
            && south >= -90.0
            && (north + south).abs() < 180.0
            && east - west <= 360.0
            && west.abs() <= 720.0
    }

    /// Metres east and north from one column to the next, and from one row to the next.
    fn steps_m(&self) -> [Point; 2] {
        let [along_x, along_y] = self.units_m;
        self.georeference
            .steps()
            .map(|[x, y]| [0, 1].map(|axis| x * along_x[axis] + y * along_y[axis]))
    }

    fn spacing_m(&self) -> [f64; 2] {
        self.steps_m().map(|[east, north]| hypot(east, north))
    }

    fn on_true_projection(&self, origin: Place, notes: &mut Vec<String>) -> Result<SourceSheet> {
        // The ground under a metre of the map: the mean over all directions, and how far any direction is from that.
        let [[a, b], [c, d]] =
            self.units_m.map(|unit_m| unit_m.map(|part| 0.5 * part * origin.units_per_metre));
        let (mean, spread) = (hypot(a + d, b - c), hypot(a - d, b + c));
        let is_true = (mean - 1.0).abs() + spread <= TOLERANCE;
        if !(1.0 / MOST_SCALE..MOST_SCALE).contains(&mean) {
            return Ok(SourceSheet::as_stated(self.georeference, self.size, origin, notes));
        }
        if self.georeference.is_turned()
            || !is_true && (self.chart.is_cylindrical() || spread > TOLERANCE * mean)
        {
            return self.on_local_projection(notes);
        }
        // Rounded, so that the file that a build writes has the same.
        let scale = if is_true { 1.0 } else { (1e6 / mean).round() / 1e6 };
        if !is_true {
            notes.push(format!("a metre on the ground is {scale:.4} m in the file's projection; took its cells at their true size"));
        }
        Ok(SourceSheet::of_file(
            self.georeference,
            self.size,
            Place { units_per_metre: scale * origin.units_per_metre, scale, ..origin },
        ))
    }

    fn on_local_projection(&self, notes: &mut Vec<String>) -> Result<SourceSheet> {
        let is_upright = self.chart.is_cylindrical() && !self.georeference.is_turned();
        let (sheet, [longitude, latitude], is_stretched) =
            if is_upright { self.on_cylinder()? } else { self.on_turned_plane()? };
        let source = if matches!(self.georeference.system, System::Degrees(_)) {
            "degrees"
        } else {
            "the file's grid"
        };
        let caveat = if is_stretched {
            "; widths are over 5% out at the northern or southern edge"
        } else {
            ""
        };
        notes.push(format!("projected {source} to metres about latitude {latitude:.3}, longitude {longitude:.3}{caveat}"));
        Ok(sheet)
    }

    /// Gives the sheet, its centre, and whether its edges are far from true.
    fn on_cylinder(&self) -> Result<(SourceSheet, Point, bool)> {
        let [west, north] = self.degrees_at([0.0; 2])?;
        let [east, south] = self.degrees_at(self.size)?;
        let centre @ [longitude, latitude] = [0.5 * (west + east), 0.5 * (north + south)];
        let system = local::cylinder(self.chart.figure(), centre, north.abs().max(south.abs()));
        let (place, chart) = charted(system).ok_or_else(|| off_the_globe(self.georeference))?;
        let [top, bottom] = [north, south].map(|latitude| chart.project([longitude, latitude])[1]);
        let width_m = (east - west) * chart.project([longitude + 1.0, latitude])[0];
        let units_m = self.chart.units_m(self.chart.project(centre)).unwrap_or(self.units_m);
        let spacing_m = Located { units_m, chart: self.chart.clone(), ..*self }.spacing_m();

        let (own, georeference, columns) =
            (self.chart.clone(), self.georeference.clone(), self.size[0]);
        let row = move |down_m: f64| {
            let degrees = chart.unproject([0.0, top - down_m]).unwrap_or(centre);
            georeference.cells_at(own.project(degrees))[1]
        };
        let mapping = Mapping::Separable([
            Arc::new(move |across_m| across_m / width_m * columns),
            Arc::new(row),
        ]);
        let origin = Place { corner: [-0.5 * width_m, top], ..place };
        let cosine = |degrees: f64| libm::cos(degrees.to_radians());
        let is_stretched = [north, south]
            .iter()
            .any(|&edge| (cosine(edge) / cosine(latitude) - 1.0).abs() > NOTABLE_STRETCH);
        let centre = [(longitude + 180.0).rem_euclid(360.0) - 180.0, latitude];
        Ok((
            SourceSheet {
                origin,
                extent_m: [width_m, top - bottom],
                spacing_m,
                mapping,
                is_file: false,
            },
            centre,
            is_stretched,
        ))
    }

    /// The largest rectangle within the file, turned as the file is.
    fn on_turned_plane(&self) -> Result<(SourceSheet, Point, bool)> {
        const ROUNDS: usize = 4;
        let centre = self.degrees_at(self.size.map(|count| 0.5 * count))?;
        let spacing_m = self.spacing_m();
        let [across, down] =
            [0, 1].map(|axis| self.steps_m()[axis].map(|part| part / spacing_m[axis]));
        // Where rows and columns do not cross squarely on the ground, each gives way by half.
        let bearing_deg = atan2(-down[0] - across[1], across[0] - down[1]).to_degrees();
        let system = local::turned(self.chart.figure(), centre, bearing_deg);
        let (place, chart) = charted(system).ok_or_else(|| off_the_globe(self.georeference))?;
        let [x, y] = chart.project(centre);
        let sheet = |extent_m: [f64; 2]| {
            let origin =
                Place { corner: [x - 0.5 * extent_m[0], y + 0.5 * extent_m[1]], ..place.clone() };
            self.warped(origin, chart.clone(), extent_m)
        };
        let mut extent_m = [0, 1].map(|axis| self.size[axis] * spacing_m[axis]);
        for _ in 0..ROUNDS {
            let mapping = sheet(extent_m).mapping;
            let [low, high] = bounds(outline(extent_m).map(|at| mapping.apply(at)));
            // The outer samples lie half a cell within the edge.
            let excess =
                |axis: usize| ((-low[axis]).max(high[axis] - self.size[axis]) - 0.5).max(0.0);
            extent_m =
                [0, 1].map(|axis| extent_m[axis] / (1.0 + 2.0 * excess(axis) / self.size[axis]));
        }
        Ok((sheet(extent_m), centre, false))
    }

    /// The part of a world that the file covers.
    fn in_world(&self, World { place, bounds_m }: &World, chart: Chart) -> Result<SourceSheet> {
        let corners = outline(self.size)
            .map(|cells| Ok(place.unproject(chart.project(self.degrees_at(cells)?))));
        let [low, high] = bounds(corners.collect::<Result<Vec<_>>>()?.into_iter());
        let [low, high] = [
            [0, 1].map(|axis| low[axis].max(bounds_m[0][axis])),
            [0, 1].map(|axis| high[axis].min(bounds_m[1][axis])),
        ];
        if !(low[0] < high[0] && low[1] < high[1]) {
            let help = "list both files as one import's `path`, or give `cell_size` to stretch this one over the world";
            return Err(Error::input("this file lies outside the first import", help));
        }
        let origin = Place { corner: place.project([low[0], high[1]]), ..place.clone() };
        Ok(self.warped(origin, chart, [high[0] - low[0], high[1] - low[1]]))
    }

    fn warped(&self, origin: Place, chart: Chart, extent_m: [f64; 2]) -> SourceSheet {
        let (own, georeference, corner) =
            (self.chart.clone(), self.georeference.clone(), origin.clone());
        let to_file = move |[across_m, down_m]: Point| {
            let degrees = chart.unproject(corner.project([across_m, -down_m]));
            degrees.map_or([f64::NAN; 2], |degrees| georeference.cells_at(own.project(degrees)))
        };
        SourceSheet {
            origin,
            extent_m,
            spacing_m: self.spacing_m(),
            mapping: Mapping::Warp(Arc::new(to_file)),
            is_file: false,
        }
    }
}
