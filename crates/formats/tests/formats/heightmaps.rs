//! SRTM, PNG, RAW and EXR.

use crate::support::{self, assert_refused, gzip, heights, hgt, png, read, read_with, zip};
use landwright_formats::{
    ByteOrder, Encoding, RawSample, ReadOptions, Source, Vertical, is_elevation_name,
};
use png::{BitDepth, ColorType};

#[test]
fn names_are_known_in_any_case() {
    assert!(["a.TIFF", "N42E001.hgt.ZIP", "b/a.R16"].into_iter().all(is_elevation_name));
    assert!(!["island", "a.toml", "a.nc", "tif"].into_iter().any(is_elevation_name));
    assert_refused(read("a.nc", b"x"), &["a.nc", ".tif", "gdal_translate"]);
}

#[test]
fn an_srtm_tile_has_its_outer_samples_on_whole_degrees() {
    let tile = hgt();
    for (name, bytes) in [
        ("s09w078.SRTMGL3.hgt", tile.clone()),
        ("S09W078.hgt.gz", gzip(&tile)),
        ("peru.hgt.zip", zip(&["S09W078.hgt", "__MACOSX/._S09W078.hgt"], &tile)),
    ] {
        let [tile] = &Source::unpacked([Source::held(name, bytes)]).unwrap()[..] else { panic!() };
        let elevation = tile.read(&ReadOptions::default()).unwrap();
        assert_eq!((elevation.samples.at(0, 0), elevation.statistics().nodata_count), (838.0, 1));
        let half_cell = 0.5 / 1200.0;
        let north_west = elevation.georeference.unwrap().unwrap().north_west;
        assert_eq!(north_west, [-78.0 - half_cell, -8.0 + half_cell]);
    }
    assert_refused(read("peru.hgt", &tile).unwrap().georeference, &["peru.hgt", "N42E001.hgt"]);
    let empty = Source::held("a.zip", zip(&["readme.txt"], b""));
    assert_refused(Source::unpacked([empty]), &["a.zip", "no elevation file"]);
}

#[test]
fn grey_pictures_give_levels() {
    for (colour, depth, data, white) in [
        (ColorType::Grayscale, BitDepth::Eight, &[10, 200][..], 255.0),
        (ColorType::Grayscale, BitDepth::Sixteen, &[0, 10, 0, 200], 65535.0),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[10, 255, 200, 9], 255.0),
        (ColorType::Indexed, BitDepth::Eight, &[1, 0], 255.0),
        (ColorType::Rgb, BitDepth::Eight, &[10, 10, 10, 200, 200, 200], 255.0),
    ] {
        let elevation = read("a.png", &png(2, colour, depth, data)).unwrap();
        assert_eq!(elevation.samples.values, [10.0, 200.0]);
        assert_eq!(elevation.vertical, Vertical::Level { white });
    }
    let clear = png(2, ColorType::GrayscaleAlpha, BitDepth::Eight, &[10, 0, 20, 255]);
    assert_eq!(read("a.png", &clear).unwrap().statistics().nodata_count, 1);
}

#[test]
fn colours_are_read_in_the_one_packing_that_fits_the_earth() {
    let samples = |data: &[u8], encoding| {
        let options = ReadOptions { encoding, ..ReadOptions::default() };
        let file = png(2, ColorType::Rgb, BitDepth::Eight, data);
        read_with("a.png", &file, options, ("", "")).map(|elevation| elevation.samples.values)
    };
    assert_eq!(samples(&[1, 134, 160, 1, 135, 0], Encoding::Auto), Ok(vec![0.0, 9.6]));
    assert_eq!(samples(&[128, 0, 0, 137, 219, 64], Encoding::Auto), Ok(vec![0.0, 2523.25]));
    let mixed = [1, 134, 160, 129, 0, 0];
    assert_refused(samples(&mixed, Encoding::Auto), &["`encoding`"]);
    assert_eq!(samples(&mixed, Encoding::Terrarium), Ok(vec![-32377.375, 256.0]));
}

