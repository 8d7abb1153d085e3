//! Distances to scattered points, one in each cell of a square lattice (Worley 1996).

use crate::axis::{Axis, locate_all, scramble, signed_unit};
use crate::kernel::Kernel;
use fearless_simd::prelude::*;

/// What cellular noise measures. A distance d, in cells, gives the value 2d − 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Feature {
    /// The distance to the nearest point.
    Nearest,
    /// The distance to the second nearest.
    Second,
    /// The second less the nearest: zero on the borders between points.
    Border,
    /// A random value for each nearest point.
    Cell,
}

/// How distance is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Metric {
    Euclidean,
    Manhattan,
    Chebyshev,
}

/// Cells to search along each axis, nearest first. Three would now and then miss a point, and
/// leave a step in the noise.
const SEARCH: [f32; 5] = [0.0, -1.0, 1.0, -2.0, 2.0];

#[derive(Clone, Copy)]
pub struct Cellular<const N: usize> {
    pub axes: [Axis; N],
    pub feature: Feature,
    pub metric: Metric,
    /// How much of its cell a point may lie in, from 0 to 1.
    pub jitter: f32,
    pub amplitude: f32,
}

impl<const N: usize> Cellular<N> {
    /// Adds one axis to a distance. Euclidean distances stay squared.
    #[inline(always)]
    fn extend<S: Simd>(&self, distance: S::f32s, gap: S::f32s) -> S::f32s {
        match self.metric {
            Metric::Euclidean => distance + gap * gap,
            Metric::Manhattan => distance + gap.abs(),
            Metric::Chebyshev => distance.max(gap.abs()),
        }
    }
}

impl<const N: usize> Kernel<N> for Cellular<N> {
    type Placed<S: Simd> = [(S::f32s, S::f32s); N];

    #[inline(always)]
    fn place<S: Simd>(&self, _: S, offsets_m: [S::f32s; N]) -> Self::Placed<S> {
        locate_all::<S, N>(&self.axes, offsets_m)
    }

    #[inline(always)]
    fn value<S: Simd>(&self, simd: S, placed: &Self::Placed<S>) -> S::f32s {
        let zero = S::f32s::splat(simd, 0.0);
        let mut hashes = [[S::u32s::splat(simd, 1); 5]; 3];
        // To each searched cell's centre, and the least that the gap to its point can be.
        let (mut centres, mut least) = ([[zero; 5]; 3], [[zero; 5]; 3]);
        for axis in 0..N {
            let (cell, t) = placed[axis];
            for (index, step) in SEARCH.into_iter().enumerate() {
                hashes[axis][index] = self.axes[axis].hash::<S>(cell + step);
                centres[axis][index] = -t + (step + 0.5);
                least[axis][index] = (centres[axis][index].abs() - 0.5).max(0.0);
            }
        }
        let (mut nearest, mut second) = (zero + f32::MAX, zero + f32::MAX);
        let mut nearest_hash = hashes[0][0];
        let needs_second = matches!(self.feature, Feature::Second | Feature::Border);
        for k in 0..if N == 3 { 5 } else { 1 } {
            for j in 0..5 {
                for i in 0..5 {
                    let cell = [i, j, k];
                    let mut bound = zero;
                    for axis in 0..N {
                        bound = self.extend::<S>(bound, least[axis][cell[axis]]);
                    }
                    // A cell is skipped only where it can change no lane.
                    if bound.simd_ge(if needs_second { second } else { nearest }).all_true() {
                        continue;
                    }
                    let hash = scramble::<S>(hashes[0][i] * hashes[1][j] * hashes[2][k]);
                    let mut distance = zero;
                    for axis in 0..N {
                        let shift =
                            signed_unit::<S>(hash << (10 * axis as u32)) * (0.5 * self.jitter);
                        distance = self.extend::<S>(distance, centres[axis][cell[axis]] + shift);
                    }
                    nearest_hash = distance.simd_lt(nearest).select(hash, nearest_hash);
                    second = second.min(nearest.max(distance));
                    nearest = nearest.min(distance);
                }
            }
        }
        if self.metric == Metric::Euclidean {
            (nearest, second) = (nearest.sqrt(), second.sqrt());
        }
        let value = match self.feature {
            Feature::Nearest => nearest * 2.0 - 1.0,
            Feature::Second => second * 2.0 - 1.0,
            Feature::Border => (second - nearest) * 2.0 - 1.0,
            Feature::Cell => signed_unit::<S>(scramble::<S>(nearest_hash)),
        };
        value * self.amplitude
    }
}
