//! Reads PNG pictures.

use crate::pixels::Pixels;
use crate::{Elevation, Encoding, faults};
use landwright_core::{Error, Result};
use png::BitDepth;
use std::io::Cursor;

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
