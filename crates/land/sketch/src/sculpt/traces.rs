//! What the ladder must know of sculpting: where it reaches, and the heights that it promised.

use super::stroke::{Form, Tool};
use landwright_core::maths::{lerp, max, min, smoothstep};
use landwright_core::{Grid, Point, Raster};

/// The ground is the mark's within this many cells of it, and free from that many on.
const HELD_CELLS: [f32; 2] = [0.75, 3.0];

/// A crest falls at this share of its sides' slope along its length, and a summit within its own cell.
const CREST_FALL: f32 = 0.25;
const TIP_FALL: f32 = 0.05;

/// A flattened place is level within this share of its radius. The rest is its bank.
pub(super) const LEVEL: f32 = 0.5;

/// The ladder holds it in full a little further in, and lets go over this share of the radius.
const LEVEL_FADE: f32 = 0.3;

/// Around a peak, for this many cells, no ground stands above a cone of that slope.
const CAPPED_CELLS: f32 = 2.0;
const CAP_FALL: f32 = 0.15;

/// Heights above the first of these shares of the highest point are eased toward the second. So that point is held
/// at the third, and ends at 1.
const CEILING: [f32; 2] = [0.92, 1.02];
const SUMMIT: f32 = 1.05;

/// A point that must have its height at every size.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub at: Point,
    pub height_m: f32,
    /// The slope of its sides.
    pub fall: f32,
    /// On a ridge: the way of the crest, and its rise for each metre.
    pub crest: Option<([f32; 2], f32)>,
}

impl Mark {
    /// The cells of a square around it, each with how far east and north of it that lies.
    fn cells(&self, grid: &Grid, reach_m: f32) -> impl Iterator<Item = (usize, [f32; 2])> {
        let near = Grid::around(
            grid.lattice,
            [-reach_m, reach_m].map(|way| self.at.map(|at| at + f64::from(way))),
        );
        let rect = near.rect.intersection(&grid.rect).relative_to(&grid.rect);
        rect.rows().flat_map(move |y| rect.columns().map(move |x| (x as usize, y as usize))).map(
            |(x, y)| {
                let at = grid.position_of(x, y);
                (y * grid.rect.width + x, [0, 1].map(|axis| (at[axis] - self.at[axis]) as f32))
            },
        )
    }
}

/// The strokes that some ground has had.
#[derive(Clone, Default)]
pub struct Traces {
    pub(super) forms: Vec<Form>,
    pub(super) marks: Vec<Mark>,
    /// The highest point that was asked of the land before the strokes, and whether they have left it.
    pub(super) summit: Option<(Mark, bool)>,
}

impl Traces {
    /// Of land whose highest point is to keep its height. `fall` is the slope around it.
    pub fn of_summit(at: Point, height_m: f32, fall: f32) -> Self {
        let mark = Mark { at, height_m: SUMMIT * height_m, fall, crest: None };
        Self { summit: Some((mark, true)), ..Self::default() }
    }

    pub fn has_strokes(&self) -> bool {
        !self.forms.is_empty()
    }

    /// The same without the strokes.
    #[must_use]
    pub fn unsculpted(&self) -> Self {
        Self { summit: self.summit.map(|(mark, _)| (mark, true)), ..Self::default() }
    }

    /// Lowers any detail that has outgrown the summit, or a peak beside it. `cell_m` is that of the sculpted lattice.
    pub fn cap(&self, grid: &Grid, cell_m: f32, ground: &mut [f32]) {
        if let Some((summit, _)) = self.summit {
            let [knee_m, ceiling_m] = CEILING.map(|share| share * summit.height_m / SUMMIT);
            let is_high = |form: &&Form| {
                let least_m =
                    if form.tool == Tool::Raise { 0.25 * (ceiling_m - knee_m) } else { knee_m };
                form.knots.iter().any(|knot| knot.height_m > least_m)
            };
            let high = Self {
                forms: self.forms.iter().filter(is_high).cloned().collect(),
                ..Self::default()
            };
            for (z, beyond_m) in ground
                .iter_mut()
                .zip(high.beyond_m(grid, cell_m).values)
                .filter(|(z, _)| **z > knee_m)
            {
                let over = (*z - knee_m) / (ceiling_m - knee_m);
                let eased_m = lerp(knee_m, ceiling_m, over / (1.0 + over * over).sqrt());
                *z = if beyond_m < cell_m { lerp(*z, eased_m, beyond_m / cell_m) } else { eased_m };
            }
        }
        for mark in self.marks.iter().filter(|mark| mark.crest.is_none()) {
            for (cell, [east, north]) in mark.cells(grid, CAPPED_CELLS * cell_m) {
                let away_m = (east * east + north * north).sqrt();
                let ceiling_m = mark.height_m
                    - CAP_FALL
                        * max(away_m - HELD_CELLS[0] * grid.spacing_m() as f32, TIP_FALL * away_m);
                if ground[cell] > ceiling_m {
                    ground[cell] = lerp(
                        ceiling_m,
                        ground[cell],
                        smoothstep(0.6, 1.0, away_m / (CAPPED_CELLS * cell_m)),
                    );
                }
            }
        }
    }

