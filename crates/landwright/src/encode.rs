//! A value as the bytes of one file.

use crate::write::samples::{Summary, palette, pixels};
use landwright_core::{Grid, Place, Raster};
use landwright_export::{write_plain_mesh, write_plant_list};
use landwright_field::Engine;
use landwright_formats::{
    copy_from, stream_exr, stream_png_grey16, stream_png_indexed, stream_raw, write_geojson,
    write_geojson_points, write_geojson_regions, write_geotiff, write_png_colour,
};
use landwright_graph::{Format, Order, Value};
use std::io::{self, Seek, Write};
use std::sync::Arc;

/// The window that files show. The engine's errors pass through as [`io::Error::other`].
pub(crate) struct Encoder<'a> {
    pub grid: &'a Grid,
    pub place: &'a Place,
    pub engine: &'a Engine,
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

    /// The output `name`, with the samples of its fields if it has any.
    pub fn whole(
        &self,
        out: &mut (impl Write + Seek),
        (name, format): (&str, Format),
        value: &Value,
        (samples, range): (&[Arc<Raster>], Range),
    ) -> io::Result<()> {
        let (&Self { grid, place, engine }, [width, height]) = (self, self.size());
        let quiet = &engine.quiet();
        match value {
            Value::Field(_) if format == Format::Tif => {
                write_geotiff(out, &samples[0], grid, place)
            }
            Value::Field(_) => self.rows(out, format, range, copy_from(&samples[0].values, width)),
            Value::Image(_) => write_png_colour(out, width, height, pixels(samples).as_flattened()),
            Value::Classes(classes) => {
                let pixels = pixels(samples);
                let has_gaps = Summary::of_image(&pixels).has_gaps;
                stream_png_indexed(
                    out,
                    self.size(),
                    (&palette(classes), has_gaps),
                    copy_from(&pixels, width),
                )
            }
            Value::Paths(lines) => {
                write_geojson(out, &lines.shown(grid, quiet).map_err(io::Error::other)?, place)
            }
            Value::Regions(areas) => {
                let regions = areas(grid, quiet).map_err(io::Error::other)?;
                write_geojson_regions(
                    out,
                    regions.0.iter().filter(|region| region.is_near(grid)),
                    place,
                )
            }
            Value::Points(markers) => write_geojson_points(
                out,
                markers.iter().filter(|marker| grid.holds(marker.position_m)),
                place,
            ),
            Value::Svg(picture) => {
                out.write_all(picture(grid, quiet).map_err(io::Error::other)?.as_bytes())
            }
            Value::Mesh(triangles) => {
                write_plain_mesh(out, &triangles(grid, engine).map_err(io::Error::other)?)
            }
            Value::Plants(plants) => write_plant_list(out, plants, (grid, place), engine),
            document => {
                let press = document.press().expect("every other output is a document");
                out.write_all(
                    &press(&Order { grid, place, name, formats: &[format] }, engine)
                        .map_err(io::Error::other)?[0],
                )
            }
        }
    }
}
