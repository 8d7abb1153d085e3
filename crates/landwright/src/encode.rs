//! The samples of a value as the bytes of one file.

use crate::write::samples::{Summary, palette, pixels};
use landwright_core::{Class, Grid, Place, Raster};
use landwright_formats::{
    copy_from, stream_exr, stream_png_grey16, stream_png_indexed, stream_raw, write_geotiff,
    write_png_colour,
};
use landwright_values::Format;
use std::io::{
    Seek, Write, {self},
};
use std::sync::Arc;

/// The window that files show.
pub(crate) struct Encoder<'a> {
    pub grid: &'a Grid,
    pub place: &'a Place,
}

/// The least and greatest sample, where a format needs them.
pub(crate) type Range = Option<(f32, f32)>;

impl Encoder<'_> {
    pub fn size(&self) -> [usize; 2] {
        [self.grid.rect.width, self.grid.rect.height]
    }

    /// A field, in a format that goes row by row. `rows(y, band)` gives whole rows, from row `y` on.
    pub fn rows(
        &self,
        out: impl Write + Seek,
        format: Format,
        range: Range,
        rows: impl FnMut(usize, &mut [f32]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (size, (low, high)) = (self.size(), range.unwrap_or_default());
        match format {
            Format::Png => stream_png_grey16(out, size, low, high, rows),
            Format::Exr => stream_exr(out, size, &["Y"], rows),
            Format::Raw => stream_raw(out, size, Some((low, high)), rows),
            Format::R32 => stream_raw(out, size, None, rows),
            _ => unreachable!("a GeoTIFF goes tile by tile"),
        }
    }

    /// All the samples of an output, which is a field unless it has more channels or a legend.
    pub fn whole(
        &self,
        out: &mut (impl Write + Seek),
        format: Format,
        legend: Option<&[Class]>,
        (samples, range): (&[Arc<Raster>], Range),
    ) -> io::Result<()> {
        let [width, height] = self.size();
        match (samples, legend) {
            ([field], None) if format == Format::Tif => {
                write_geotiff(out, field, self.grid, self.place)
            }
            ([field], None) => self.rows(out, format, range, copy_from(&field.values, width)),
            (_, None) => write_png_colour(out, width, height, pixels(samples).as_flattened()),
            (_, Some(legend)) => {
                let pixels = pixels(samples);
                let has_gaps = Summary::of_image(&pixels).has_gaps;
                stream_png_indexed(
                    out,
                    self.size(),
                    (&palette(legend), has_gaps),
                    copy_from(&pixels, width),
                )
            }
        }
    }
}
