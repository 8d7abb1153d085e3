//! Random values at the corners of a square lattice, and what lies between them.

use crate::axis::{Axis, locate_all, scramble, signed_unit};
use crate::kernel::Kernel;
use fearless_simd::prelude::*;

/// How value noise passes from one corner to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Interpolation {
    Linear,
    Cosine,
    /// Catmull-Rom, through four corners along each axis.
    Cubic,
}

/// One octave. With no interpolation it is white noise.
#[derive(Clone, Copy)]
pub struct Value<const N: usize> {
    pub axes: [Axis; N],
    pub interpolation: Option<Interpolation>,
    pub amplitude: f32,
}

/// (1 − cos πt) / 2 for t in 0 to 1, from the sine's series; off by under 2e-6.
#[inline(always)]
fn cosine_fade<S: Simd>(t: S::f32s) -> S::f32s {
    let angle = (t - 0.5) * std::f32::consts::PI;
    let square = angle * angle;
    let tail = (square * (1.0 / 362_880.0) - 1.0 / 5040.0) * square + 1.0 / 120.0;
    ((tail * square - 1.0 / 6.0) * square + 1.0) * angle * 0.5 + 0.5
}

/// The weights of successive corners.
#[inline(always)]
fn weights<S: Simd>(simd: S, interpolation: Option<Interpolation>, t: S::f32s) -> [S::f32s; 4] {
    let one = S::f32s::splat(simd, 1.0);
    let far = match interpolation {
        None => return [one; 4],
        Some(Interpolation::Linear) => t,
        Some(Interpolation::Cosine) => cosine_fade::<S>(t),
        Some(Interpolation::Cubic) => {
            // Divided by 1.25, the spline's greatest overshoot, to stay within ±1.
            let t_scaled = t * 0.4;
            return [
                ((-t + 2.0) * t - 1.0) * t_scaled,
                (t * 3.0 - 5.0) * t * t_scaled + 0.8,
                ((t * -3.0 + 4.0) * t + 1.0) * t_scaled,
                (t - 1.0) * t * t_scaled,
            ];
        }
    };
    [one - far, far, one, one]
}

impl<const N: usize> Kernel<N> for Value<N> {
    type Placed<S: Simd> = [(S::f32s, S::f32s); N];

    #[inline(always)]
    fn place<S: Simd>(&self, _: S, offsets_m: [S::f32s; N]) -> Self::Placed<S> {
        locate_all::<S, N>(&self.axes, offsets_m)
    }

    #[inline(always)]
    fn value<S: Simd>(&self, simd: S, placed: &Self::Placed<S>) -> S::f32s {
        let (first, taps) = match self.interpolation {
            None => (0.0, 1),
            Some(Interpolation::Cubic) => (-1.0, 4),
            Some(_) => (0.0, 2),
        };
        // An axis that the noise lacks has one corner, whose hash and weight are 1.
        let mut hashes = [[S::u32s::splat(simd, 1); 4]; 3];
        let mut shares = [[S::f32s::splat(simd, 1.0); 4]; 3];
        for axis in 0..N {
            let (cell, t) = placed[axis];
            shares[axis] = weights(simd, self.interpolation, t);
            for (tap, hash) in hashes[axis][..taps].iter_mut().enumerate() {
                *hash = self.axes[axis].hash::<S>(cell + (first + tap as f32));
            }
        }
        let mut total = S::f32s::splat(simd, 0.0);
        for k in 0..if N == 3 { taps } else { 1 } {
            for j in 0..taps {
                let line_hash = hashes[1][j] * hashes[2][k];
                let line_share = shares[1][j] * shares[2][k];
                for i in 0..taps {
                    let value = signed_unit::<S>(scramble::<S>(hashes[0][i] * line_hash));
                    total += value * (shares[0][i] * line_share);
                }
            }
        }
        total * self.amplitude
    }
}
