//! Nodes that make patterns from chance, and the parameters that noises share.

pub mod automaton;
pub mod cellular;
pub mod diamond_square;
pub mod perlin;
pub mod simplex;
pub mod value_noise;
pub mod white_noise;

use crate::prelude::*;
use landwright_noise::{Basis, Fractal, Noise};

params! {
    /// The scale of a noise, and how its octaves add up.
    pub struct Octaves {
        /// The width of the first octave's cells: about that of one hill.
        wavelength: f64 = 2000 => unit("m") usual(100, 30_000) hard(1e-3, 1e9),
        /// How far the first octave reaches from 0. Further octaves add to it.
        amplitude: Field = 1 => usual(1, 2000),
        /// The number of ever finer layers. Those finer than the samples are left out.
        octaves: usize = 6 => usual(1, 12) hard(1, 24),
        /// Each octave's frequency over the last one's.
        lacunarity: f64 = 2 => usual(1.8, 2.5) hard(1, 8),
        /// Each octave's amplitude over the last one's. Higher is rougher.
        gain: f32 = 0.5 => usual(0.35, 0.65) hard(0, 1),
        /// How octaves add up. `ridged` makes sharp crests and `billow` creased valleys; `hybrid`
        /// and `heterogeneous` keep low ground smooth.
        fractal: Choice<Fractal> = "fbm",
        /// Added to each octave of `hybrid` and `heterogeneous`. Higher makes more of the ground rough.
        offset: f32 = 0.7 => usual(0.3, 1) hard(-2, 2),
        domain: Domain,
    }
}

params! {
    /// Where a noise is read.
    pub struct Domain {
        /// Makes the noise 3D, and slices it here. A node here carves the slice out of solid noise.
        z: Option<Field> => unit("m"),
        /// The noise repeats after this far east and north. Cells are adjusted to fit it.
        period: Option<[f64; 2]> => unit("m") hard(1, 1e9),
        salt: Seed,
    }
}

impl Domain {
    /// `w` is a fourth coordinate, if the noise has one.
    fn field(self, noise: Noise, w: Option<Field>, cx: &Context) -> Field {
        let z = self.z.or_else(|| w.as_ref().map(|_| 0.0.into()));
        cx.noise(
            Noise { seed: self.salt.0, period_m: self.period, ..noise },
            z.into_iter().chain(w).collect(),
        )
    }
}

impl Octaves {
    fn field(self, basis: Basis, w: Option<Field>, cx: &Context) -> Field {
        let Self { wavelength, amplitude, octaves, lacunarity, gain, fractal, offset, domain } =
            self;
        let noise = Noise {
            lacunarity,
            gain,
            fractal: fractal.0,
            offset,
            ..Noise::fbm(basis, 0, wavelength, octaves)
        };
        domain.field(noise, w, cx) * amplitude
    }
}
