//! `strata`: tilted and folded beds of hard and soft rock.

use crate::prelude::*;
use landwright_noise::{Basis, Noise};
use landwright_terrain::rock::Sequence;

/// Folds are this many times as long as they are wide.
const FOLD_LENGTH: f64 = 3.0;

node! {
    /// Tilted and folded beds of hard and soft rock, which steer erosion.
    ///
    /// Give it as `strata` to `stream_power`, `flux_erosion`, `droplet_erosion` or `thermal_erosion`: they
    /// meet each bed as they cut down to it. The hardest wears 9 times slower than ordinary rock, and the
    /// softest 9 times faster. `amplify` takes the output `hardness`.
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
        // In this frame the beds dip toward the north.
        let frame = |scale| Affine::placing([0.0; 2], cx.frame.centre_m(), scale, -self.azimuth);
        let tilt_m = Field::position(1).transformed(frame([1.0; 2]))
            * libm::tan(self.dip.to_radians()) as f32;
        let folds = Field::noise(
            Noise::fbm(Basis::Simplex, hash::derive(self.salt.0, 0), self.wavelength, 3),
            vec![],
        );
        let base_m =
            self.offset - tilt_m + folds.transformed(frame([FOLD_LENGTH, 1.0])) * self.fold;
        let sequence = Arc::new(Sequence::new(hash::derive(self.salt.0, 1)));
        let strata = Bedding {
            sequence,
            thickness_m: self.thickness,
            base_m,
            contrast: self.contrast * self.masked.mask,
        };
        Ok(Outputs { hardness: strata.hardness(self.height), strata })
    }
}
