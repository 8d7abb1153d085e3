//! An elevation file's samples, and what the file says about them.

use crate::System;
use landwright_core::{Raster, Result};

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
    /// A cell's width and height, both positive.
    pub cell: [f64; 2],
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
