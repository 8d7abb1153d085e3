//! Reads and writes PNG pictures.

use crate::pixels::Pixels;
use crate::{Elevation, Encoding, faults};
use landwright_core::{Error, Raster, Result};
use png::{BitDepth, ColorType};
use rayon::prelude::*;
use std::io::{self, Cursor, Write};

pub(crate) fn read(bytes: &[u8], encoding: Encoding) -> Result<Elevation> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(fault)?;
    let (width, height) = faults::checked_size(header.width.into(), header.height.into())?;
    let stored_bytes = (width * height) as u64 * header.bits_per_pixel() as u64 / 8;
    if stored_bytes > bytes.len() as u64 * faults::DEFLATE_EXPANSION {
        return Err(faults::too_little_data(width, height));
    }

    let mut reader = decoder.read_info().map_err(fault)?;
    let length = reader.output_buffer_size().ok_or(png::DecodingError::LimitsExceeded);
    let mut data = vec![0; length.map_err(fault)?];
    let frame = reader.next_frame(&mut data).map_err(fault)?;
    reader.finish().map_err(fault)?;

    let channels = frame.color_type.samples();
    let is_deep = frame.bit_depth == BitDepth::Sixteen;
    let colour = |pixel: usize| {
        let channel = |channel: usize| match pixel * channels + channel {
            at if is_deep => u16::from_be_bytes([data[2 * at], data[2 * at + 1]]),
            at => data[at].into(),
        };
        let is_transparent = channels % 2 == 0 && channel(channels - 1) == 0;
        (!is_transparent)
            .then(|| if channels < 3 { [channel(0); 3] } else { [0, 1, 2].map(channel) })
    };
    Pixels { width, height, white: if is_deep { u16::MAX } else { 255 }, colour }.decode(encoding)
}

fn fault(error: png::DecodingError) -> Error {
    match error {
        png::DecodingError::IoError(_) => faults::cut_short(),
        cause => faults::damaged("PNG", cause),
    }
}

/// Writes 16-bit grey, black at `low` and white at `high`. NaN is black, as is everything if the
/// two are equal.
pub fn write_png_grey16(out: impl Write, raster: &Raster, low: f32, high: f32) -> io::Result<()> {
    let span = f64::from(high) - f64::from(low);
    let levels_per_unit = if span == 0.0 { 0.0 } else { f64::from(u16::MAX) / span };
    // The cast saturates, and takes NaN to 0.
    let level = |value: f32| ((f64::from(value) - f64::from(low)) * levels_per_unit + 0.5) as u16;
    let levels: Vec<_> = raster.values.par_iter().map(|&v| level(v).to_be_bytes()).collect();
    let size = [raster.width, raster.height];
    write(out, size, ColorType::Grayscale, BitDepth::Sixteen, levels.as_flattened())
}

/// Writes four bytes a pixel, leaving alpha out if every pixel is opaque.
pub fn write_png_colour(
    out: impl Write,
    width: usize,
    height: usize,
    rgba: &[u8],
) -> io::Result<()> {
    let (pixels, _) = rgba.as_chunks::<4>();
    if pixels.iter().any(|&[.., alpha]| alpha != u8::MAX) {
        return write(out, [width, height], ColorType::Rgba, BitDepth::Eight, rgba);
    }
    let rgb: Vec<_> = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    write(out, [width, height], ColorType::Rgb, BitDepth::Eight, rgb.as_flattened())
}

fn write(
    out: impl Write,
    size: [usize; 2],
    colour: ColorType,
    depth: BitDepth,
    data: &[u8],
) -> io::Result<()> {
    let [width, height] = size.map(|side| u32::try_from(side).map_err(io::Error::other));
    let mut encoder = png::Encoder::new(out, width?, height?);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let encode = || {
        let mut writer = encoder.write_header()?;
        writer.write_image_data(data)?;
        writer.finish()
    };
    encode().map_err(|error| match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    })
}
