//! An elevation file's samples, and what the file says about them.

use crate::System;
use landwright_core::{Point, Raster, Result};

/// The contents of an elevation file.
#[derive(Clone, Debug)]
pub struct Elevation {
    /// The file's name, for errors.
    pub name: String,
    /// As stored, but with north up. Nodata and non-finite samples are NaN.
    pub samples: Raster,
    pub vertical: Vertical,
    /// An error if the file has a position that cannot be used. Its samples can still be
    /// inspected, or be given a cell size by the user.
    pub georeference: Result<Option<Georeference>>,
    /// A short sentence for each thing that the reader had to assume.
    pub notes: Vec<String>,
}

/// What a sample stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vertical {
    /// A height of `sample * scale_m + offset_m`.
    Height { scale_m: f64, offset_m: f64 },
    /// A level with no unit, from 0 for black up to `white`.
    Level { white: f32 },
}

impl Vertical {
    pub const METRES: Self = Self::Height { scale_m: 1.0, offset_m: 0.0 };
}

/// Where the samples lie, in the units of a coordinate system.
#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    pub system: System,
    /// The outer corner of the first cell.
    pub north_west: [f64; 2],
    /// The rise in x from one column to the next, and the fall in y from one row to the next.
    pub cell: [f64; 2],
    /// The rise in x from one row to the next, and in y from one column to the next. It is 0 unless the grid is turned.
    pub skew: [f64; 2],
}

impl Georeference {
    pub fn north_up(system: System, north_west: Point, cell: [f64; 2]) -> Self {
        Self { system, north_west, cell, skew: [0.0; 2] }
    }

    pub fn is_turned(&self) -> bool {
        self.skew != [0.0; 2]
    }

    /// The change in coordinates from one column to the next, and from one row to the next.
    pub fn steps(&self) -> [Point; 2] {
        [[self.cell[0], self.skew[1]], [self.skew[0], -self.cell[1]]]
    }

    /// The coordinates of a place that is counted in cells from the outer corner.
    pub fn at(&self, [column, row]: Point) -> Point {
        let [across, down] = self.steps();
        [0, 1].map(|axis| self.north_west[axis] + column * across[axis] + row * down[axis])
    }

    /// The inverse of [`Self::at`].
    pub fn cells_at(&self, coordinates: Point) -> Point {
        crate::crs::resolved(
            self.steps(),
            [0, 1].map(|axis| coordinates[axis] - self.north_west[axis]),
        )
    }
}

/// A summary of the samples as stored. The heights are `None` if every sample is nodata.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistics {
    pub width: usize,
    pub height: usize,
    pub nodata_count: usize,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub mean: Option<f64>,
}

impl Elevation {
    /// Samples with no name and no position.
    pub fn new(samples: Raster, vertical: Vertical) -> Self {
        Self { name: String::new(), samples, vertical, georeference: Ok(None), notes: Vec::new() }
    }

    pub fn statistics(&self) -> Statistics {
        let Raster { width, height, ref values } = self.samples;
        let valid = values.iter().filter(|value| !value.is_nan());
        let (count, sum) = valid.fold((0, 0.0), |(n, sum), &value| (n + 1, sum + f64::from(value)));
        let range = self.samples.range();
        Statistics {
            width,
            height,
            nodata_count: values.len() - count,
            min: range.map(|(low, _)| low.into()),
            max: range.map(|(_, high)| high.into()),
            mean: range.map(|_| sum / count as f64),
        }
    }
}
