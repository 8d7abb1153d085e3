//! The errors that several readers share.

use landwright_core::{Error, Result, limits};
use std::fmt::Display;

/// The most that Deflate can expand its input: 258 bytes from two bits.
pub const DEFLATE_EXPANSION: u64 = 1032;

const FETCH_AGAIN: &str = "download or export it again";

pub fn empty() -> Error {
    Error::input("the file is empty", FETCH_AGAIN)
}

pub fn cut_short() -> Error {
    Error::input("the file is cut short", FETCH_AGAIN)
}

pub fn damaged(format: &str, cause: impl Display) -> Error {
    Error::input(format!("the file is not a sound {format} file: {cause}"), FETCH_AGAIN)
}

pub fn too_little_data(width: usize, height: usize) -> Error {
    let message = format!("the header says {width} x {height} samples, but the file holds fewer");
    Error::input(message, FETCH_AGAIN)
}

/// For a file that may be sound, but is stored in a way that is not read.
pub fn unsupported(what: impl Display) -> Error {
    let mend = "convert it: gdal_translate -ot Float32 -co COMPRESS=DEFLATE IN OUT.tif";
    Error::input(format!("{what} cannot be read"), mend)
}

/// For a file whose position cannot be used.
pub fn unplaceable(message: impl Into<String>) -> Error {
    let mend = "reproject it: gdalwarp -t_srs EPSG:4326 -r cubic IN OUT.tif; \
                or set `cell_size` to ignore its position";
    Error::input(message, mend)
}

/// A header's width and height, if a raster may have them.
pub fn checked_size(width: u64, height: u64) -> Result<(usize, usize)> {
    if width == 0 || height == 0 {
        let message = format!("the header says {width} x {height} samples, which is none");
        return Err(Error::input(message, FETCH_AGAIN));
    }
    if !limits::fits(width, height) {
        let (side, samples) = (limits::MAX_SIDE, limits::MAX_SAMPLES);
        return Err(Error::input(
            format!(
                "{width} x {height} samples is past the limit: {side} a side, {samples} in all"
            ),
            "crop or shrink it, for example with gdal_translate -outsize 25% 25% IN OUT.tif",
        ));
    }
    Ok((width as usize, height as usize))
}
