//! The regions of an endless world agree, however wide its basins are.

use landwright::{Layer, Recipe, Request, World};
use serde_json::Value;
use std::collections::BTreeSet;

/// A root's cells are 240 m wide, and two regions meet at this column and this row of them.
const BORDER: i64 = 128;

fn endless(noise: &str, ground: &str, keys: &str) -> World {
    seeded(3, noise, ground, keys)
}

fn seeded(seed: u64, noise: &str, ground: &str, keys: &str) -> World {
    let text = format!(
        "format = 1\nseed = {seed}\nworld.endless = true
        outputs = {{ height = 'it', water = 'it.water', rivers = 'it.rivers', lakes = 'it.lakes' }}
        nodes.noise = {{ op = 'simplex', salt = 'n', octaves = 6, {noise} }}
        nodes.it = {{ op = 'amplify', salt = 'g', height = '{ground}', resolution = 256, {keys} }}"
    );
    World::new(&Recipe::parse(&text).unwrap()).unwrap()
}

fn features(world: &World, name: &str, request: &Request) -> Vec<Value> {
    let bytes = world.file(&format!("{name}.geojson"), request).unwrap();
    serde_json::from_slice::<Value>(&bytes).unwrap()["features"].as_array().unwrap().clone()
}

/// The mean size of the step between a column and the one before, beyond the slope on both sides.
fn step(surface: &[f32], width: usize, column: usize) -> f32 {
    let steps = surface.chunks(width).map(|row| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| row[column + at - 2]);
        ((c - b) - 0.5 * ((b - a) + (d - c))).abs()
    });
    steps.sum::<f32>() / (surface.len() / width) as f32
}

/// Along the border south of the origin's region.
fn assert_regions_agree(world: &World) {
    let request = Request::new().size(256).window(-90, BORDER - 40, 180, 80);
    let [ground, water]: [Layer; 2] =
        ["height", "water"].map(|name| world.layer(name, &request).unwrap());
    let cells = (0..180).flat_map(|x| (0..80).map(move |y| y * 180 + x));
    let turned = Vec::from_iter(cells.map(|cell| ground.values[cell] + water.values[cell]));
    let usual =
        (20..60).filter(|&row| row != 40).map(|row| step(&turned, 80, row)).fold(0.0, f32::max);
    assert!(step(&turned, 80, 40) <= 1.2 * usual, "{} for {usual}", step(&turned, 80, 40));

    let under = |[x, y, _]: [f64; 3]| {
        [x / 240.0 + 90.0, (61_440.0 - y) / 240.0 - (BORDER - 40) as f64].map(|at| at as usize)
    };
    let rivers = features(world, "rivers", &request);
    assert!(rivers.len() > 10);
    for river in rivers {
        let line: Vec<[f64; 3]> =
            serde_json::from_value(river["geometry"]["coordinates"].clone()).unwrap();
        assert!(line.is_sorted_by(|a, b| a[2] >= b[2]));
        for &point in &line {
            let [x, y] = under(point);
            assert!(water.values[y * 180 + x] > 0.0, "it leaves its bed at {point:?}");
        }
        let [x, y] = under(line[line.len() - 1]);
        let is_inside = (1..179).contains(&x) && (1..79).contains(&y);
        assert!(!is_inside || river["properties"]["into"] != "edge", "it stops at {x}, {y}");
    }
}

#[test]
fn regions_agree_on_an_endless_slope() {
    let keys = "weathering = 6, valley_floors = 1";
    assert_regions_agree(&endless(
        "wavelength = 9000, amplitude = 30",
        "noise + 6000 + 0.02 * y",
        keys,
    ));
}

#[test]
fn regions_agree_in_hollows_wider_than_their_margin() {
    for keys in ["deepest_hollow = 1000", "lakes = true"] {
        assert_regions_agree(&endless("wavelength = 90000, amplitude = 400", "noise + 2000", keys));
    }
}

#[test]
fn a_river_flows_on_across_a_border_though_it_meets_its_equal_beyond() {
    let (ground, keys) =
        ("noise + 6000 + 0.02 * x + 0.005 * y", "weathering = 12, valley_floors = 1");
    let world = seeded(2, "wavelength = 9000, amplitude = 30", ground, keys);
    let rivers =
        features(&world, "rivers", &Request::new().size(256).window(BORDER - 6, 210, 12, 40));
    let ends_by_the_border = |river: &&Value| {
        let mouth = river["geometry"]["coordinates"].as_array().unwrap().last().unwrap();
        (mouth[0].as_f64().unwrap() / 240.0 - BORDER as f64 + 0.5).abs() < 0.5
    };
    let pieces = Vec::from_iter(rivers.iter().filter(ends_by_the_border));
    assert!(pieces.len() >= 2 && pieces.iter().all(|piece| piece["properties"]["into"].is_u64()));
}

#[test]
fn regions_agree_on_level_ground() {
    assert_regions_agree(&endless("wavelength = 9000", "500", "freedom = 0.2"));
}

#[test]
fn a_lake_has_its_outline_in_every_window_that_shows_it() {
    // A trough along the border of two regions, whose ends lie far from its middle.
    let trough = "300 + 0.2 * abs(x - 30720) + 0.02 * abs(y - 61440)";
    let world = endless("wavelength = 9000", trough, "lakes = true");
    let mut outlines = BTreeSet::new();
    for row in (-30..=30).step_by(15) {
        let request = Request::new().size(256).window(BORDER - 2, row, 2, 2);
        assert!(
            world.layer("water", &request).unwrap().values.iter().any(|&depth_m| depth_m > 5.0)
        );
        let [lake] = &features(&world, "lakes", &request)[..] else { panic!("at row {row}") };
        outlines.insert(lake.to_string());
    }
    assert_eq!(outlines.len(), 1);
}
