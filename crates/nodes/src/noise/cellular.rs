//! `cellular`: distances to scattered points (Worley 1996).

use super::Octaves;
use crate::prelude::*;
use landwright_noise::{Basis, Feature, Metric};

node! {
    /// Worley's cells: distances to points that are scattered one to a cell.
    ///
    /// A distance of 0 gives −1, and one of a wavelength gives 1.
    pub struct Cellular("cellular", Point) {
        /// The distance to the `nearest` point, to the `second` nearest, the difference of those (least on
        /// each `border`), or a random value for each `cell`.
        feature: Choice<Feature> = "nearest",
        /// How distance is measured.
        metric: Choice<Metric> = "euclidean",
        /// How much of its cell a point may lie in. 0 gives a square lattice.
        jitter: f32 = 1 => hard(0, 1),
        octaves: Octaves,
    }
    outputs {
        /// The noise.
        value: Field,
    }
    example r#"
        [nodes.plates]
        op = "cellular"
        feature = "border"
        wavelength = 1500
        amplitude = 200
        octaves = 1

        [outputs]
        height = "plates"
    "#
}

impl Cellular {
    fn build(self, cx: &Context) -> Result<Field> {
        let basis =
            Basis::Cellular { feature: self.feature.0, metric: self.metric.0, jitter: self.jitter };
        Ok(self.octaves.field(basis, None, cx))
    }
}
