//! Lays out rock: beds that dip and fold, bodies of several kinds, and the faults that cut them.

use crate::{Bedding, Lithology, ROCKS};
use landwright_core::hash;
use landwright_field::{Affine, Binary, Field, Unary};
use landwright_graph::Context;
use landwright_noise::{Basis, Feature, Metric, Noise};
use landwright_terrain::rock::Sequence;
use std::sync::Arc;

/// Folds are this many times as long as they are wide, and so are the blocks between faults.
const FOLD_LENGTH: f64 = 3.0;

/// The same for bodies of granite and basalt, of sandstone and limestone, and of schist and shale.
const BODY_LENGTHS: [f64; 3] = [1.0, 2.0, 2.0];

/// A body's noise counts as e to this power times its share.
const PULL: f32 = 3.0;

/// A fault bends by this share of the faults' spacing.
const FAULT_BEND: f32 = 0.035;

/// The rock is crushed within this share of their spacing, and so much softer.
const CRUSHED: (f32, f32) = (0.045, 0.2);

/// Beds of one kind of rock.
pub struct Folding {
    pub thickness_m: f32,
    pub contrast: Field,
    pub dip_degrees: f64,
    pub azimuth_degrees: f64,
    pub fold_m: Field,
    pub wavelength_m: f64,
    pub offset_m: Field,
    pub seed: u64,
}

impl Folding {
    /// Turns a field so that its x runs along the strike, and stretches it that way.
    fn along_strike(&self, field: Field, length: f64, cx: &Context) -> Field {
        field.transformed(Affine::placing(
            [0.0; 2],
            cx.frame.centre_m(),
            [length, 1.0],
            -self.azimuth_degrees,
        ))
    }

    pub fn beds(&self, cx: &Context) -> Bedding {
        let tilt_m = self.along_strike(Field::position(1), 1.0, cx)
            * libm::tan(self.dip_degrees.to_radians()) as f32;
        let folds = Noise::fbm(Basis::Simplex, hash::derive(self.seed, 0), self.wavelength_m, 3);
        let folds = self.along_strike(Field::noise(folds, vec![]), FOLD_LENGTH, cx);
        Bedding {
            sequence: Arc::new(Sequence::new(hash::derive(self.seed, 1))),
            thickness_m: self.thickness_m,
            base_m: &self.offset_m - tilt_m + folds * &self.fold_m,
            contrast: self.contrast.clone(),
            azimuth_degrees: self.azimuth_degrees as f32,
            lithology: Lithology::ordinary(),
            kinds: Vec::new(),
        }
    }
}

pub struct Geology {
    pub folding: Folding,
    /// How common each of [`ROCKS`] is.
    pub shares: [Field; 6],
    pub body_m: f64,
    pub fault_spacing_m: f64,
    pub throw_m: Field,
}

/// What lies under a world.
pub struct Bedrock {
    pub strata: Bedding,
    /// An index of [`ROCKS`].
    pub kind: Field,
    /// From −1 to 1: how far faults have raised each block.
    pub blocks: Field,
}

impl Geology {
    pub fn build(&self, cx: &Context) -> Bedrock {
        let weights = self.weights(cx);
        let total = weights.iter().fold(Field::from(0.0), |sum, (_, weight)| sum + weight);
        let kinds = Vec::from_iter(weights.iter().map(|(kind, weight)| (*kind, weight / &total)));
        let shares =
            Vec::from_iter(kinds.iter().map(|(kind, share)| (&ROCKS[*kind], share.clone())));
        let (mut lithology, contrast) = Lithology::mixed(&shares);
        let (mut kind, mut greatest) = (Field::from(0.0), Field::from(-1.0));
        for (index, weight) in &weights {
            kind = greatest.binary(Binary::Less, weight).select(&(*index as f32).into(), &kind);
            greatest = greatest.max(weight);
        }

        let [blocks, border] =
            [Feature::Cell, Feature::Border].map(|feature| self.faults(feature, cx));
        let crushed =
            border.smoothstep(4.0 * CRUSHED.0 - 1.0, -1.0) * self.throw_m.smoothstep(0.0, 100.0);
        lithology.strength = lithology.strength - crushed * CRUSHED.1;
        let beds = self.folding.beds(cx);
        let (base_m, contrast) =
            (&beds.base_m + &blocks * &self.throw_m, &beds.contrast * contrast);
        Bedrock { strata: Bedding { base_m, contrast, lithology, kinds, ..beds }, kind, blocks }
    }

    /// Each kind that occurs, with a weight that is far the greatest within its own bodies.
    /// Two kinds share a noise: one lies where that is high, and the other where it is low.
    fn weights(&self, cx: &Context) -> Vec<(usize, Field)> {
        let noises = [0, 1, 2].map(|pair: usize| {
            let noise =
                cx.own_noise((self.folding.seed, 2 + pair as u64), 2.0 * self.body_m, 3, 0.45);
            (self.stretched(noise, BODY_LENGTHS[pair], cx) * PULL).unary(Unary::Exp)
        });
        let weight = |(kind, share): (usize, &Field)| {
            let pull =
                if kind % 2 == 0 { share * &noises[kind / 2] } else { share / &noises[kind / 2] };
            let square = &pull * &pull;
            (kind, &square * &square)
        };
        self.shares
            .iter()
            .enumerate()
            .filter(|(_, share)| share.as_constant() != Some(0.0))
            .map(weight)
            .collect()
    }

    fn faults(&self, feature: Feature, cx: &Context) -> Field {
        let basis = Basis::Cellular { feature, metric: Metric::Euclidean, jitter: 1.0 };
        let noise = Noise::fbm(basis, hash::derive(self.folding.seed, 5), self.fault_spacing_m, 1);
        let bend_m = [6, 7].map(|draw| {
            cx.own_noise((self.folding.seed, draw), 0.8 * self.fault_spacing_m, 2, 0.4)
                * (FAULT_BEND * self.fault_spacing_m as f32)
        });
        self.stretched(cx.noise(noise, vec![]), FOLD_LENGTH, cx).warped(bend_m)
    }

    /// A planet has no one strike.
    fn stretched(&self, field: Field, length: f64, cx: &Context) -> Field {
        if cx.frame.planet.is_some() { field } else { self.folding.along_strike(field, length, cx) }
    }
}
