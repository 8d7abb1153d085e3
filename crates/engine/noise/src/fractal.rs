//! Ways to sum octaves. The multifractals are Musgrave's (Texturing and Modeling, chapter 16).

use fearless_simd::dispatch;
use landwright_core::Cpu;
use landwright_core::real::{Real, Scalar, clamp};

/// How octaves combine. Below, n is an octave's noise and a its share of the amplitude.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Fractal {
    /// Adds a·n.
    Fbm,
    /// Adds a·(1 − |n|)², weighted by the last octave's, so that crests are rough.
    Ridged,
    /// Adds a·|n|.
    Billow,
    /// Adds a·(n + offset), weighted by the product of the earlier (n + offset).
    Hybrid,
    /// Adds a·(n + offset), weighted by the sum so far.
    Heterogeneous,
}

impl Fractal {
    /// What stands in for an octave too fine to sample, so that the mean stays as it is.
    pub(crate) fn typical_noise(self) -> f32 {
        if matches!(self, Self::Ridged | Self::Billow) { 0.25 } else { 0.0 }
    }

    /// The sum and the weight after one more octave.
    #[inline(always)]
    pub(crate) fn step<T: Scalar>(
        self,
        (share, offset): (Real<T>, f32),
        n: Real<T>,
        [sum, weight]: [Real<T>; 2],
    ) -> [Real<T>; 2] {
        let signal = weight
            * match self {
                Self::Fbm => n,
                Self::Billow => n.abs(),
                Self::Ridged => (1.0 - n.abs()) * (1.0 - n.abs()),
                Self::Hybrid | Self::Heterogeneous => n + offset,
            };
        let sum = sum + share * signal;
        let weight = match self {
            Self::Fbm | Self::Billow => Real::of(1.0),
            Self::Ridged => clamp(2.0 * signal, 0.0, 1.0),
            Self::Hybrid => clamp(signal, 0.0, 1.0),
            // Bounded, or a high gain would compound without limit.
            Self::Heterogeneous => clamp(sum, 0.0, 4.0),
        };
        [sum, weight]
    }

    /// Adds one octave to `sums`. `weights` start at 1 and carry on to the next octave.
    pub(crate) fn add(
        self,
        cpu: Cpu,
        (share, offset): (f32, f32),
        noise: &[f32],
        weights: &mut [f32],
        sums: &mut [f32],
    ) {
        dispatch!(cpu.0, _ => {
            for ((sum, weight), &n) in sums.iter_mut().zip(weights).zip(noise) {
                [Real(*sum), Real(*weight)] = self.step((Real(share), offset), Real(n), [Real(*sum), Real(*weight)]);
            }
        });
    }
}
