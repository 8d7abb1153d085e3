//! What a cell's neighbours say of its way down.

use landwright_core::real::{Lanes, Real};
use std::f32::consts::FRAC_1_SQRT_2;

/// One over the distance to each neighbour of [`Near::around`](crate::planar::Near::around).
pub const NEARNESS: [f32; 8] =
    [1.0, 1.0, 1.0, 1.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

#[inline(always)]
pub fn least<T: Lanes>(of: &[Real<T>]) -> Real<T> {
    let mut least = of[0];
    for &other in &of[1..] {
        least = least.min(other);
    }
    least
}

/// The height of the neighbour down the steepest slope, or `here` if none is lower.
#[inline(always)]
pub fn receiver<T: Lanes>(here: Real<T>, around: &[Real<T>; 8]) -> Real<T> {
    let (side, corner) = (least(&around[..4]), least(&around[4..]));
    ((here - corner) * FRAC_1_SQRT_2).gt(here - side).select(corner, side).min(here)
}

/// The least rise to a neighbour whose receiver stands at the height of `here`.
#[inline(always)]
pub fn headroom<T: Lanes>(
    here: Real<T>,
    heights: &[Real<T>; 8],
    receivers: &[Real<T>; 8],
) -> Real<T> {
    const NONE: f32 = 1e30;
    let mut lowest = here.like(NONE);
    for k in 0..8 {
        lowest = lowest.min(receivers[k].is(here).select(heights[k], NONE));
    }
    lowest - here
}
