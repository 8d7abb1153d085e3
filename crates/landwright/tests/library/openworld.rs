//! The parts that make one world of a town, its villages and its caves.

use landwright::{Recipe, Request, Result, World};
use serde_json::Value;

fn world(extent_m: u32, nodes: &str, outputs: &str) -> Result<World> {
    World::new(&Recipe::parse(&format!(
        "format = 1\nworld.extent = {extent_m}\noutputs = {{ {outputs} }}\n[nodes]\n{nodes}"
    ))?)
}

fn features(world: &World, name: &str) -> Result<Vec<Value>> {
    let bytes = world.file(&format!("{name}.geojson"), &Request::new().size(16))?;
    Ok(serde_json::from_slice::<Value>(&bytes).unwrap()["features"].as_array().unwrap().clone())
}

#[test]
fn each_of_the_largest_settlements_has_houses_with_ids_of_their_own() {
    let nodes = "towns = { op = 'settlements', height = '20 + 0.002 * x', count = 3, capitals = 0, towns = 1, largest = 300, resolution = 64 }
        streets = { op = 'streets', atlas = 'towns', largest = 3 }
        houses = { op = 'buildings', town = 'streets' }";
    let world =
        world(3000, nodes, "places = 'towns.settlements', roofs = 'houses.footprints'").unwrap();
    let roofs = features(&world, "roofs").unwrap();
    let ids = std::collections::BTreeSet::from_iter(
        roofs.iter().map(|roof| roof["properties"]["id"].as_u64()),
    );
    assert_eq!(ids.len(), roofs.len());
    for place in features(&world, "places").unwrap() {
        let is_near = |roof: &&Value| {
            let off = |axis: usize| {
                roof["geometry"]["coordinates"][0][0][axis].as_f64().unwrap()
                    - place["geometry"]["coordinates"][axis].as_f64().unwrap()
            };
            libm::hypot(off(0), off(1)) < 120.0
        };
        assert!(roofs.iter().filter(is_near).count() > 5);
    }
}

#[test]
fn a_volume_seeks_its_place_and_a_drawn_passage_runs_into_its_hill() {
    let caves = |keys: &str| {
        let nodes = format!(
            "hill = {{ op = 'expr', expr = '10 + 40 * smoothstep(45, 15, hypot(x - 700, y - 300))' }}
            rock = {{ op = 'volume', height = 'hill', seek = 'hill', extent = 128, cell_size = 1, overhang = 0 }}
            caves = {{ op = 'caves', volume = 'rock', count = 0, {keys} }}"
        );
        features(&world(1024, &nodes, "passages = 'caves'")?, "passages")
    };
    let line = |keys: &str| -> Vec<[f64; 3]> {
        serde_json::from_value(caves(keys).unwrap()[0]["geometry"]["coordinates"].clone()).unwrap()
    };
    let blind = line("passage = [[652, 300], [690, 300], [700, 310]], rise = 4");
    let (mouth, end) = (blind[0], blind[blind.len() - 1]);
    assert!(libm::hypot(end[0] - 700.0, end[1] - 310.0) < 0.01 && (mouth[0] - 652.0).abs() < 0.01);
    assert!((mouth[2] - 10.0).abs() < 1.0 && (end[2] - mouth[2] - 4.0).abs() < 0.01);
    let tunnel = line("passage = [[652, 300], [760, 300]]");
    assert!((738.0..750.0).contains(&tunnel[tunnel.len() - 1][0]));
    for (keys, fault) in [
        ("passage = [[100, 300], [690, 300]]", "leaves the volume at (100, 300)"),
        ("passage = [[652, 300], [690, 300]], rise = 30", "too steep"),
        ("passage = [[645, 250], [645, 350]]", "never gets under"),
    ] {
        assert!(caves(keys).unwrap_err().to_string().contains(fault), "{fault}");
    }
}
