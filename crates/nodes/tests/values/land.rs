//! `land`, and the water that knows what is sea.

use crate::{node, output, samples, world};

/// A sea in the west, a dam, and behind that a basin 40 m below 0 with a lake in it.
const COAST: &str = "ground = { op = 'lakes', resolution = 100, evaporation = 1500, rain = 400, deepest_hollow = 5, \
    height = 'min(0.2 * (x - 200), min(50, 0.4 * hypot(x - 700, y - 500) - 40))' }
    ";

fn biomes(keys: &str) -> Vec<f32> {
    output(&format!("{COAST}it = {{ op = 'biomes', {keys} }}"), "it").values
}

#[test]
fn one_line_gives_what_all_its_wires_do() {
    let wired =
        biomes("height = 'ground', water = 'ground.water', lake_depth = 'ground.lake_depth'");
    assert!([0.0, 1.0].iter().all(|water| wired.contains(water)));
    assert_eq!(biomes("land = 'ground'"), wired);
    assert_eq!(biomes("height = 'ground', water = 'ground.water'"), wired);
}

#[test]
fn it_passes_down_a_chain_and_yields_to_what_is_written() {
    let sand = |keys: &str| {
        let nodes = "cover = { op = 'biomes', land = 'ground' }\npainted = { op = 'paint', land = 'cover', biome = 'desert' }";
        output(&format!("{COAST}{nodes}\nit = {{ op = 'splat', {keys} }}"), "it.sand").values
    };
    let wires = "height = 'ground', water = 'ground.water', biomes =";
    assert_eq!(sand("land = 'painted'"), sand(&format!("{wires} 'painted'")));
    assert_eq!(sand("land = 'painted', biomes = 'cover'"), sand(&format!("{wires} 'cover'")));
    assert_ne!(sand("land = 'painted'"), sand("land = 'cover'"));
}

#[test]
fn any_field_is_a_land_of_heights_alone() {
    let hills = "hills = { op = 'simplex', amplitude = 300 }\nit = { op = 'biomes', ";
    let [bundled, wired] =
        ["land", "height"].map(|key| output(&format!("{hills}{key} = 'hills' }}"), "it"));
    assert_eq!(bundled, wired);
}

#[test]
fn a_cycle_a_port_or_a_missing_node_is_refused() {
    for (land, fault) in [("it", "cycle"), ("ground.water", "whole node"), ("grund", "`ground`")] {
        let error = world(
            &format!("{COAST}it = {{ op = 'snow', temperature = 0, land = '{land}' }}"),
            "it",
        )
        .unwrap_err();
        assert!(error.to_string().contains(fault), "{error}");
    }
}

#[test]
fn the_sea_stays_where_it_was_found_when_the_ground_is_changed() {
    let raised = output(
        &format!("{COAST}it = {{ op = 'biomes', land = 'ground', height = 'ground + 5' }}"),
        "it",
    );
    assert!(samples(&raised).all(|(x, _, biome)| (biome == 0.0) == (x < 200.0)));
}

#[test]
fn snow_lies_on_dry_ground_below_the_sea() {
    let snow =
        output(&format!("{COAST}it = {{ op = 'snow', land = 'ground', temperature = -20 }}"), "it");
    assert!(samples(&snow).all(|(x, _, cover)| (cover > 0.0) == (x > 200.0)));
    assert!(
        node("op = 'snow', height = -5, temperature = -20")
            .values
            .iter()
            .all(|&cover| cover == 0.0)
    );
}
