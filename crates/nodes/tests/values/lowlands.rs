//! Ground below 0 that the sea does not reach is land, and lakes on level floors.

use crate::{at, built, features, from_centre, output, samples, world};
use landwright::{Layer, Recipe, Request, World};

/// A sea in the west, and behind a range a basin that sinks to 400 m below 0 at (6000, 4000).
const BASIN: &str = "min(0.3 * (x - 1000), 0.3 * hypot(x - 6000, y - 4000) - 400)";

fn with_basin(keys: &str, reference: &str) -> String {
    format!(
        "world.extent = 8000\noutputs.result = '{reference}'\nnodes.it = {{ height = '{BASIN}', resolution = 64, {keys} }}\n"
    )
}

/// The samples within 700 m of the basin's middle.
fn floor(layer: &Layer) -> Vec<f32> {
    let is_near = |cell: usize| {
        let [x, y] = [cell % layer.width, cell / layer.width]
            .map(|at| (at as f64 + 0.5) * layer.cell_size_m);
        libm::hypot(x - 6000.0, y - 4000.0) < 700.0
    };
    (0..layer.values.len()).filter(|&cell| is_near(cell)).map(|cell| layer.values[cell]).collect()
}

fn mean_difference(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f32>() / a.len() as f32
}

#[test]
fn a_closed_basin_is_eroded_as_if_there_were_no_sea() {
    for keys in [
        "op = 'amplify', freedom = 1, weathering = 6, deepest_hollow = 100",
        "op = 'stream_power', uplift = 0, steps = 1, erodibility = 2e-6",
    ] {
        let [beside_a_sea, without] = [true, false].map(|sea| {
            floor(&built(&with_basin(&format!("{keys}, sea = {sea}"), "it"), 256).unwrap())
        });
        let smooth =
            floor(&built(&with_basin("op = 'stream_power', steps = 0", "it"), 256).unwrap());
        let [apart, worn] = [without, smooth].map(|other| mean_difference(&beside_a_sea, &other));
        assert!(worn > 2.0 && apart < 0.3 * worn, "{keys}: {apart} and {worn}");
    }
}

#[test]
fn windows_of_a_closed_basin_equal_their_crops() {
    let text = format!("format = 1\n{}", with_basin("op = 'amplify', freedom = 1", "it"));
    let world = World::new(&Recipe::parse(&text).unwrap()).unwrap();
    let all = world.layer("result", &Request::new().size(300)).unwrap();
    let part = world.layer("result", &Request::new().size(300).window(130, 90, 80, 70)).unwrap();
    for (row, values) in part.values.chunks(80).enumerate() {
        assert_eq!(values, &all.values[(row + 90) * 300 + 130..][..80]);
    }
}

#[test]
fn rivers_below_the_sea_s_level_are_not_the_sea() {
    let cover = "nodes.cover = { op = 'biomes', height = 'it', water = 'it.water' }";
    let [water, biomes] = ["it.water", "cover.index"].map(|name| {
        built(&(with_basin("op = 'amplify', catchment = 1e5", name) + cover), 128).unwrap()
    });
    assert!(floor(&water).iter().any(|&depth_m| depth_m > 0.0));
    assert!(floor(&biomes).iter().all(|&index| index > 1.0) && biomes.values[0] == 0.0);
}

#[test]
fn sand_lies_in_a_closed_basin_and_not_in_the_sea() {
    let text = with_basin("op = 'dunes', sand = 10, steps = 2", "it.sand");
    let sand = built(&text.replace("resolution = 64", "cell_size = 125"), 64).unwrap();
    assert!(floor(&sand).iter().any(|&depth_m| depth_m > 5.0) && sand.values[32 * 64] == 0.0);
}

#[test]
fn a_ring_within_a_drawn_coast_holds_water() {
    let nodes = "
        it = { op = 'amplify', height = 'sketch', drawing = 'sketch' }
        [nodes.sketch]
        op = 'draw'
        resolution = 50
        features.isle = { kind = 'coast', points = [[90, 90], [900, 90], [900, 900], [90, 900]] }
        features.mere = { kind = 'coast', points = [[400, 400], [600, 400], [600, 600], [400, 600]] }";
    let [ground, water] = ["it", "it.water"].map(|name| at(&output(nodes, name), 500.0, 500.0));
    assert!(ground < 0.0 && water == -ground, "{water} over {ground}");
}

#[test]
fn a_closed_lake_covers_as_much_of_a_level_floor_as_its_balance_counts() {
    // The second floor is a pit that is too shallow for a lake of its own, beside a deeper point.
    for floor in
        ["100", "100 - 3 * (hypot(x - 600, y - 500) < 120) - 4 * (hypot(x - 400, y - 500) < 15)"]
    {
        let nodes = format!(
            "it = {{ op = 'lakes', height = '{floor} + max(0, hypot(x - 500, y - 500) - 300)', resolution = 100, rain = 400, evaporation = 1500 }}"
        );
        let lakes = features(&world(&nodes, "it.lakes").unwrap(), "result", 100);
        let counted_m2 = lakes[0]["properties"]["area_m2"].as_f64().unwrap();
        let depths = output(&nodes, "it.lake_depth");
        let wet =
            samples(&depths).filter(|&(x, y, depth_m)| depth_m > 0.0 && from_centre(x, y) < 310.0);
        let drawn_m2 = 100.0 * wet.count() as f64;
        assert!(
            counted_m2 > 5e3 && (drawn_m2 / counted_m2 - 1.0).abs() < 0.15,
            "{drawn_m2} for {counted_m2}"
        );
    }
}

#[test]
fn held_ground_across_a_slope_leaves_no_hollow_behind_it() {
    let nodes = "
        land = { op = 'amplify', height = '100 + 0.1 * y', resolution = 100, level_mask = 'abs(y - 500) < 50', level = 160, catchment = 1e9 }
        it = { op = 'fill', height = 'land', resolution = 100 }";
    assert!(output(nodes, "it.depth").values.iter().all(|&depth_m| depth_m < 0.01));
}
