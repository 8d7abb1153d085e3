//! Runs one octave over arrays of points, with one vector dispatch for them all.

use fearless_simd::{dispatch, prelude::*};
use landwright_core::Cpu;

/// One octave of noise in `N` dimensions, already scaled by its amplitude.
pub trait Kernel<const N: usize> {
    fn at<S: Simd>(&self, simd: S, offsets_m: [S::f32s; N]) -> S::f32s;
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
    for (index, sums) in out.chunks_exact_mut(lanes).enumerate() {
        let mut point = [S::f32s::splat(simd, 0.0); N];
        for axis in 0..N {
            point[axis] = S::f32s::from_slice(simd, &offsets_m[axis][index * lanes..][..lanes]);
        }
        (S::f32s::from_slice(simd, sums) + kernel.at(simd, point)).store_slice(sums);
    }
}
