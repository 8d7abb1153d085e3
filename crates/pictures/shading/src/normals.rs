//! Normal maps.

use landwright_core::Raster;
use landwright_terrain::surface::{Neighbourhood, measure};

/// Which way a normal map's green points.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Convention {
    /// Up the picture, to the north.
    OpenGl,
    /// Down the picture, to the south.
    DirectX,
}

impl Convention {
    /// Red, green and blue from 0 to 1, for ground that rises so much for each metre east and north.
    #[inline]
    pub fn colour(self, [east, north]: [f32; 2]) -> [f32; 3] {
        let half = 0.5 / (1.0 + east * east + north * north).sqrt();
        let green = if self == Self::OpenGl { -north } else { north };
        [0.5 - east * half, 0.5 + green * half, 0.5 + half]
    }

    /// Red, green and blue for every inner sample of heights on square cells.
    pub fn map(self, heights_m: &Raster, cell_m: f32) -> [Raster; 3] {
        let east = measure(heights_m, 1.0, |patch| patch.gradient()[0] / cell_m);
        let north = measure(heights_m, 1.0, |patch| patch.gradient()[1] / cell_m);
        let mut channels =
            [east, north, Raster::filled(heights_m.width - 2, heights_m.height - 2, 0.0)];
        let [red, green, blue] = &mut channels;
        for ((red, green), blue) in
            red.values.iter_mut().zip(&mut green.values).zip(&mut blue.values)
        {
            [*red, *green, *blue] = self.colour([*red, *green]);
        }
        channels
    }

    /// The colour of an inner sample of heights whose columns and rows lie `steps_m` apart.
    #[inline]
    pub fn at(self, heights_m: &Raster, steps_m: [f32; 2], x: usize, y: usize) -> [f32; 3] {
        let [east, north] = Neighbourhood::at(heights_m, 1.0, x, y).gradient();
        self.colour([east / steps_m[0], north / steps_m[1]])
    }
}
