//! `strata`: tilted and folded beds of hard and soft rock.

use crate::prelude::*;
use landwright_landforms::geology::Folding;

node! {
    /// Tilted and folded beds of hard and soft rock, which steer erosion.
    ///
    /// Give it as `strata` to `stream_power`, `amplify` or a node of erosion: they
    /// meet each bed as they cut down to it. The hardest wears 9 times slower than ordinary rock, and the
    /// softest 9 times faster. For several kinds of rock, and faults, use `geology`.
    pub struct Strata("strata", Point) {
        /// The mean thickness of a bed.
        thickness: f32 = 60 => unit("m") usual(5, 300) hard(0.01, 1e5),
        /// How far the beds differ in hardness.
        contrast: Field = 0.7 => hard(0, 1),
        /// The tilt of the beds.
        dip: f64 = 0 => unit("°") usual(0, 30) hard(0, 85),
        /// The way that they tilt down, clockwise from north. Folds run across it.
        azimuth: f64 = 90 => unit("°") hard(0, 360),
        /// How far folds raise and lower them.
        fold: Field = 0 => unit("m") usual(0, 1000) hard(0, 1e6),
        /// The width of a fold.
        wavelength: f64 = 5000 => unit("m") usual(1000, 20_000) hard(1e-3, 1e9),
        /// Raises them. A node here makes domes or faults.
        offset: Field = 0 => unit("m"),
        /// The surface on which `hardness` is read.
        height: Field = 0 => unit("m"),
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The beds, for erosion.
        strata: Bedding,
        /// Of the rock at `height`, from 0 to 1. Ordinary rock is ½.
        hardness: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.beds]
        op = "strata"
        thickness = 90
        dip = 4
        fold = 120

        [nodes.cliffs]
        op = "thermal_erosion"
        height = "1.5 * hills + 900"
        strata = "beds"
        angle = 20
        cell_size = 32
        distance = 120

        [outputs]
        height = "cliffs"
    "#)
}

impl Strata {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let folding = Folding {
            thickness_m: self.thickness,
            contrast: self.contrast * self.masked.mask,
            dip_degrees: self.dip,
            azimuth_degrees: self.azimuth,
            fold_m: self.fold,
            wavelength_m: self.wavelength,
            offset_m: self.offset,
            seed: self.salt.0,
        };
        let strata = folding.beds(cx);
        Ok(Outputs { hardness: strata.hardness(self.height), strata })
    }
}
