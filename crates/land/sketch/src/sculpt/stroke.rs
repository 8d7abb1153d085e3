//! One stroke of `sculpt`, as it was written, and the ground that it covers.

use landwright_core::maths::{lerp, max};
use landwright_core::{Error, Grid, Location, Point, Raster, Result, edges};
use landwright_geometry::line::{Pieces, distance};

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Tool {
    Peak,
    Ridge,
    Valley,
    Raise,
    Flatten,
    Smooth,
}

#[derive(Clone)]
pub struct Stroke {
    pub name: String,
    pub tool: Tool,
    pub points_m: Vec<Point>,
    /// One for each point, or none.
    pub heights_m: Vec<f32>,
    pub widths_m: Vec<f32>,
    pub at: Location,
}

impl Stroke {
    /// An error that names it. `fault` completes a sentence about it.
    pub fn refused(&self, fault: &str, help: impl Into<String>) -> Error {
        Error::input(format!("the {} `{}` {fault}", self.tool, self.name), help).at(self.at.clone())
    }

    pub fn check(&self, grid: &Grid) -> Result<()> {
        let [low, high] = grid.bounds_m();
        let is_beside = |axis: usize| {
            self.points_m.iter().all(|at| at[axis] < low[axis])
                || self.points_m.iter().all(|at| at[axis] > high[axis])
        };
        if (0..2).any(is_beside) {
            let help = format!(
                "write metres east and north, from {} to {}",
                crate::show(low),
                crate::show(high)
            );
            return Err(self.refused("lies outside the world", help));
        }
        match (self.tool, self.heights_m.is_empty()) {
            (Tool::Smooth, false) => {
                Err(self.refused("has a `height`", "leave it out, or use the kind `flatten`"))
            }
            (Tool::Raise, true) => Err(self
                .refused("has no `height`", "say how many metres it adds, such as `height = 40`")),
            _ => Ok(()),
        }
    }
}

/// A point of a stroke with all that it says there.
#[derive(Clone, Copy)]
pub struct Knot {
    pub at: Point,
    pub height_m: f32,
    /// How far from the line it acts.
    pub radius_m: f32,
}

/// A stroke whose heights and widths are all known.
#[derive(Clone)]
pub struct Form {
    pub tool: Tool,
    pub knots: Vec<Knot>,
}

/// How a form covers some cells.
pub struct Footprint {
    pub grid: Grid,
    /// The distance from its line, in radii.
    pub out: Raster,
    /// Its height there.
    pub height_m: Raster,
    /// From 0 at its points to 1 between those that lie far apart.
    pub between: Raster,
    /// How far each cell lies beyond its edge.
    pub beyond_m: Raster,
}

impl Form {
    pub fn widest_m(&self) -> f32 {
        self.knots.iter().map(|knot| knot.radius_m).fold(0.0, max)
    }

    fn pieces(&self) -> impl Iterator<Item = [Knot; 2]> {
        let last = self.knots.len() - 1;
        (0..last.max(1)).map(move |index| [self.knots[index], self.knots[(index + 1).min(last)]])
    }

    /// The cells of `grid` within `margin_m` of the bounds of some knots' reach.
    fn around(knots: &[Knot], grid: &Grid, margin_m: f64) -> Grid {
        let edge = |axis: usize, side: f64| {
            let ends =
                knots.iter().map(|knot| side * knot.at[axis] + f64::from(knot.radius_m) + margin_m);
            side * ends.fold(f64::MIN, f64::max)
        };
        let bounds_m = [-1.0, 1.0].map(|side| [0, 1].map(|axis| edge(axis, side)));
        grid.with_rect(Grid::around(grid.lattice, bounds_m).rect.intersection(&grid.rect))
    }

    /// The cells that [`Self::footprint`] visits.
    pub fn work(&self, grid: &Grid) -> f64 {
        self.pieces().map(|ends| Self::around(&ends, grid, 0.0).rect.area() as f64).sum()
    }

