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

use crate::crs::Keys;
use crate::opened::{Decoded, Facts, Numbers, Opened};
use crate::pixels::Pixels;
use crate::sample::SampleType;
use crate::{Encoding, Vertical, faults};
use landwright_core::{Error, Raster, Result};
use layout::Layout;
use tags::Tags;
use tiff::tags::Tag;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const PHOTOMETRIC_WHITE_IS_ZERO: u64 = 0;
const PHOTOMETRIC_RGB: u64 = 2;
const PHOTOMETRIC_PALETTE: u64 = 3;

/// The numbers under a palette are heights if they span this many, and most steps between neighbours are this small.
const LEAST_SPAN_OF_HEIGHTS: f32 = 32.0;
const SMALL_STEP: f32 = 0.1;

pub(crate) fn open(bytes: &[u8], encoding: Encoding) -> Result<Opened<'_>> {
    let mut tags = Tags::open(bytes)?;
    let layout = Layout::read(&mut tags, bytes)?;
    let keys = Keys::from_tags(
        &tags.integers(Tag::GeoKeyDirectoryTag)?,
        &tags.numbers(Tag::GeoDoubleParamsTag)?,
        &tags.bytes(Tag::GeoAsciiParamsTag)?,
    );
    let keys = keys.ok_or_else(|| faults::damaged("GeoTIFF", "its keys lack their values"))?;
    let metadata = tags.text(GDAL_METADATA)?;
    let mut facts = Facts {
        declared: keys.declared(),
        scaling: scaling(&mut tags, &keys, &metadata)?,
        ..Facts::default()
    };
    facts.transform = position::read(&mut tags, keys.pixel_is_point(), &mut facts.notes);
    facts.is_measured = !matches!(facts.transform, Ok(None));
    facts.state_unit(band_item(&metadata, "unittype").as_deref());

    let size = [layout.width, layout.height];
    let is_measured = facts.is_measured || facts.scaling.is_some();
    let decode = move || {
        let mut decoded = decode(&mut tags, &layout, encoding, is_measured)?;
        if let Some(mut mask) = Tags::of_mask(bytes)? {
            hide(&Layout::read(&mut mask, bytes)?, 0, &mut decoded.samples)?;
        }
        Ok(decoded)
    };
    Ok(Opened { size, facts, decode: Box::new(decode) })
}

/// Applies the `.msk` file that GDAL writes beside a raster of any format.
pub(crate) fn apply_mask_file(bytes: &[u8], samples: &mut Raster) -> Result<()> {
    let applied =
        Tags::open(bytes).and_then(|mut tags| hide(&Layout::read(&mut tags, bytes)?, 0, samples));
    applied.map_err(|_| {
        let help = "write it again with GDAL, or move it away";
        Error::input("the .msk file beside it is not a sound mask of its size", help)
    })
}

/// Makes nodata of the samples where a band is 0.
fn hide(mask: &Layout, band: usize, samples: &mut Raster) -> Result<()> {
    if (mask.width, mask.height) != (samples.width, samples.height) {
        return Err(faults::damaged("GeoTIFF", "its mask is of another size"));
    }
    for (sample, shown) in samples.values.iter_mut().zip(mask.read_band(band, None)?.values) {
        // LERC hides the alpha band too.
        if shown == 0.0 || shown.is_nan() {
            *sample = f32::NAN;
        }
    }
    Ok(())
}

fn decode(
    tags: &mut Tags,
    layout: &Layout,
    encoding: Encoding,
    is_measured: bool,
) -> Result<Decoded> {
    let photometric = tags.integer(Tag::PhotometricInterpretation)?;
    if photometric == Some(PHOTOMETRIC_RGB) && layout.bands >= 3 && layout.sample == SampleType::U8
    {
        return read_colours(tags, layout, encoding, is_measured);
    }
    let mut samples = layout.read_band(0, nodata(tags)?)?;
    if has_alpha(tags, layout)? {
        hide(layout, layout.bands - 1, &mut samples)?;
    }
    let white = layout.sample.white().map(|_| ((1u32 << layout.bits) - 1) as f32);
    match (white, photometric) {
        (Some(_), Some(PHOTOMETRIC_PALETTE))
            if !(is_measured && encoding == Encoding::Auto && looks_like_heights(&samples)) =>
        {
            through_palette(&samples, &tags.integers(Tag::ColorMap)?, encoding)
        }
        (Some(white), Some(PHOTOMETRIC_WHITE_IS_ZERO)) => {
            Ok(Decoded::new(samples, Numbers::Unsigned { white, is_inverted: true }))
        }
        _ => Ok(Decoded::new(samples, Numbers::up_to(white))),
    }
}

