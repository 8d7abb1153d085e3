//! Beds of hard and soft rock, and what hardness means to erosion.
//!
//! Hardness runs from 0 to 1, and ½ is ordinary rock.

use landwright_core::maths::{clamp, lerp, max};
use landwright_core::{Raster, hash};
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
pub struct Sequence(Vec<f32>);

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
        samples.truncate(BEDS * SAMPLES);
        samples.push(samples[0]);
        Self(samples)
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
        Self((0..=count).map(mean).collect())
    }

    /// Evenly spaced through one whole sequence, both ends included: the hardness less ½.
    pub fn samples(&self) -> &[f32] {
        &self.0
    }

    /// The hardness less ½, so many beds up.
    #[inline]
    pub fn at(&self, beds: f32) -> f32 {
        let place = f64::from(clamp(beds, -1e9, 1e9)) * SAMPLES as f64;
        let below = place as i64 - i64::from(place < 0.0);
        let index = below.rem_euclid((BEDS * SAMPLES) as i64) as usize;
        if beds.is_nan() {
            0.0
        } else {
            lerp(self.0[index], self.0[index + 1], (place - below as f64) as f32)
        }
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
        let beds = (z - self.base_m.values[cell]) / self.thickness_m;
        let own = max(0.0, self.contrast.values[cell]) * self.sequence.at(beds);
        // Unknown rock is ordinary.
        let strength = self.strength.values[cell];
        clamp(if strength.is_nan() { 0.5 } else { strength } + own, 0.0, 1.0)
    }
}
