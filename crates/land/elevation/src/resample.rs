//! Resamples with the cubic of Catmull and Rom: rows and then columns where it can, and otherwise cell by cell.
//!
//! Each result is clamped to the samples on either side of it, so no new peak or pit appears and
//! level water stays level. Where cells are merged, the kernel widens to average them.

use landwright_core::{Point, Raster, Rect, maths};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// A position this close to a sample, in cells, is on it.
const ON_SAMPLE: f64 = 1e-6;

/// A warp is worked out every so many cells, and is straight between.
const KNOT_CELLS: i64 = 16;

type Along = Arc<dyn Fn(f64) -> f64 + Send + Sync>;

/// Takes a place to the file's cells. Both count across and down from an outer corner.
#[derive(Clone)]
pub enum Mapping {
    Separable([Along; 2]),
    Warp(Arc<dyn Fn(Point) -> Point + Send + Sync>),
}

impl Mapping {
    pub fn identity() -> Self {
        Self::Separable([Arc::new(|at| at), Arc::new(|at| at)])
    }

    pub fn apply(&self, at: Point) -> Point {
        match self {
            Self::Separable(axes) => [0, 1].map(|axis| axes[axis](at[axis])),
            Self::Warp(warp) => warp(at),
        }
    }

    /// The same, from cells of `step` that start at `origin`.
    pub fn after(&self, origin: Point, step: f64) -> Self {
        self.between(origin, step, 1.0)
    }

    /// The same, to cells that are `merged` of the file's wide.
    pub fn between(&self, origin: Point, step: f64, merged: f64) -> Self {
        match self.clone() {
            Self::Separable(axes) => Self::Separable([0, 1].map(|axis| {
                let along = axes[axis].clone();
                Arc::new(move |at: f64| along(origin[axis] + at * step) / merged) as Along
            })),
            Self::Warp(warp) => Self::Warp(Arc::new(move |at| {
                warp([0, 1].map(|axis| origin[axis] + at[axis] * step)).map(|at| at / merged)
            })),
        }
    }
}

/// How some new cells are made from a file's.
pub struct Resampling {
    rect: Rect,
    old_size: [usize; 2],
    kernels: Kernels,
}

enum Kernels {
    /// For each column, and for each row.
    Separable([Vec<Kernel>; 2]),
    /// The file's places at the knots, which these cells count.
    Warp(Vec<Point>, Rect),
}

struct Kernel {
    /// Old indices, with weights that sum to 1.
    taps: Vec<(usize, f32)>,
    nearest: usize,
    /// The old indices that bound the result.
    neighbours: Range<usize>,
}

impl Kernel {
    /// For a new cell that is `width` old cells wide, centred on the old index `centre`. It takes over `taps`.
    fn new(centre: f64, width: f64, old_count: usize, mut taps: Vec<(usize, f32)>) -> Self {
        let last = (old_count - 1) as f64;
        let snapped = |x: f64| if (x - x.round()).abs() < ON_SAMPLE { x.round() } else { x };
        let centre = snapped(centre).max(0.0).min(last);
        let width = snapped(width).max(1.0).min(old_count as f64);
        let within =
            |reach: f64| ((centre - reach).floor() as i64 + 1)..(centre + reach).ceil() as i64;
        let inside = |index: i64| index.clamp(0, last as i64) as usize;

        let weight = |index: i64| catmull_rom((index as f64 - centre).abs() / width);
        let total: f64 = within(2.0 * width).map(weight).sum();
        let all = within(2.0 * width).map(|index| (inside(index), (weight(index) / total) as f32));
        taps.clear();
        taps.extend(all.filter(|&(_, weight)| weight != 0.0));
        let neighbours = within(width);
        Self {
            taps,
            nearest: centre.round() as usize,
            neighbours: inside(neighbours.start)..inside(neighbours.end - 1) + 1,
        }
    }

    /// NaN if the nearest sample is. Other missing samples count as equal to the nearest.
    #[inline]
    fn apply(&self, sample: impl Fn(usize) -> f32) -> f32 {
        let nearest = sample(self.nearest);
        if nearest.is_nan() {
            return f32::NAN;
        }
        let rises = self.taps.iter().map(|&(index, weight)| weight * (sample(index) - nearest));
        let rise: f32 = rises.filter(|rise| !rise.is_nan()).sum();
        let neighbours = self.neighbours.clone().map(&sample);
        let (low, high) = neighbours
            .fold((nearest, nearest), |(low, high), x| (maths::min(low, x), maths::max(high, x)));
        maths::clamp(nearest + rise, low, high)
    }
}

fn catmull_rom(distance: f64) -> f64 {
    if distance < 1.0 {
        (1.5 * distance - 2.5) * distance * distance + 1.0
    } else {
        ((-0.5 * distance + 2.5) * distance - 4.0) * distance + 2.0
    }
}

