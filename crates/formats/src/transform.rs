//! Where a file's cells lie, as six numbers.

use crate::faults::unplaceable;
use crate::{Georeference, System};
use landwright_core::{Point, Raster, Result};

/// Shear up to this fraction of a cell is rounding error: 1% of a cell over the longest side.
const MOST_SHEAR: f64 = 1e-7;

#[derive(Clone, Copy)]
pub struct Transform {
    /// The outer corner of the first cell.
    origin: Point,
    /// The change in x and y from one column to the next.
    across: Point,
    /// The same from one row to the next.
    down: Point,
}

impl Transform {
    pub fn new(origin: Point, mut across: Point, mut down: Point) -> Result<Self> {
        if across[1].abs() <= MOST_SHEAR * down[1].abs()
            && down[0].abs() <= MOST_SHEAR * across[0].abs()
        {
            (across[1], down[0]) = (0.0, 0.0);
        }
        let transform = Self { origin, across, down };
        if !origin.iter().all(|at| at.is_finite()) || !transform.area().is_normal() {
            return Err(unplaceable("its corner or its cell size is not a usable number"));
        }
        Ok(transform)
    }

    /// For rows that run east, from north to south.
    pub fn north_up(north_west: Point, [width, height]: [f64; 2]) -> Result<Self> {
        Self::new(north_west, [width, 0.0], [0.0, -height])
    }

    /// The same, where `origin` was the middle of the first cell.
    #[must_use]
    pub fn cornered(self) -> Self {
        Self { origin: self.at([-0.5; 2]), ..self }
    }

    fn at(&self, [column, row]: Point) -> Point {
        [0, 1].map(|axis| self.origin[axis] + column * self.across[axis] + row * self.down[axis])
    }

    /// Of a cell. It is negative if the samples show the land as a map does, and not mirrored.
    fn area(&self) -> f64 {
        self.across[0] * self.down[1] - self.across[1] * self.down[0]
    }

    /// Whether columns and rows must be reversed, to run east and south.
    fn flips(&self) -> [bool; 2] {
        let runs_west = self.across[0] < 0.0;
        [runs_west, (self.area() > 0.0) != runs_west]
    }

    /// Where the samples lie, once [`Self::turn_north_up`] has turned them.
    pub fn georeference(
        &self,
        size: [usize; 2],
        system: impl FnOnce(Point, [f64; 2]) -> System,
    ) -> Georeference {
        let flips = self.flips();
        let north_west =
            self.at([0, 1].map(|axis| if flips[axis] { size[axis] as f64 } else { 0.0 }));
        let [across, down] = [0, 1].map(|axis| {
            [self.across, self.down][axis].map(|part| if flips[axis] { -part } else { part })
        });
        let cell = [across[0], -down[1]];
        Georeference {
            system: system(north_west, cell),
            north_west,
            cell,
            skew: [down[0], across[1]],
        }
    }

    pub fn turn_north_up(&self, samples: &mut Raster) {
        let [columns, rows] = self.flips();
        if rows {
            // This flips both axes.
            samples.values.reverse();
        }
        if columns != rows {
            samples.values.chunks_mut(samples.width).for_each(<[f32]>::reverse);
        }
    }
}
