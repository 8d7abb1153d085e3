//! `perlin`: gradient noise on a square lattice (Perlin 2002).

use super::Octaves;
use crate::prelude::*;
use landwright_noise::Basis;

node! {
    /// Perlin's gradient noise: the fastest kind, where it is not warped or turned.
    pub struct Perlin("perlin", Point) {
        octaves: Octaves,
    }
    outputs {
        /// The noise.
        value: Field,
    }
    example r#"
        [nodes.hills]
        op = "perlin"
        wavelength = 3000
        amplitude = 400
        octaves = 8

        [outputs]
        height = "hills"
    "#
}

impl Perlin {
    fn build(self, cx: &Context) -> Result<Field> {
        Ok(self.octaves.field(Basis::Perlin, None, cx))
    }
}
