//! Gradient noise on a square lattice (Perlin 2002).
//!
//! The sum is arranged axis by axis: along x, then z, then y. `perlin_grid` reuses the partial
//! sums between rows, and gets the same bits because it calls these same functions.

use crate::axis::Axis;
use crate::gradient::{self, Gradients};
use crate::kernel::Kernel;
use fearless_simd::prelude::*;

/// How much the two ends of a cell count, at a fraction along one axis.
#[derive(Clone, Copy)]
pub struct Weights<V> {
    /// For anything that the ends hold.
    pub plain: [V; 2],
    /// For their gradients along this axis: also times the distance from each end.
    pub ramp: [V; 2],
}

/// The hashes and weights of a cell's two ends.
pub type Ends<S> = ([<S as Simd>::u32s; 2], Weights<<S as Simd>::f32s>);

/// Weights that sum to `scale`, by the quintic fade.
#[inline(always)]
pub fn weights<S: Simd>(simd: S, t: S::f32s, scale: f32) -> Weights<S::f32s> {
    let far = (t * t * t) * ((t * (6.0 * scale) - 15.0 * scale) * t + 10.0 * scale);
    let near = S::f32s::splat(simd, scale) - far;
    Weights { plain: [near, far], ramp: [near * t, far * (t - 1.0)] }
}

/// One lattice line along x, summed for a sample's x: its value, then its slopes along y and z.
#[inline(always)]
pub fn along_x<S: Simd, const N: usize>(
    simd: S,
    gradients: &Gradients<S, N>,
    (x_hashes, x): &Ends<S>,
    line_hash: S::u32s,
) -> [S::f32s; N] {
    let near = gradients.pick(simd, x_hashes[0] * line_hash);
    let far = gradients.pick(simd, x_hashes[1] * line_hash);
    let mut line = near;
    line[0] = near[0] * x.ramp[0] + far[0] * x.ramp[1];
    for axis in 1..N {
        line[axis] = near[axis] * x.plain[0] + far[axis] * x.plain[1];
    }
    line
}

/// Two lines summed for a sample's z: the value, and the slope along y.
#[inline(always)]
pub fn along_z<S: Simd>(
    near: &[S::f32s; 3],
    far: &[S::f32s; 3],
    z: &Weights<S::f32s>,
) -> [S::f32s; 2] {
    let value = along_last::<S>([near[0], near[2]], [far[0], far[2]], z);
    [value, near[1] * z.plain[0] + far[1] * z.plain[1]]
}

/// Sums the value and slope at each end of a cell.
#[inline(always)]
pub fn along_last<S: Simd>(
    near: [S::f32s; 2],
    far: [S::f32s; 2],
    weights: &Weights<S::f32s>,
) -> S::f32s {
    (near[0] * weights.plain[0] + near[1] * weights.ramp[0])
        + (far[0] * weights.plain[1] + far[1] * weights.ramp[1])
}

/// One octave. `OPEN` promises that no axis wraps.
#[derive(Clone, Copy)]
pub struct Perlin<const N: usize, const OPEN: bool> {
    axes: [Axis; N],
    /// Carried by the weights along y, where it costs nothing.
    scale: f32,
}

impl<const N: usize, const OPEN: bool> Perlin<N, OPEN> {
    pub fn new(axes: [Axis; N], amplitude: f32) -> Self {
        // With unit gradients the noise stays within √N / 2.
        Self { axes, scale: amplitude * 2.0 / ((N as f32).sqrt() * gradient::LENGTH) }
    }

    /// For a shader's table.
    pub fn add_words(&self, words: &mut Vec<f32>) {
        words.extend([self.scale; 4].into_iter().chain(self.axes.iter().flat_map(Axis::words)));
    }

    /// A sample's cell along an axis, that cell's two hashes, and their weights.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, simd: S, axis: usize, offset_m: S::f32s) -> (S::f32s, Ends<S>) {
        let (cell, t) = self.axes[axis].locate::<S>(offset_m);
        let scale = if axis == 1 { self.scale } else { 1.0 };
        (cell, (self.axes[axis].hash_pair::<S, OPEN>(cell), weights(simd, t, scale)))
    }
}

impl<const OPEN: bool> Kernel<2> for Perlin<2, OPEN> {
    type Placed<S: Simd> = [Ends<S>; 2];

    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, [x, y]: [S::f32s; 2]) -> Self::Placed<S> {
        [self.locate(simd, 0, x).1, self.locate(simd, 1, y).1]
    }

    #[inline(always)]
    fn value<S: Simd>(&self, simd: S, [x, (y_hashes, y)]: &Self::Placed<S>) -> S::f32s {
        let gradients = Gradients::<S, 2>::new(simd);
        let near = along_x(simd, &gradients, x, y_hashes[0]);
        along_last::<S>(near, along_x(simd, &gradients, x, y_hashes[1]), y)
    }
}

impl<const OPEN: bool> Kernel<3> for Perlin<3, OPEN> {
    type Placed<S: Simd> = [Ends<S>; 3];

    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, [x, y, z]: [S::f32s; 3]) -> Self::Placed<S> {
        [self.locate(simd, 0, x).1, self.locate(simd, 1, y).1, self.locate(simd, 2, z).1]
    }

    #[inline(always)]
    fn value<S: Simd>(
        &self,
        simd: S,
        [x, (y_hashes, y), (z_hashes, z)]: &Self::Placed<S>,
    ) -> S::f32s {
        let gradients = Gradients::<S, 3>::new(simd);
        let mut rows = [y.plain; 2];
        for end in 0..2 {
            let near = along_x(simd, &gradients, x, y_hashes[end] * z_hashes[0]);
            let far = along_x(simd, &gradients, x, y_hashes[end] * z_hashes[1]);
            rows[end] = along_z::<S>(&near, &far, z);
        }
        along_last::<S>(rows[0], rows[1], y)
    }
}
