//! Gradient noise on a lattice of simplices (Perlin 2001), in two to four dimensions.

use crate::axis::Axis;
use crate::gradient::{self, Gradients};
use crate::kernel::Kernel;
use fearless_simd::prelude::*;

/// Tiling noise skews by a third in any dimension, which makes its lattice repeat along the world's
/// axes after every third cell.
pub const TILE_STEP: f64 = 3.0;

/// One octave. `OPEN` promises that it neither tiles nor meets a seam.
#[derive(Clone, Copy)]
pub struct Simplex<const N: usize, const OPEN: bool> {
    /// The axes of the skewed lattice.
    axes: [Axis; N],
    skew: f32,
    unskew: f32,
    /// The squared radius of a corner's influence: the most that keeps it inside its simplices.
    reach: f32,
    scale: f32,
    tiling: Option<Tiling<N>>,
}

#[derive(Clone, Copy)]
struct Tiling<const N: usize> {
    cells: [f32; 2],
    /// The anchor's cell on the skewed lattice.
    first: [f32; N],
    /// Axes that count from the origin, for wrapped corners.
    axes: [Axis; N],
}

impl<const N: usize> Simplex<N, false> {
    /// `anchor` is in cells. A `period` is in cells too, and a multiple of [`TILE_STEP`].
    pub fn new(
        seed: u64,
        frequency: [f64; N],
        mut anchor: [f64; N],
        period: Option<[f64; 2]>,
        amplitude: f32,
    ) -> Self {
        let n = N as f64;
        let skew = if period.is_some() { 1.0 / TILE_STEP } else { ((n + 1.0).sqrt() - 1.0) / n };
        for (position, cells) in anchor.iter_mut().zip(period.iter().flatten()) {
            *position = position.rem_euclid(*cells);
        }
        let shift = anchor.iter().sum::<f64>() * skew;
        let skewed = anchor.map(|position| position + shift);
        let axis = |index: usize, at: f64| Axis::new(seed, index, frequency[index], at, None);
        let reach = (1.0 / (1.0 + 2.0 * skew + n * skew * skew)).min(0.5);
        // The greatest sums of unit gradients at a reach of ½, found by search. They go as reach⁴·⁵.
        let peak = if N == 2 { 0.0106 } else { 0.0094 } * libm::pow(2.0 * reach, 4.5);
        Self {
            axes: std::array::from_fn(|index| axis(index, skewed[index])),
            skew: skew as f32,
            unskew: (skew / (1.0 + n * skew)) as f32,
            reach: reach as f32,
            scale: amplitude / (peak as f32 * gradient::LENGTH),
            tiling: period.map(|cells| Tiling {
                cells: cells.map(|cells| cells as f32),
                first: skewed.map(|position| position.floor() as f32),
                axes: std::array::from_fn(|index| axis(index, 0.0)),
            }),
        }
    }

    /// For a shader's table.
    pub fn add_words(&self, words: &mut Vec<f32>) {
        words.extend([self.scale, self.skew, self.unskew, self.reach]);
        words.extend(self.axes.iter().flat_map(Axis::words));
    }

    /// The faster kernel with the same values, where it applies.
    pub fn open(&self) -> Option<Simplex<N, true>> {
        let Self { axes, skew, unskew, reach, scale, tiling } = *self;
        let is_open = tiling.is_none() && axes.iter().all(Axis::is_open);
        is_open.then_some(Simplex { axes, skew, unskew, reach, scale, tiling })
    }
}

#[inline(always)]
fn sum<S: Simd, const N: usize>(values: &[S::f32s; N]) -> S::f32s {
    let mut total = values[0];
    for &value in &values[1..] {
        total += value;
    }
    total
}

impl<const N: usize> Tiling<N> {
    /// The hash of a corner's twin in the first tile.
    #[inline(always)]
    fn hash<S: Simd>(&self, simd: S, mut corner: [S::f32s; N]) -> S::u32s {
        for (cell, first) in corner.iter_mut().zip(self.first) {
            *cell += first;
        }
        // World coordinates times this are whole numbers, so the wrap is exact.
        let denominator = TILE_STEP as f32 + N as f32;
        let total = sum::<S, N>(&corner);
        let mut skewed_shift = S::f32s::splat(simd, 0.0);
        for (cell, period) in corner.iter_mut().zip(self.cells) {
            let tiles = ((*cell * denominator - total) / (period * denominator)).floor();
            *cell -= tiles * period;
            skewed_shift += tiles * (period / TILE_STEP as f32);
        }
        let mut hash = S::u32s::splat(simd, 1);
        for (axis, &cell) in self.axes.iter().zip(&corner) {
            hash *= axis.hash::<S>(cell - skewed_shift);
        }
        hash
    }
}

