//! What people need to know of the land, cell by cell.

use crate::cells::{NONE, SurveyCells, quantile};
use landwright_core::maths::{max, smoothstep};
use landwright_core::{Class, Grid, Paths, Point, Raster, Rect, SegmentIndex};
use landwright_geometry::rasterize;
use landwright_terrain::blur::smoothed;
use landwright_terrain::distance::to_marked;
use landwright_terrain::surface;
use rayon::prelude::*;
use std::sync::Arc;

/// A finer request's shore stays within this many samples of a coarser one's.
const SHORE_PLAY: f32 = 3.0;

/// A sample is wet if a river crosses any part of it, and the river bends further at finer sizes.
const RIVER_PLAY: f64 = 2.0;

/// Within this many samples of still water, a site must stand this high above it.
const FREEBOARD: (f32, f32) = (9.0, 1.5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SurfaceKind {
    /// With its rivers.
    Land,
    Lake,
    Sea,
    Outside,
}

/// The samples of a land on one grid.
pub struct Samples {
    pub grid: Grid,
    pub height_m: Arc<Raster>,
    pub water_m: Arc<Raster>,
    /// 1 on it.
    pub sea: Arc<Raster>,
    /// In the detail of that grid.
    pub rivers: Arc<Paths>,
}

impl Samples {
    pub fn surfaces(&self) -> Vec<SurfaceKind> {
        let rect = self.grid.rect;
        let mut beds = Raster::filled(self.grid.rect.width, self.grid.rect.height, 0.0);
        rasterize::lines(
            &SegmentIndex::new(&self.rivers),
            1.6 * self.grid.spacing_m() as f32,
            &self.grid,
            &mut beds,
        );
        let surface = |at: usize| {
            let (z, depth_m) = (self.height_m.values[at], self.water_m.values[at]);
            let (x, y) = ((at % rect.width) as i64, (at / rect.width) as i64);
            // A river's line runs on a little way into a lake.
            let is_open = || {
                (0..9).all(|step| self.water_m.clamped(x + step % 3 - 1, y + step / 3 - 1) > 0.0)
            };
            match depth_m > 0.0 {
                _ if z.is_nan() => SurfaceKind::Outside,
                true if self.sea.values[at] > 0.0 => SurfaceKind::Sea,
                true if beds.values[at] == 0.0 || is_open() => SurfaceKind::Lake,
                _ => SurfaceKind::Land,
            }
        };
        (0..rect.area()).into_par_iter().map(surface).collect()
    }

    /// The top of the ground or of its water, with 0 outside the data.
    pub fn top_m(&self) -> Raster {
        let Rect { width, height, .. } = self.grid.rect;
        Raster::from_fn(width, height, |x, y| {
            Some(self.height_m.at(x, y) + self.water_m.at(x, y))
                .filter(|z| !z.is_nan())
                .unwrap_or(0.0)
        })
    }
}

/// The rise for each metre.
pub fn slopes(height_m: &Raster, cell_m: f64) -> Raster {
    let padded = height_m.crop(Rect::sized(height_m.width, height_m.height).padded(1));
    surface::measure(&padded, cell_m as f32, surface::Neighbourhood::slope)
}

/// From 0 on low plains to about 1 in the highest and steepest country, taken over `sigma` cells.
/// Without `peaks_m`, the whole land is its own measure.
pub fn ruggedness(
    height_m: &Raster,
    cell_m: f64,
    sigma: f64,
    is_land: impl Fn(usize) -> bool,
    peaks_m: Option<f32>,
) -> Raster {
    /// The steepest country rises by the height of its peaks in so many `sigma`.
    const STEEPEST_RUN: f64 = 4.0;
    /// Country with less relief than this within `sigma` has no mountains, however flat the rest.
    const LEAST_RELIEF_M: f64 = 60.0;
    const LEAST_SPAN_M: f32 = 600.0;
    let slope = smoothed(&slopes(height_m, cell_m), sigma);
    let level = smoothed(height_m, 0.5 * sigma);
    let on_land = |raster: &Raster, share| {
        quantile(
            (0..raster.values.len())
                .step_by(3)
                .filter(|&at| is_land(at))
                .map(|at| raster.values[at]),
            share,
        )
    };
    let (steep, low_m, high_m) = match peaks_m {
        Some(peaks_m) => (peaks_m / (STEEPEST_RUN * sigma * cell_m) as f32, 0.0, peaks_m),
        None => (on_land(&slope, 0.97), on_land(&level, 0.05), on_land(&level, 0.99)),
    };
    let steep = max(steep, (LEAST_RELIEF_M / (sigma * cell_m)).min(0.2) as f32);
    Raster::from_fn(slope.width, slope.height, |x, y| {
        0.55 * slope.at(x, y) / steep
            + 0.45 * (level.at(x, y) - low_m) / max(high_m - low_m, LEAST_SPAN_M)
    })
}

/// Ruggedness from which country is hills, and mountains.
pub const HILLS: f32 = 0.33;
pub const MOUNTAINS: f32 = 0.56;

/// What grows, on the survey's own cells.
pub struct Vegetation {
    pub fertility: Arc<Raster>,
    /// Woods stand where this is over a half.
    pub woods: Arc<Raster>,
    pub biomes: Arc<Raster>,
    /// Where this is over a half, people take the world to end.
    pub wilds: Arc<Raster>,
    /// Empty if there are no biomes.
    pub legend: Arc<[Class]>,
}

pub struct Survey {
    pub cells: SurveyCells,
    /// Two along each side of a cell.
    pub fine: Samples,
    pub cover: Vegetation,
    pub surface: Vec<SurfaceKind>,
    /// The share of each cell that is not under still water.
    pub dry: Raster,
    /// Whether its middle is dry at every size from the default up.
    pub is_safe: Vec<bool>,
    pub height_m: Raster,
    pub slope: Raster,
    pub ruggedness: Raster,
    /// From 0 to 1 on the crests that stand out most.
    pub ridge: Raster,
    /// The widest river that crosses it. A river's cells join by their sides.
    pub river_m: Raster,
    /// The cells of each landmass, the largest first.
    pub landmasses: Vec<Vec<u32>>,
    pub landmass_of: Vec<u32>,
}

impl Survey {
    /// `courses` are the rivers in far more detail. `sample_m` is the widest sample that must find towns dry.
    /// `peaks_m` is the height of high mountains, where that is not to be measured.
    pub fn new(
        cells: SurveyCells,
        fine: Samples,
        cover: Vegetation,
        (courses, sample_m): (&Paths, f64),
        peaks_m: Option<f32>,
    ) -> Self {
        let (surfaces, top_m, cell_m) = (fine.surfaces(), fine.top_m(), cells.spacing_m());
        let quarters = |cell: usize| {
            let [x, y] = cells.place(cell).map(|at| 2 * at as usize);
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| (y + j) * top_m.width + x + i)
        };
        let count = |cell: usize, wanted: SurfaceKind| {
            let is_wild = cover.wilds.values[cell] > 0.5;
            let surface = |at: usize| if is_wild { SurfaceKind::Outside } else { surfaces[at] };
            quarters(cell).iter().filter(|&&at| surface(at) == wanted).count()
        };
        let commonest = |cell: usize| {
            [SurfaceKind::Outside, SurfaceKind::Lake, SurfaceKind::Sea, SurfaceKind::Land]
                .into_iter()
                .max_by_key(|&kind| count(cell, kind))
        };
        let surface: Vec<SurfaceKind> = (0..cells.count()).filter_map(commonest).collect();
        let height_m = cells
            .raster(|cell| 0.25 * quarters(cell).iter().map(|&at| top_m.values[at]).sum::<f32>());
        let is_land = |cell: usize| surface[cell] == SurfaceKind::Land;

        let mut landmasses = cells.parts(is_land);
        landmasses.sort_by_key(|part| std::cmp::Reverse(part.len()));
        let mut landmass_of = vec![NONE; cells.count()];
        for (number, part) in (0..).zip(&landmasses) {
            part.iter().for_each(|&cell| landmass_of[cell as usize] = number);
        }
        let mut is_safe =
            clear_of_shores(cells, &surfaces, &top_m, (sample_m / fine.grid.spacing_m()) as f32);
        for segment in courses.0.iter().flat_map(|river| river.segments()) {
            let reach_m =
                RIVER_PLAY * sample_m + f64::from(max(segment.from.width_m, segment.to.width_m));
            segment.cells(&cells.0, reach_m).for_each(|(cell, centre_m)| {
                is_safe[cell] &= segment.nearest(centre_m).1 > reach_m
            });
        }
        Self {
            dry: cells.raster(|cell| 0.25 * count(cell, SurfaceKind::Land) as f32),
            slope: slopes(&height_m, cell_m),
            ruggedness: ruggedness(
                &height_m,
                cell_m,
                cells.0.rect.width as f64 / 170.0,
                is_land,
                peaks_m,
            ),
            ridge: ridges(&height_m, is_land, peaks_m),
            river_m: river_widths(cells, &fine.rivers),
            cells,
            fine,
            cover,
            surface,
            is_safe,
            height_m,
            landmasses,
            landmass_of,
        }
    }

    #[inline]
    pub fn is_land(&self, cell: usize) -> bool {
        self.surface[cell] == SurfaceKind::Land
    }

    /// The top of the ground or of its water, between the fine samples.
    pub fn top_at(&self, position_m: Point) -> f32 {
        let at = self.fine.grid.lattice.index(position_m);
        Some(self.fine.height_m.bilinear(at) + self.fine.water_m.bilinear(at))
            .filter(|z| !z.is_nan())
            .unwrap_or(0.0)
    }

    /// Whether the fine sample under a place is dry.
    pub fn is_dry_at(&self, position_m: Point) -> bool {
        let [x, y] = self.fine.grid.lattice.index(position_m).map(|at| (at + 0.5).floor() as i64);
        self.fine.water_m.clamped(x, y) <= 0.0 && !self.fine.height_m.clamped(x, y).is_nan()
    }

    pub fn biome(&self, cell: usize) -> &str {
        self.cover
            .legend
            .get(self.cover.biomes.values[cell] as usize)
            .map_or("", |class| &class.name)
    }

    pub fn bytes(&self) -> usize {
        20 * self.height_m.bytes()
    }
}

