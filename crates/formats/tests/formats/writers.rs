//! What is written reads back, here and in other libraries.

use crate::support::{ASC, read, read_with};
use landwright_core::{Attribute, Crs, Grid, Path, Paths, Place, Raster, Rect, Vertex, hash};
use landwright_formats::*;
use serde_json::{Value, json};
use std::io::Cursor;
use tiff::tags::Tag;

fn geotiff(raster: &Raster, grid: &Grid, place: &Place) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    write_geotiff(&mut file, raster, grid, place).unwrap();
    file.into_inner()
}

fn geojson(paths: Vec<Path>, place: &Place) -> Value {
    let mut file = Vec::new();
    write_geojson(&mut file, &Paths(paths), place).unwrap();
    serde_json::from_slice(&file).unwrap()
}

#[test]
fn a_window_is_tied_at_its_own_corner() {
    let rect = Rect { x: -2, y: 3, width: 700, height: 600 };
    let grid = Grid::covering([1000.0, 500.0], 100).with_rect(rect);
    let place = Place { corner: [7000.0, 9000.0], ..Place::default() };
    let raster = Raster::from_fn(700, 600, |x, y| x as f32 - 0.001 * y as f32);
    let mut file =
        tiff::decoder::Decoder::new(Cursor::new(geotiff(&raster, &grid, &place))).unwrap();
    assert_eq!(file.get_tag_f64_vec(Tag::ModelTiepointTag).unwrap()[3..5], [6980.0, 9470.0]);
    assert_eq!(file.get_tag_f64_vec(Tag::ModelPixelScaleTag).unwrap()[..2], [10.0, 10.0]);
    assert!(file.find_tag(Tag::GdalNodata).unwrap().is_none());
    let tiff::decoder::DecodingResult::F32(values) = file.read_image().unwrap() else { panic!() };
    assert_eq!(values, raster.values);
}

#[test]
fn every_nan_is_written_alike_and_declared() {
    let grid = Grid::covering([2.0, 1.0], 2);
    let file = |nan| geotiff(&Raster::new(2, 1, vec![1.0, nan]), &grid, &Place::default());
    assert_eq!(file(f32::NAN), file(-f32::NAN));
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(file(f32::NAN))).unwrap();
    assert_eq!(decoder.get_tag_ascii_string(Tag::GdalNodata).unwrap(), "nan");
}

#[test]
fn parts_in_any_order_give_the_bytes_of_the_whole() {
    for seed in 0..40u64 {
        let draw = |salt, below: usize| hash::mix(8 * seed + salt) as usize % below;
        let (width, height) = (2 + draw(0, 600), 2 + draw(1, 300));
        let (x, y) = (1 + draw(2, width - 1) as i64, 1 + draw(3, height - 1) as i64);
        let raster = Raster::from_fn(width, height, |x, y| (1 + x + 1000 * y) as f32);
        let grid = Grid::covering([width as f64, height as f64], width);
        let plan = GeoTiff::new(&grid, &Place::default()).unwrap();
        let mut file = Cursor::new(vec![0xff; plan.tiles().file_bytes() as usize]);
        for rows in [y..height as i64, 0..y] {
            for columns in [x..width as i64, 0..x] {
                let rect = Rect::spanning(columns, rows.clone());
                let (part, mut back) = (raster.crop(rect).values, vec![0.0; rect.area()]);
                plan.tiles().write(&mut file, rect, &part).unwrap();
                plan.tiles().read(&mut file, rect, &mut back).unwrap();
                assert!(back == part, "seed {seed}");
            }
        }
        plan.write_head(&mut file, false).unwrap();
        assert!(*file.get_ref() == geotiff(&raster, &grid, &Place::default()), "seed {seed}");
        assert!(read("a.tif", file.get_ref()).unwrap().samples == raster, "seed {seed}");
    }
}

#[test]
fn tiles_waste_little() {
    for side in [1, 17, 100, 257, 1009, 1025, 4097] {
        let padded = (side + (side / 16).max(15)) as u64;
        assert!(Tiles::new(side, side).file_bytes() <= 4 * padded * padded, "{side}");
    }
}

#[test]
fn a_file_is_a_bigtiff_once_it_reaches_four_gibibytes() {
    for (height, version) in [(32512, 42u16), (32768, 43), (65536, 43)] {
        let grid = Grid::covering([32768.0, f64::from(height)], 32768);
        let (plan, mut head) = (GeoTiff::new(&grid, &Place::default()).unwrap(), Vec::new());
        plan.write_head(Cursor::new(&mut head), true).unwrap();
        assert_eq!(head[2..4], version.to_ne_bytes());
        let mut tags = tiff::decoder::Decoder::new(Cursor::new(&head)).unwrap();
        assert_eq!(tags.dimensions().unwrap(), (32768, height));
        let offsets = tags.get_tag_u64_vec(Tag::TileOffsets).unwrap();
        assert_eq!(offsets[0], head.len() as u64);
        assert_eq!(offsets.last().unwrap() + 4 * 256 * 256, plan.tiles().file_bytes());
    }
}

#[test]
fn a_disk_that_fills_fails_a_picture() {
    let raster = Raster::from_fn(9, 40, |x, y| (x * y) as f32);
    let mut file = Vec::new();
    write_png_grey16(&mut file, &raster, 0.0, 400.0).unwrap();
    for room in 0..file.len() {
        let fault = write_png_grey16(&mut file[..room], &raster, 0.0, 400.0).unwrap_err();
        assert_eq!(fault.kind(), std::io::ErrorKind::WriteZero, "{room}");
    }
}