    /// Its cells of `grid`, and those within `margin_m` of them. `None` if there are none.
    pub fn footprint(&self, grid: &Grid, margin_m: f64) -> Option<Footprint> {
        let own =
            Some(Self::around(&self.knots, grid, margin_m)).filter(|own| own.rect.area() > 0)?;
        let blank = |value| Raster::filled(own.rect.width, own.rect.height, value);
        let [mut out, mut beyond_m, mut height_m, mut between, mut weights] =
            [f32::MAX, f32::MAX, 0.0, 0.0, 1e-30].map(blank);
        for ends @ [from, to] in self.pieces() {
            let (rect, length_m) = (
                Self::around(&ends, &own, margin_m).rect.relative_to(&own.rect),
                distance(from.at, to.at),
            );
            let way = [0, 1].map(|axis| (to.at[axis] - from.at[axis]) / (length_m + 1e-9));
            for (x, y) in
                rect.rows().flat_map(|y| rect.columns().map(move |x| (x as usize, y as usize)))
            {
                let (cell, at) = (y * own.rect.width + x, own.position_of(x, y));
                let along_m = ((at[0] - from.at[0]) * way[0] + (at[1] - from.at[1]) * way[1])
                    .clamp(0.0, length_m);
                let away_m =
                    distance(at, [0, 1].map(|axis| from.at[axis] + along_m * way[axis])) as f32;
                let share = (along_m / (length_m + 1e-9)) as f32;
                let radius_m = lerp(from.radius_m, to.radius_m, share);
                let radii = away_m / radius_m;
                out.values[cell] = out.values[cell].min(radii);
                beyond_m.values[cell] = beyond_m.values[cell].min(max(away_m - radius_m, 0.0));
                // Near pieces count for far more, and yet no seam shows where two are equally near.
                let near = max(1.0 - radii, 0.0) / (radii + 0.02);
                let weight = near * near * near;
                weights.values[cell] += weight;
                height_m.values[cell] += weight * lerp(from.height_m, to.height_m, share);
                between.values[cell] +=
                    weight * (along_m.min(length_m - along_m) as f32 / radius_m).min(1.0);
            }
        }
        for sums in [&mut height_m, &mut between] {
            sums.values.iter_mut().zip(&weights.values).for_each(|(sum, weight)| *sum /= weight);
        }
        let mut footprint = Footprint { grid: own, out, height_m, between, beyond_m };
        self.fill_ring(&mut footprint);
        Some(footprint)
    }

    /// A closed line that flattens, smooths or raises covers all that it encloses.
    fn fill_ring(&self, footprint: &mut Footprint) {
        let line = Vec::from_iter(self.knots.iter().map(|knot| knot.at));
        if line.len() < 4
            || line.first() != line.last()
            || !matches!(self.tool, Tool::Flatten | Tool::Smooth | Tool::Raise)
        {
            return;
        }
        let (ring, Footprint { grid, out, height_m, beyond_m, .. }) =
            (Pieces::new(edges(&line)), footprint);
        let mean_m = self.knots[1..].iter().map(|knot| f64::from(knot.height_m)).sum::<f64>()
            / (line.len() - 1) as f64;
        for cell in 0..out.values.len() {
            if ring.encloses(grid.position_of(cell % out.width, cell / out.width)) {
                height_m.values[cell] = lerp(
                    mean_m as f32,
                    height_m.values[cell],
                    max(1.0 - 2.0 * out.values[cell], 0.0),
                );
                (out.values[cell], beyond_m.values[cell]) = (0.0, 0.0);
            }
        }
    }
}

impl Footprint {
    /// Each of its cells, with the number of the same one on `whole`.
    pub fn cells(&self, whole: &Grid) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (rect, width) = (self.grid.rect.relative_to(&whole.rect), whole.rect.width);
        rect.rows()
            .flat_map(move |y| rect.columns().map(move |x| y as usize * width + x as usize))
            .enumerate()
    }
}
