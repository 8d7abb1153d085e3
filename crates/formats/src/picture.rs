//! Reads PNG pictures.

use crate::pixels::Pixels;
use crate::{Elevation, Encoding, faults};
use landwright_core::{Error, Result};
use png::BitDepth;
use std::io::Cursor;

pub(crate) fn read(bytes: &[u8], encoding: Encoding) -> Result<Elevation> {
    let (frame, data) = decode(bytes)?;
    let (width, height) = (frame.width as usize, frame.height as usize);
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

/// The width, and the pixels as red, green, blue and opacity.
pub fn read_png_colours(bytes: &[u8], most_pixels: usize) -> Result<(usize, Vec<[u8; 4]>)> {
    let (width, height) =
        png::Decoder::new(Cursor::new(bytes)).read_header_info().map_err(fault)?.size();
    if u64::from(width) * u64::from(height) > most_pixels as u64 {
        let help = format!("shrink it to at most {} pixels a side", most_pixels.isqrt());
        return Err(Error::input(format!("a picture of {width} by {height} is too large"), help));
    }
    let (frame, data) = decode(bytes)?;
    let (channels, depth) = (frame.color_type.samples(), frame.bit_depth as usize / 8);
    let pixel = |bytes: &[u8]| {
        let [red, green, blue] =
            [0, 1, 2].map(|channel| bytes[if channels < 3 { 0 } else { channel * depth }]);
        [red, green, blue, if channels % 2 == 0 { bytes[(channels - 1) * depth] } else { u8::MAX }]
    };
    Ok((frame.width as usize, data.chunks_exact(channels * depth).map(pixel).collect()))
}

fn decode(bytes: &[u8]) -> Result<(png::OutputInfo, Vec<u8>)> {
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
    Ok((frame, data))
}

fn fault(error: png::DecodingError) -> Error {
    match error {
        png::DecodingError::IoError(_) => faults::cut_short(),
        cause => faults::damaged("PNG", cause),
    }
}
