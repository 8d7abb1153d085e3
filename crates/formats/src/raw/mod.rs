//! Reads the headerless heightmaps of Unity, Unreal and terrain editors.

mod guess;

use crate::opened::{Decoded, Facts, Numbers, Opened};
use crate::sample::{SampleReader, SampleType};
use crate::sidecars::Sidecar;
use crate::{ByteOrder, RawSample, ReadOptions, faults};
use landwright_core::{Error, Raster, Result};

/// What Unreal's `.json` sidecar says.
#[derive(Default)]
struct Description {
    width: Option<u64>,
    height: Option<u64>,
    sample: Option<SampleType>,
}

pub fn open(
    bytes: &[u8],
    implied: RawSample,
    options: &ReadOptions,
    sidecar: Sidecar,
) -> Result<Opened<'static>> {
    let mut described = match options.raw_width {
        Some(width) => Description { width: Some(width as u64), ..Description::default() },
        None => sidecar("json")?.map(|json| describe(&json)).transpose()?.unwrap_or_default(),
    };
    let length = bytes.len() as u64;
    let stated = sample_type(options.raw_sample).or(described.sample).or(sample_type(implied));
    let (mut sample, pixel_bytes) = stated.map_or_else(
        || {
            guess::pixel(
                bytes,
                |pixel_bytes| size(length, pixel_bytes as u64, &described).is_ok(),
                described.height.is_some(),
            )
        },
        |sample| (sample, sample.bytes()),
    );
    let (mut order, mut notes) = (options.byte_order, Vec::new());
    if order == ByteOrder::Auto && guess::is_big_endian(bytes, sample) {
        order = ByteOrder::Big;
        notes.push(
            "took the bytes as big-endian, since they give noise otherwise; set `byte_order`"
                .into(),
        );
    }
    if sample == SampleType::U16
        && options.raw_sample == RawSample::Auto
        && guess::is_signed(bytes, order)
    {
        sample = SampleType::I16;
        notes.push("took the samples as signed metres, since they cross 0; set `sample`".into());
    }
    if bytes.len() / pixel_bytes > landwright_core::limits::MAX_SAMPLES as usize {
        size(length, pixel_bytes as u64, &described)?;
    }
    let mut values = vec![0.0; bytes.len() / pixel_bytes];
    SampleReader { sample, order, nodata: None }.read(bytes, pixel_bytes, &mut values);
    let found = described.width.is_none().then(|| guess::width(&values)).flatten();
    described.width = described.width.or(found.map(|width| width as u64));
    let (width, height) = size(length, pixel_bytes as u64, &described)?;

    if stated.is_none() || found.is_some() {
        let name = format!("{sample:?}").to_lowercase();
        notes.push(format!(
            "assumed {width} x {height} samples of {name}; set `width` and `sample`"
        ));
    }
    let decoded = Decoded {
        samples: Raster::new(width, height, values),
        numbers: Numbers::up_to(sample.white()),
        notes,
    };
    Ok(Opened::decoded(decoded, Facts::default()))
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
