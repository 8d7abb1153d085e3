//! Reads the headerless heightmaps of Unity, Unreal and terrain editors.

use crate::read::Sidecar;
use crate::sample::{SampleReader, SampleType};
use crate::{ByteOrder, Elevation, RawSample, ReadOptions, Vertical, faults};
use landwright_core::{Error, Raster, Result};

/// What Unreal's `.json` sidecar says.
#[derive(Default)]
struct Description {
    width: Option<u64>,
    height: Option<u64>,
    sample: Option<SampleType>,
}

pub fn read(
    bytes: &[u8],
    implied: RawSample,
    options: &ReadOptions,
    sidecar: Sidecar,
) -> Result<Elevation> {
    let described = match options.raw_width {
        Some(width) => Description { width: Some(width as u64), ..Description::default() },
        None => sidecar("json")?.map(|json| describe(&json)).transpose()?.unwrap_or_default(),
    };
    let order = options.byte_order;
    let stated = sample_type(options.raw_sample).or(described.sample).or(sample_type(implied));
    let sample = stated.unwrap_or_else(|| guess_sample(bytes, order, &described));
    let (width, height) = size(bytes.len() as u64, sample.bytes() as u64, &described)?;
    let values = SampleReader { sample, order, nodata: None }.read_all(bytes);

    let vertical = sample.white().map_or(Vertical::METRES, |white| Vertical::Level { white });
    let mut elevation = Elevation::new(Raster::new(width, height, values), vertical);
    if stated.is_none() {
        let name = format!("{sample:?}").to_lowercase();
        elevation.notes.push(format!("assumed {width} x {height} samples of {name}; set `sample`"));
    }
    if sample.bytes() == 2 && looks_swapped(bytes, order) {
        let other = if order == ByteOrder::Big { ByteOrder::Little } else { ByteOrder::Big };
        elevation
            .notes
            .push(format!("the heights look like noise; try `byte_order = \"{other}\"`"));
    }
    Ok(elevation)
}

fn sample_type(sample: RawSample) -> Option<SampleType> {
    match sample {
        RawSample::Auto => None,
        RawSample::U8 => Some(SampleType::U8),
        RawSample::U16 => Some(SampleType::U16),
        RawSample::I16 => Some(SampleType::I16),
        RawSample::F32 => Some(SampleType::F32),
    }
}

fn describe(json: &[u8]) -> Result<Description> {
    let fault = |message: String| {
        let mend = r#"write it as {"width": 505, "height": 505, "bbp": 16}, or set `width`"#;
        Error::input(format!("the .json file beside it {message}"), mend)
    };
    let json: serde_json::Value = serde_json::from_str(&encoding_rs::UTF_8.decode(json).0)
        .map_err(|cause| fault(format!("is not JSON: {cause}")))?;
    let count = |key: &str| {
        let parse = |value: &serde_json::Value| {
            let count = value.as_u64().or_else(|| value.as_str()?.parse().ok());
            count.ok_or_else(|| fault(format!("has a `{key}` that is not a whole number")))
        };
        json.get(key).map(parse).transpose()
    };
    // Unreal spells bits per pixel `bbp`.
    let sample = match count("bbp")?.or(count("bpp")?) {
        None => None,
        Some(8) => Some(SampleType::U8),
        Some(16) => Some(SampleType::U16),
        Some(32) => Some(SampleType::F32),
        Some(bits) => return Err(fault(format!("says {bits} bits a sample, not 8, 16 or 32"))),
    };
    Ok(Description { width: count("width")?, height: count("height")?, sample })
}

/// Twice a square is never a square, so only 8-bit and float squares can have the same length.
fn guess_sample(bytes: &[u8], order: ByteOrder, described: &Description) -> SampleType {
    let holds = |sample_bytes| size(bytes.len() as u64, sample_bytes, described).is_ok();
    if holds(2) || !(holds(1) || holds(4)) {
        SampleType::U16
    } else if holds(4) && (!holds(1) || looks_like_floats(bytes, order)) {
        SampleType::F32
    } else {
        SampleType::U8
    }
}

/// Grey levels read as floats have wild exponents, which heights do not.
fn looks_like_floats(bytes: &[u8], order: ByteOrder) -> bool {
    let values = SampleReader { sample: SampleType::F32, order, nodata: None }.read_all(bytes);
    let heights = values.iter().filter(|value| (1e-6..1e5).contains(&value.abs())).count();
    let blanks = values.iter().filter(|value| **value == 0.0 || value.is_nan()).count();
    heights > 9 * (values.len() - blanks - heights)
}

/// Whether the high bytes of 16-bit samples jump about far more than the low ones.
fn looks_swapped(bytes: &[u8], order: ByteOrder) -> bool {
    let roughness = |first: usize| -> u64 {
        // Wrapping, so that crossing zero in signed samples is a small step.
        let step = |pair: &[u8]| (pair[0].wrapping_sub(pair[2]) as i8).unsigned_abs();
        bytes[first..].windows(3).step_by(2).map(|pair| u64::from(step(pair))).sum()
    };
    let high = usize::from(order == ByteOrder::Little);
    roughness(high) > 4 * roughness(1 - high) + bytes.len() as u64
}

fn size(length: u64, sample_bytes: u64, described: &Description) -> Result<(usize, usize)> {
    let count = length / sample_bytes;
    let width = described.width.unwrap_or(count.isqrt());
    let rows = if described.width.is_some() { count / width.max(1) } else { width };
    let height = described.height.unwrap_or(rows);
    if width.saturating_mul(height).saturating_mul(sample_bytes) != length {
        let shape = match (described.width, described.height) {
            (None, _) => "a square".into(),
            (Some(_), None) => format!("whole rows, each {width} wide,"),
            (Some(_), Some(_)) => format!("the {width} x {height} that the .json file states"),
        };
        return Err(Error::input(
            format!("{length} bytes do not make {shape} of {}-bit samples", 8 * sample_bytes),
            "set `width` and `sample`; if they are right, the file is cut, so export it again",
        ));
    }
    faults::checked_size(width, height)
}
