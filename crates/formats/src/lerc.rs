//! Reads Esri's LERC, as a file of its own or as a chunk of a TIFF.

use crate::faults;
use crate::opened::{Decoded, Facts, Numbers, Opened};
use crate::sample::to_sample;
use landwright_core::{Raster, Result};
use lerc_reader::InspectOptions;

fn damaged(cause: impl std::fmt::Display) -> landwright_core::Error {
    faults::damaged("LERC", cause)
}

/// The most numbers in one block. They are decoded as 64-bit floats.
pub const MOST_NUMBERS: u64 = 1 << 26;

/// The width, the height, and the numbers in each pixel.
pub fn shape(blob: &[u8]) -> Result<[usize; 3]> {
    let options = InspectOptions::new().with_compute_value_range(false);
    let info = lerc_reader::inspect_first_with_options(blob, options).map_err(damaged)?;
    let (width, height) = faults::checked_size(info.width.into(), info.height.into())?;
    if ((width * height) as u64).saturating_mul(info.depth.into()) > MOST_NUMBERS {
        return Err(faults::unsupported(format!(
            "a LERC block of more than {MOST_NUMBERS} numbers"
        )));
    }
    Ok([width, height, info.depth as usize])
}

/// One of the numbers in each pixel. It is NaN where the block's mask hides it, or where it is `nodata`.
pub fn band(blob: &[u8], band: usize, nodata: Option<f64>) -> Result<Raster> {
    let [width, height, depth] = shape(blob)?;
    let decoded = lerc_reader::decode_first_to_f64(blob).map_err(damaged)?;
    if band >= depth || decoded.pixels.len() != width * height * depth {
        return Err(faults::too_little_data(width, height));
    }
    let nodata = nodata.map(|nodata| nodata as f32);
    let sample = |(pixel, numbers): (usize, &[f64])| {
        let is_hidden = decoded.mask.as_ref().is_some_and(|mask| mask.get(pixel) == Some(&0));
        if is_hidden || Some(numbers[band] as f32) == nodata {
            f32::NAN
        } else {
            to_sample(numbers[band], None)
        }
    };
    Ok(Raster::new(width, height, decoded.pixels.chunks(depth).enumerate().map(sample).collect()))
}

pub fn open(bytes: &[u8]) -> Result<Opened<'_>> {
    let [width, height, _] = shape(bytes)?;
    let decode = || Ok(Decoded::new(band(bytes, 0, None)?, Numbers::Heights));
    Ok(Opened { size: [width, height], facts: Facts::default(), decode: Box::new(decode) })
}