/// `widest` is the width of the widest sample that counts, in fine ones.
fn clear_of_shores(
    cells: SurveyCells,
    surfaces: &[SurfaceKind],
    top_m: &Raster,
    widest: f32,
) -> Vec<bool> {
    let is_still: Vec<bool> =
        surfaces.iter().map(|&surface| surface != SurfaceKind::Land).collect();
    // Without a shore it is infinite, which cannot be interpolated.
    let inland = to_marked(top_m.width, top_m.height, &is_still).mapped(|cells| cells.min(1e9));
    let (reach, freeboard_m) = FREEBOARD;
    let fine = SurveyCells(cells.0.with_rect(Rect::sized(top_m.width, top_m.height)));
    let is_clear = |cell: usize| {
        let corner = cells.place(cell).map(|at| 2.0 * f64::from(at) + 0.5);
        let (samples, z) = (inland.bilinear(corner), top_m.bilinear(corner));
        let near = fine.around(corner[1] as usize * top_m.width + corner[0] as usize, reach);
        samples >= SHORE_PLAY * widest
            && (samples > reach
                || near
                    .filter(|&(at, _)| is_still[at])
                    .all(|(at, _)| z > top_m.values[at] + freeboard_m))
    };
    (0..cells.count()).into_par_iter().map(is_clear).collect()
}

