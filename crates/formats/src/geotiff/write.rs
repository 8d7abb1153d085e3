//! Writes a raster as an uncompressed GeoTIFF of floats.

use crate::crs::Keys;
use landwright_core::{Grid, Place, Raster};
use std::io::{self, Seek, Write};
use tiff::encoder::{TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

/// Writes the samples of `grid`, which may be a window of the world at `place`.
///
/// The file declares NaN as nodata only if it holds one.
pub fn write_geotiff(
    mut out: impl Write + Seek,
    raster: &Raster,
    grid: &Grid,
    place: &Place,
) -> io::Result<()> {
    let keys = Keys::of(place).map_err(|e| io::Error::new(io::ErrorKind::InvalidInput, e))?;
    let north_west_m = grid.lattice.position([grid.rect.x, grid.rect.y].map(|at| at as f64 - 0.5));
    let cell = grid.spacing_m() * place.units_per_metre;
    match encode(&mut out, raster, place.project(north_west_m), cell, &keys) {
        Ok(()) => out.flush(),
        Err(TiffError::IoError(error)) => Err(error),
        Err(other) => Err(io::Error::other(other)),
    }
}

fn encode(
    out: impl Write + Seek,
    raster: &Raster,
    [west, north]: [f64; 2],
    cell: f64,
    keys: &Keys,
) -> TiffResult<()> {
    let mut encoder = TiffEncoder::new(out)?;
    let (width, height) = (raster.width.try_into()?, raster.height.try_into()?);
    let mut image = encoder.new_image::<Gray32Float>(width, height)?;

    let mut has_nodata = false;
    let mut strip = Vec::new();
    let strip_length = image.next_strip_sample_count() as usize;
    for samples in raster.values.chunks(strip_length.max(1)) {
        has_nodata |= samples.iter().fold(false, |any, sample| any | sample.is_nan());
        // CPUs differ in the bits of the NaN that they make.
        strip.clear();
        strip.extend(samples.iter().map(|&sample| if sample.is_nan() { f32::NAN } else { sample }));
        image.write_strip(&strip)?;
    }

    let tags = image.encoder();
    let (directory, numbers, text) = keys.to_tags();
    tags.write_tag(Tag::ModelPixelScaleTag, &[cell, cell, 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, west, north, 0.0][..])?;
    tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..])?;
    if !numbers.is_empty() {
        tags.write_tag(Tag::GeoDoubleParamsTag, &numbers[..])?;
    }
    if !text.is_empty() {
        tags.write_tag(Tag::GeoAsciiParamsTag, &text[..])?;
    }
    if has_nodata {
        tags.write_tag(Tag::GdalNodata, "nan")?;
    }
    image.finish()
}
