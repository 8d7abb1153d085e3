//! Small sizes show the means of large ones, and cost no more.

use landwright::{Layer, Options, Recipe, Request, World};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Gorges in a plateau: cut down to their rivers, wide cells would lie far too low.
const GORGES: &str = r#"format = 1
seed = 5
world = { extent = 8000, margin = 500 }
nodes.swells = { op = "simplex", wavelength = 3000, octaves = 4 }
nodes.land = { op = "expr", expr = "min(1500 + 60 * swells, 400 + 0.03 * x + 3000 * abs(swells))" }
nodes.ground = { op = "amplify", height = "land", resolution = 128, freedom = 0.7, catchment = 2e5, lakes = true }
nodes.streams = { op = "rivers", height = "land", resolution = 128, catchment = 2e5 }
[outputs]
ground = "ground"
bare = "ground.bare"
water = "ground.water"
soil = "ground.soil"
flow = "ground.flow"
rivers = "ground.rivers"
streams = "streams.height"
"#;

fn gorges() -> World {
    World::new(&Recipe::parse(GORGES).unwrap()).unwrap()
}

fn mean(layer: &Layer) -> f64 {
    layer.values.iter().map(|&value| f64::from(value)).sum::<f64>() / layer.values.len() as f64
}

#[test]
fn a_small_size_has_the_mean_of_a_large_one() {
    let world = gorges();
    for name in ["ground", "bare", "streams"] {
        let mean_at = |size| mean(&world.layer(name, &Request::new().size(size)).unwrap());
        let large_m = mean_at(512);
        for size in [1, 2, 3, 7, 16, 32, 50, 64] {
            let small_m = mean_at(size);
            assert!((small_m - large_m).abs() < 4.0, "{name} at {size}: {small_m} for {large_m}");
        }
    }
}

#[test]
fn windows_of_a_small_size_equal_their_crops() {
    let world = gorges();
    for (name, size) in [("ground", 7), ("water", 24), ("soil", 13), ("flow", 9), ("streams", 30)] {
        let whole = world.layer(name, &Request::new().size(size)).unwrap();
        for (x, y, side) in [(0, 0, 1), (2, 3, 4), (size - 2, size - 2, 2)] {
            let request = Request::new().size(size).window(x as i64, y as i64, side, side);
            let crop = (y..y + side).flat_map(|row| &whole.values[row * size + x..][..side]);
            let window = world.layer(name, &request).unwrap().values;
            assert_eq!(window, Vec::from_iter(crop.copied()), "{name} at {x}, {y}");
        }
    }
}

#[test]
fn rivers_are_wet_at_a_small_size() {
    let world = gorges();
    let water = world.layer("water", &Request::new().size(16)).unwrap();
    let rivers = crate::features(&world, "rivers", 16);
    assert!(rivers.len() > 10);
    for point in
        rivers.iter().flat_map(|river| river["geometry"]["coordinates"].as_array().unwrap())
    {
        let [x, y] = [0, 1].map(|axis| point[axis].as_f64().unwrap());
        let [column, row] = [x, 8000.0 - y].map(|metres| ((metres / 500.0) as usize).min(15));
        assert!(water.values[16 * row + column] > 0.0, "dry at {x}, {y}");
    }
}

/// How often `node` reports progress while `work` runs, which counts the steps that it takes.
fn steps_of(node: &'static str, recipe: &Recipe, work: impl FnOnce(&World)) -> usize {
    let count = Arc::new(AtomicUsize::new(0));
    let counter = count.clone();
    let options = Options::new().threads(2).progress(move |task, _| {
        counter.fetch_add(usize::from(task == node), Ordering::Relaxed);
        true
    });
    work(&World::with_options(recipe, &options).unwrap());
    count.load(Ordering::Relaxed)
}

#[test]
fn halos_at_size_1_climb_no_more_of_the_ladder_than_at_64() {
    let text = format!(
        "{GORGES}soft = 'soft'\n[nodes.soft]\nop = 'blur'\ninput = 'ground'\nradius = 9000"
    );
    let recipe = Recipe::parse(&text).unwrap();
    let [small, large] = [1, 64].map(|size| {
        steps_of("ground", &recipe, |world| {
            drop(world.layer("soft", &Request::new().size(size)).unwrap())
        })
    });
    assert!(0 < small && small <= large, "{small} steps against {large}");
}

#[test]
fn plants_after_erosion_run_it_once_and_are_charged() {
    let recipe = Recipe::parse(
        r#"format = 1
        world.extent = 1000
        nodes.hills = { op = "simplex", wavelength = 500, amplitude = 60 }
        nodes.scree = { op = "thermal_erosion", height = "hills + 200", cell_size = 8 }
        nodes.trees = { op = "scatter", height = "scree", spacing = 12, cell_size = 1 }
        outputs = { height = "scree", plants = "trees" }"#,
    )
    .unwrap();
    let (request, file) = (Request::new().size(125), "plants.csv");
    let alone = steps_of("scree", &recipe, |world| drop(world.layer("height", &request).unwrap()));
    // The blocks of plants report nothing, so these are the steps of one run before them.
    let with_plants = steps_of("scree", &recipe, |world| drop(world.file(file, &request).unwrap()));
    assert!((alone / 2..=alone).contains(&with_plants), "{with_plants} steps against {alone}");

    let world = World::with_options(&recipe, &Options::new().timings()).unwrap();
    assert!(world.file(file, &request).unwrap().len() > 10_000);
    let timings = world.timings();
    assert!(timings["trees"] > timings["scree"], "{timings:?}");
}
