//! Writes PNG pictures row by row, so that none need be held whole.

use landwright_core::{Error, Result};
use png::{BitDepth, ColorType};
use std::cell::Cell;
use std::io::{self, Write};

/// Rows that are asked for at a time.
const BAND_ROWS: usize = 32;
const CHUNK_BYTES: usize = 1 << 18;

/// A PNG in memory, as [`write_png_bytes`] writes it.
pub fn png_of<T: Copy + Default, const N: usize>(
    items: &[T],
    width: usize,
    pixel: impl Fn(T) -> [u8; N],
) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    write_png_bytes(&mut png, width, items, pixel)
        .map_err(|fault| Error::failure(format!("cannot make a picture: {fault}")))?;
    Ok(png)
}

/// Writes 16-bit grey, black at `low` and white at `high`. NaN is black, as is everything if the two are equal.
/// `fill(y, band)` gives the values of whole rows, from row `y` on.
pub fn stream_png_grey16(
    out: impl Write,
    size: [usize; 2],
    low: f32,
    high: f32,
    fill: impl FnMut(usize, &mut [f32]) -> io::Result<()>,
) -> io::Result<()> {
    stream_png_levels(out, size, fill, levels(low, high))
}

/// Takes `low` to 0 and `high` to 65535. NaN gives 0, as does everything if the two are equal.
pub(crate) fn levels(low: f32, high: f32) -> impl Fn(f32) -> u16 {
    let span = f64::from(high) - f64::from(low);
    let levels_per_unit = if span == 0.0 { 0.0 } else { f64::from(u16::MAX) / span };
    // The cast saturates.
    move |value| ((f64::from(value) - f64::from(low)) * levels_per_unit + 0.5) as u16
}

/// As [`stream_png_grey16`], with the `level` of each value.
pub fn stream_png_levels(
    out: impl Write,
    size: [usize; 2],
    fill: impl FnMut(usize, &mut [f32]) -> io::Result<()>,
    level: impl Fn(f32) -> u16,
) -> io::Result<()> {
    stream(out, size, (ColorType::Grayscale, BitDepth::Sixteen, &[]), fill, |value| {
        level(value).to_be_bytes()
    })
}

/// Writes one, three or four bytes a pixel: grey, RGB or RGBA. `pixel` gives those of each item.
pub fn write_png_bytes<T: Copy + Default, const N: usize>(
    out: impl Write,
    width: usize,
    items: &[T],
    pixel: impl Fn(T) -> [u8; N],
) -> io::Result<()> {
    let colour = const {
        match N {
            1 => ColorType::Grayscale,
            3 => ColorType::Rgb,
            4 => ColorType::Rgba,
            _ => panic!("a pixel has 1, 3 or 4 bytes"),
        }
    };
    stream(
        out,
        [width, items.len() / width],
        (colour, BitDepth::Eight, &[]),
        copy_from(items, width),
        pixel,
    )
}

/// Writes four bytes a pixel, leaving alpha out if every pixel is opaque.
pub fn write_png_colour(
    out: impl Write,
    width: usize,
    height: usize,
    rgba: &[u8],
) -> io::Result<()> {
    let (pixels, _) = rgba.as_chunks::<4>();
    let has_alpha = pixels.iter().any(|&[.., alpha]| alpha != u8::MAX);
    stream_png_colour(out, [width, height], has_alpha, copy_from(pixels, width))
}

/// As [`write_png_colour`]. `fill(y, band)` gives the pixels of whole rows, from row `y` on.
pub fn stream_png_colour(
    out: impl Write,
    size: [usize; 2],
    has_alpha: bool,
    fill: impl FnMut(usize, &mut [[u8; 4]]) -> io::Result<()>,
) -> io::Result<()> {
    if has_alpha {
        return stream(out, size, (ColorType::Rgba, BitDepth::Eight, &[]), fill, |rgba| rgba);
    }
    stream(out, size, (ColorType::Rgb, BitDepth::Eight, &[]), fill, |[r, g, b, _]| [r, g, b])
}

/// Writes indexed colour. `fill(y, band)` gives whole rows of pixels, whose first byte is the index.
/// A pixel that is clear, if `has_gaps`, gets one more entry of the palette.
pub fn stream_png_indexed(
    out: impl Write,
    size: [usize; 2],
    (colours, has_gaps): (&[[u8; 4]], bool),
    fill: impl FnMut(usize, &mut [[u8; 4]]) -> io::Result<()>,
) -> io::Result<()> {
    let palette: Vec<[u8; 4]> = colours.iter().copied().chain(has_gaps.then_some([0; 4])).collect();
    let index =
        |[index, .., alpha]: [u8; 4]| [if alpha == 0 { colours.len() as u8 } else { index }];
    stream(out, size, (ColorType::Indexed, BitDepth::Eight, &palette), fill, index)
}

/// Rows for one of the writers here, from memory.
pub fn copy_from<T: Copy>(
    values: &[T],
    width: usize,
) -> impl Fn(usize, &mut [T]) -> io::Result<()> {
    move |y, band| {
        band.copy_from_slice(&values[y * width..][..band.len()]);
        Ok(())
    }
}

fn stream<T: Copy + Default, const N: usize>(
    out: impl Write,
    [width, height]: [usize; 2],
    (colour, depth, palette): (ColorType, BitDepth, &[[u8; 4]]),
    mut fill: impl FnMut(usize, &mut [T]) -> io::Result<()>,
    to_bytes: impl Fn(T) -> [u8; N],
) -> io::Result<()> {
    let fault = Cell::new(None);
    let check = || fault.take().map_or(Ok(()), Err);
    let side = |side| u32::try_from(side).map_err(io::Error::other);
    let mut encoder = png::Encoder::new(Sink { out, fault: &fault }, side(width)?, side(height)?);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if !palette.is_empty() {
        encoder.set_palette(
            palette.iter().flat_map(|colour| &colour[..3]).copied().collect::<Vec<_>>(),
        );
    }
    if palette.iter().any(|&[.., alpha]| alpha != u8::MAX) {
        encoder.set_trns(palette.iter().map(|&[.., alpha]| alpha).collect::<Vec<_>>());
    }
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(CHUNK_BYTES)?;
    let (mut band, mut bytes) = (Vec::new(), Vec::new());
    for y in (0..height).step_by(BAND_ROWS) {
        band.resize(width * BAND_ROWS.min(height - y), T::default());
        fill(y, &mut band)?;
        bytes.clear();
        bytes.extend(band.iter().map(|&value| to_bytes(value)));
        rows.write_all(bytes.as_flattened())?;
        check()?;
    }
    rows.finish()?;
    writer.finish()?;
    check()
}

/// Keeps faults from the `png` crate, which ignores or panics on those at the end of a stream.
struct Sink<'a, W> {
    out: W,
    fault: &'a Cell<Option<io::Error>>,
}

impl<W: Write> Write for Sink<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.fault.set(self.fault.take().or_else(|| self.out.write_all(bytes).err()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.fault.set(self.fault.take().or_else(|| self.out.flush().err()));
        Ok(())
    }
}
