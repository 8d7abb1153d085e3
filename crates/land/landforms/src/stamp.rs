//! Single landforms, from their profiles and noise.

use landwright_core::hash;
use landwright_field::{Binary, Curve, Field, Unary};
use landwright_noise::{Basis, Fractal, Noise};

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Landform {
    Volcano,
    Crater,
    Mesa,
}

impl Landform {
    /// Its height over its relief, from the middle out to the radius.
    fn profile(self) -> Vec<[f32; 2]> {
        match self {
            Self::Volcano => vec![
                [0.0, 0.84],
                [0.035, 0.86],
                [0.075, 1.0],
                [0.2, 0.7],
                [0.4, 0.35],
                [0.65, 0.12],
                [1.0, 0.0],
            ],
            // A bowl within a raised rim, whose ejecta thin with the cube of the distance (McGetchin et al. 1973).
            Self::Crater => vec![
                [0.0, -0.78],
                [0.15, -0.74],
                [0.3, -0.5],
                [0.44, 0.12],
                [0.47, 0.22],
                [0.52, 0.15],
                [0.7, 0.055],
                [1.0, 0.0],
            ],
            Self::Mesa => vec![
                [0.0, 1.0],
                [0.48, 0.97],
                [0.5, 0.93],
                [0.53, 0.56],
                [0.7, 0.2],
                [0.85, 0.05],
                [1.0, 0.0],
            ],
        }
    }

    /// Its usual relief over its radius, how far its outline wanders, and the depth of its gullies.
    fn proportions(self) -> [f32; 3] {
        match self {
            Self::Volcano => [0.35, 0.16, 0.1],
            Self::Crater => [0.18, 0.05, 0.07],
            Self::Mesa => [0.22, 0.34, 0.08],
        }
    }

    /// In a frame where the radius is 1. `outward` is the distance from its middle.
    pub fn field(
        self,
        outward: &Field,
        roughness: f32,
        relief_m: Option<f32>,
        radius_m: f32,
        seed: u64,
    ) -> Field {
        let noise = |index: u64, wavelength: f64, fractal: Fractal| {
            Field::noise(
                Noise {
                    fractal,
                    ..Noise::fbm(Basis::Simplex, hash::derive(seed, index), wavelength, 7)
                },
                vec![],
            )
        };
        let [relief, wander, gullies] = self.proportions();
        let outward = outward * (noise(0, 0.7, Fractal::Fbm) * (wander * roughness) + 1.0);
        // Noise that is read near a circle is drawn out along the radii.
        let squeeze = (&outward + 0.02).binary(Binary::Power, -0.7) - 1.0;
        let furrows = noise(1, 0.3, Fractal::Billow)
            .warped([0, 1].map(|axis| Field::position(axis) * &squeeze));
        let profile = Curve::new(self.profile(), true).expect("the points rise");
        let steepness = ((&outward + 0.04).through(profile.clone())
            - (&outward - 0.04).through(profile.clone()))
        .unary(Unary::Abs)
            * 8.0;
        let shape = outward.through(profile) + furrows * steepness.min(1.0) * (gullies * roughness);
        shape * relief_m.unwrap_or(relief * radius_m)
    }
}