/// By how far each cell stands above those around it (Weiss 2001).
fn ridges(height_m: &Raster, is_land: impl Fn(usize) -> bool, peaks_m: Option<f32>) -> Raster {
    /// The boldest crests stand out by this share of the height of the peaks.
    const BOLDEST: f32 = 0.06;
    let around_m = smoothed(height_m, 2.5);
    let above_m = |cell: usize| height_m.values[cell] - around_m.values[cell];
    let measured_m =
        || quantile((0..height_m.values.len()).filter(|&cell| is_land(cell)).map(above_m), 0.95);
    let high_m = max(peaks_m.map_or_else(measured_m, |peaks_m| BOLDEST * peaks_m), 0.1);
    let values = (0..height_m.values.len()).map(|cell| smoothstep(0.0, high_m, above_m(cell)));
    Raster::new(height_m.width, height_m.height, values.collect())
}

fn river_widths(cells: SurveyCells, rivers: &Paths) -> Raster {
    let (mut widths, half_m) = (cells.raster(|_| 0.0), 0.501 * cells.spacing_m());
    for segment in rivers.0.iter().flat_map(|river| river.segments()) {
        let width_m = max(segment.to.width_m, 0.1);
        for (cell, [x, y]) in segment.cells(&cells.0, half_m + 0.5 * f64::from(width_m)) {
            let is_crossed =
                segment.within([x - half_m, y - half_m], [x + half_m, y + half_m]).is_some();
            if is_crossed || segment.nearest([x, y]).1 < 0.5 * f64::from(width_m) {
                widths.values[cell] = max(widths.values[cell], width_m);
            }
        }
    }
    widths
}
