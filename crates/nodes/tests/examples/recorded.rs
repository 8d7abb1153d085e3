//! Each example shows something, and has the same bits as when it was recorded.

use crate::example::{Example, Results, examples};
use crate::record::assert_recorded;
use landwright::{Recipe, Request, World};
use landwright_core::Raster;
use landwright_nodes::NODES;
use landwright_values::Format;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/examples");

/// Whether a file is sound for its format, and holds something.
fn has_content(format: Format, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let json = |bytes| serde_json::from_slice::<serde_json::Value>(bytes).unwrap();
    let is_filled = |list: &serde_json::Value| list.as_array().is_some_and(|list| !list.is_empty());
    match format {
        Format::Geojson => is_filled(&json(bytes)["features"][0]["geometry"]["coordinates"]),
        Format::Json => is_filled(&json(bytes)["hexes"]),
        Format::Tmj => is_filled(&json(bytes)["layers"][0]["data"]),
        Format::Glb => {
            let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap());
            json(&bytes[20..][..length as usize])["accessors"][0]["count"].as_u64() >= Some(3)
        }
        Format::Png => {
            let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
            let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
            reader.next_frame(&mut pixels).unwrap();
            BTreeSet::from_iter(pixels).len() > 8
        }
        Format::Svg => text.contains("<path") && text.trim_end().ends_with("</svg>"),
        Format::Csv => {
            text.lines().count() > 10 && text.lines().all(|row| row.split(',').count() >= 7)
        }
        Format::Toml => World::new(&Recipe::parse(&text).unwrap()).unwrap().outputs() == ["height"],
        Format::Txt | Format::Md => text.len() > 200 && BTreeSet::from_iter(text.chars()).len() > 4,
        other => panic!("no check for {other}"),
    }
}

#[test]
fn each_example_is_finite_and_not_blank() {
    for example in examples() {
        let (op, Results { samples, files, views }) = (example.spec.op, example.usual());
        assert!(samples.values().all(f32::is_finite), "{op}");
        let is_varied = |first: &Arc<Raster>| first.range().is_some_and(|(low, high)| low < high);
        assert!(samples.0.first().map_or(files.len() + views.len() > 0, is_varied), "{op}");
        for (format, bytes) in files.iter().chain(views) {
            assert!(has_content(*format, bytes), "{op}: its {format}");
        }
    }
}

#[test]
fn each_hash_is_the_recorded_one() {
    let line = |example: Example| {
        let Results { samples, files, .. } = example.usual();
        let mut bytes: Vec<u8> = samples.values().flat_map(f32::to_le_bytes).collect();
        // The record has each byte of a file as the character of that number.
        bytes.extend(
            String::from_iter(
                files.iter().flat_map(|(_, file)| file).map(|&byte| char::from(byte)),
            )
            .bytes(),
        );
        format!("{} {}", example.spec.op, &blake3::hash(&bytes).to_hex()[..32])
    };
    assert_recorded(
        &Path::new(FOLDER).join("hashes.txt"),
        &Vec::from_iter(NODES.iter().map(Example::new).map(line)),
    );
}

/// Cells from 204.8 m down to 0.1 m, around the source of a river.
#[test]
fn each_rung_of_the_ladder_has_its_recorded_hash() {
    let text = "format = 1\nworld.extent = 6553.6
        outputs = { height = 'it', water = 'it.water', soil = 'it.soil', flow = 'it.flow', rivers = 'it.rivers' }
        nodes.hills = { op = 'simplex', wavelength = 5000, amplitude = 500, octaves = 3 }
        nodes.it = { op = 'amplify', height = 'hills + 200', resolution = 32, freedom = 1, weathering = 6, \
            valley_floors = 1, bedding = 0.5, hardness = 0.8, lakes = true }";
    let world = World::new(&Recipe::parse(text).unwrap()).unwrap();
    let rivers = world.file("rivers.geojson", &Request::new().size(32)).unwrap();
    let rivers: serde_json::Value = serde_json::from_slice(&rivers).unwrap();
    let source = &rivers["features"][0]["geometry"]["coordinates"][0];
    let [east, north] = [0, 1].map(|axis| source[axis].as_f64().unwrap() / 6553.6);
    let line = |rung: u32| {
        let (size, side) = (32 << rung, 32);
        let [x, y] = [east, 1.0 - north]
            .map(|share| ((share * size as f64) as i64 - side / 2).clamp(0, size - side));
        let request = Request::new().size(size as usize).window(x, y, side as usize, side as usize);
        let layers = ["height", "water", "soil", "flow"].map(|name| world.layer(name, &request));
        let values = layers.into_iter().flat_map(|layer| layer.unwrap().values);
        let hash = blake3::hash(&Vec::from_iter(values.flat_map(f32::to_le_bytes))).to_hex();
        format!("{} m {}", 204.8 / f64::from(1 << rung), &hash[..32])
    };
    assert_recorded(&Path::new(FOLDER).join("rungs.txt"), &Vec::from_iter((0..12).map(line)));
}
