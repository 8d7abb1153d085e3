//! Each example shows something, and has the same bits as when it was recorded.

use crate::example::examples;
use landwright::Options;
use landwright_field::Engine;
use std::fs;

const HASHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/examples/hashes.txt");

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
    let mut lines = String::new();
    for example in examples() {
        let samples = example.build(Engine::default()).whole();
        let mut bytes: Vec<u8> = samples.values().flat_map(f32::to_le_bytes).collect();
        bytes.extend(example.paths(&Options::new()).concat().bytes());
        let hash = blake3::hash(&bytes).to_hex();
        lines += &format!("{} {} {}\n", example.spec.op, example.spec.version, &hash[..32]);
    }
    if std::env::var_os("UPDATE").is_some() {
        fs::write(HASHES, &lines).unwrap();
    }
    let recorded = fs::read_to_string(HASHES).unwrap();
    let changed: Vec<_> = lines.lines().filter(|line| !recorded.contains(line)).collect();
    assert!(lines == recorded, "if {changed:#?} should change, run `UPDATE=1 cargo test`");
}
