//! `perlin`: gradient noise on a square lattice (Perlin 2002).

use super::Octaves;
use landwright_core::Result;
use landwright_field::Field;
use landwright_graph::{Build, Context, node};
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

impl Build for Perlin {
    type Output = Field;

    fn build(self, cx: &Context) -> Result<Field> {
        Ok(self.octaves.field(Basis::Perlin, None, cx))
    }
}