/// For each step along the simplex, the axes that have advanced: the largest fractions go first.
#[inline(always)]
fn steps<S: Simd, const N: usize>(simd: S, t: &[S::f32s; N]) -> [[S::mask32s; N]; N] {
    let mut advanced = [[S::mask32s::splat(simd, false); N]; N];
    for axis in 0..N {
        // `wins[k]`: this axis has beaten at least k others so far.
        let mut wins = [S::mask32s::splat(simd, false); N];
        wins[0] = S::mask32s::splat(simd, true);
        for other in (0..N).filter(|&other| other != axis) {
            let beats =
                if axis < other { t[axis].simd_gt(t[other]) } else { t[other].simd_le(t[axis]) };
            for k in (1..N).rev() {
                wins[k] |= wins[k - 1] & beats;
            }
        }
        for step in 0..N {
            advanced[step][axis] = wins[N - 1 - step];
        }
    }
    advanced
}

impl<const N: usize, const OPEN: bool> Simplex<N, OPEN> {
    /// A corner's own hash, or its twin's if the noise tiles.
    #[inline(always)]
    fn wrapped<S: Simd>(&self, simd: S, hash: S::u32s, corner: [S::f32s; N]) -> S::u32s {
        match &self.tiling {
            Some(tiling) if !OPEN => tiling.hash(simd, corner),
            _ => hash,
        }
    }

    /// One corner's share of the noise, at `offset` from it.
    #[inline(always)]
    fn corner<S: Simd>(&self, simd: S, hash: S::u32s, offset: [S::f32s; N]) -> S::f32s {
        let gradient = Gradients::<S, N>::new(simd).pick(simd, hash);
        let mut ramp = gradient[0] * offset[0];
        let mut falloff = S::f32s::splat(simd, self.reach) - offset[0] * offset[0];
        for axis in 1..N {
            ramp += gradient[axis] * offset[axis];
            falloff -= offset[axis] * offset[axis];
        }
        // Squaring hides the one thing that `max` varies in between CPUs, the sign of zero.
        let falloff = falloff.max(0.0);
        let squared = falloff * falloff;
        squared * squared * ramp
    }
}

impl<const N: usize, const OPEN: bool> Kernel<N> for Simplex<N, OPEN> {
    /// Along each skewed axis: the fraction, the hashes of the cell's ends, and the cell.
    type Placed<S: Simd> = ([S::f32s; N], [[S::u32s; 2]; N], [S::f32s; N]);

    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, offsets_m: [S::f32s; N]) -> Self::Placed<S> {
        let (mut cells, mut t) = (offsets_m, offsets_m);
        for (position, axis) in t.iter_mut().zip(&self.axes) {
            *position *= axis.frequency;
        }
        let shift = sum::<S, N>(&t) * self.skew;
        let mut hashes = [[S::u32s::splat(simd, 0); 2]; N];
        for axis in 0..N {
            let skewed = t[axis] + self.axes[axis].phase + shift;
            cells[axis] = skewed.floor();
            t[axis] = skewed - cells[axis];
            hashes[axis] = self.axes[axis].hash_pair::<S, OPEN>(cells[axis]);
        }
        (t, hashes, cells)
    }

    #[inline(always)]
    fn value<S: Simd>(&self, simd: S, (t, hashes, cells): &Self::Placed<S>) -> S::f32s {
        let advanced = steps(simd, t);
        let shift = sum::<S, N>(t) * self.unskew;
        let (mut hash, mut first) = (S::u32s::splat(simd, 1), *t);
        for axis in 0..N {
            hash *= hashes[axis][0];
            first[axis] -= shift;
        }
        let mut total = self.corner(simd, self.wrapped(simd, hash, *cells), first);
        // Written out, so that the last corner's choices are made at compile time.
        macro_rules! add_corners {
            ($($step:literal)*) => {$(
                if let Some(advanced) = advanced.get($step) {
                    let stays = S::f32s::splat(simd, ($step + 1) as f32 * self.unskew);
                    let (mut hash, mut offset, mut corner) = (S::u32s::splat(simd, 1), first, *cells);
                    for axis in 0..N {
                        offset[axis] += advanced[axis].select(stays - 1.0, stays);
                        corner[axis] = advanced[axis].select(cells[axis] + 1.0, cells[axis]);
                        hash *= advanced[axis].select(hashes[axis][1], hashes[axis][0]);
                    }
                    total += self.corner(simd, self.wrapped(simd, hash, corner), offset);
                }
            )*};
        }
        add_corners!(0 1 2 3);
        total * self.scale
    }
}
