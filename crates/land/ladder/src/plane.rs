//! Samples on a rectangle of a rung, in memory.

use crate::planar::Planar;
use crate::workspace;
use fearless_simd::dispatch;
use landwright_core::{Raster, Rect, hash};

/// A raster that knows its place on its lattice.
#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Plane {
    pub rect: Rect,
    pub values: Vec<f32>,
}

impl Clone for Plane {
    fn clone(&self) -> Self {
        self.crop(self.rect)
    }
}

impl Drop for Plane {
    fn drop(&mut self) {
        workspace::recycle(std::mem::take(&mut self.values));
    }
}

/// The cells of the rung below that lie under `rect`.
pub(crate) fn below(rect: Rect) -> Rect {
    let half = |range: std::ops::Range<i64>| range.start >> 1..(range.end + 1) >> 1;
    Rect::spanning(half(rect.columns()), half(rect.rows()))
}

/// The cells of the rung above that lie over `rect`.
pub(crate) fn above(rect: Rect) -> Rect {
    Rect { x: 2 * rect.x, y: 2 * rect.y, width: 2 * rect.width, height: 2 * rect.height }
}

/// The index of a cell of the lattice among those of `rect`, if it lies there.
#[inline]
pub(crate) fn index_in(rect: &Rect, [x, y]: [i64; 2]) -> Option<usize> {
    let (x, y) = ((x - rect.x) as u64, (y - rect.y) as u64);
    (x < rect.width as u64 && y < rect.height as u64).then(|| y as usize * rect.width + x as usize)
}

/// What the random bits of a cell are mixed from. It rises by 1 from each column to the next.
pub(crate) fn first_hash(seed: u64, x: i64, y: i64) -> u32 {
    (hash::derive(seed, y as u64) as u32).wrapping_add(x as u32)
}

/// Sets each of `out` to a function of the same item in several slices.
#[inline(always)]
pub(crate) fn combine<const N: usize>(
    slices: [&[f32]; N],
    out: &mut [f32],
    of: impl Fn([f32; N]) -> f32,
) {
    #[inline(always)]
    fn run<const N: usize>(mut slices: [&[f32]; N], out: &mut [f32], of: impl Fn([f32; N]) -> f32) {
        for slice in &mut slices {
            *slice = &slice[..out.len()];
        }
        for index in 0..out.len() {
            let mut items = [0.0; N];
            for n in 0..N {
                items[n] = slices[n][index];
            }
            out[index] = of(items);
        }
    }
    dispatch!(workspace::cpu().0, _ => run(slices, out, of));
}

/// As [`each`](crate::planar::each), for work that no device does.
#[inline]
pub(crate) fn each_value<const N: usize>(
    planes: [&Plane; N],
    of: impl Fn([f32; N]) -> f32,
) -> Plane {
    let mut out = Plane::scratch(planes[0].rect);
    debug_assert!(planes.iter().all(|plane| plane.rect == out.rect));
    combine(planes.map(|plane| &plane.values[..]), &mut out.values, of);
    out
}

impl Plane {
    /// A plane that holds anything, to be written over.
    pub(crate) fn scratch(rect: Rect) -> Self {
        Self { rect, values: workspace::buffer(rect.area()) }
    }

    pub fn filled(rect: Rect, value: f32) -> Self {
        let mut plane = Self::scratch(rect);
        plane.values.fill(value);
        plane
    }

    pub fn into_raster(mut self) -> Raster {
        Raster::new(self.rect.width, self.rect.height, std::mem::take(&mut self.values))
    }

    /// Each row with its index on the lattice.
    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = (i64, &mut [f32])> {
        self.rect.rows().zip(self.values.chunks_mut(self.rect.width))
    }

    /// The index of a cell of the lattice, if it lies here.
    #[inline]
    pub(crate) fn index(&self, at: [i64; 2]) -> Option<usize> {
        index_in(&self.rect, at)
    }

    /// The samples of row `y` in the columns of `part`, which lie here.
    #[inline]
    pub(crate) fn row(&self, part: &Rect, y: i64) -> &[f32] {
        let (x, y) = ((part.x - self.rect.x) as usize, (y - self.rect.y) as usize);
        &self.values[y * self.rect.width..][..self.rect.width][x..][..part.width]
    }

    /// Fills `part` of this plane from `other`, whose edges repeat where it does not reach.
    pub fn paste(&mut self, other: &Self, part: Rect) {
        let (from, to) = (other.rect, part.relative_to(&self.rect));
        for (y, row) in part.rows().zip(to.rows()) {
            let source = other.row(&from, y.clamp(from.y, from.rows().end - 1));
            let out = &mut self.values[row as usize * self.rect.width + to.x as usize..];
            let (first, last, width) = (part.x - from.x, from.width as i64 - 1, part.width);
            if first >= 0 && first + width as i64 <= last + 1 {
                out[..width].copy_from_slice(&source[first as usize..][..width]);
            } else {
                (first..)
                    .zip(&mut out[..width])
                    .for_each(|(x, out)| *out = source[x.clamp(0, last) as usize]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ramp(rect: Rect, cell: f32) -> Plane {
        let at = |x: i64, y: i64| cell * (3.0 * (x as f32 + 0.5) - 7.0 * (y as f32 + 0.5));
        let values = rect.rows().flat_map(|y| rect.columns().map(move |x| at(x, y))).collect();
        Plane { rect, values }
    }

    #[test]
    fn doubling_and_halving_keep_a_plane_in_its_place() {
        let rect = Rect::spanning(-6..10, -8..4);
        let parent = ramp(below(rect).padded(2), 2.0);
        assert_eq!(parent.doubled(rect), ramp(rect, 1.0));
        assert_eq!(parent.doubled_sharply(rect), ramp(rect, 1.0));
        assert_eq!(ramp(rect, 1.0).halved(), ramp(below(rect), 2.0));
    }

    #[test]
    fn noise_has_unit_deviation_and_belongs_to_its_place() {
        for grain in 1..4 {
            let noise = Plane::filled(Rect::spanning(-200..200, -200..200), 0.0).noise(5, grain);
            let variance = noise.values.iter().map(|n| n * n).sum::<f32>() / 160_000.0;
            assert!((variance - 1.0).abs() < 0.06, "grain {grain}: {variance}");
            let part = Rect::spanning(-7..30, 11..19);
            assert_eq!(noise.crop(part).noise(5, grain), noise.crop(part));
        }
    }
}