impl Resampling {
    /// A cell's value does not depend on the `rect` that it is asked for in. Beyond the file, its edges repeat.
    pub fn new(mapping: &Mapping, rect: Rect, old_size: [usize; 2]) -> Self {
        let kernels = match mapping {
            Mapping::Separable(axes) => Kernels::Separable([0, 1].map(|axis| {
                let kernel = |index: i64| {
                    let at = |part: f64| axes[axis](index as f64 + part);
                    Kernel::new(at(0.5) - 0.5, at(1.0) - at(0.0), old_size[axis], Vec::new())
                };
                [rect.columns(), rect.rows()][axis].clone().into_par_iter().map(kernel).collect()
            })),
            Mapping::Warp(warp) => {
                let around = |cells: Range<i64>| {
                    cells.start.div_euclid(KNOT_CELLS)..(cells.end - 1).div_euclid(KNOT_CELLS) + 2
                };
                let knots = Rect::spanning(around(rect.columns()), around(rect.rows()));
                let place = |knot: usize| {
                    warp(
                        [
                            knots.x + (knot % knots.width) as i64,
                            knots.y + (knot / knots.width) as i64,
                        ]
                        .map(|at| (at * KNOT_CELLS) as f64 + 0.5),
                    )
                };
                Kernels::Warp((0..knots.area()).into_par_iter().map(place).collect(), knots)
            }
        };
        Self { rect, old_size, kernels }
    }

    /// The file's cells that are read.
    pub fn reach(&self) -> Rect {
        let span = |axis: usize| {
            let [first, last] = match &self.kernels {
                Kernels::Separable(axes) => {
                    let indices = || {
                        axes[axis].iter().flat_map(|kernel| {
                            kernel.taps.iter().map(|tap| tap.0).chain(kernel.neighbours.clone())
                        })
                    };
                    [indices().min(), indices().max()].map(|index| index.unwrap_or(0) as i64)
                }
                Kernels::Warp(places, _) => {
                    let places = || places.iter().map(|place| place[axis] as i64);
                    [
                        places().min().unwrap_or(0).saturating_sub(3),
                        places().max().unwrap_or(0).saturating_add(3),
                    ]
                }
            };
            let inside = |index: i64| index.clamp(0, self.old_size[axis] as i64 - 1);
            inside(first)..inside(last) + 1
        };
        Rect::spanning(span(0), span(1))
    }

    /// Where in the file the middle of a new cell lies.
    fn place(&self, (places, knots): (&[Point], &Rect), x: usize, y: usize) -> Point {
        let [column, row] = [self.rect.x + x as i64, self.rect.y + y as i64];
        let first = (row.div_euclid(KNOT_CELLS) - knots.y) as usize * knots.width
            + (column.div_euclid(KNOT_CELLS) - knots.x) as usize;
        let [across, down] =
            [column, row].map(|at| at.rem_euclid(KNOT_CELLS) as f64 / KNOT_CELLS as f64);
        [0, 1].map(|axis| {
            let [upper, lower] = [first, first + knots.width].map(|knot| {
                places[knot][axis] + across * (places[knot + 1][axis] - places[knot][axis])
            });
            upper + down * (lower - upper)
        })
    }

    /// `old` holds the file's cells from `corner` on, and covers [`Self::reach`].
    /// The result is NaN exactly where [`Self::nearest`] would give NaN.
    pub fn cubic(&self, old: &Raster, corner: [usize; 2]) -> Raster {
        let ([left, top], Rect { width, height, .. }) = (corner, self.rect);
        match &self.kernels {
            Kernels::Separable([columns, rows]) => {
                let across = Raster::from_fn(width, old.height, |x, y| {
                    columns[x].apply(|column| old.at(column - left, y))
                });
                Raster::from_fn(width, height, |x, y| rows[y].apply(|row| across.at(x, row - top)))
            }
            Kernels::Warp(places, knots) => Raster::from_rows(width, height, |y, out| {
                let mut spare = [Vec::new(), Vec::new()];
                for (x, value) in out.iter_mut().enumerate() {
                    let place = self.place((places, knots), x, y);
                    let [column, row] = [0, 1].map(|axis| {
                        Kernel::new(
                            place[axis] - 0.5,
                            1.0,
                            self.old_size[axis],
                            std::mem::take(&mut spare[axis]),
                        )
                    });
                    *value =
                        row.apply(|row| column.apply(|column| old.at(column - left, row - top)));
                    spare = [column.taps, row.taps];
                }
            }),
        }
    }

    /// `old` holds all the file's cells.
    pub fn nearest<T: Copy>(&self, old: &[T]) -> Vec<T> {
        let index = |cell: usize| {
            let (x, y) = (cell % self.rect.width, cell / self.rect.width);
            let [column, row] = match &self.kernels {
                Kernels::Separable([columns, rows]) => [columns[x].nearest, rows[y].nearest],
                Kernels::Warp(places, knots) => {
                    let place = self.place((places, knots), x, y);
                    [0, 1].map(|axis| {
                        ((place[axis] - 0.5).round() as usize).min(self.old_size[axis] - 1)
                    })
                }
            };
            row * self.old_size[0] + column
        };
        (0..self.rect.area()).map(|cell| old[index(cell)]).collect()
    }

    /// Makes nodata of the cells of a warp whose middles lie beyond the file.
    pub fn clip(&self, new: &mut Raster) {
        let Kernels::Warp(places, knots) = &self.kernels else { return };
        for (cell, value) in new.values.iter_mut().enumerate() {
            let place = self.place((places, knots), cell % self.rect.width, cell / self.rect.width);
            if !(0..2).all(|axis| (-0.25..self.old_size[axis] as f64 + 0.25).contains(&place[axis]))
            {
                *value = f32::NAN;
            }
        }
    }
}
