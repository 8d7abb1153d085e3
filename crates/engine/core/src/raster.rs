//! Samples in rows.

use crate::maths::{floor, lerp};
use crate::{Grid, Rect};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Samples in rows from north to south. NaN marks a sample that lies outside the data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Raster {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

impl Raster {
    /// This, less `before`.
    #[must_use]
    pub fn less(mut self, before: &Self) -> Self {
        self.values.iter_mut().zip(&before.values).for_each(|(after, before)| *after -= before);
        self
    }

    #[must_use]
    pub fn mapped(&self, map: impl Fn(f32) -> f32 + Sync) -> Self {
        Self::from_fn(self.width, self.height, |x, y| map(self.at(x, y)))
    }

    /// With `instead` where it lies outside the data.
    #[must_use]
    pub fn known_or(&self, instead: f32) -> Self {
        self.mapped(|value| if value.is_nan() { instead } else { value })
    }

    /// # Panics
    /// If `values` does not hold `width * height` samples.
    pub fn new(width: usize, height: usize, values: Vec<f32>) -> Self {
        assert_eq!(values.len(), width * height, "a raster must be full");
        Self { width, height, values }
    }

    pub fn filled(width: usize, height: usize, value: f32) -> Self {
        Self::new(width, height, vec![value; width * height])
    }

    /// Calls `value(column, row)` for every sample, on all threads.
    pub fn from_fn(
        width: usize,
        height: usize,
        value: impl Fn(usize, usize) -> f32 + Sync,
    ) -> Self {
        Self::from_rows(width, height, |y, row| {
            row.iter_mut().enumerate().for_each(|(x, sample)| *sample = value(x, y));
        })
    }

    /// Calls `fill(row index, row)` for every row, on all threads.
    pub fn from_rows(width: usize, height: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut raster = Self::filled(width, height, 0.0);
        raster.values.par_chunks_mut(width.max(1)).enumerate().for_each(|(y, row)| fill(y, row));
        raster
    }

    #[inline]
    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.width + x]
    }

    /// The sample at (x, y), or the nearest one on the edge.
    #[inline]
    pub fn clamped(&self, x: i64, y: i64) -> f32 {
        let x = x.clamp(0, self.width as i64 - 1) as usize;
        self.at(x, y.clamp(0, self.height as i64 - 1) as usize)
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[f32] {
        &self.values[y * self.width..][..self.width]
    }

    /// The value at a fractional column and row, from the four samples around it.
    #[inline]
    pub fn bilinear(&self, at: [f64; 2]) -> f32 {
        let (west, north) = (floor(at[0]), floor(at[1]));
        let (x, y) = (west.clamp(-2.0, 1e9) as i64, north.clamp(-2.0, 1e9) as i64);
        let (east, south) = ((at[0] - west) as f32, (at[1] - north) as f32);
        let upper = lerp(self.clamped(x, y), self.clamped(x + 1, y), east);
        lerp(upper, lerp(self.clamped(x, y + 1), self.clamped(x + 1, y + 1), east), south)
    }

    /// The value at a position, if these samples lie on `grid`. It is NaN beyond that.
    #[inline]
    pub fn within(&self, grid: &Grid, position_m: [f64; 2]) -> f32 {
        let [x, y] = grid.lattice.index(position_m);
        let at = [x - grid.rect.x as f64, y - grid.rect.y as f64];
        let is_inside = at
            .iter()
            .zip([self.width, self.height])
            .all(|(at, count)| (-0.5..=count as f64 - 0.5).contains(at));
        if is_inside { self.bilinear(at) } else { f32::NAN }
    }

    /// Copies row `y` from column `x` on into `out`, repeating the edges where it runs past them.
    pub fn read_row(&self, x: i64, y: i64, out: &mut [f32]) {
        let row = self.row(y.clamp(0, self.height as i64 - 1) as usize);
        let length = out.len() as i64;
        let (start, end) = ((-x).clamp(0, length), (self.width as i64 - x).clamp(0, length));
        let (start, end) = (start as usize, end as usize);
        out[..start].fill(row[0]);
        if start < end {
            out[start..end].copy_from_slice(&row[x.max(0) as usize..][..end - start]);
        }
        out[end..].fill(row[self.width - 1]);
    }

    /// A copy of `rect`, repeating the edges where it runs past them.
    #[must_use]
    pub fn crop(&self, rect: Rect) -> Self {
        Self::from_rows(rect.width, rect.height, |y, row| {
            self.read_row(rect.x, rect.y + y as i64, row);
        })
    }

    /// Writes `part` over `rect`, which lies here and is of its size.
    pub fn paste(&mut self, part: &Self, rect: Rect) {
        let rows = self.values[rect.y as usize * self.width..].chunks_mut(self.width);
        rows.zip(part.values.chunks(part.width))
            .for_each(|(to, from)| to[rect.x as usize..][..from.len()].copy_from_slice(from));
    }

    /// The least and greatest sample, unless all lie outside.
    pub fn range(&self) -> Option<(f32, f32)> {
        const NONE: (f32, f32) = (f32::INFINITY, f32::NEG_INFINITY);
        let widen = |(low, high): (f32, f32), (least, most): (f32, f32)| {
            (crate::maths::min(low, least), crate::maths::max(high, most))
        };
        let parts = self.values.par_chunks(1 << 16).map(|part| {
            // Side by side, they run on vectors.
            let (mut lows, mut highs) = ([NONE.0; 16], [NONE.1; 16]);
            let (runs, rest) = part.as_chunks::<16>();
            for run in runs {
                for ((low, high), &z) in lows.iter_mut().zip(&mut highs).zip(run) {
                    (*low, *high) = widen((*low, *high), (z, z));
                }
            }
            lows.into_iter().zip(highs).chain(rest.iter().map(|&z| (z, z))).fold(NONE, widen)
        });
        let (low, high) = parts.reduce(|| NONE, widen);
        (low <= high).then_some((low, high))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_finds_an_extreme_in_any_place_and_passes_over_gaps() {
        let count = (1 << 16) + 21;
        for at in (0..40).chain(count - 60..count) {
            let mut values = vec![f32::NAN; count];
            values[at] = -3.0;
            assert_eq!(Raster::new(count, 1, values.clone()).range(), Some((-3.0, -3.0)));
            values[count - 1 - at] = 8.0;
            assert_eq!(Raster::new(count, 1, values).range(), Some((-3.0, 8.0)));
        }
        assert_eq!(Raster::filled(7, 5, f32::NAN).range(), None);
    }

    #[test]
    fn a_crop_repeats_the_edges() {
        let raster = Raster::from_fn(3, 2, |x, y| (10 * y + x) as f32);
        for x in -6..6 {
            let crop = raster.crop(Rect { x, y: -1, width: 5, height: 4 });
            let plain = Raster::from_fn(5, 4, |i, j| raster.clamped(x + i as i64, j as i64 - 1));
            assert_eq!(crop, plain);
        }
    }

    #[test]
    fn the_range_skips_what_lies_outside() {
        assert_eq!(Raster::new(3, 1, vec![f32::NAN, 2.0, -1.0]).range(), Some((-1.0, 2.0)));
        assert_eq!(Raster::filled(2, 2, f32::NAN).range(), None);
    }
}
