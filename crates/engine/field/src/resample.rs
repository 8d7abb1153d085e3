//! Reads a raster between its samples.

use crate::Resampling;
use fearless_simd::dispatch;
use landwright_core::maths::{clamp, floor, max, min};
use landwright_core::{Cpu, Grid, Lattice, Raster, Rect};
use rayon::prelude::*;

/// A fractional index along one axis.
#[derive(Clone, Copy)]
pub(crate) struct Tap {
    /// The sample at or before it.
    pub index: i64,
    fraction: f32,
    /// Catmull-Rom's weights for the samples before, after and two after.
    weights: [f32; 3],
}

impl Tap {
    #[inline]
    pub fn new(position: f64) -> Self {
        let position = position.clamp(-1e17, 1e17);
        let (index, t) = (floor(position) as i64, (position - floor(position)) as f32);
        let weights = [
            ((2.0 - t) * t - 1.0) * t * 0.5,
            ((4.0 - 3.0 * t) * t + 1.0) * t * 0.5,
            (t - 1.0) * t * t * 0.5,
        ];
        Self { index, fraction: t, weights }
    }

    /// The same place, counted from `first`.
    #[inline]
    pub fn counted_from(self, first: i64) -> Self {
        Self { index: self.index - first, ..self }
    }

    fn nearest(&self) -> i64 {
        self.index + i64::from(self.fraction >= 0.5)
    }

    /// The cubic, kept between the two middle samples so that it makes no new pit or shore.
    #[inline(always)]
    fn blend(&self, [a, b, c, d]: [f32; 4]) -> f32 {
        let [before, after, beyond] = self.weights;
        clamp(b + ((a - b) * before + (c - b) * after + (d - b) * beyond), min(b, c), max(b, c))
    }

    #[inline]
    fn along_row(&self, raster: &Raster, y: i64) -> f32 {
        self.within(raster.row(y.clamp(0, raster.height as i64 - 1) as usize))
    }

    /// Beyond the ends of `row`, they repeat.
    #[inline(always)]
    fn within(&self, row: &[f32]) -> f32 {
        let at = |step: i64| row[(self.index + step).clamp(0, row.len() as i64 - 1) as usize];
        let four = usize::try_from(self.index - 1)
            .ok()
            .and_then(|first| row.get(first..))
            .and_then(<[f32]>::first_chunk);
        self.blend(four.copied().unwrap_or_else(|| [at(-1), at(0), at(1), at(2)]))
    }
}

/// The value at one place. Beside what lies outside the data, it is the nearest sample.
#[inline]
pub(crate) fn at(raster: &Raster, resampling: Resampling, x: &Tap, y: &Tap) -> f32 {
    let smooth = || y.blend([-1, 0, 1, 2].map(|step| x.along_row(raster, y.index + step)));
    let smooth = (resampling == Resampling::Smooth).then(smooth).filter(|value| !value.is_nan());
    smooth.unwrap_or_else(|| raster.clamped(x.nearest(), y.nearest()))
}

/// As [`at`] for every column and row, blending along each row of the raster only once.
#[inline(always)]
pub(crate) fn on_grid(
    raster: &Raster,
    resampling: Resampling,
    columns: &[Tap],
    rows: &[Tap],
    out: &mut [f32],
) {
    let mut blended = [(); 4].map(|()| (None, vec![0.0; columns.len()]));
    for (y, out) in rows.iter().zip(out.chunks_mut(columns.len())) {
        if resampling == Resampling::Smooth {
            for row in y.index - 1..y.index + 3 {
                let (held, values) = &mut blended[(row & 3) as usize];
                if held.replace(row) != Some(row) {
                    let row = raster.row(row.clamp(0, raster.height as i64 - 1) as usize);
                    values.iter_mut().zip(columns).for_each(|(value, x)| *value = x.within(row));
                }
            }
            let row = |step: i64| &blended[((y.index + step) & 3) as usize].1;
            let fours = row(-1).iter().zip(row(0)).zip(row(1).iter().zip(row(2)));
            for (value, ((&a, &b), (&c, &d))) in out.iter_mut().zip(fours) {
                *value = y.blend([a, b, c, d]);
            }
        }
        let mut has_gaps = false;
        for value in &*out {
            has_gaps |= value.is_nan();
        }
        if resampling == Resampling::Smooth && !has_gaps {
            continue;
        }
        for (value, x) in out.iter_mut().zip(columns) {
            if resampling == Resampling::Peaks || value.is_nan() {
                *value = raster.clamped(x.nearest(), y.nearest());
            }
        }
    }
}

/// The samples of `lattice` that [`onto`] reads for `target`.
pub fn source_grid(target: &Grid, lattice: Lattice) -> Grid {
    let (columns, rows) = (target.rect.columns(), target.rect.rows());
    let cell = |column: i64, row: i64| {
        lattice
            .index(target.lattice.position([column as f64, row as f64]))
            .map(|at| at.floor() as i64)
    };
    let [west, north] = cell(columns.start, rows.start);
    let [east, south] = cell(columns.end - 1, rows.end - 1);
    Grid { lattice, rect: Rect::spanning(west - 1..east + 3, north - 1..south + 3) }
}

/// Reads `raster`, which lies on `source`, smoothly at the samples of `target`.
pub fn onto(target: &Grid, raster: &Raster, source: &Grid) -> Raster {
    let place = |axis: usize, index: i64| {
        source.lattice.index(target.lattice.position([index as f64; 2]))[axis]
    };
    let columns: Vec<f64> = target.rect.columns().map(|x| place(0, x)).collect();
    let rows: Vec<f64> = target.rect.rows().map(|y| place(1, y)).collect();
    between(raster, source.rect, &columns, &rows)
}

/// Reads `raster`, which holds the samples `rect`, smoothly at these fractional columns and rows.
pub fn between(raster: &Raster, rect: Rect, columns: &[f64], rows: &[f64]) -> Raster {
    const BAND_ROWS: usize = 64;
    let taps = |places: &[f64], first: i64| -> Vec<Tap> {
        places.iter().map(|&at| Tap::new(at).counted_from(first)).collect()
    };
    let (columns, rows) = (taps(columns, rect.x), taps(rows, rect.y));
    let mut out = Raster::filled(columns.len(), rows.len(), 0.0);
    let bands =
        out.values.par_chunks_mut(BAND_ROWS * columns.len()).zip(rows.par_chunks(BAND_ROWS));
    bands.for_each(|(out, rows)| {
        dispatch!(Cpu::best().0, _ => on_grid(raster, Resampling::Smooth, &columns, rows, out));
    });
    out
}
