//! Works through a window in short runs of a row, which are copied to arrays so that a plain loop runs on vectors.

use landwright_core::Raster;
use landwright_terrain::surface::Neighbourhood;
use rayon::prelude::*;
use std::ops::Range;

/// The samples of a run.
pub(crate) const RUN: usize = 64;

const BAND_ROWS: usize = 32;

pub(crate) type Lanes = [f32; RUN];

/// The first sample of a run, among the inner ones of rasters that have a halo of one.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub x: usize,
    pub y: usize,
}

/// The first of `values`, and zeros if there are too few. Lanes past a row's end hold anything, and are dropped.
#[inline(always)]
pub(crate) fn lanes<T: Copy + Default>(values: &[T]) -> [T; RUN] {
    match values.first_chunk() {
        Some(&whole) => whole,
        None => {
            let mut padded = [T::default(); RUN];
            padded[..values.len()].copy_from_slice(values);
            padded
        }
    }
}

impl Run {
    #[inline(always)]
    fn shifted(self, raster: &Raster, east: usize, south: usize) -> Lanes {
        lanes(&raster.values[(self.y + south) * raster.width + self.x + east..])
    }

    #[inline(always)]
    pub fn of<const N: usize>(self, rasters: [&Raster; N]) -> [Lanes; N] {
        let mut runs = [[0.0; RUN]; N];
        for (run, raster) in runs.iter_mut().zip(rasters) {
            *run = self.shifted(raster, 1, 1);
        }
        runs
    }

    /// The rise for each metre east and north, the slope and the convexity.
    #[inline(always)]
    pub fn shape(self, heights: &Raster, cell_m: f32) -> [Lanes; 4] {
        let (mut around, mut shape) = ([[0.0; RUN]; 9], [[0.0; RUN]; 4]);
        for (at, run) in around.iter_mut().enumerate() {
            *run = self.shifted(heights, at % 3, at / 3);
        }
        for lane in 0..RUN {
            let patch = Neighbourhood::of(in_lane(&around, lane), cell_m);
            let [east, north] = patch.gradient();
            set_lane(&mut shape, lane, [east, north, patch.slope(), patch.convexity()]);
        }
        shape
    }

    /// How many of the nine samples around each are above 0.
    #[inline(always)]
    pub fn positive_around(self, raster: &Raster) -> Lanes {
        let mut counts = [0.0; RUN];
        for at in 0..9 {
            for (count, value) in counts.iter_mut().zip(&self.shifted(raster, at % 3, at / 3)) {
                *count += f32::from(*value > 0.0);
            }
        }
        counts
    }
}

#[inline(always)]
pub(crate) fn in_lane<const N: usize>(runs: &[Lanes; N], lane: usize) -> [f32; N] {
    let mut values = [0.0; N];
    for at in 0..N {
        values[at] = runs[at][lane];
    }
    values
}

#[inline(always)]
pub(crate) fn set_lane<const N: usize>(runs: &mut [Lanes; N], lane: usize, values: [f32; N]) {
    for at in 0..N {
        runs[at][lane] = values[at];
    }
}

/// Rasters on the inner samples of `like`, on all threads. `band` prepares some rows, and gives what makes their runs.
pub(crate) fn in_runs<const N: usize, Make: Fn(Run) -> [Lanes; N]>(
    like: &Raster,
    band: impl Fn(Range<usize>) -> Make + Sync,
) -> Vec<Raster> {
    let (width, height) = (like.width - 2, like.height - 2);
    // To clear them takes long enough to share.
    let mut rasters: Vec<Raster> =
        (0..N).into_par_iter().map(|_| Raster::filled(width, height, 0.0)).collect();
    let mut parts =
        Vec::from_iter(rasters.iter_mut().map(|own| own.values.chunks_mut(BAND_ROWS * width)));
    let bands = Vec::from_iter((0..height).step_by(BAND_ROWS).map(|top| {
        (
            top..height.min(top + BAND_ROWS),
            Vec::from_iter(parts.iter_mut().flat_map(Iterator::next)),
        )
    }));
    bands.into_par_iter().for_each(|(rows, mut outs)| {
        let make = band(rows.clone());
        for (row, y) in rows.enumerate() {
            for x in (0..width).step_by(RUN) {
                let count = RUN.min(width - x);
                for (out, run) in outs.iter_mut().zip(&make(Run { x, y })) {
                    out[row * width + x..][..count].copy_from_slice(&run[..count]);
                }
            }
        }
    });
    rasters
}
