//! Beds of rock, as the fields that a simulation samples.

use landwright_core::Raster;
use landwright_field::{Curve, Field, Unary, named};
use landwright_terrain::rock::{BEDS, Sequence, Strata};
use std::sync::Arc;

/// Beds of rock, anywhere.
#[derive(Clone)]
pub struct Bedding {
    pub sequence: Arc<Sequence>,
    pub thickness_m: f32,
    /// As in [`Strata`].
    pub base_m: Field,
    pub contrast: Field,
}

/// `fields`, and then those of any beds.
pub fn with_bedding<const N: usize>(fields: [Field; N], bedding: Option<&Bedding>) -> Vec<Field> {
    let own = bedding.into_iter().flat_map(|beds| [beds.base_m.clone(), beds.contrast.clone()]);
    fields.into_iter().chain(own).collect()
}

impl Bedding {
    /// From the samples of the fields that [`with_bedding`] has added.
    pub fn on(&self, samples: &[Arc<Raster>]) -> Strata {
        let [base_m, contrast] = named(samples).0.clone();
        Strata { sequence: self.sequence.clone(), thickness_m: self.thickness_m, base_m, contrast }
    }

    /// From 0 to 1, of the rock at a height.
    pub fn hardness(&self, height: Field) -> Field {
        let last = (self.sequence.samples().len() - 1) as f32;
        let points = self
            .sequence
            .samples()
            .iter()
            .enumerate()
            .map(|(index, &value)| [index as f32 / last, value]);
        let curve = Curve::new(points.collect(), false).expect("the points rise");
        let turns = (height - &self.base_m) / (self.thickness_m * BEDS as f32);
        (&turns - turns.unary(Unary::Floor)).through(curve) * &self.contrast + 0.5
    }
}
