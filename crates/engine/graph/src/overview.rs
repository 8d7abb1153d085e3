//! Small sizes, whose samples are the means of finer ones.
//!
//! A cell that is wider than the valleys cannot both drain and have the land's mean height: cut down
//! to its lowest river, it would lie far too low. So it keeps its mean, and its water lies on that.

use crate::{Context, Frame};
use landwright_core::maths::max;
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::{Engine, Field, Resampling, Stage};
use std::ops::Range;
use std::sync::Arc;

/// The largest size that can be an overview. Above it, draining lowers the mean by under 1% of the relief.
const LARGEST: usize = 160;

/// The samples of a world, or of the default view of an endless one, that a request's are the means of.
#[derive(Clone, Copy)]
pub struct Overview {
    source: Grid,
    is_endless: bool,
    /// A request is an overview if its cells are at least this wide.
    least_m: f64,
}

impl Overview {
    /// For requests whose cells are at least twice as wide as `cell_m`, that of a simulation.
    pub fn new(frame: &Frame, source: Grid, cell_m: f64) -> Self {
        let [width_m, height_m] = frame.extent_m;
        // A tall world has many samples even at a small size.
        let side_m = width_m.max((width_m * height_m).sqrt());
        let least_m = (side_m / LARGEST as f64).max(2.0 * cell_m) * (1.0 - 1e-9);
        Self { source, is_endless: frame.is_endless, least_m }
    }

    /// For a simulation whose lattice may be no raster. The means are those of the largest overview.
    pub fn of_any_lattice(frame: &Frame, cell_m: f64) -> Self {
        Self::new(frame, frame.with_margin(LARGEST), cell_m)
    }

    pub fn applies_to(&self, grid: &Grid) -> bool {
        grid.spacing_m() >= self.least_m
    }

    /// The stretch of the source that a column or a row covers, in cells. Beyond the source, its edge repeats.
    fn span(&self, grid: &Grid, axis: usize, index: i64) -> Range<f64> {
        let [from, to] = [-0.5, 0.5].map(|side| {
            let at = self.source.lattice.index(grid.lattice.position([index as f64 + side; 2]));
            // An edge that lies on a cell's, but for rounding, does not touch the next.
            ((at[axis] + 0.5) * 1024.0).round() / 1024.0
        });
        if self.is_endless {
            return from..to;
        }
        let cells = if axis == 0 { self.source.rect.columns() } else { self.source.rect.rows() };
        let (first, end) = (cells.start as f64, cells.end as f64);
        from.clamp(first, end - 1.0)..to.clamp(first + 1.0, end)
    }

    /// The samples that those of `grid` are made from.
    pub fn source(&self, grid: &Grid) -> Grid {
        let cells = |axis: usize, own: Range<i64>| {
            self.span(grid, axis, own.start).start.floor() as i64
                ..self.span(grid, axis, own.end - 1).end.ceil() as i64
        };
        self.source
            .with_rect(Rect::spanning(cells(0, grid.rect.columns()), cells(1, grid.rect.rows())))
    }

    /// The mean or the greatest of what is known in each cell. `samples` lie on [`Self::source`].
    pub fn shrink(&self, samples: &Raster, grid: &Grid, resampling: Resampling) -> Raster {
        let source = self.source(grid).rect;
        let shares = |axis: usize, index: i64, first: i64| {
            let Range { start, end } = self.span(grid, axis, index);
            (start.floor() as i64..end.ceil() as i64).map(move |cell| {
                ((cell - first) as usize, end.min(cell as f64 + 1.0) - start.max(cell as f64))
            })
        };
        Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
            let columns = shares(0, grid.rect.x + x as i64, source.x);
            let (mut sum, mut weight, mut greatest) = (0.0, 0.0, f32::MIN);
            for (row, height) in shares(1, grid.rect.y + y as i64, source.y) {
                for (column, width) in columns.clone() {
                    let value = samples.at(column, row);
                    if !value.is_nan() {
                        sum += f64::from(value) * width * height;
                        weight += width * height;
                        greatest = max(greatest, value);
                    }
                }
            }
            match resampling {
                _ if weight == 0.0 => f32::NAN,
                Resampling::Smooth => (sum / weight) as f32,
                Resampling::Peaks => greatest,
            }
        })
    }

    /// The same fields, but for their means in an overview.
    pub fn means_of<const N: usize>(self, fields: [Field; N], cx: &Context) -> [Field; N] {
        let means: [Field; N] = cx.stage(self, fields.to_vec());
        std::array::from_fn(|index| fields[index].or_coarser(self.least_m, &means[index]))
    }
}

impl Stage for Overview {
    fn reach(&self, grid: &Grid) -> Grid {
        self.source(grid)
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        Ok(inputs.iter().map(|input| self.shrink(input, grid, Resampling::Smooth)).collect())
    }
}
