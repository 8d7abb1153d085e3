//! `simplex`: gradient noise on a lattice of simplices (Perlin 2001).

use super::Octaves;
use crate::prelude::*;
use landwright_noise::Basis;

node! {
    /// Simplex noise in 2D, 3D or 4D, which favours no axis.
    ///
    /// With a `period`, each octave has a multiple of three cells in it.
    pub struct Simplex("simplex", Point) {
        octaves: Octaves,
        /// Makes the noise 4D, and slices it here.
        w: Option<Field> => unit("m"),
    }
    outputs {
        /// The noise.
        value: Field,
    }
    example r#"
        [nodes.ridges]
        op = "simplex"
        wavelength = 5000
        amplitude = 500
        fractal = "ridged"

        [outputs]
        height = "ridges"
    "#
}

impl Simplex {
    fn build(self, cx: &Context) -> Result<Field> {
        Ok(self.octaves.field(Basis::Simplex, self.w, cx))
    }
}
