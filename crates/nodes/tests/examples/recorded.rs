//! Each example shows something, and has the same bits as when it was recorded.

use crate::example::examples;
use crate::record::assert_recorded;
use landwright::{Options, Recipe, Request, World};
use landwright_field::Engine;
use std::path::Path;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/examples");

#[test]
fn each_example_is_finite_and_not_blank() {
    for example in examples() {
        let (op, samples) = (example.spec.op, example.build(Engine::default()).whole());
        assert!(samples.values().all(f32::is_finite), "{op}");
        assert!(
            samples
                .0
                .iter()
                .take(1)
                .all(|first| first.range().is_some_and(|(low, high)| low < high)),
            "{op}"
        );
        assert!(
            example.paths(&Options::new()).iter().all(|text| [
                "LineString",
                "Polygon",
                "<path",
                "POSITION",
                "Point",
                "capital",
                "tilelayer",
                "IDAT",
                "species,model",
                "F[+",
                "[outputs]",
                "<svg",
                " -> ",
                ". "
            ]
            .iter()
            .any(|shape| text.contains(shape))),
            "{op}"
        );
    }
}

#[test]
fn each_hash_is_the_recorded_one() {
    let mut lines = Vec::new();
    for example in examples() {
        let samples = example.build(Engine::default()).whole();
        let mut bytes: Vec<u8> = samples.values().flat_map(f32::to_le_bytes).collect();
        bytes.extend(example.paths(&Options::new()).concat().bytes());
        let hash = blake3::hash(&bytes).to_hex();
        lines.push(format!("{} {}", example.spec.op, &hash[..32]));
    }
    assert_recorded(&Path::new(FOLDER).join("hashes.txt"), &lines);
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