#[test]
fn a_raw_square_tells_its_own_size_and_type() {
    let levels: Vec<u16> = (0..36).map(|at| 90 + 4 * at).collect();
    let files: [Vec<u8>; 3] = [
        levels.iter().map(|&level| level as u8).collect(),
        levels.iter().flat_map(|level| level.to_le_bytes()).collect(),
        levels.iter().flat_map(|&level| f32::from(level).to_le_bytes()).collect(),
    ];
    for (bytes, own_name) in files.iter().zip(["a.r8", "a.r16", "a.f32"]) {
        for name in [own_name, "a.raw"] {
            let samples = read(name, bytes).unwrap().samples;
            assert_eq!((samples.width, samples.height, samples.at(1, 2)), (6, 6, 142.0));
        }
    }
}

#[test]
fn other_raw_files_need_a_sidecar_or_a_width() {
    let bytes = [-2i16, 1, 2, 3, 4, 5].map(i16::to_be_bytes).concat();
    assert_refused(read("a.r16", &bytes), &["square", "`width`"]);
    let options = ReadOptions {
        raw_sample: RawSample::I16,
        byte_order: ByteOrder::Big,
        raw_width: Some(3),
        ..ReadOptions::default()
    };
    assert_eq!(
        read_with("a.raw", &bytes, options, ("", "")).unwrap().samples.row(0),
        [-2.0, 1.0, 2.0]
    );
    for raw_width in [Some(0), Some(4), Some(usize::MAX)] {
        let options = ReadOptions { raw_width, ..options };
        assert_refused(read_with("a.raw", &bytes, options, ("", "")), &["whole rows"]);
    }
    let described = |json| read_with("a.raw", &bytes, ReadOptions::default(), ("json", json));
    assert_eq!(described(r#"{"width": 4, "height": 3, "bbp": 8}"#).unwrap().samples.height, 3);
    assert_refused(described(r#"{"width": 4, "height": 3, "bbp": 16}"#), &["4 x 3"]);
}

#[test]
fn the_samples_tell_the_byte_order() {
    let levels = Vec::from_iter((0..400u16).map(|at| at * 77));
    for to_bytes in [u16::to_be_bytes, u16::to_le_bytes] {
        let bytes = Vec::from_iter(levels.iter().copied().flat_map(to_bytes));
        let samples = read("a.r16", &bytes).unwrap().samples;
        assert_eq!(samples.values, Vec::from_iter(levels.iter().copied().map(f32::from)));
    }
}

#[test]
fn an_exr_gives_its_height_channel() {
    use exr::image::Encoding;
    for names in [&["Y", "R"][..], &["R", "G", "B", "A"], &["height"]] {
        for encoding in [Encoding::UNCOMPRESSED, Encoding::FAST_LOSSLESS, Encoding::SMALL_LOSSLESS]
        {
            for is_half in [false, true] {
                let elevation = read("a.exr", &support::exr(names, is_half, encoding)).unwrap();
                assert_eq!(elevation.samples.values, heights());
            }
        }
    }
    assert_refused(
        read("a.exr", &support::exr(&["U", "V"], true, Encoding::UNCOMPRESSED)),
        &["Y or R"],
    );
}

#[test]
fn an_srtm_tile_lies_where_its_name_says() {
    let place = |name| read(name, &hgt()).unwrap().georeference.ok();
    assert_eq!(place("N42E001.SRTMGL1.hgt"), place("N42E001.hgt"));
    assert_eq!(place("tiles\\copy of s09w078 (1).hgt"), place("S09W078.hgt"));
    assert_ne!(place("S09W078.hgt"), place("N09E078.hgt"));
    assert_eq!(["N42E001/andorra.hgt", "N95E001.hgt"].map(place), [None, None]);
}
