//! Cut files are refused, and no damage makes a reader panic.

use crate::support::{self, ASC, Field, Tiff, gzip, heights, hgt, png, zip};
use landwright_core::{ErrorKind, Result};
use landwright_formats::{Elevation, ReadOptions, Source};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;

static FILES: LazyLock<Vec<(&str, Vec<u8>)>> = LazyLock::new(|| {
    let tiff = |compression, is_tiled| {
        let placed = Tiff::placed(&[[1024, 1], [3072, 32611]]).with(42113, Field::Text("-9999"));
        Tiff { compression, is_tiled, is_float: is_tiled, is_predicted: true, ..placed }.bytes()
    };
    let levels: Vec<u8> = heights().iter().flat_map(|h| (*h as u16).to_be_bytes()).collect();
    vec![
        ("a.tif", tiff(1, false)),
        ("a.tif", tiff(5, true)),
        ("a.tif", tiff(8, false)),
        ("a.tif", tiff(32773, false)),
        ("a.tif", tiff(50000, true)),
        ("a.asc", ASC.trim_end().into()),
        ("a.png", png(support::WIDTH, png::ColorType::Grayscale, png::BitDepth::Sixteen, &levels)),
        ("a.exr", support::exr(&["Y"], false, exr::image::Encoding::SMALL_LOSSLESS)),
        ("a.exr", support::exr(&["R", "G"], true, exr::image::Encoding::FAST_LOSSLESS)),
        ("a.r16", levels[..2 * 19 * 19].into()),
        ("N42E001.hgt", hgt()),
        ("N42E001.hgt.gz", gzip(&hgt())),
        ("N42E001.hgt.zip", zip(&["N42E001.hgt"], &hgt())),
    ]
});

/// As an import does, which unpacks zips first.
fn read(name: &str, bytes: &[u8]) -> Result<Elevation> {
    Source::unpacked([Source::held(name, bytes.into())])?[0].read(&ReadOptions::default())
}

#[test]
fn a_cut_file_is_refused() {
    for (name, bytes) in FILES.iter() {
        read(name, bytes).unwrap();
        let step = if name.contains(".hgt") { bytes.len() / 40 } else { 1 };
        let near_the_end = bytes.len() - 30..bytes.len();
        for length in (0..bytes.len()).step_by(step).chain(near_the_end) {
            let is_square = length > 0 && 2 * (length / 2).isqrt().pow(2) == length;
            // Nothing tells whole rows of a headerless file from a shorter land.
            if name.ends_with(".r16") && (is_square || length % (2 * support::WIDTH) == 0) {
                continue;
            }
            let Err(error) = read(name, &bytes[..length]) else {
                panic!("{name} was read with {length} of its {} bytes", bytes.len());
            };
            assert_eq!(error.kind(), ErrorKind::Input);
            assert!(error.to_string().contains(&format!("--> {name}")), "{error}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("LANDWRIGHT_SEEDS").map_or(300, |count| count.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_gives_samples_or_an_input_error(
        file: Index,
        changes in prop::collection::vec((any::<Index>(), prop_oneof![Just(0), Just(255), any::<u8>()]), 1..4),
    ) {
        let (name, mut bytes) = file.get(&FILES).clone();
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        match read(name, &bytes) {
            Ok(elevation) => prop_assert!(!elevation.samples.values.iter().any(|x| x.is_infinite())),
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Input),
        }
    }
}
