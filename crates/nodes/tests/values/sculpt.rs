//! Strokes meet their heights through the ladder, and change nothing far off.

use crate::refusal;
use landwright::{Layer, Recipe, Request, World};

const EXTENT_M: f64 = 12_800.0;
const ROOT_CELL_M: f64 = 200.0;

fn world(seed: u64, features: &str) -> World {
    let text = format!(
        "format = 1\nseed = {seed}\nworld.extent = {EXTENT_M}\noutputs.height = 'ground'\n[nodes]
        land = {{ op = 'landmass', shape = 'mainland', resolution = 64 }}
        root = {{ op = 'stream_power', height = 'land', uplift = 'land.uplift', erodibility = 'land.erodibility', area_exponent = 0.34, steps = 8, fill_hollows = true }}
        settled = {{ op = 'settle', height = 'root', highest = 700 }}
        sculpted = {{ op = 'sculpt', height = 'settled', features = {{ {features} }} }}
        ground = {{ op = 'amplify', height = 'sculpted', freedom = 1, weathering = 8, fans = 0.4, valley_floors = 0.3 }}"
    );
    World::new(&Recipe::parse(&text).unwrap()).unwrap()
}

/// A square around a place.
fn around(world: &World, [x, y]: [f64; 2], side_m: f64, cell_m: f64) -> Layer {
    world
        .layer(
            "height",
            &Request::new().cell(cell_m).area(x - 0.5 * side_m, y - 0.5 * side_m, side_m, side_m),
        )
        .unwrap()
}

#[test]
fn a_peak_is_the_summit_at_every_size() {
    for seed in 0..3 {
        let world = world(
            seed,
            "it = { kind = 'peak', points = [6410, 6390], height = 1234, width = 4000 }",
        );
        for cell_m in [100.0, 40.0, 6.25] {
            let layer = around(&world, [6400.0; 2], 800.0, cell_m);
            let top = (0..layer.values.len())
                .max_by(|&a, &b| layer.values[a].total_cmp(&layer.values[b]))
                .unwrap();
            let [east, south] =
                [top % layer.width, top / layer.width].map(|at| (at as f64 + 0.5) * cell_m - 410.0);
            assert!(east.abs().max(south.abs()) <= cell_m, "{east}, {south} at {cell_m}");
            assert!((layer.values[top] - 1234.0).abs() < 6.0);
        }
    }
}

#[test]
fn each_point_of_a_ridge_and_all_of_a_flat_have_their_heights() {
    let world = world(
        1,
        "a = { kind = 'ridge', points = [[3000, 9000], [5000, 9600], [7000, 9000]], height = [900, 1100, 800], width = [2000, 3000, 2000] }, \
        b = { kind = 'flatten', points = [7000, 4000], height = 650, width = 800 }",
    );
    for (at, height_m) in
        [([3000.0, 9000.0], 900.0), ([5000.0, 9600.0], 1100.0), ([7000.0, 9000.0], 800.0)]
    {
        assert!(around(&world, at, 25.0, 12.5).values.iter().all(|z| (z - height_m).abs() < 5.0));
    }
    assert!(
        around(&world, [7000.0, 4000.0], 500.0, 12.5)
            .values
            .iter()
            .all(|z| (z - 650.0).abs() < 0.01)
    );
}

#[test]
fn a_stroke_leaves_the_bits_of_all_land_beyond_its_reach() {
    for seed in 0..4 {
        let request = Request::new().size(256);
        let before = world(seed, "").layer("height", &request).unwrap().values;
        let place = |cell: usize| {
            [(cell % 256) as f64 * 50.0 + 25.0, EXTENT_M - (cell / 256) as f64 * 50.0 - 25.0]
        };
        let [x, y] =
            place((0..before.len()).max_by(|&a, &b| before[a].total_cmp(&before[b])).unwrap());
        let sculpted = world(
            seed,
            &format!("it = {{ kind = 'raise', points = [{x}, {y}], height = 90, width = 1000 }}"),
        );
        let after = sculpted.layer("height", &request).unwrap().values;
        let changed = Vec::from_iter(
            (0..before.len()).filter(|&cell| before[cell] != after[cell]).map(place),
        );
        assert!(changed.len() > 200);
        assert!(
            changed.iter().all(|at| libm::hypot(at[0] - x, at[1] - y) < 500.0 + 4.0 * ROOT_CELL_M),
            "seed {seed}"
        );
    }
}

#[test]
fn smoothing_takes_the_roughness_and_a_valley_sinks_to_its_floor() {
    let roughness = |world: &World| {
        let layer = around(world, [6400.0; 2], 1000.0, 25.0);
        layer
            .values
            .chunks(layer.width)
            .flat_map(|row| row.windows(3))
            .map(|z| (z[0] - 2.0 * z[1] + z[2]).abs())
            .sum::<f32>()
    };
    assert!(
        roughness(&world(2, "it = { kind = 'smooth', points = [6400, 6400], width = 4000 }"))
            < 0.6 * roughness(&world(2, ""))
    );
    let valley = "it = { op = 'sculpt', height = 500, resolution = 50, features.it = { kind = 'valley', points = [[0, 500], [1000, 500]], height = [400, 300], width = 400 } }";
    let layer = crate::output(valley, "it");
    assert!((crate::at(&layer, 505.0, 505.0) - 350.0).abs() < 3.0);
    assert_eq!(crate::at(&layer, 505.0, 850.0), 500.0);
}

#[test]
fn faulty_strokes_are_named() {
    for (keys, fault) in [
        ("kind = 'pike', points = [5, 5]", "one of: peak"),
        ("kind = 'raise', points = [5, 5]", "has no `height`"),
        (
            "kind = 'ridge', points = [[5, 5], [90, 90]], height = [1, 2, 3]",
            "3 numbers, for 2 points",
        ),
        ("kind = 'peak', points = []", "has no points"),
        ("kind = 'peak', points = [5000, 5]", "outside the world"),
    ] {
        let message =
            refusal(&format!("it = {{ op = 'sculpt', height = 5, features.own = {{ {keys} }} }}"));
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn a_drawn_islet_adds_to_the_land() {
    let islet = "it = { op = 'draw', height = '0.2 * (300 - x)', add_land = true, resolution = 100, \
        features.it = { kind = 'coast', points = [[700, 400], [900, 400], [900, 600], [700, 600]] } }";
    let layer = crate::output(islet, "it");
    assert!(crate::at(&layer, 800.0, 500.0) > 2.0 && crate::at(&layer, 650.0, 500.0) < 0.0);
    assert!((crate::at(&layer, 105.0, 500.0) - 39.0).abs() < 0.01);
}
