//! Beds of rock, as the fields that a simulation samples.

use crate::Lithology;
use crate::lattices::no_finer_than;
use landwright_core::Raster;
use landwright_field::{Curve, Field, Unary, named};
use landwright_graph::Context;
use landwright_terrain::rock::{BEDS, Sequence, Strata};
use std::sync::Arc;

/// How much more red, green and blue a bed has for being harder. Soft ones hold more iron and clay.
const PALING: [f32; 3] = [0.25, 0.42, 0.5];

/// Folds and bodies of rock are broad, so for colours they are sampled on this many cells across the world.
const TINT_CELLS: usize = 512;

/// Beds of rock, anywhere.
#[derive(Clone)]
pub struct Bedding {
    pub sequence: Arc<Sequence>,
    pub thickness_m: f32,
    /// As in [`Strata`].
    pub base_m: Field,
    pub contrast: Field,
    /// The way that they tilt down, clockwise from north.
    pub azimuth_degrees: f32,
    pub lithology: Lithology,
    /// The share of each of some [`ROCKS`](crate::ROCKS).
    pub kinds: Vec<(usize, Field)>,
}

/// `fields`, and then those of any beds.
pub fn with_bedding<const N: usize>(fields: [Field; N], bedding: Option<&Bedding>) -> Vec<Field> {
    let own = bedding
        .into_iter()
        .flat_map(|beds| [&beds.base_m, &beds.contrast, &beds.lithology.strength])
        .cloned();
    fields.into_iter().chain(own).collect()
}

impl Bedding {
    /// All in it that depends on position.
    pub fn fields(&mut self) -> Vec<&mut Field> {
        let Lithology { strength, cragginess, softness, gullying, jointing, tint } =
            &mut self.lithology;
        let own = [
            &mut self.base_m,
            &mut self.contrast,
            strength,
            cragginess,
            softness,
            gullying,
            jointing,
        ];
        own.into_iter().chain(tint).chain(self.kinds.iter_mut().map(|(_, share)| share)).collect()
    }

    /// From the samples of the fields that [`with_bedding`] has added.
    pub fn on(&self, samples: &[Arc<Raster>]) -> Strata {
        let [base_m, contrast, strength] = named(samples).0.clone();
        Strata {
            sequence: self.sequence.clone(),
            thickness_m: self.thickness_m,
            base_m,
            contrast,
            strength,
        }
    }

    /// From 0 to 1, of the rock at a height.
    pub fn hardness(&self, height: Field) -> Field {
        (self.bed(height) + &self.lithology.strength).clamp(0.0, 1.0)
    }

    /// The share by which the rock at a height has more red, green and blue than grey rock. Hard beds are the paler.
    pub fn tint(&self, height: Field, cx: &Context) -> [Field; 3] {
        let (mut beds, [red, green, blue]) = (self.clone(), self.lithology.tint.clone());
        let fields = [beds.base_m, beds.contrast, red, green, blue];
        let [base_m, contrast, tint @ ..] =
            no_finer_than(fields, cx.frame.grid(cx.frame.across_for(TINT_CELLS)).lattice, cx);
        (beds.base_m, beds.contrast) = (base_m, contrast);
        let bed = beds.bed(height);
        [0, 1, 2].map(|channel| &tint[channel] * (&bed * PALING[channel] + 1.0) - 1.0)
    }

    /// How much harder the bed at a height is than the mean.
    fn bed(&self, height: Field) -> Field {
        let last = (self.sequence.samples().len() - 1) as f32;
        let points = self
            .sequence
            .samples()
            .iter()
            .enumerate()
            .map(|(index, &value)| [index as f32 / last, value]);
        let curve = Curve::new(points.collect(), false).expect("the points rise");
        let turns = (height - &self.base_m) / (self.thickness_m * BEDS as f32);
        (&turns - turns.unary(Unary::Floor)).through(curve) * &self.contrast
    }
}
