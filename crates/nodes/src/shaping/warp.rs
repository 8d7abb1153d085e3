//! `warp`: reads a field at displaced positions.

use crate::prelude::*;
use landwright_noise::{Basis, Noise};

node! {
    /// Bends a field, by reading it at displaced positions.
    ///
    /// The displacement is simplex noise, unless you give your own.
    pub struct Warp("warp", Point) {
        /// The field to bend.
        input: Field,
        /// Multiplies the displacement.
        amount: Field = 300 => unit("m") usual(10, 5000) hard(-1e7, 1e7),
        /// The wavelength of the noise.
        wavelength: f64 = 2000 => unit("m") usual(100, 30_000) hard(1e-3, 1e9),
        /// The octaves of the noise.
        octaves: usize = 4 => usual(1, 8) hard(1, 24),
        /// Each octave's amplitude over the last one's.
        gain: f32 = 0.5 => usual(0.35, 0.65) hard(0, 1),
        /// The noise repeats after this far east and north, so that a tiling input still tiles.
        period: Option<[f64; 2]> => unit("m") hard(1, 1e9),
        /// Your own displacement to the east, in place of the noise.
        east: Option<Field>,
        /// Your own displacement to the north. If only one of the two is given, the other is 0.
        north: Option<Field>,
        masked: Masked,
        /// Nodes with the same salt bend alike. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The result.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.bent]
        op = "warp"
        input = "hills"
        amount = 600
        wavelength = 3000

        [outputs]
        height = "bent"
    "#)
}

impl Warp {
    fn build(self, cx: &Context) -> Result<Field> {
        let noise = |axis| {
            let plain = Noise::fbm(
                Basis::Simplex,
                hash::derive(self.salt.0, axis),
                self.wavelength,
                self.octaves,
            );
            cx.noise(Noise { gain: self.gain, period_m: self.period, ..plain }, vec![])
        };
        let directions = match [self.east.clone(), self.north.clone()] {
            [None, None] => [noise(0), noise(1)],
            given => given.map(|field| field.unwrap_or(0.0.into())),
        };
        let amount = &self.amount * &self.masked.mask;
        Ok(self.input.warped(directions.map(|direction| direction * &amount)))
    }
}