/// A survey's heights may carry a palette to show them by. The indices of a mere picture leap about, or are few.
fn looks_like_heights(samples: &Raster) -> bool {
    let span = samples.range().map_or(0.0, |(least, greatest)| greatest - least);
    let steps = || {
        samples.values.windows(2).map(|pair| (pair[0] - pair[1]).abs()).filter(|step| *step > 0.0)
    };
    span >= LEAST_SPAN_OF_HEIGHTS
        && 10 * steps().filter(|step| *step > SMALL_STEP * span).count() < steps().count()
}

/// `palette` lists all the reds, then the greens and the blues, in 16 bits.
fn through_palette(indices: &Raster, palette: &[u16], encoding: Encoding) -> Result<Decoded> {
    let count = palette.len() / 3;
    if indices.range().is_some_and(|(_, greatest)| greatest as usize >= count) {
        return Err(faults::damaged("TIFF", "its palette lacks some of its colours"));
    }
    // Some writers store 8 bits as they are.
    let shift = if count <= 256 && palette.iter().any(|&level| level > 255) { 8 } else { 0 };
    let colour = |pixel: usize| {
        let index = Some(indices.values[pixel]).filter(|index| !index.is_nan())? as usize;
        Some([0, 1, 2].map(|channel| palette[channel * count + index] >> shift))
    };
    let white = if count > 256 { u16::MAX } else { 255 };
    Pixels { width: indices.width, height: indices.height, white, colour }
        .decode(encoding)
        .map(as_picture)
}

/// Brightness is never a height in metres, even where the file has a position.
fn as_picture(decoded: Decoded) -> Decoded {
    match decoded.numbers {
        Numbers::Unsigned { white, .. } => {
            Decoded { numbers: Numbers::Settled(Vertical::Level { white }), ..decoded }
        }
        _ => decoded,
    }
}

fn read_colours(
    tags: &mut Tags,
    layout: &Layout,
    encoding: Encoding,
    is_placed: bool,
) -> Result<Decoded> {
    let band = |band| layout.read_band(band, None);
    let (mut bands, nodata) = ([band(0)?, band(1)?, band(2)?], nodata(tags)?);
    if has_alpha(tags, layout)? {
        hide(layout, layout.bands - 1, &mut bands[0])?;
    }
    let colour = |index: usize| {
        let colour = bands.each_ref().map(|band| band.values[index]);
        let is_hidden =
            colour[0].is_nan() || colour.iter().all(|&channel| Some(channel.into()) == nodata);
        (!is_hidden).then_some(colour.map(|channel| channel as u16))
    };
    let decoded = Pixels { width: layout.width, height: layout.height, white: 255, colour }
        .decode(encoding)?;
    if is_placed
        && encoding == Encoding::Auto
        && decoded.numbers != Numbers::Settled(Vertical::METRES)
    {
        return Err(Error::input(
            "the file is a grey RGB picture, such as a hillshade, and holds no heights",
            "export the raw data, or set `encoding = \"grey\"` to take brightness for height",
        ));
    }
    Ok(as_picture(decoded))
}

fn has_alpha(tags: &mut Tags, layout: &Layout) -> Result<bool> {
    let extras: Vec<u16> = tags.integers(Tag::ExtraSamples)?;
    Ok(layout.bands > 1 && matches!(extras.last(), Some(1 | 2)))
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
    let scales = tags.numbers(Tag::ModelPixelScaleTag)?;
    let tie = tags.numbers(Tag::ModelTiepointTag)?;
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
