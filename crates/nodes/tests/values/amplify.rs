//! What `amplify` promises, on small worlds.

use landwright::{Layer, Recipe, Request, World};
use proptest::prelude::*;

const EXTENT_M: f64 = 7680.0;
/// Cells of 240 m.
const ROOT: usize = 32;

/// `keys` go to the `amplify` node, whose root is `noise` plus an offset. Every output has its own name.
fn amplified(seed: u64, offset_m: f32, keys: &str, more: &str) -> World {
    let names = ["height", "water", "wear", "deposit", "flow", "soil"];
    let outputs = names.map(|name| format!("{name} = 'it.{name}'")).join("\n");
    let text = format!(
        "format = 1\nworld.extent = {EXTENT_M}\n[outputs]\n{outputs}\nroot = 'root'\n[nodes]
        noise = {{ op = 'simplex', wavelength = 6000, amplitude = 350, octaves = 3 }}
        root = {{ op = 'expr', expr = 'noise + {offset_m}' }}
        it = {{ op = 'amplify', height = 'root', resolution = {ROOT}, {keys} }}\n{more}"
    );
    World::new(&Recipe::parse(&text).unwrap().seed(seed)).unwrap()
}

const WILD: &str = "freedom = 1, weathering = 6, valley_floors = 1";

fn whole(world: &World, name: &str, size: usize) -> Layer {
    world.layer(name, &Request::new().size(size)).unwrap()
}

fn inner_cells(layer: &Layer) -> impl Iterator<Item = (f32, [f32; 8])> {
    let (width, z) = (layer.width, &layer.values);
    let cells = (1..layer.height - 1).flat_map(move |y| y * width + 1..(y + 1) * width - 1);
    cells.map(move |at| {
        let (north, south) = (at - width, at + width);
        (
            z[at],
            [at - 1, at + 1, north - 1, north, north + 1, south - 1, south, south + 1]
                .map(|at| z[at]),
        )
    })
}

fn pits(layer: &Layer) -> usize {
    inner_cells(layer)
        .filter(|(z, around)| *z > 0.0 && around.iter().all(|other| other > z))
        .count()
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.fold((0.0, 0), |(sum, count), value| (sum + f64::from(value), count + 1));
    (sum / f64::from(count)) as f32
}

fn mean_slope(layer: &Layer) -> f32 {
    let rises = inner_cells(layer).map(|(_, [west, east, _, north, _, _, south, _])| {
        libm::hypotf(east - west, south - north)
    });
    mean(rises) / (2.0 * layer.cell_size_m as f32)
}

fn roughness(layer: &Layer) -> f32 {
    mean(inner_cells(layer).map(|(z, around)| (around.iter().sum::<f32>() / 8.0 - z).abs()))
}

/// The root mean square of `coarse` less the means of `fine` over its cells.
fn distance(coarse: &Layer, fine: &Layer) -> f32 {
    let factor = fine.width / coarse.width;
    let squares = coarse.values.iter().enumerate().map(|(cell, z)| {
        let first = (cell / coarse.width * fine.width + cell % coarse.width) * factor;
        let block =
            (0..factor * factor).map(|n| fine.values[first + n / factor * fine.width + n % factor]);
        let difference = z - mean(block);
        difference * difference
    });
    mean(squares).sqrt()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn raw_noise_comes_out_without_pits_at_any_size(seed: u64, size in 20..420usize) {
        let world = amplified(seed, 1000.0, WILD, "");
        for size in [size, ROOT, 8 * ROOT] {
            prop_assert_eq!(pits(&whole(&world, "height", size)), 0, "at {}", size);
        }
    }

    #[test]
    fn windows_equal_crops_on_every_rung_and_between(
        seed: u64,
        size in prop_oneof![100..20_000usize, (2..10u32).prop_map(|rung| ROOT << rung)],
        place in [0.0..1.0f64, 0.0..1.0f64],
    ) {
        let keys = format!("{WILD}, bedding = 0.5, hardness = 0.8, level_mask = 'x + y < 3000', level = 40");
        let (world, side) = (amplified(seed, 150.0, &keys, ""), 100);
        let [x, y] = place.map(|share| (share * (size - side) as f64) as i64);
        for name in ["height", "water", "soil", "flow"] {
            let window = |x, y, side| world.layer(name, &Request::new().size(size).window(x, y, side, side)).unwrap();
            let (part, all) = (window(x + 37, y + 52, 31), window(x, y, side));
            for (row, values) in part.values.chunks(31).enumerate() {
                prop_assert_eq!(values, &all.values[(row + 52) * side + 37..][..31], "{}", name);
            }
        }
    }

    #[test]
    fn with_no_freedom_it_shrinks_back_to_its_root(seed: u64) {
        let world = amplified(seed, 1000.0, "freedom = 0", "");
        let (root, fine) = (whole(&world, "height", ROOT), whole(&world, "height", 8 * ROOT));
        let free = whole(&amplified(seed, 1000.0, "freedom = 1", ""), "height", 8 * ROOT);
        // A valley's floor cannot sink below its parent cell, so its sides always add a little.
let drop_m = mean_slope(&root) * root.cell_size_m as f32;
prop_assert!(distance(&root, &fine) < 0.15 * drop_m, "{} of {}", distance(&root, &fine), drop_m);
prop_assert!(distance(&root, &free) > 2.0 * distance(&root, &fine));
        prop_assert!(roughness(&fine) > 3.0 * roughness(&whole(&world, "root", 8 * ROOT)));
    }
}

