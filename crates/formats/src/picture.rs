//! Reads pictures: PNG, JPEG, WebP, BMP, TGA, GIF and PGM.

use crate::opened::{Facts, Opened};
use crate::pixels::Pixels;
use crate::{Encoding, faults, read};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageError, ImageFormat, ImageReader};
use landwright_core::{Error, Result, limits};
use std::io::Cursor;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions};

/// Whether it starts as a picture does. The marks of BMP and PGM are too short to go by, and TGA has none.
pub(crate) fn is_signed(bytes: &[u8]) -> bool {
    use ImageFormat::{Gif, Jpeg, Png, WebP};
    matches!(image::guess_format(bytes), Ok(Png | Jpeg | WebP | Gif))
}

/// Whether a file is a picture, by its first bytes or its name.
pub fn is_picture(name: &str, bytes: &[u8]) -> bool {
    is_signed(bytes)
        || ["png", "jpg", "jpeg", "webp", "bmp", "tga", "gif", "pgm"]
            .contains(&&*read::extension(name))
}

pub(crate) fn open(name: &str, bytes: &[u8], encoding: Encoding) -> Result<Opened<'static>> {
    let picture = decode(name, bytes, limits::MAX_SAMPLES as usize)?;
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let (channels, data) = (usize::from(picture.color().channel_count()), picture.as_bytes());
    let is_deep = usize::from(picture.color().bytes_per_pixel()) > channels;
    let channel = |pixel: usize, channel: usize| match pixel * channels + channel {
        at if is_deep => u16::from_ne_bytes([data[2 * at], data[2 * at + 1]]),
        at => data[at].into(),
    };
    // Programs that have no use for a fourth channel leave it at 0.
    let has_alpha =
        channels % 2 == 0 && (0..width * height).any(|pixel| channel(pixel, channels - 1) > 0);
    let colour = |pixel: usize| {
        let is_clear = has_alpha && channel(pixel, channels - 1) == 0;
        (!is_clear).then(|| {
            if channels < 3 {
                [channel(pixel, 0); 3]
            } else {
                [0, 1, 2].map(|index| channel(pixel, index))
            }
        })
    };
    let pixels = Pixels { width, height, white: if is_deep { u16::MAX } else { 255 }, colour };
    Ok(Opened::decoded(pixels.decode(encoding)?, Facts::default()))
}

/// The width, and the pixels as red, green, blue and opacity.
pub fn read_colours(name: &str, bytes: &[u8], most_pixels: usize) -> Result<(usize, Vec<[u8; 4]>)> {
    let picture = decode(name, bytes, most_pixels)?.into_rgba8();
    Ok((picture.width() as usize, picture.as_chunks().0.into()))
}

/// It is turned as its Exif data says, which is how every viewer shows it.
fn decode(name: &str, bytes: &[u8], most_pixels: usize) -> Result<DynamicImage> {
    let format = match read::extension(name).as_str() {
        "tga" if !is_signed(bytes) => ImageFormat::Tga,
        end => image::guess_format(bytes)
            .map_err(|_| faults::damaged(&end.to_uppercase(), "it does not start as one"))?,
    };
    let check_size = |width: u64, height: u64| {
        let (width, height) = faults::checked_size(width, height)?;
        if width * height > most_pixels {
            let help = format!("shrink it to at most {} pixels a side", most_pixels.isqrt());
            return Err(Error::input(
                format!("a picture of {width} by {height} is too large"),
                help,
            ));
        }
        // A picture of one colour packs into far less than this, but holds no land.
        if (width * height) as u64 > (1 << 22) + 8 * faults::DEFLATE_EXPANSION * bytes.len() as u64
        {
            return Err(faults::too_little_data(width, height));
        }
        Ok(())
    };
    if format == ImageFormat::Jpeg {
        return decode_jpeg(bytes, check_size);
    }
    // The decoder stops at the last pixel. The last chunk's name comes before four bytes of checksum.
    if format == ImageFormat::Png && !bytes.windows(8).rev().any(|end| end.starts_with(b"IEND")) {
        return Err(faults::cut_short());
    }
    let fault = |error| match error {
        ImageError::IoError(_) => faults::cut_short(),
        cause => faults::damaged(&format!("{format:?}").to_uppercase(), cause),
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::no_limits();
    allowed.max_alloc = Some(8 * most_pixels as u64);
    reader.limits(allowed);
    let mut decoder = reader.into_decoder().map_err(fault)?;
    let (width, height) = decoder.dimensions();
    check_size(width.into(), height.into())?;
    let orientation = decoder.orientation().map_err(fault)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(fault)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// With the decoder's plain code alone, since its vector code rounds otherwise on each kind of CPU.
fn decode_jpeg(bytes: &[u8], check_size: impl Fn(u64, u64) -> Result<()>) -> Result<DynamicImage> {
    let fault = |cause| faults::damaged("JPEG", cause);
    let options = DecoderOptions::default()
        .set_use_unsafe(false)
        .set_strict_mode(true)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let options = options.set_max_width(u16::MAX.into()).set_max_height(u16::MAX.into());
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(fault)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_size(width as u64, height as u64)?;
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let pixels =
        ImageBuffer::from_raw(width as u32, height as u32, decoder.decode().map_err(fault)?);
    let mut picture =
        DynamicImage::ImageRgb8(pixels.ok_or_else(|| faults::too_little_data(width, height))?);
    picture.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(picture)
}
