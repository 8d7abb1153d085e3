//! Drawings from GeoJSON and from painted pictures.

use crate::{at, from_centre};
use landwright::{Layer, Recipe, Request, Result, World};
use std::fs;

fn draw(keys: &str, file: &str, bytes: &[u8]) -> Result<Layer> {
    let folder = tempfile::TempDir::new().unwrap();
    let recipe = format!(
        "format = 1\nworld.extent = 1000\noutputs.height = 'it'\n[nodes.it]\nop = 'draw'\nresolution = 100\n{keys}"
    );
    fs::write(folder.path().join("recipe.toml"), recipe).unwrap();
    fs::write(folder.path().join(file), bytes).unwrap();
    World::new(&Recipe::open(folder.path().join("recipe.toml"))?)?
        .layer("height", &Request::new().size(100))
}

const GEOJSON: &str = r#"{"type": "FeatureCollection", "features": [
{"type": "Feature", "properties": {"name": "isle", "kind": "coast", "height": null},
 "geometry": {"type": "Polygon", "coordinates": [[[100, 100], [900, 100], [500, 900], [100, 100]]]}},
{"type": "Feature", "properties": {"name": "hill", "kind": "ridge", "height": 80},
 "geometry": {"type": "LineString", "coordinates": [[400, 300], [600, 400]]}}]}"#;

fn from_geojson(text: &str) -> Result<Layer> {
    draw("path = 'a.geojson'", "a.geojson", text.as_bytes())
}

#[test]
fn geojson_gives_the_same_land_as_the_recipe_however_it_was_saved() {
    let keys = "features.isle = { kind = 'coast', points = [[100, 100], [900, 100], [500, 900]] }
        features.hill = { kind = 'ridge', points = [[400, 300], [600, 400]], height = 80 }";
    let typed = draw(keys, "unused", &[]).unwrap();
    for text in [
        GEOJSON.to_owned(),
        format!("\u{feff}{}", GEOJSON.replace('\n', "\r\n")),
        GEOJSON.replace("\"kind\": \"ridge\"", "\"KIND\": \" Ridge\"").replace(": 80", ": \"80\""),
        GEOJSON.replace("[400, 300]", "[400, 300, 0]"),
    ] {
        assert_eq!(from_geojson(&text).unwrap().values, typed.values, "{text}");
    }
}

#[test]
fn faulty_geojson_is_refused_with_the_feature_s_number() {
    for (old, new, cause) in [
        ("\"ridge\"", "\"rigde\"", "did you mean `ridge`"),
        (": 80", ": \"80 ft\"", "cannot be \"80 ft\""),
        ("[400, 300]", "[400]", "not those of a LineString"),
        ("LineString", "Polygon", "cannot be drawn as Polygon"),
    ] {
        let text = from_geojson(&GEOJSON.replace(old, new)).unwrap_err().to_string();
        assert!(text.contains("a.geojson, feature 2") && text.contains(cause), "{text}");
    }
}

fn painted(colour: impl Fn(f64, f64) -> [u8; 3]) -> Result<Layer> {
    let pixel =
        |index: u32| colour(f64::from(index % 200) * 5.0, 1000.0 - f64::from(index / 200) * 5.0);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 200, 200);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&(0..40_000).flat_map(pixel).collect::<Vec<_>>())
        .unwrap();
    draw("path = 'a.PNG'", "a.PNG", &bytes)
}

#[test]
fn a_painting_gives_its_coast_and_its_ridge() {
    let land = painted(|x, y| match from_centre(x, y) {
        400.0.. => [10, 20, 240],
        _ if (y - 650.0).abs() < 50.0 && (x - 500.0).abs() < 200.0 => [255, 0, 0],
        _ => [255; 3],
    })
    .unwrap();
    for (x, y, z) in crate::samples(&land) {
        assert!(
            (from_centre(x, y) - 400.0).abs() < 10.0 || (z > 0.0) == (from_centre(x, y) < 400.0)
        );
    }
    assert!(at(&land, 500.0, 650.0) > at(&land, 500.0, 350.0) + 5.0);
    assert!(painted(|_, _| [128; 3]).unwrap_err().to_string().contains("paint sea any blue"));
}
