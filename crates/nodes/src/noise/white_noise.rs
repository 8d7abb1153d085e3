//! `white_noise`: an independent random value in each square cell.

use super::Domain;
use crate::prelude::*;
use landwright_noise::{Basis, Noise};

node! {
    /// An independent random value in each square cell.
    pub struct WhiteNoise("white_noise", Point) {
        /// The width of a cell. Left out, it is that of a sample at the world's default size.
        cell_size: Option<f64> => unit("m") usual(1, 1000) hard(1e-3, 1e9),
        /// Values are spread evenly within this of 0.
        amplitude: Field = 1,
        domain: Domain,
    }
    outputs {
        /// The noise.
        value: Field,
    }
    example r#"
        [nodes.blocks]
        op = "white_noise"
        cell_size = 256
        amplitude = 50

        [outputs]
        height = "blocks"
    "#
}

impl WhiteNoise {
    fn build(self, cx: &Context) -> Result<Field> {
        let cell_size_m = self.cell_size.unwrap_or(cx.frame.grid(cx.frame.size).spacing_m());
        Ok(self.domain.field(Noise::fbm(Basis::White, 0, cell_size_m, 1), None, cx)
            * self.amplitude)
    }
}