#[test]
fn held_ground_has_its_height_at_every_size() {
    let keys = format!(
        "{WILD}, catchment = 1e12, level_mask = 'hypot(x - 2000, y - 2000) < 700', level = 900, fixed = 'x > 6000'"
    );
    let world = amplified(3, 1000.0, &keys, "");
    for size in [ROOT, 128, 300, 512] {
        let (height, root) = (whole(&world, "height", size), whole(&world, "root", size));
        let mut changed = 0;
        for (cell, (&z, &root)) in height.values.iter().zip(&root.values).enumerate() {
            let [x, south] =
                [cell % size, cell / size].map(|at| (at as f64 + 0.5) * height.cell_size_m);
            if libm::hypot(x - 2000.0, EXTENT_M - south - 2000.0) < 699.0 {
                assert_eq!(z, 900.0, "at {size}");
            } else if x > 6001.0 {
                assert_eq!(z, root, "at {size}");
            }
            changed += usize::from(z != root);
        }
        assert!(size == ROOT || changed > size * size / 2);
    }
}

#[test]
fn a_given_line_cuts_a_gorge_through_whatever_is_in_its_way() {
    // A straight river, far below the land, that falls 1 in 100 to the south.
    let line = "line = { op = 'rivers', height = 'abs(x - 3960) + 300 + y / 100', resolution = 32, catchment = 3e6 }";
    let world = amplified(2, 1000.0, &format!("{WILD}, rivers = 'line'"), line);
    for size in [ROOT, 250, 512] {
        let (height, water) = (whole(&world, "height", size), whole(&world, "water", size));
        let column = (3959.9 / height.cell_size_m) as usize;
        for row in size / 4..size - size / 16 {
            let (cell, y) =
                (row * size + column, EXTENT_M - (row as f64 + 0.5) * height.cell_size_m);
            let level = f64::from(height.values[cell] + water.values[cell]);
            assert!(
                water.values[cell] > 0.0 && (level - 300.0 - y / 100.0).abs() < 3.0,
                "{level} at {y}"
            );
        }
    }
}

#[test]
fn each_field_of_the_ground_acts_where_it_is_set() {
    // The east of a world where the field is even, and of one where it changes in the middle.
    let compare = |key: &str, [usual, other]: [f32; 2], name: &str| {
        let worlds = [usual, other].map(|east| {
            amplified(
                5,
                1000.0,
                &format!("freedom = 1, {key} = 'if(x > 3840, {east}, {usual})'"),
                "",
            )
        });
        let east = Request::new().size(1024).window(640, 100, 300, 800);
        worlds.map(|world| world.layer(name, &east).unwrap())
    };
    let [usual, steep] = compare("steepness", [1.0, 1.5], "height");
    assert!(mean_slope(&steep) > 1.1 * mean_slope(&usual));
    let [usual, soft] = compare("softness", [0.5, 4.0], "height");
    assert!(roughness(&soft) < 0.7 * roughness(&usual));
    let [usual, hard] = compare("hardness", [0.0, 1.0], "height");
    assert!(roughness(&hard) > 1.1 * roughness(&usual));
    let [usual, wet] = compare("rain", [1000.0, 3000.0], "flow");
    let least = |layer: &Layer| layer.values.iter().copied().fold(f32::MAX, f32::min);
    assert_eq!([least(&usual), least(&wet)], [7.5 * 7.5, 3.0 * 7.5 * 7.5]);
    let [usual, floored] = compare("valley_floors", [0.0, 2.0], "deposit");
    assert!(mean(floored.values.into_iter()) > mean(usual.values.into_iter()) + 1.0);
}

