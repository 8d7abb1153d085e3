//! Lakes, springs and coasts as nodes.

use crate::{at, features, from_centre, output, refusal, samples, world};
use landwright::Request;

/// A crater on a slope, whose rim is lowest in the south.
const CRATER: &str = "'150 - 0.3 * abs(hypot(x - 500, y - 500) - 250) + 0.04 * y'";

#[test]
fn a_lake_is_level_at_every_size_and_one_river_leaves_it() {
    for nodes in [
        format!(
            "it = {{ op = 'amplify', height = {CRATER}, resolution = 50, lakes = true, freedom = 1 }}"
        ),
        format!(
            "pond = {{ op = 'lakes', height = {CRATER}, resolution = 50 }}\nit = {{ op = 'rivers', height = {CRATER}, drainage = 'pond' }}"
        ),
    ] {
        let owner = if nodes.contains("amplify") { "it" } else { "pond" };
        let lakes = features(&world(&nodes, &format!("{owner}.lakes")).unwrap(), "result", 100);
        let number = |name: &str| lakes[0]["properties"][name].as_f64().unwrap();
        assert!(
            lakes.len() == 1
                && (number("level_m") - 160.0).abs() < 4.0
                && number("outflow_m3s") > 0.0,
            "{lakes:?}"
        );
        for size in [50, 137, 400] {
            let [ground, water] = ["it.height", "it.water"].map(|name| {
                world(&nodes, name).unwrap().layer("result", &Request::new().size(size)).unwrap()
            });
            for (x, y, z) in samples(&ground).filter(|&(x, y, _)| from_centre(x, y) < 130.0) {
                assert!(
                    (z + f64::from(at(&water, x, y)) - number("level_m")).abs() < 1e-3,
                    "{z} at {x}, {y}"
                );
            }
        }
        let rivers = features(&world(&nodes, "it.rivers").unwrap(), "result", 100);
        let starts_in_it = |river: &&serde_json::Value| {
            let [x, y, level] =
                serde_json::from_value::<[f64; 3]>(river["geometry"]["coordinates"][0].clone())
                    .unwrap();
            from_centre(x, y) < 250.0 && (level - number("level_m")).abs() < 0.01
        };
        assert_eq!(rivers.iter().filter(starts_in_it).count(), 1);
    }
}

#[test]
fn a_basin_in_a_desert_has_a_salt_pan() {
    let nodes = |rain: u32| {
        format!(
            "it = {{ op = 'lakes', height = {CRATER}, resolution = 50, rain = {rain}, evaporation = 2000 }}"
        )
    };
    let [dry, wet] = [100, 3000].map(|rain| output(&nodes(rain), "it.salt_pan"));
    assert!(
        at(&dry, 500.0, 500.0) == 1.0
            && at(&dry, 500.0, 650.0) == 0.0
            && at(&wet, 500.0, 500.0) == 0.0
    );
}

#[test]
fn a_spring_makes_one_river_with_its_discharge() {
    let nodes = |spring: &str| {
        format!(
            "it = {{ op = 'river_from', height = '0.1 * y - 10 + 0.2 * abs(x - 505)', resolution = 100, runoff = 0, discharge = 4, springs = [{spring}] }}"
        )
    };
    let rivers = features(&world(&nodes("[305, 905]"), "it.rivers").unwrap(), "result", 100);
    assert!(rivers.len() == 1 && rivers[0]["properties"]["into"] == "sea");
    assert!((rivers[0]["properties"]["discharge_m3s"].as_f64().unwrap() - 4.0).abs() < 1e-3);
    assert_eq!(
        [0, 1].map(|axis| rivers[0]["geometry"]["coordinates"][0][axis].as_f64().unwrap()),
        [305.0, 905.0]
    );
    assert!(
        refusal(&nodes("[500, 50]")).contains("lies in the sea")
            && refusal(&nodes("[5000, 50]")).contains("outside the world")
    );
}

#[test]
fn waves_cut_a_cliff_on_the_open_side_and_sand_gathers_on_the_other() {
    let nodes = "it = { op = 'coastal_erosion', height = '0.15 * (250 - hypot(x - 500, y - 500))', cell_size = 10, fetch = 200, hardness = 0, retreat = 60, beach_width = 40 }";
    let [ground, wear, sand] = ["it", "it.wear", "it.sand"].map(|name| output(nodes, name));
    let total = |layer, west: bool| {
        samples(layer)
            .filter(|&(x, ..)| if west { x < 330.0 } else { x > 670.0 })
            .map(|(.., depth)| depth)
            .sum::<f64>()
    };
    assert!(
        total(&wear, true) > 5.0 * total(&wear, false)
            && total(&sand, false) > 5.0 * total(&sand, true)
    );
    assert!((-1.5..0.0).contains(&at(&ground, 275.0, 500.0)) && at(&ground, 755.0, 500.0) > 0.0);
    assert_eq!(at(&wear, 500.0, 500.0) + at(&sand, 500.0, 500.0), 0.0);
}
