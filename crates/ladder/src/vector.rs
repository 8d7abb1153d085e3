//! Vectors of cells and their neighbours, in a plane read as one long row.
//!
//! A row's ends then take the next row for neighbours, but they lie in the rim that is discarded.

use fearless_simd::prelude::*;
use std::f32::consts::FRAC_1_SQRT_2;

/// One over the distance to each neighbour of [`around`].
pub const NEARNESS: [f32; 8] =
    [1.0, 1.0, 1.0, 1.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

/// The first cells of vectors that cover all but `rim` rows at each end. The last may overlap.
#[inline(always)]
pub fn starts<S: Simd>(cells: usize, width: usize, rim: usize) -> impl Iterator<Item = usize> {
    let (first, lanes) = (rim * width + 1, S::f32s::LEN);
    let last = cells - first - lanes;
    (0..(last - first).div_ceil(lanes) + 1).map(move |index| (first + index * lanes).min(last))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &values[at..at + S::f32s::LEN])
}

#[inline(always)]
pub fn store<S: Simd>(vector: S::f32s, values: &mut [f32], at: usize) {
    vector.store_slice(&mut values[at..at + S::f32s::LEN]);
}

/// The eight neighbours in opposite pairs, sides before corners.
#[inline(always)]
pub fn around<S: Simd>(simd: S, values: &[f32], at: usize, width: usize) -> [S::f32s; 8] {
    let span = S::f32s::LEN + 2;
    let north = &values[at - width - 1..at - width - 1 + span];
    let (row, south) =
        (&values[at - 1..at - 1 + span], &values[at + width - 1..at + width - 1 + span]);
    [
        load(simd, row, 0),
        load(simd, row, 2),
        load(simd, north, 1),
        load(simd, south, 1),
        load(simd, north, 0),
        load(simd, south, 2),
        load(simd, north, 2),
        load(simd, south, 0),
    ]
}

#[inline(always)]
pub fn least<S: Simd>(of: &[S::f32s]) -> S::f32s {
    let mut least = of[0];
    for &other in &of[1..] {
        least = least.min(other);
    }
    least
}

/// The height of the neighbour down the steepest slope, or `here` if none is lower.
#[inline(always)]
pub fn receiver<S: Simd>(here: S::f32s, around: &[S::f32s; 8]) -> S::f32s {
    let (side, corner) = (least::<S>(&around[..4]), least::<S>(&around[4..]));
    ((here - corner) * FRAC_1_SQRT_2).simd_gt(here - side).select(corner, side).min(here)
}

/// The least rise to a neighbour whose receiver stands at the height of `here`.
#[inline(always)]
pub fn headroom<S: Simd>(
    simd: S,
    here: S::f32s,
    heights: &[S::f32s; 8],
    receivers: &[S::f32s; 8],
) -> S::f32s {
    let none = S::f32s::splat(simd, 1e30);
    let mut lowest = none;
    for k in 0..8 {
        lowest = lowest.min(receivers[k].simd_eq(here).select(heights[k], none));
    }
    lowest - here
}