#[test]
fn hard_ground_meets_the_sea_in_cliffs_and_soft_ground_in_beaches() {
    let shore_slope = |hardness: f32| {
        let world = amplified(4, 0.0, &format!("{WILD}, hardness = {hardness}"), "");
        let layer = whole(&world, "height", 1024);
        let shore = inner_cells(&layer)
            .filter(|(z, around)| *z > 0.0 && around.iter().any(|&other| other <= 0.0));
        mean(shore.map(|(z, around)| around.into_iter().fold(z, f32::max) - z)) / 7.5
    };
    let (beach, cliff) = (shore_slope(0.1), shore_slope(1.0));
    assert!(beach < 0.4 && cliff > 2.0 * beach, "{beach} and {cliff}");
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn chunks_of_an_endless_world_agree_in_any_order_and_from_any_thread() {
    let recipe = Recipe::preset("endless").unwrap().set("root.steps=4").unwrap();
    // Four regions meet at sample 2048, and this is a million kilometres further.
    let corner = 2048 + 4096 * 4069;
    let chunks = [(-64, -64), (0, -64), (-64, 0), (0, 0)].map(|(x, y)| (corner + x, corner + y));
    let height = |world: &World, (x, y): (i64, i64), side| {
        world.layer("height", &Request::new().window(x, y, side, side)).unwrap().values
    };
    let (world, other) = (World::new(&recipe).unwrap(), World::new(&recipe).unwrap());
    let all = height(&other, chunks[0], 128);
    std::thread::scope(|scope| {
        for (index, chunk) in chunks.into_iter().enumerate().rev() {
            let (world, all) = (&world, &all);
            scope.spawn(move || {
                for (row, values) in height(world, chunk, 64).chunks(64).enumerate() {
                    assert_eq!(values, &all[(index / 2 * 64 + row) * 128 + index % 2 * 64..][..64]);
                }
            });
        }
    });
}

#[test]
fn a_river_does_not_run_above_a_site_that_lies_in_a_pit() {
    let keys = "level_mask = 'hypot(x - 3840, y - 3840) < 1500', level = 500, catchment = 1e6";
    let world = amplified(1, 1000.0, keys, "");
    let [height, water] = ["height", "water"].map(|name| whole(&world, name, 256));
    let middle = (100..156).flat_map(|y| y * 256 + 100..y * 256 + 156);
    let wet: Vec<usize> = middle.filter(|&cell| water.values[cell] > 0.0).collect();
    assert!(!wet.is_empty());
    assert!(wet.iter().all(|&cell| height.values[cell] + water.values[cell] < 500.1));
}

#[test]
fn the_sea_fills_a_harbour_that_is_dug_from_it() {
    let world =
        amplified(1, 1000.0, "level_mask = '(abs(y - 3000) < 400) * (x < 4000)', level = -10", "");
    let [height, water] = ["height", "water"].map(|name| whole(&world, name, 300));
    let dug = height.values.iter().zip(&water.values).filter(|(z, _)| **z == -10.0);
    assert!(dug.clone().count() > 4000 && dug.clone().all(|(_, depth)| *depth == 10.0));
}

#[test]
fn cells_as_wide_as_a_country_raise_no_mountains_of_their_own() {
    let text = "format = 1\nworld.extent = 3e7\noutputs = { height = 'it', deposit = 'it.deposit' }
        nodes.noise = { op = 'simplex', wavelength = 1e7, amplitude = 500, octaves = 1 }
        nodes.it = { op = 'amplify', height = 'noise + 600', resolution = 64 }";
    let world = World::new(&Recipe::parse(text).unwrap()).unwrap();
    assert!(whole(&world, "height", 256).values.iter().all(|z| (0.0..1300.0).contains(z)));
    assert!(mean(whole(&world, "deposit", 256).values.into_iter()) < 30.0);
}