    /// How far each cell lies from the nearest stroke's edge, up to `most_m`.
    pub fn beyond_m(&self, grid: &Grid, most_m: f32) -> Raster {
        let mut all = Raster::filled(grid.rect.width, grid.rect.height, most_m);
        for footprint in self.forms.iter().filter_map(|form| form.footprint(grid, most_m.into())) {
            for (own, cell) in footprint.cells(grid) {
                all.values[cell] = min(all.values[cell], footprint.beyond_m.values[own]);
            }
        }
        all
    }

    /// From 0 to 1: how far each cell has been smoothed or flattened.
    pub fn calm(&self, grid: &Grid) -> Raster {
        let mut all = Raster::filled(grid.rect.width, grid.rect.height, 0.0);
        let calming =
            self.forms.iter().filter(|form| matches!(form.tool, Tool::Smooth | Tool::Flatten));
        for footprint in calming.filter_map(|form| form.footprint(grid, 0.0)) {
            for (own, cell) in footprint.cells(grid) {
                all.values[cell] =
                    max(all.values[cell], smoothstep(1.0, LEVEL, footprint.out.values[own]));
            }
        }
        all
    }

    /// How far each cell is held, and at what height, unless none is. A mark holds only a few cells of `cell_m`,
    /// so finer ones bring detail up to its very tip.
    pub fn held(&self, grid: &Grid, cell_m: f32) -> Option<[Raster; 2]> {
        let mut held = None;
        let mut offer = |cell: usize, share: f32, height_m: f32| {
            if share > 0.0 {
                let blank =
                    || [(); 2].map(|()| Raster::filled(grid.rect.width, grid.rect.height, 0.0));
                let [shares, heights_m] = held.get_or_insert_with(blank);
                let total = shares.values[cell] + share * (1.0 - shares.values[cell]);
                heights_m.values[cell] =
                    lerp(height_m, heights_m.values[cell], 1.0 - share / total);
                shares.values[cell] = if share >= 1.0 { 1.0 } else { total };
            }
        };
        for (index, form) in
            self.forms.iter().enumerate().filter(|(_, form)| form.tool == Tool::Flatten)
        {
            let Some(footprint) = form.footprint(grid, 0.0) else { continue };
            // A later stroke may stand on it.
            let later = Self { forms: self.forms[index + 1..].into(), ..Self::default() };
            let clear_m = later.beyond_m(&footprint.grid, form.widest_m() * LEVEL_FADE);
            for (own, cell) in footprint.cells(grid) {
                let share = smoothstep(LEVEL + LEVEL_FADE, LEVEL, footprint.out.values[own]);
                let clear = smoothstep(0.0, form.widest_m() * LEVEL_FADE, clear_m.values[own]);
                offer(cell, share * clear, footprint.height_m.values[own]);
            }
        }
        let summit = self.summit.iter().filter(|(_, is_left)| *is_left).map(|(mark, _)| mark);
        for mark in summit.chain(&self.marks) {
            for (cell, [east, north]) in mark.cells(grid, HELD_CELLS[1] * cell_m) {
                let away_m = (east * east + north * north).sqrt();
                let (down_m, rise_m) = mark.crest.map_or((away_m, 0.0), |([a, b], grade)| {
                    let along_m = east * a + north * b;
                    ((east * b - north * a).abs() + CREST_FALL * along_m.abs(), grade * along_m)
                });
                let fallen_m =
                    mark.fall * (TIP_FALL * down_m + max(down_m - HELD_CELLS[0] * cell_m, 0.0));
                let share = smoothstep(HELD_CELLS[1], HELD_CELLS[0], away_m / cell_m);
                offer(cell, share, mark.height_m + rise_m - fallen_m);
            }
        }
        held
    }
}
