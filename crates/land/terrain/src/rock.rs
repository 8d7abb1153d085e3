//! Beds of hard and soft rock, and what hardness means to erosion.
//!
//! Hardness runs from 0 to 1, and ½ is ordinary rock.

use fearless_simd::dispatch;
use landwright_core::maths::{ROUNDER, clamp, lerp, max};
use landwright_core::{Cpu, Raster, hash};
use std::sync::Arc;

/// The sequence repeats after this many beds of the mean thickness.
pub const BEDS: usize = 64;

/// The samples of the sequence in each.
const SAMPLES: usize = 16;

/// How much faster than ordinary rock it wears: from 9 for the softest to 1/9 for the hardest.
#[inline]
pub fn erodibility(hardness: f32) -> f32 {
    let ratio = (1.5 - hardness) / (0.5 + hardness);
    ratio * ratio
}

/// How much steeper than ordinary rock it stands: from 0.7 to 3.1.
#[inline]
pub fn steepness(hardness: f32) -> f32 {
    0.7 + 2.4 * hardness * hardness * hardness
}

/// Hard and soft beds in turn, of random thickness and strength.
pub struct Sequence([f32; BEDS * SAMPLES + 1]);

impl Sequence {
    pub fn new(seed: u64) -> Self {
        let (mut samples, mut bed) = (Vec::new(), 0);
        while samples.len() < BEDS * SAMPLES {
            let draw = |index: u64| hash::unit(hash::derive(seed, 2 * bed + index));
            // Hard beds are the thinner.
            let (sign, mean) = if bed % 2 == 0 { (0.5, 0.7) } else { (-0.5, 1.3) };
            let count = (mean * SAMPLES as f32 * lerp(0.4, 1.6, draw(0))) as usize;
            samples.extend(std::iter::repeat_n(sign * lerp(0.6, 1.0, draw(1)), count));
            bed += 1;
        }
        Self(std::array::from_fn(|at| samples[at % (BEDS * SAMPLES)]))
    }

    /// Each sample as the mean of those within so many beds of it.
    #[must_use]
    pub fn blurred(&self, beds: f32) -> Self {
        let (count, reach) = (BEDS * SAMPLES, ((beds * SAMPLES as f32) as usize).min(8 * SAMPLES));
        let weight =
            |step: usize| (reach + 1 - step.abs_diff(reach)) as f32 / (reach + 1).pow(2) as f32;
        let mean = |at: usize| {
            (0..=2 * reach)
                .map(|step| weight(step) * self.0[(at + count + step - reach) % count])
                .sum()
        };
        Self(std::array::from_fn(mean))
    }

    /// Evenly spaced through one whole sequence, both ends included: the hardness less ½.
    pub fn samples(&self) -> &[f32] {
        &self.0
    }

    /// The hardness less ½, so many beds up.
    #[inline(always)]
    pub fn at(&self, beds: f32) -> f32 {
        let place = f64::from(clamp(beds, -1e9, 1e9)) * SAMPLES as f64;
        let nearest = place + ROUNDER - ROUNDER;
        let is_over = (nearest > place) | ((nearest == place) & (place < 0.0));
        let below = if is_over { nearest - 1.0 } else { nearest };
        let index = (below + ROUNDER).to_bits() as usize % (BEDS * SAMPLES);
        let value = lerp(self.0[index], self.0[index + 1], (place - below) as f32);
        if beds.is_nan() { 0.0 } else { value }
    }

    #[inline(always)]
    fn hardness(&self, beds: f32, contrast: f32, strength: f32) -> f32 {
        // Unknown rock is ordinary.
        let strength = if strength.is_nan() { 0.5 } else { strength };
        clamp(strength + max(0.0, contrast) * self.at(beds), 0.0, 1.0)
    }
}

/// Beds under the cells of a lattice.
pub struct Strata {
    pub sequence: Arc<Sequence>,
    pub thickness_m: f32,
    /// The height of the sequence's start.
    pub base_m: Arc<Raster>,
    /// From 0 to 1: how far the beds differ.
    pub contrast: Arc<Raster>,
    /// The hardness about which they differ.
    pub strength: Arc<Raster>,
}

impl Strata {
    /// Of the rock that lies at height `z` in a cell.
    #[inline]
    pub fn hardness(&self, cell: usize, z: f32) -> f32 {
        let Self { base_m, contrast, strength, .. } = self;
        let beds = (z - base_m.values[cell]) / self.thickness_m;
        self.sequence.hardness(beds, contrast.values[cell], strength.values[cell])
    }

    /// Multiplies each cell's power by the erodibility of the rock at its height.
    pub fn weigh(&self, cpu: Cpu, z: &[f32], powers: &mut [f32]) {
        const RUN: usize = 256;
        dispatch!(cpu.0, _ => for (first, powers) in (0..).step_by(RUN).zip(powers.chunks_mut(RUN)) {
            let run = first..first + powers.len();
            let (z, base_m) = (&z[run.clone()], &self.base_m.values[run.clone()]);
            let (contrast, strength) = (&self.contrast.values[run.clone()], &self.strength.values[run]);
            // The compiler can tell that writing here leaves the sequence as it is.
            let mut factors = [0.0; RUN];
            for (at, factor) in factors[..powers.len()].iter_mut().enumerate() {
                let beds = (z[at] - base_m[at]) / self.thickness_m;
                *factor = erodibility(self.sequence.hardness(beds, contrast[at], strength[at]));
            }
            powers.iter_mut().zip(factors).for_each(|(power, factor)| *power *= factor);
        });
    }
}
