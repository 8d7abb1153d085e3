//! Reads Esri's BIL, BIP, BSQ and FLT: bare samples, which a `.hdr` file beside them describes.

use crate::opened::{Decoded, Facts, Numbers, Opened};
use crate::sample::{SampleReader, SampleType};
use crate::sidecars::{self, Sidecar};
use crate::transform::Transform;
use crate::{ByteOrder, faults};
use landwright_core::{Error, Raster, Result};
use std::collections::BTreeMap;

const CONVERT: &str = "mend it, or convert the grid: gdal_translate IN OUT.tif";

/// The first word after each name, in lower case.
struct Header(BTreeMap<String, String>);

fn fault(what: impl std::fmt::Display) -> Error {
    Error::input(format!("the .hdr file beside it {what}"), CONVERT)
}

impl Header {
    fn read(text: &str) -> Result<Self> {
        if text.trim_start().starts_with("ENVI") {
            let help = "convert the grid: gdal_translate IN OUT.tif";
            return Err(Error::input("ENVI's kind of .hdr file is not read", help));
        }
        let entry = |line: &str| {
            let mut words = line.split_whitespace().map(str::to_lowercase);
            words.next().zip(words.next())
        };
        Ok(Self(text.split(['\n', '\r']).filter_map(entry).collect()))
    }

    fn word(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    /// That of the first of these names that it has.
    fn number(&self, names: &[&str]) -> Result<Option<f64>> {
        let parsed = |name: &&str| {
            sidecars::number(self.word(name))
                .ok_or_else(|| fault(format!("has a `{name}` that is no number")))
        };
        names.iter().find(|name| self.0.contains_key(**name)).map(parsed).transpose()
    }

    fn count(&self, name: &str) -> Result<Option<u64>> {
        match self.number(&[name])? {
            Some(count) if !(0.0..1e15).contains(&count) || count.fract() != 0.0 => {
                Err(fault(format!("has a `{name}` that is no whole number")))
            }
            count => Ok(count.map(|count| count as u64)),
        }
    }

    fn sample(&self, bits: u64, is_float: bool, nodata: Option<f64>) -> Result<SampleType> {
        let kind = self.word("pixeltype");
        // Many headers name no type, and show that it is signed only by their nodata.
        let is_signed = kind.starts_with("signed")
            || kind.is_empty() && nodata.is_some_and(|nodata| nodata < 0.0);
        Ok(match (bits, kind.starts_with("float") || kind.is_empty() && is_float, is_signed) {
            (32, true, _) => SampleType::F32,
            (64, true, _) => SampleType::F64,
            (8, false, false) => SampleType::U8,
            (8, false, true) => SampleType::I8,
            // With no type, the upper half of the range is ground below the sea far more often than above 32 km.
            (16, false, _) if is_signed || kind.is_empty() => SampleType::I16,
            (16, false, _) => SampleType::U16,
            (32, false, false) => SampleType::U32,
            (32, false, true) => SampleType::I32,
            _ => return Err(fault(format!("says {bits} bits a sample, which cannot be read"))),
        })
    }

    fn transform(&self, rows: usize) -> Result<Option<Transform>> {
        let side = |name| self.number(&[name, "cellsize"]);
        let Some((width, height)) = side("xdim")?.zip(side("ydim")?) else { return Ok(None) };
        let first = |names: [(&str, f64); 3]| {
            let shifted = names
                .into_iter()
                .map(|(name, shift)| Ok(self.number(&[name])?.map(|at| at + shift)));
            shifted.filter_map(Result::transpose).next().unwrap_or(Ok(0.0))
        };
        let tall = rows as f64 * height;
        let west =
            first([("ulxmap", -0.5 * width), ("xllcenter", -0.5 * width), ("xllcorner", 0.0)])?;
        let north = first([
            ("ulymap", 0.5 * height),
            ("yllcenter", tall - 0.5 * height),
            ("yllcorner", tall),
        ])?;
        Transform::north_up([west, north], [width, height]).map(Some)
    }
}

pub fn open<'a>(bytes: &'a [u8], is_float: bool, sidecar: Sidecar) -> Result<Opened<'a>> {
    let missing = || {
        let help = "put the .hdr that came with it in the same folder, under the same name";
        Error::input("there is no .hdr file beside it, which would give its size", help)
    };
    let header = Header::read(&sidecars::text("hdr", sidecar)?.ok_or_else(missing)?)?;
    let required = |name| header.count(name)?.ok_or_else(|| fault(format!("has no `{name}`")));
    let (width, height) = faults::checked_size(required("ncols")?, required("nrows")?)?;
    let bands = header.count("nbands")?.unwrap_or(1).clamp(1, 1 << 16);
    let start = header.count("skipbytes")?.unwrap_or(0);
    let length = (bytes.len() as u64).saturating_sub(start);
    let count = (width * height) as u64 * bands;
    let bits = header.count("nbits")?.unwrap_or(if is_float { 32 } else { 8 * (length / count) });
    let nodata = header.number(&["nodata", "nodata_value"])?;
    let sample = header.sample(bits, is_float, nodata)?;

    let (size, layout) = (sample.bytes() as u64, header.word("layout"));
    let stride = if layout == "bip" { bands * size } else { size };
    let packed_row = width as u64 * size * if layout == "bsq" { 1 } else { bands };
    let row_bytes =
        header.count("totalrowbytes")?.filter(|_| layout != "bsq").unwrap_or(0).max(packed_row);
    let needed = row_bytes.saturating_mul(height as u64);
    if needed > length {
        return Err(faults::too_little_data(width, height));
    }
    if bands == 1 && length >= needed + row_bytes {
        return Err(fault(format!(
            "says {width} x {height} samples of {bits} bits, but the file holds more"
        )));
    }
    let is_big = header.word("byteorder").starts_with('m');
    let reader = SampleReader {
        sample,
        order: if is_big { ByteOrder::Big } else { ByteOrder::Little },
        nodata,
    };
    let decode = move || {
        let samples = Raster::from_rows(width, height, |y, row| {
            reader.read(&bytes[(start + y as u64 * row_bytes) as usize..], stride as usize, row);
        });
        Ok(Decoded::new(samples, Numbers::Heights))
    };
    let facts = Facts { transform: header.transform(height), ..Facts::default() };
    Ok(Opened { size: [width, height], facts, decode: Box::new(decode) })
}
