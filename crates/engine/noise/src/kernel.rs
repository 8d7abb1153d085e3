//! Runs one octave over arrays of points, with one vector dispatch for them all.

use fearless_simd::{dispatch, prelude::*};
use landwright_core::Cpu;

/// Narrow vectors that pass through the first half of a kernel before any enters the second.
const GROUP: usize = 16;

/// One octave of noise in `N` dimensions, already scaled by its amplitude.
///
/// It comes in two halves. In one piece, its chain of dependent steps is longer than a CPU looks
/// ahead, and most of the vector units stand idle.
pub trait Kernel<const N: usize> {
    type Placed<S: Simd>: Copy;

    /// Finds the points' cells.
    fn place<S: Simd>(&self, simd: S, offsets_m: [S::f32s; N]) -> Self::Placed<S>;

    fn value<S: Simd>(&self, simd: S, placed: &Self::Placed<S>) -> S::f32s;
}

/// Adds the kernel's value at each point to `out`.
pub fn add_points<const N: usize>(
    cpu: Cpu,
    kernel: impl Kernel<N>,
    offsets_m: [&[f32]; N],
    out: &mut [f32],
) {
    dispatch!(cpu.0, simd => run(simd, kernel, offsets_m, out));
}

#[inline(always)]
fn run<S: Simd, const N: usize>(
    simd: S,
    kernel: impl Kernel<N>,
    offsets_m: [&[f32]; N],
    out: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    let mut axes = offsets_m;
    for axis in &mut axes {
        *axis = &axis[..out.len()];
    }
    let count = out.len() / lanes;
    // The widest vectors come with registers enough to hold one placed vector while the last is valued.
    if lanes == 16 && count > 0 {
        let mut placed = place(simd, &kernel, &axes, 0);
        for (index, sums) in out.chunks_exact_mut(lanes).enumerate() {
            let ahead = place(simd, &kernel, &axes, (index + 1).min(count - 1));
            (S::f32s::from_slice(simd, sums) + kernel.value(simd, &placed)).store_slice(sums);
            placed = ahead;
        }
        return;
    }
    let mut group = [kernel.place(simd, [S::f32s::splat(simd, 0.0); N]); GROUP];
    for (index, sums) in out.chunks_mut(GROUP * lanes).enumerate() {
        for (part, placed) in group[..sums.len() / lanes].iter_mut().enumerate() {
            *placed = place(simd, &kernel, &axes, index * GROUP + part);
        }
        for (sums, placed) in sums.chunks_exact_mut(lanes).zip(&group) {
            (S::f32s::from_slice(simd, sums) + kernel.value(simd, placed)).store_slice(sums);
        }
    }
}

#[inline(always)]
fn place<S: Simd, const N: usize, K: Kernel<N>>(
    simd: S,
    kernel: &K,
    axes: &[&[f32]; N],
    vector: usize,
) -> K::Placed<S> {
    let (lanes, mut point) = (S::f32s::LEN, [S::f32s::splat(simd, 0.0); N]);
    for axis in 0..N {
        point[axis] = S::f32s::from_slice(simd, &axes[axis][vector * lanes..(vector + 1) * lanes]);
    }
    kernel.place(simd, point)
}
