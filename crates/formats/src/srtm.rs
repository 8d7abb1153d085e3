//! Reads SRTM tiles: one degree square of big-endian 16-bit metres, placed by the file's name.

use crate::crs::Declared;
use crate::opened::{Decoded, Facts, Numbers, Opened};
use crate::sample::{SampleReader, SampleType};
use crate::transform::Transform;
use crate::{ByteOrder, System};
use landwright_core::{Error, Raster, Result};

/// The width and height of each kind of tile. Only its length tells them apart.
const SIZES: [(usize, usize); 4] = [(1201, 1201), (1801, 3601), (3601, 3601), (7201, 7201)];
const VOID: f64 = -32768.0;

pub fn open<'a>(name: &str, bytes: &'a [u8]) -> Result<Opened<'a>> {
    let Some((width, height)) = SIZES.into_iter().find(|(w, h)| 2 * w * h == bytes.len()) else {
        return Err(Error::input(
            format!("{} bytes is not the length of an SRTM tile, so it may be cut", bytes.len()),
            "download it again: a tile has 2884802 bytes at 3 arc-seconds, and 25934402 at 1",
        ));
    };
    let reader =
        SampleReader { sample: SampleType::I16, order: ByteOrder::Big, nodata: Some(VOID) };
    let decode = move || {
        Ok(Decoded::new(Raster::new(width, height, reader.read_all(bytes)), Numbers::Heights))
    };
    // The outer samples lie on the whole degrees, so their cells reach half a cell past them.
    let cell = [width, height].map(|count| 1.0 / (count - 1) as f64);
    let transform = south_west(name).ok_or_else(renamed).and_then(|[west, south]| {
        Transform::north_up([west, south + 1.0], cell).map(|transform| Some(transform.cornered()))
    });
    let declared = Declared { system: Ok(Some(System::WGS84)), height_unit_m: None };
    Ok(Opened {
        size: [width, height],
        facts: Facts { transform, declared, ..Facts::default() },
        decode: Box::new(decode),
    })
}

fn renamed() -> Error {
    Error::input(
        "an SRTM tile is placed by its name, and this name gives no latitude and longitude",
        "name it after its south-west corner, as in N42E001.hgt, or set `cell_size`",
    )
}

/// The longitude and latitude that a name such as `N42E001.SRTMGL1.hgt` holds, or else that of its zip.
fn south_west(path: &str) -> Option<[f64; 2]> {
    let path = path.to_ascii_uppercase();
    let names = path
        .rsplit(['/', '\\'])
        .enumerate()
        .filter(|(depth, name)| *depth == 0 || name.ends_with(".ZIP"));
    names.flat_map(|(_, name)| name.as_bytes().windows(7)).find_map(|text| {
        let latitude = signed_degrees(&text[..3], *b"NS").filter(|l| (-90..90).contains(l))?;
        let longitude = signed_degrees(&text[3..], *b"EW").filter(|l| (-180..=180).contains(l))?;
        Some([longitude.into(), latitude.into()])
    })
}

fn signed_degrees(text: &[u8], [positive, negative]: [u8; 2]) -> Option<i32> {
    let (&side, digits) = text.split_first()?;
    let degrees = digits.iter().try_fold(0, |sum, &digit| {
        digit.is_ascii_digit().then(|| sum * 10 + i32::from(digit - b'0'))
    })?;
    (side == positive).then_some(degrees).or((side == negative).then_some(-degrees))
}
