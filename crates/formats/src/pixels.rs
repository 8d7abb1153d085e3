//! Turns a picture's pixels into samples: grey levels, or heights packed in red, green and blue.

use crate::{Elevation, Encoding, Vertical};
use landwright_core::{Error, Raster, Result};
use std::ops::RangeInclusive;

/// From the Challenger Deep to Everest, with a margin for errors in the data.
const HEIGHTS_ON_EARTH_M: RangeInclusive<f32> = -11_500.0..=9_000.0;

pub struct Pixels<F> {
    pub width: usize,
    pub height: usize,
    /// The greatest value of a channel.
    pub white: u16,
    /// Red, green and blue at an index, or `None` where the picture is transparent.
    pub colour: F,
}

impl<F: Fn(usize) -> Option<[u16; 3]> + Sync> Pixels<F> {
    pub fn decode(&self, encoding: Encoding) -> Result<Elevation> {
        match encoding {
            Encoding::Auto if self.is_grey() => self.decode(Encoding::Grey),
            Encoding::Auto => {
                let packing = self.only_possible_packing()?;
                let note = format!("read the colours as `encoding = \"{packing}\"`");
                Ok(Elevation { notes: vec![note], ..self.decode(packing)? })
            }
            Encoding::Grey => {
                Ok(Elevation::new(self.map(luma), Vertical::Level { white: self.white.into() }))
            }
            _ if self.white != 255 => Err(Error::input(
                format!("`{encoding}` needs 8 bits a channel, and this picture has 16"),
                "set `encoding = \"grey\"`, or use the tile as it was published",
            )),
            Encoding::TerrainRgb => Ok(Elevation::new(self.map(terrain_rgb_m), Vertical::METRES)),
            Encoding::Terrarium => Ok(Elevation::new(self.map(terrarium_m), Vertical::METRES)),
        }
    }

    fn colours(&self) -> impl Iterator<Item = [u16; 3]> {
        (0..self.width * self.height).filter_map(&self.colour)
    }

    fn is_grey(&self) -> bool {
        self.colours().all(|[red, green, blue]| red == green && green == blue)
    }

    /// No colour but black is a height on Earth in both packings, so at most one fits.
    fn only_possible_packing(&self) -> Result<Encoding> {
        let fits = |height_m: fn([u16; 3]) -> f32| {
            // Tile servers leave gaps black.
            let mut colours = self.colours().filter(|&colour| colour != [0; 3]);
            self.white == 255 && colours.all(|rgb| HEIGHTS_ON_EARTH_M.contains(&height_m(rgb)))
        };
        if fits(terrain_rgb_m) {
            Ok(Encoding::TerrainRgb)
        } else if fits(terrarium_m) {
            Ok(Encoding::Terrarium)
        } else {
            Err(Error::input(
                "the picture is in colour, and its colours are not packed heights on Earth",
                "set `encoding` to \"terrain_rgb\" or \"terrarium\", or to \"grey\" to take \
                 brightness for height",
            ))
        }
    }

    fn map(&self, sample: impl Fn([u16; 3]) -> f32 + Sync) -> Raster {
        Raster::from_fn(self.width, self.height, |x, y| {
            (self.colour)(y * self.width + x).map_or(f32::NAN, &sample)
        })
    }
}

/// Rec. 601 brightness, summed in integers so that a grey keeps its exact level.
fn luma(colour: [u16; 3]) -> f32 {
    let [red, green, blue] = colour.map(u32::from);
    (f64::from(299 * red + 587 * green + 114 * blue) / 1000.0) as f32
}

fn packed(colour: [u16; 3]) -> f64 {
    let [red, green, blue] = colour.map(f64::from);
    65_536.0 * red + 256.0 * green + blue
}

fn terrain_rgb_m(colour: [u16; 3]) -> f32 {
    ((packed(colour) - 100_000.0) / 10.0) as f32
}

fn terrarium_m(colour: [u16; 3]) -> f32 {
    (packed(colour) / 256.0 - 32_768.0) as f32
}
