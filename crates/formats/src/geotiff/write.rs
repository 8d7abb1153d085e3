//! Writes a raster as a tiled, uncompressed GeoTIFF of floats.
//!
//! The `tiff` crate encodes the tags, but cannot write tiles.

use crate::Tiles;
use crate::crs::Keys;
use landwright_core::{Grid, Place, Raster, Rect};
use std::io::{self, Cursor, Seek, Write};
use tiff::TiffResult;
use tiff::encoder::{TiffEncoder, TiffKind, TiffKindBig, TiffKindStandard};
use tiff::tags::{CompressionMethod, PhotometricInterpretation, SampleFormat, Tag};

/// The tiles start on a page of the file.
const PAGE_BYTES: usize = 4096;

/// The plan of a GeoTIFF: a head of tags, then the tiles. Either may be written first.
pub struct GeoTiff {
    tiles: Tiles,
    is_big: bool,
    north_west: [f64; 2],
    cell: f64,
    keys: Keys,
}

impl GeoTiff {
    /// For the samples of `grid`, which may be a window of the world at `place`.
    /// It is a BigTIFF if it would otherwise reach 4 GiB.
    pub fn new(grid: &Grid, place: &Place) -> io::Result<Self> {
        let classic = Self::plan(grid, place, false)?;
        if classic.tiles.file_bytes() <= u32::MAX.into() {
            return Ok(classic);
        }
        Self::plan(grid, place, true)
    }

    /// A BigTIFF or a classic one, whatever its size.
    pub fn plan(grid: &Grid, place: &Place, is_big: bool) -> io::Result<Self> {
        let corner = [grid.rect.x, grid.rect.y].map(|at| at as f64 - 0.5);
        let mut plan = Self {
            tiles: Tiles::new(grid.rect.width, grid.rect.height),
            is_big,
            north_west: place.project(grid.lattice.position(corner)),
            cell: grid.spacing_m() * place.units_per_metre,
            keys: Keys::of(place).map_err(|e| io::Error::new(io::ErrorKind::InvalidInput, e))?,
        };
        plan.tiles.start = plan.head(true)?.len().next_multiple_of(PAGE_BYTES) as u64;
        Ok(plan)
    }

    /// Where the samples go.
    pub fn tiles(&self) -> Tiles {
        self.tiles
    }

    /// Writes all that comes before the tiles. It declares NaN as nodata if `has_nodata`.
    pub fn write_head(&self, mut out: impl Write + Seek, has_nodata: bool) -> io::Result<()> {
        let mut head = self.head(has_nodata)?;
        head.resize(self.tiles.start as usize, 0);
        out.rewind()?;
        out.write_all(&head)
    }

    pub fn write(&self, mut out: impl Write + Seek, raster: &Raster) -> io::Result<()> {
        self.write_head(&mut out, raster.values.iter().fold(false, |any, v| any | v.is_nan()))?;
        self.tiles.write(&mut out, Rect::sized(raster.width, raster.height), &raster.values)?;
        out.flush()
    }

    fn head(&self, has_nodata: bool) -> io::Result<Vec<u8>> {
        let mut head = Cursor::new(Vec::new());
        let encode = if self.is_big {
            Self::encode::<TiffKindBig>
        } else {
            Self::encode::<TiffKindStandard>
        };
        encode(self, &mut head, has_nodata).map_err(io::Error::other)?;
        Ok(head.into_inner())
    }

    fn encode<K: TiffKind>(&self, out: &mut Cursor<Vec<u8>>, has_nodata: bool) -> TiffResult<()> {
        let Self { tiles, north_west: [west, north], cell, .. } = *self;
        let mut encoder = TiffEncoder::<_, K>::new_generic(out)?;
        let mut tags = encoder.image_directory()?;
        tags.write_tag(Tag::ImageWidth, u32::try_from(tiles.size[0])?)?;
        tags.write_tag(Tag::ImageLength, u32::try_from(tiles.size[1])?)?;
        tags.write_tag(Tag::BitsPerSample, 32u16)?;
        tags.write_tag(Tag::Compression, CompressionMethod::None.to_u16())?;
        let grey = PhotometricInterpretation::BlackIsZero;
        tags.write_tag(Tag::PhotometricInterpretation, grey.to_u16())?;
        tags.write_tag(Tag::SamplesPerPixel, 1u16)?;
        tags.write_tag(Tag::SampleFormat, SampleFormat::IEEEFP.to_u16())?;
        tags.write_tag(Tag::TileWidth, tiles.tile[0] as u16)?;
        tags.write_tag(Tag::TileLength, tiles.tile[1] as u16)?;
        let offsets: Vec<u64> = tiles.offsets().collect();
        if self.is_big {
            tags.write_tag(Tag::TileOffsets, &offsets[..])?;
        } else {
            // A plan whose offsets do not fit is only measured, never written.
            let offsets: Vec<u32> = offsets.iter().map(|&offset| offset as u32).collect();
            tags.write_tag(Tag::TileOffsets, &offsets[..])?;
        }
        tags.write_tag(Tag::TileByteCounts, &vec![tiles.tile_bytes() as u32; offsets.len()][..])?;

        let (directory, numbers, text) = self.keys.to_tags();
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
        // The directory must start at an even offset, and text can end anywhere.
        if tags.write_data(0u8)? % 2 == 0 {
            tags.write_data(0u8)?;
        }
        tags.finish()
    }
}

/// Writes the samples of `grid`, which may be a window of the world at `place`.
///
/// The file declares NaN as nodata only if it holds one.
pub fn write_geotiff(
    out: impl Write + Seek,
    raster: &Raster,
    grid: &Grid,
    place: &Place,
) -> io::Result<()> {
    GeoTiff::new(grid, place)?.write(out, raster)
}
