//! `value_noise`: random values on a square lattice, interpolated.

use super::Octaves;
use crate::prelude::*;
use landwright_noise::{Basis, Interpolation};

node! {
    /// Random values at the corners of square cells, blended between them.
    pub struct ValueNoise("value_noise", Point) {
        /// `linear` leaves creases, `cosine` leaves level spots, and `cubic` is smoothest.
        interpolation: Choice<Interpolation> = "cubic",
        octaves: Octaves,
    }
    outputs {
        /// The noise.
        value: Field,
    }
    example r#"
        [nodes.hills]
        op = "value_noise"
        interpolation = "cubic"
        amplitude = 400

        [outputs]
        height = "hills"
    "#
}

impl ValueNoise {
    fn build(self, cx: &Context) -> Result<Field> {
        Ok(self.octaves.field(Basis::Value(self.interpolation.0), None, cx))
    }
}
