//! Turns a picture's pixels into samples: grey levels, or heights packed in red, green and blue.

use crate::opened::{Decoded, Numbers};
use crate::{Encoding, Vertical};
use landwright_core::{Error, Raster, Result};
use std::ops::RangeInclusive;

/// From the Challenger Deep to Everest, with a margin for errors in the data.
const HEIGHTS_ON_EARTH_M: RangeInclusive<f32> = -11_500.0..=9_000.0;

/// Tile servers of terrain-RGB seldom have ground this deep, and centimetres read as that encoding always do.
const DOUBTFUL_DEPTH_M: f32 = -500.0;

/// What Japan's survey paints where it has no height.
const GSI_NODATA: [u16; 3] = [128, 0, 0];

/// Dithering and lossy compression part a grey's channels by up to this share of white.
const NEARLY_GREY: f32 = 0.04;

/// Where a packed channel steps, the next one wraps around, by far more than this on average. A tint's barely moves.
const LEAST_CARRY: u64 = 32;

const SET_ENCODING: &str = "set `encoding` to \"terrain_rgb\", \"terrarium\" or \"gsi\", or to \"grey\" to take \
                            brightness for height";

pub struct Pixels<F> {
    pub width: usize,
    pub height: usize,
    /// The greatest value of a channel.
    pub white: u16,
    /// Red, green and blue at an index, or `None` where the picture is transparent.
    pub colour: F,
}

impl<F: Fn(usize) -> Option<[u16; 3]> + Sync> Pixels<F> {
    pub fn decode(&self, encoding: Encoding) -> Result<Decoded> {
        let noted = |decoded: Decoded, note: String| Decoded { notes: vec![note], ..decoded };
        let levels = |samples| Decoded::new(samples, Numbers::up_to(Some(self.white.into())));
        let heights = |samples| Decoded::new(samples, Numbers::Settled(Vertical::METRES));
        match (encoding, self.only_channel()) {
            (Encoding::Auto | Encoding::Grey, Some(channel)) => {
                let note = format!(
                    "took the {} channel for height, since the others are empty",
                    ["red", "green", "blue"][channel]
                );
                Ok(noted(levels(self.map(|colour| colour[channel].into())), note))
            }
            (Encoding::Grey, _) => Ok(levels(self.map(luma))),
            (Encoding::Auto, _) if self.share_of_greys(0) == 1.0 => Ok(levels(self.map(luma))),
            (Encoding::Auto, _)
                if self.share_of_greys((NEARLY_GREY * f32::from(self.white)) as u16) >= 0.99 =>
            {
                Ok(noted(
                    levels(self.map(luma)),
                    "the picture is not quite grey; took brightness for height".into(),
                ))
            }
            (Encoding::Auto, _) => {
                let packing = self.only_possible_packing()?;
                Ok(noted(
                    self.decode(packing)?,
                    format!("read the colours as `encoding = \"{packing}\"`"),
                ))
            }
            _ if self.white != 255 => Err(Error::input(
                format!("`{encoding}` needs 8 bits a channel, and this picture has 16"),
                "set `encoding = \"grey\"`, or use the tile as it was published",
            )),
            (Encoding::TerrainRgb, _) => Ok(heights(self.map(terrain_rgb_m))),
            (Encoding::Terrarium, _) => Ok(heights(self.map(terrarium_m))),
            (Encoding::Gsi, _) => Ok(heights(self.map(gsi_m))),
        }
    }

    fn colours(&self) -> impl Iterator<Item = [u16; 3]> {
        (0..self.width * self.height).filter_map(&self.colour)
    }

    /// Of the pixels whose channels lie within `spread` of each other.
    fn share_of_greys(&self, spread: u16) -> f64 {
        let is_grey = |[red, green, blue]: [u16; 3]| {
            red.max(green).max(blue) - red.min(green).min(blue) <= spread
        };
        let others = self.colours().filter(|&colour| !is_grey(colour)).count();
        if others == 0 { 1.0 } else { 1.0 - others as f64 / self.colours().count() as f64 }
    }

    /// The one channel that is ever above 0.
    fn only_channel(&self) -> Option<usize> {
        let channel =
            self.colours().find_map(|colour| colour.iter().position(|&level| level > 0))?;
        let is_alone =
            |colour: [u16; 3]| (0..3).all(|other| other == channel || colour[other] == 0);
        self.colours().all(is_alone).then_some(channel)
    }

    /// Whether the channels are the digits of one number, and not the tints of a map.
    fn is_packed(&self) -> bool {
        let (mut steps, mut carries, mut leaps) = ([0u64; 2], [0u64; 2], 0u64);
        let at =
            |index| (self.colour)(index).filter(|&colour| colour != [0; 3] && colour != GSI_NODATA);
        for index in 0..self.width * self.height {
            let east = ((index + 1) % self.width > 0).then_some(index + 1);
            let others = east.into_iter().chain(index.checked_sub(self.width));
            for (own, other) in others.filter_map(|other| at(index).zip(at(other))) {
                leaps += u64::from(own[0].abs_diff(other[0]) > 4);
                for digit in (0..2).filter(|&digit| own[digit] != other[digit]) {
                    steps[digit] += 1;
                    carries[digit] += u64::from(own[digit + 1].abs_diff(other[digit + 1]));
                }
            }
        }
        let carries_on = |digit: usize| carries[digit] >= LEAST_CARRY * steps[digit];
        // Whole metres in Terrarium leave blue alone. Bands of colour leap, by a kilometre or more.
        carries_on(0) && (carries_on(1) || carries[1] == 0) && 2 * leaps <= steps[0]
    }

    /// No colour but black is a height on Earth in both of the worldwide packings, so at most one of those fits.
    fn only_possible_packing(&self) -> Result<Encoding> {
        // Tile servers leave gaps black.
        let heights_m = |height_m: fn([u16; 3]) -> f32| {
            self.colours().filter(|&colour| colour != [0; 3]).map(height_m)
        };
        let fits =
            |height_m| heights_m(height_m).all(|z| z.is_nan() || HEIGHTS_ON_EARTH_M.contains(&z));
        if self.white == 255 && self.is_packed() {
            if fits(terrain_rgb_m)
                && fits(gsi_m)
                && heights_m(terrain_rgb_m).all(|z| z < DOUBTFUL_DEPTH_M)
            {
                let message = "the colours are either deep sea in terrain-RGB, or land in centimetres as Japan's GSI packs it";
                return Err(Error::input(message, SET_ENCODING));
            }
            let packings = [
                (Encoding::TerrainRgb, terrain_rgb_m as fn(_) -> _),
                (Encoding::Terrarium, terrarium_m),
                (Encoding::Gsi, gsi_m),
            ];
            if let Some((packing, _)) = packings.into_iter().find(|&(_, height_m)| fits(height_m)) {
                return Ok(packing);
            }
        }
        let message = "the picture is in colour, and its colours are not packed heights on Earth";
        Err(Error::input(message, SET_ENCODING))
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

/// Centimetres, as a signed number of 24 bits.
fn gsi_m(colour: [u16; 3]) -> f32 {
    let wrap = if colour[0] >= 128 { 16_777_216.0 } else { 0.0 };
    if colour == GSI_NODATA { f32::NAN } else { ((packed(colour) - wrap) / 100.0) as f32 }
}
