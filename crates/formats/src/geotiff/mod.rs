//! Reads and writes GeoTIFF.
//!
//! The `tiff` crate parses the tags. The strips and tiles are decoded here, since it reads neither
//! sparse tiles nor every LZW stream that GDAL does, and needs a C library for Zstandard.

mod compression;
mod layout;
mod position;
mod tags;
mod write;

pub use write::{GeoTiff, write_geotiff};

use crate::crs::{self, Declared, Keys};
use crate::pixels::Pixels;
use crate::sample::SampleType;
use crate::{Elevation, Encoding, Georeference, Vertical, faults};
use landwright_core::{Error, Raster, Result};
use layout::Layout;
use position::Transform;
use tags::Tags;
use tiff::tags::Tag;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const PHOTOMETRIC_WHITE_IS_ZERO: u64 = 0;
const PHOTOMETRIC_RGB: u64 = 2;

pub(crate) fn read(bytes: &[u8], encoding: Encoding) -> Result<Elevation> {
    let mut tags = Tags::open(bytes)?;
    let layout = Layout::read(&mut tags, bytes)?;
    let keys = Keys::from_tags(
        &tags.integers(Tag::GeoKeyDirectoryTag)?,
        &tags.numbers(Tag::GeoDoubleParamsTag)?,
        &tags.bytes(Tag::GeoAsciiParamsTag)?,
    );
    let keys = keys.ok_or_else(|| faults::damaged("GeoTIFF", "its keys lack their values"))?;
    let metadata = tags.text(GDAL_METADATA)?;
    let mut declared = keys.declared();
    let stated_unit_m =
        band_item(&metadata, "unittype").as_deref().and_then(crs::metres_per_named_unit);
    declared.height_unit_m = stated_unit_m.or(declared.height_unit_m);
    let mut notes = Vec::new();
    let transform = Transform::read(&mut tags, keys.pixel_is_point(), &mut notes);
    let is_placed = !matches!(transform, Ok(None));

    let photometric = tags.integer(Tag::PhotometricInterpretation)?;
    let is_colour = photometric == Some(PHOTOMETRIC_RGB) && layout.bands >= 3;
    let mut elevation = if is_colour && layout.sample == SampleType::U8 {
        read_colours(&mut tags, &layout, encoding, is_placed)?
    } else {
        let mut samples = read_first_band(&mut tags, &layout)?;
        let scaling = scaling(&mut tags, &keys, &metadata)?;
        let vertical = match layout.sample.white() {
            // Terrain editors save grey pictures as TIFF, with nothing that speaks of metres.
            Some(white) if !is_placed && scaling.is_none() && stated_unit_m.is_none() => {
                if photometric == Some(PHOTOMETRIC_WHITE_IS_ZERO) {
                    samples.values.iter_mut().for_each(|level| *level = white - *level);
                }
                Vertical::Level { white }
            }
            _ => {
                let [scale, offset] = scaling.unwrap_or([1.0, 0.0]);
                declared.vertical(scale, offset, &mut notes)
            }
        };
        Elevation::new(samples, vertical)
    };
    elevation.notes.append(&mut notes);
    elevation.georeference = place(&mut elevation, transform, declared);
    Ok(elevation)
}

/// Turns the samples north up, and says where they then lie.
fn place(
    elevation: &mut Elevation,
    transform: Result<Option<Transform>>,
    declared: Declared,
) -> Result<Option<Georeference>> {
    let Some(transform) = transform? else { return Ok(None) };
    let Elevation { samples, notes, .. } = elevation;
    let (north_west, cell) = transform.turn_north_up(samples);
    let system = declared.system?.unwrap_or_else(|| crs::guess(north_west, cell, samples, notes));
    Ok(Some(Georeference { system, north_west, cell }))
}

