//! `diamond_square`: midpoint displacement on a square lattice (Fournier, Fussell and Carpenter 1982).

use crate::prelude::*;
use landwright_landforms::filters;
use landwright_terrain::diamond_square;

node! {
    /// The diamond-square fractal: squares are halved again and again, and each new point is displaced.
    ///
    /// It is exact in any window, at any size. New points lie on cubics, which spares it the creases
    /// that the method is known for. Where the mask is 0, so is the result.
    pub struct DiamondSquare("diamond_square", Local) {
        /// The side of the first squares. Left out, it is a quarter of the world's width.
        wavelength: Option<f64> => unit("m") usual(1000, 60_000) hard(1e-3, 1e9),
        /// How far their corners reach from 0.
        amplitude: Field = 1 => usual(1, 2000),
        /// Each halving's displacement over the last one's. Higher is rougher.
        gain: f32 = 0.5 => usual(0.4, 0.65) hard(0, 1),
        /// Makes opposite edges of the world join. The squares are adjusted to fit it.
        tile: bool = false,
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The fractal.
        value: Field,
    }
    example r#"
        [nodes.land]
        op = "diamond_square"
        amplitude = 400
        gain = 0.52
        tile = true

        [outputs]
        height = "land"
    "#
}

impl DiamondSquare {
    fn build(self, cx: &Context) -> Result<Field> {
        let [width_m, height_m] = cx.frame.extent_m;
        let wanted_m = self.wavelength.unwrap_or(0.25 * width_m);
        let counts = [width_m, height_m].map(|side| (side / wanted_m).round().clamp(1.0, 1e9));
        let side_m = if self.tile { width_m / counts[0] } else { wanted_m };
        let period = self.tile.then(|| counts.map(|count| count as i64));
        let fractal =
            diamond_square::DiamondSquare { seed: self.salt.0, roughness: self.gain, period };
        let field = filters::diamond_square(cx, fractal, side_m);
        let stretch = if self.tile { height_m / (counts[1] * side_m) } else { 1.0 };
        let fitted = if stretch == 1.0 {
            field
        } else {
            field.transformed(Affine::placing([0.0; 2], [0.0; 2], [1.0, stretch], 0.0))
        };
        Ok(fitted * self.amplitude * self.masked.mask)
    }
}