#[test]
fn each_projection_carries_over_with_its_parameters() {
    for (method, kept) in [
        ("Transverse_Mercator", &["41.5", "0.99"][..]),
        ("Lambert_Conformal_Conic_1SP", &["41.5", "0.99"]),
        ("Lambert_Conformal_Conic_2SP", &["41.5", "38.25", "44.75"]),
        ("Albers", &["41.5", "38.25", "44.75"]),
        ("Lambert_Azimuthal_Equal_Area", &["41.5"]),
        ("Stereographic_North_Pole", &["38.25"]),
        ("Equidistant_Cylindrical", &["38.25"]),
    ] {
        let prj = format!(
            r#"PROJCS["x",GEOGCS["y",DATUM["z",SPHEROID["s",6378388,297],TOWGS84[1,2,3]]],
            PROJECTION["{method}"],PARAMETER["Latitude_Of_Origin",41.5],
            PARAMETER["Central_Meridian",-7.125],PARAMETER["Scale_Factor",0.99],
            PARAMETER["Standard_Parallel_1",38.25],PARAMETER["Standard_Parallel_2",44.75],
            PARAMETER["False_Easting",1234],UNIT["Foot_US",0.304800609601219]]"#
        );
        let input =
            read_with("a.asc", ASC.as_bytes(), ReadOptions::default(), ("prj", &prj)).unwrap();
        let system = input.georeference.unwrap().unwrap().system;
        let System::Projected { crs: Crs::Wkt(wkt), units_per_metre } = system.clone() else {
            panic!("{method} gave {system:?}");
        };
        let common = ["-7.125", "1234", "6378388,297", "TOWGS84[1,2,3]", "US survey foot"];
        assert!(kept.iter().chain(&common).all(|part| wkt.contains(part)), "{wkt}");

        let place = Place { crs: Crs::Wkt(wkt.clone()), units_per_metre, ..Place::default() };
        let file = geotiff(&input.samples, &Grid::covering([3.0, 2.0], 3), &place);
        let output = read("b.tif", &file).unwrap();
        assert_eq!(output.georeference.unwrap().unwrap().system, system);
        assert_eq!(output.vertical, Vertical::METRES);
        assert_eq!(geojson(Vec::new(), &place)["crs"]["properties"]["name"], wkt);
    }
}

#[test]
fn grey_is_rounded_and_clamped() {
    let levels = |low, high| {
        let raster = Raster::new(6, 1, vec![-10.0, 10.0, 0.0, 99.0, -99.0, f32::NAN]);
        let mut file = Vec::new();
        write_png_grey16(&mut file, &raster, low, high).unwrap();
        read("a.png", &file).unwrap().samples.values
    };
    assert_eq!(levels(-10.0, 10.0), [0.0, 65535.0, 32768.0, 65535.0, 0.0, 0.0]);
    assert_eq!(levels(5.0, 5.0), [0.0; 6]);
}

#[test]
fn colour_has_alpha_only_when_it_needs_it() {
    let stored = |rgba: &[u8]| {
        let mut file = Vec::new();
        write_png_colour(&mut file, 2, 1, rgba).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        reader.next_row().unwrap().unwrap().data().to_vec()
    };
    assert_eq!(stored(&[1, 2, 3, 255, 4, 5, 6, 255]), [1, 2, 3, 4, 5, 6]);
    assert_eq!(stored(&[1, 2, 3, 255, 4, 5, 6, 7]), [1, 2, 3, 255, 4, 5, 6, 7]);
}

#[test]
fn a_path_becomes_a_feature() {
    let vertex = |x, height_m| Vertex { position_m: [x, 2.0], height_m, width_m: 1.0 };
    let path = Path {
        id: 7,
        vertices: vec![vertex(1.23449, 0.1), vertex(5.0, -0.0004)],
        attributes: vec![
            ("flow", Attribute::Number(0.1)),
            ("into", Attribute::Text("a \"b\"".into())),
        ],
    };
    let file = geojson(vec![path], &Place { corner: [100.0, 200.0], ..Place::default() });
    assert_eq!(file["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::4087");
    let feature = &file["features"][0];
    assert_eq!(feature["properties"].to_string(), r#"{"id":7,"flow":0.1,"into":"a \"b\""}"#);
    let coordinates = json!([[101.234, 202.0, 0.101], [105.0, 202.0, 0.0]]);
    assert_eq!(feature["geometry"], json!({ "type": "LineString", "coordinates": coordinates }));
}

#[test]
fn heights_are_never_written_lower_or_out_of_order() {
    let mut heights: Vec<f32> = (0..5000).map(|n| 40.0 * hash::unit(hash::mix(n)) - 20.0).collect();
    heights.sort_by(f32::total_cmp);
    let vertex = |&height_m| Vertex { position_m: [0.0; 2], height_m, width_m: 0.0 };
    let path =
        Path { id: 0, vertices: heights.iter().map(vertex).collect(), attributes: Vec::new() };
    let file = geojson(vec![path], &Place::default());
    let points = file["features"][0]["geometry"]["coordinates"].as_array().unwrap();
    let written: Vec<f64> = points.iter().map(|point| point[2].as_f64().unwrap()).collect();
    assert!(written.is_sorted());
    assert!(written.iter().zip(heights).all(|(w, h)| (0.0..0.001).contains(&(w - f64::from(h)))));
}

fn write_png_grey16(
    out: impl std::io::Write,
    raster: &Raster,
    low: f32,
    high: f32,
) -> std::io::Result<()> {
    let rows = landwright_formats::copy_from(&raster.values, raster.width);
    landwright_formats::stream_png_grey16(out, [raster.width, raster.height], low, high, rows)
}
