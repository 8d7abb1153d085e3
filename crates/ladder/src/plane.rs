//! Samples on a rectangle of a rung, and the filters that rungs are made of.

use crate::workspace;
use fearless_simd::dispatch;
use landwright_core::{Raster, Rect, hash};

/// A raster that knows its place on its lattice.
#[derive(Debug, PartialEq)]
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

/// Random bits for the cells of row `y` from column `x` on, which depend on their place alone.
#[inline(always)]
pub(crate) fn hashes(seed: u64, x: i64, y: i64) -> impl Fn(usize) -> u32 {
    let first = (hash::derive(seed, y as u64) as u32).wrapping_add(x as u32);
    move |column| hash::mix32(first.wrapping_add(column as u32))
}

/// Sets each of `out` to a function of the same item in several slices.
#[inline(always)]
fn combine<const N: usize>(slices: [&[f32]; N], out: &mut [f32], of: impl Fn([f32; N]) -> f32) {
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

/// A function of the same cell in several planes of one rectangle.
#[inline]
pub(crate) fn each<const N: usize>(planes: [&Plane; N], of: impl Fn([f32; N]) -> f32) -> Plane {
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
    pub(crate) fn index(&self, [x, y]: [i64; 2]) -> Option<usize> {
        let (x, y) = ((x - self.rect.x) as usize, (y - self.rect.y) as usize);
        (x < self.rect.width && y < self.rect.height).then(|| y * self.rect.width + x)
    }

    /// The samples of row `y` in the columns of `part`, which lie here.
    #[inline]
    pub(crate) fn row(&self, part: &Rect, y: i64) -> &[f32] {
        let (x, y) = ((part.x - self.rect.x) as usize, (y - self.rect.y) as usize);
        &self.values[y * self.rect.width..][..self.rect.width][x..][..part.width]
    }

    /// A copy of `rect`, which lies here.
    #[must_use]
    pub fn crop(&self, rect: Rect) -> Self {
        let mut out = Self::scratch(rect);
        out.rows_mut().for_each(|(y, row)| row.copy_from_slice(self.row(&rect, y)));
        out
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

    /// A function of each cell and its neighbours along rows, or along columns. Reaches 1.
    #[inline]
    fn along(&self, step: usize, of: impl Fn(f32, f32, f32) -> f32) -> Self {
        let (z, mut out, end) = (&self.values, Self::scratch(self.rect), self.values.len() - step);
        out.values[..step].copy_from_slice(&z[..step]);
        combine([z, &z[step..], &z[2 * step..]], &mut out.values[step..end], |[a, b, c]| {
            of(a, b, c)
        });
        out.values[end..].copy_from_slice(&z[end..]);
        out
    }

    /// Applies a filter of three samples along both axes. Reaches 1.
    #[inline]
    pub(crate) fn filtered(&self, of: impl Fn(f32, f32, f32) -> f32 + Copy) -> Self {
        self.along(1, of).along(self.rect.width, of)
    }

    /// A binomial blur, with a standard deviation of √(`reach` / 2) cells.
    pub(crate) fn blurred(&self, reach: usize) -> Self {
        let blur = |plane: &Self| plane.filtered(|a, b, c| (a + c) * 0.25 + b * 0.5);
        (1..reach).fold(blur(self), |plane, _| blur(&plane))
    }

    /// The rise for each metre. Reaches 1.
    pub(crate) fn slope(&self, cell_m: f32) -> Self {
        let [east, south] = [1, self.rect.width].map(|step| self.along(step, |a, _, c| c - a));
        each([&east, &south], |[a, b]| (a * a + b * b).sqrt() * (0.5 / cell_m))
    }

    /// The samples of `rect` on the rung above, which has even bounds. `blend` gives a child from
    /// the cell far behind, its parent, the one that it leans toward, and the one beyond that.
    #[inline]
    fn doubled_by(&self, rect: Rect, blend: impl Fn([f32; 4]) -> f32) -> Self {
        let (source, mut out) = (below(rect).padded(2), Self::scratch(rect));
        let mut line = vec![0.0; source.width];
        dispatch!(workspace::cpu().0, _ => for (y, row) in out.rows_mut() {
            let lean = 2 * (y & 1) - 1;
            let [a, b, c, d] = [-1, 0, 1, 2].map(|step| self.row(&source, (y >> 1) + step * lean));
            let (line, pairs) = (&mut line[..source.width], row.as_chunks_mut().0);
            for (value, ((&a, &b), (&c, &d))) in line.iter_mut().zip(a.iter().zip(b).zip(c.iter().zip(d))) {
                *value = blend([a, b, c, d]);
            }
            for (pair, &[a, b, c, d, e]) in pairs.iter_mut().zip(line.array_windows()) {
                *pair = [blend([d, c, b, a]), blend([b, c, d, e])];
            }
        });
        out
    }

    /// Doubles by corner cutting (Chaikin 1974), which never overshoots. Reads 2 parent cells around.
    pub(crate) fn doubled(&self, rect: Rect) -> Self {
        self.doubled_by(rect, |[_, here, next, _]| here + (next - here) * 0.25)
    }

    /// Doubles by Catmull-Rom's cubic, which keeps ridges sharp. Reads 2 parent cells around.
    pub(crate) fn doubled_sharply(&self, rect: Rect) -> Self {
        self.doubled_by(rect, |[behind, here, next, beyond]| {
            here + ((next - here) * 29.0 - (behind - here) * 9.0 - (beyond - here) * 3.0) / 128.0
        })
    }

    /// The mean of each four cells, on the rung below. The bounds must be even.
    pub(crate) fn halved(&self) -> Self {
        let mut out = Self::scratch(below(self.rect));
        for ((_, out), rows) in out.rows_mut().zip(self.values.chunks(2 * self.rect.width)) {
            let (north, south) = rows.split_at(self.rect.width);
            let squares = north.as_chunks().0.iter().zip(south.as_chunks().0);
            out.iter_mut()
                .zip(squares)
                .for_each(|(mean, ([a, b], [c, d]))| *mean = ((a + b) + (c + d)) * 0.25);
        }
        out
    }

    /// Noise of standard deviation 1 that favours no direction: hashes, blurred by `grain` cells.
    /// It is whole to its edges.
    pub(crate) fn noise(rect: Rect, seed: u64, grain: usize) -> Self {
        let padded = rect.padded(grain);
        // The blur divides the deviation by 4ⁿ / (2n choose n), for n = 2 × grain.
        let gain: f32 = (1..=2 * grain).map(|k| 2.0 * k as f32 / (2 * k - 1) as f32).product();
        let scale = gain * 3f32.sqrt() / (1u32 << 31) as f32;
        let mut white = Self::scratch(padded);
        dispatch!(workspace::cpu().0, _ => for (y, row) in white.rows_mut() {
            let hash = hashes(seed, padded.x, y);
            for (x, value) in row.iter_mut().enumerate() {
                *value = hash(x) as i32 as f32 * scale;
            }
        });
        white.blurred(grain).crop(rect)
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
            let noise = Plane::noise(Rect::spanning(-200..200, -200..200), 5, grain);
            let variance = noise.values.iter().map(|n| n * n).sum::<f32>() / 160_000.0;
            assert!((variance - 1.0).abs() < 0.06, "grain {grain}: {variance}");
            let part = Rect::spanning(-7..30, 11..19);
            assert_eq!(Plane::noise(part, 5, grain), noise.crop(part));
        }
    }
}