fn read_first_band(tags: &mut Tags, layout: &Layout) -> Result<Raster> {
    let mut samples = layout.read_band(0, nodata(tags)?)?;
    if let Some(alpha) = read_alpha(tags, layout)? {
        let hidden = samples.values.iter_mut().zip(alpha.values).filter(|(_, alpha)| *alpha == 0.0);
        hidden.for_each(|(sample, _)| *sample = f32::NAN);
    }
    Ok(samples)
}

fn read_colours(
    tags: &mut Tags,
    layout: &Layout,
    encoding: Encoding,
    is_placed: bool,
) -> Result<Elevation> {
    let band = |band| layout.read_band(band, None);
    let bands = [band(0)?, band(1)?, band(2)?];
    let (alpha, nodata) = (read_alpha(tags, layout)?, nodata(tags)?);
    let colour = |index: usize| {
        let colour = bands.each_ref().map(|band| band.values[index] as u16);
        let is_hidden = alpha.as_ref().is_some_and(|alpha| alpha.values[index] == 0.0)
            || colour.iter().all(|&channel| Some(channel.into()) == nodata);
        (!is_hidden).then_some(colour)
    };
    let pixels = Pixels { width: layout.width, height: layout.height, white: 255, colour };
    let elevation = pixels.decode(encoding)?;
    if is_placed && encoding == Encoding::Auto && elevation.vertical != Vertical::METRES {
        return Err(Error::input(
            "the file is a grey RGB picture, such as a hillshade, and holds no heights",
            "export the raw data, or set `encoding = \"grey\"` to take brightness for height",
        ));
    }
    Ok(elevation)
}

fn read_alpha(tags: &mut Tags, layout: &Layout) -> Result<Option<Raster>> {
    let extras: Vec<u16> = tags.integers(Tag::ExtraSamples)?;
    let has_alpha = layout.bands > 1 && matches!(extras.last(), Some(1 | 2));
    has_alpha.then(|| layout.read_band(layout.bands - 1, None)).transpose()
}

fn nodata(tags: &mut Tags) -> Result<Option<f64>> {
    let text = tags.text(Tag::GdalNodata)?.replace(',', ".");
    // Old Windows programs print NaN and infinity as 1.#QNAN and 1.#INF.
    if text.trim().is_empty() || text.contains('#') {
        return Ok(None);
    }
    let nodata = text.trim().parse();
    nodata.map(Some).map_err(|_| faults::damaged("GeoTIFF", "its nodata value is not a number"))
}

/// The scale and offset from samples to heights, if the file states either.
fn scaling(tags: &mut Tags, keys: &Keys, metadata: &str) -> Result<Option<[f64; 2]>> {
    let number = |role| {
        let number = band_item(metadata, role).as_deref().map(str::parse::<f64>).transpose();
        number.map_err(|_| faults::damaged("GeoTIFF", format!("its {role} is not a number")))
    };
    let (scale, offset) = (number("scale")?, number("offset")?);
    if scale.or(offset).is_some() {
        return Ok(Some([scale.unwrap_or(1.0), offset.unwrap_or(0.0)]));
    }
    // With a system of heights, GDAL keeps them in the third axis of the position instead.
    let (scales, tie) =
        (tags.numbers(Tag::ModelPixelScaleTag)?, tags.numbers(Tag::ModelTiepointTag)?);
    Ok(match (&scales[..], &tie[..]) {
        (&[_, _, scale], &[_, _, sample, _, _, height]) if scale != 0.0 => {
            keys.has_vertical_system().then_some([scale, height - sample * scale])
        }
        _ => None,
    })
}

/// The text of `<Item sample="0" role="ROLE">` in GDAL's metadata.
fn band_item(metadata: &str, role: &str) -> Option<String> {
    let document = roxmltree::Document::parse(metadata).ok()?;
    let is_it = |item: &roxmltree::Node| {
        (item.attribute("role"), item.attribute("sample")) == (Some(role), Some("0"))
    };
    Some(document.descendants().find(is_it)?.text()?.trim().into())
}
