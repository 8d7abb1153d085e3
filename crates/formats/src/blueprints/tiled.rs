//! Rooms in a Tiled map: its layers `floor` and `walls`, and a kind of door for each layer whose name starts with `door`.

use super::{MOST_TILES, Mark, Sheet, too_many_tiles};
use crate::faults::damaged;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use landwright_core::{Error, Location, Result};
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::Read;

/// The bits of a tile's number that flip and turn it.
const FLAGS: u32 = 0xf000_0000;

/// A layer's tiles as they are stored.
enum Data<'a> {
    Numbers(Vec<u32>),
    Base64 { text: &'a str, compression: &'a str },
}

/// A layer, or one chunk of a layer of an infinite map.
struct Layer<'a> {
    name: &'a str,
    /// Of its first tile.
    corner: [i32; 2],
    size: [u64; 2],
    data: Data<'a>,
}

fn unsound(cause: impl std::fmt::Display) -> Error {
    damaged("Tiled", cause)
}

fn corner(stated: [Option<i64>; 2]) -> Result<[i32; 2]> {
    const FURTHEST: u64 = 1 << 28;
    let corner = stated.map(Option::unwrap_or_default);
    let is_near = corner.iter().all(|at| at.unsigned_abs() <= FURTHEST);
    is_near
        .then(|| corner.map(|at| at as i32))
        .ok_or_else(|| unsound(format!("a chunk lies over {FURTHEST} tiles away")))
}

fn check_map(orientation: Option<&str>) -> Result<()> {
    match orientation {
        None => Err(unsound("it is no map")),
        Some("orthogonal") => Ok(()),
        _ => Err(Error::input(
            "this map is not orthogonal",
            "in Tiled's Map Properties, choose Orthogonal",
        )),
    }
}

pub(super) fn from_json<'a>(name: &'a str, text: &str) -> Result<Sheet<'a>> {
    let map: Value = serde_json::from_str(text).map_err(unsound)?;
    check_map(map["orientation"].as_str())?;
    let (mut pending, mut layers) = (vec![&map], Vec::new());
    while let Some(layer) = pending.pop() {
        pending.extend(layer["layers"].as_array().into_iter().flatten());
        for part in layer["chunks"].as_array().map_or(std::slice::from_ref(layer), Vec::as_slice) {
            let data = match &part["data"] {
                Value::Array(numbers) => {
                    let numbers: Option<_> =
                        numbers.iter().map(|number| number.as_u64()?.try_into().ok()).collect();
                    Data::Numbers(numbers.ok_or_else(|| unsound("a tile is no number"))?)
                }
                Value::String(text) => Data::Base64 {
                    text,
                    compression: layer["compression"].as_str().unwrap_or_default(),
                },
                _ => continue,
            };
            let size = ["width", "height"].map(|side| part[side].as_u64().unwrap_or(0));
            let corner = corner(["x", "y"].map(|axis| part[axis].as_i64()))?;
            layers.push(Layer {
                name: layer["name"].as_str().unwrap_or_default(),
                corner,
                size,
                data,
            });
        }
    }
    sheet(name, layers)
}

pub(super) fn from_xml<'a>(name: &'a str, text: &str) -> Result<Sheet<'a>> {
    let document = roxmltree::Document::parse(text).map_err(unsound)?;
    let (map, mut layers) = (document.root_element(), Vec::new());
    check_map(map.attribute("orientation"))?;
    for layer in map.descendants().filter(|node| node.has_tag_name("layer")) {
        let Some(stored) = layer.children().find(|node| node.has_tag_name("data")) else {
            continue;
        };
        let numbers = |numbers: Vec<&str>| {
            let numbers = numbers.into_iter().map(|number| number.trim().parse());
            numbers.collect::<std::result::Result<_, _>>().map(Data::Numbers).map_err(unsound)
        };
        let chunks =
            stored.children().filter(|node| node.has_tag_name("chunk")).map(|chunk| (chunk, chunk));
        let whole = (map.attribute("infinite") != Some("1")).then_some((layer, stored));
        for (frame, part) in chunks.chain(whole) {
            let text = part.text().unwrap_or_default().trim();
            let data = match stored.attribute("encoding") {
                Some("base64") => Data::Base64 {
                    text,
                    compression: stored.attribute("compression").unwrap_or_default(),
                },
                Some(_) => numbers(text.split(',').collect())?,
                None => numbers(
                    part.children()
                        .filter(|node| node.is_element())
                        .map(|tile| tile.attribute("gid").unwrap_or("0"))
                        .collect(),
                )?,
            };
            let size = ["width", "height"]
                .map(|side| frame.attribute(side).and_then(|side| side.parse().ok()).unwrap_or(0));
            let corner = corner(["x", "y"].map(|axis| frame.attribute(axis)?.parse().ok()))?;
            layers.push(Layer {
                name: layer.attribute("name").unwrap_or_default(),
                corner,
                size,
                data,
            });
        }
    }
    sheet(name, layers)
}

impl Data<'_> {
    fn numbers(self, count: u64) -> Result<Vec<u32>> {
        let (text, compression) = match self {
            Self::Numbers(numbers) => return Ok(numbers),
            Self::Base64 { text, compression } => (text, compression),
        };
        let (packed, mut bytes) = (STANDARD.decode(text).map_err(unsound)?, Vec::new());
        let reader: Box<dyn Read> = match compression {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
            "zstd" => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(unsound)?)
            }
            other => return Err(unsound(format!("`{other}` is no compression"))),
        };
        reader.take(4 * count + 4).read_to_end(&mut bytes).map_err(unsound)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }
}

fn sheet<'a>(name: &'a str, layers: Vec<Layer>) -> Result<Sheet<'a>> {
    let (mut marks, mut tiles) = (BTreeMap::new(), 0);
    for Layer { name, corner: [left, top], size: [width, height], data } in layers {
        let mark = match name.trim().to_lowercase().as_str() {
            "floor" | "floors" => Mark::Floor,
            "wall" | "walls" => Mark::Wall,
            name if name.starts_with("door") => Mark::Door(
                name.chars().next_back().and_then(|digit| digit.to_digit(10)).unwrap_or(0) as u8,
            ),
            _ => continue,
        };
        // There is a layer of floor, one of walls, and one for each of ten kinds of door.
        tiles = width.saturating_mul(height).saturating_add(tiles);
        if width.saturating_mul(height).max(tiles / 12).max(marks.len() as u64) > MOST_TILES as u64
        {
            return Err(too_many_tiles());
        }
        let numbers = data.numbers(width * height)?;
        if numbers.len() as u64 != width * height {
            return Err(unsound(format!(
                "the layer `{name}` does not have {width} by {height} tiles"
            )));
        }
        for at in (0..).zip(numbers).filter(|(_, number)| number & !FLAGS != 0).map(|(at, _)| at) {
            let known =
                marks.entry([top + at / width as i32, left + at % width as i32]).or_insert(mark);
            // Walls are often painted over floor, and doors over both.
            if matches!(mark, Mark::Door(_)) || *known == Mark::Floor {
                *known = mark;
            }
        }
    }
    let locate =
        move |[row, column]: [i32; 2]| Location::named(format!("{name}, tile {column}, {row}"));
    Ok(Sheet { marks, titles: BTreeMap::new(), is_solid: true, locate: Box::new(locate) })
}
