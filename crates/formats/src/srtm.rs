//! Reads SRTM tiles: one degree square of big-endian 16-bit metres, placed by the file's name.

use crate::sample::{SampleReader, SampleType};
use crate::{ByteOrder, Elevation, Ellipsoid, Georeference, System, Vertical, faults};
use landwright_core::{Error, Raster, Result};
use std::io::{Cursor, Read};

/// The width and height of each kind of tile. Only its length tells them apart.
const SIZES: [(usize, usize); 4] = [(1201, 1201), (1801, 3601), (3601, 3601), (7201, 7201)];
const MOST_BYTES: u64 = 2 * 7201 * 7201;
const VOID: f64 = -32768.0;

#[derive(Clone, Copy)]
pub enum Wrapping {
    None,
    Gzip,
    Zip,
}

pub fn read(name: &str, bytes: &[u8], wrapping: Wrapping) -> Result<Elevation> {
    match wrapping {
        Wrapping::None => read_tile(bytes, south_west(name)),
        Wrapping::Gzip => {
            let tile = unpack(flate2::bufread::MultiGzDecoder::new(bytes), "gzip")?;
            read_tile(&tile, south_west(name))
        }
        Wrapping::Zip => {
            let (inner_name, tile) = unzip(bytes)?;
            read_tile(&tile, south_west(&inner_name).or(south_west(name)))
        }
    }
}

fn read_tile(bytes: &[u8], south_west: Option<[f64; 2]>) -> Result<Elevation> {
    let Some((width, height)) = SIZES.into_iter().find(|(w, h)| 2 * w * h == bytes.len()) else {
        return Err(Error::input(
            format!("{} bytes is not the length of an SRTM tile, so it may be cut", bytes.len()),
            "download it again: a tile has 2884802 bytes at 3 arc-seconds, and 25934402 at 1",
        ));
    };
    let reader =
        SampleReader { sample: SampleType::I16, order: ByteOrder::Big, nodata: Some(VOID) };
    let samples = Raster::new(width, height, reader.read_all(bytes));
    // The outer samples lie on the whole degrees, so their cells reach half a cell past them.
    let cell = [width, height].map(|count| 1.0 / (count - 1) as f64);
    let georeference = south_west.ok_or_else(renamed).map(|[west, south]| {
        let north_west = [west - cell[0] / 2.0, south + 1.0 + cell[1] / 2.0];
        Some(Georeference { system: System::Degrees(Ellipsoid::WGS84), north_west, cell })
    });
    Ok(Elevation { georeference, ..Elevation::new(samples, Vertical::METRES) })
}

fn renamed() -> Error {
    Error::input(
        "an SRTM tile is placed by its name, and this name gives no latitude and longitude",
        "name it after its south-west corner, as in N42E001.hgt, or set `cell_size`",
    )
}

/// The longitude and latitude that a name such as `N42E001.SRTMGL1.hgt` holds.
fn south_west(path: &str) -> Option<[f64; 2]> {
    let name = path.rsplit(['/', '\\']).next()?.to_ascii_uppercase();
    name.as_bytes().windows(7).find_map(|text| {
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

fn unpack(packed: impl Read, format: &str) -> Result<Vec<u8>> {
    let mut tile = Vec::new();
    packed.take(MOST_BYTES + 1).read_to_end(&mut tile).map_err(|e| faults::damaged(format, e))?;
    Ok(tile)
}

/// The name and bytes of the one tile in an archive.
fn unzip(bytes: &[u8]) -> Result<(String, Vec<u8>)> {
    let damaged = |cause| faults::damaged("zip", cause);
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut tiles = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.name_raw()).to_ascii_lowercase();
        // macOS adds a file of metadata with the same extension.
        if name.ends_with(".hgt") && !name.starts_with("__macosx/") {
            tiles.push((index, name));
        }
    }
    let [(index, name)] = &tiles[..] else {
        return Err(Error::input(
            format!("the archive holds {} .hgt files, not one", tiles.len()),
            "unzip it, and give the path of one tile",
        ));
    };
    Ok((name.clone(), unpack(archive.by_index(*index).map_err(damaged)?, "zip")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_south_west_corner() {
        assert_eq!(south_west("N42E001.SRTMGL1.hgt"), Some([1.0, 42.0]));
        assert_eq!(south_west("tiles\\copy of s09w078 (1).hgt"), Some([-78.0, -9.0]));
        assert_eq!(south_west("N42E001/andorra.hgt"), None);
        assert_eq!(south_west("N95E001.hgt"), None);
    }
}
