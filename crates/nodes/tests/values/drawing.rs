//! Finished land keeps to a drawing, and one that cannot be met is refused.

use crate::{at, features, from_centre, output, samples, world};
use landwright::{ErrorKind, Request, World};

const CELL_M: f64 = 1000.0 / 64.0;

const ISLE: &str =
    "isle = { kind = 'coast', points = [[100, 100], [900, 100], [900, 900], [100, 900]] }";

/// Erosion and the ladder over a drawing of these features, which `keep` gives to both.
fn nodes(features: &str, keep: &str) -> String {
    format!(
        "hills = {{ op = 'simplex', wavelength = 400, amplitude = 6 }}
        root = {{ op = 'stream_power', height = 'sketch', resolution = 64, uplift = 2e-5 {keep} }}
        land = {{ op = 'amplify', height = 'root', freedom = 1, weathering = 8 {keep} }}
        [nodes.sketch]
        op = 'draw'
        height = 'hills + 10'
        resolution = 64
        [nodes.sketch.features]
        {features}"
    )
}

fn drawn(features: &str, reference: &str) -> World {
    world(&nodes(&format!("{ISLE}\n{features}"), ", drawing = 'sketch'"), reference).unwrap()
}

#[test]
fn an_empty_drawing_changes_no_bit() {
    let without = nodes("", "").replace("height = 'sketch'", "height = 'hills + 10'");
    assert_eq!(
        output(&nodes("", ", drawing = 'sketch'"), "land").values,
        output(&without, "land").values
    );
}

#[test]
fn the_coast_lies_where_it_was_drawn_and_a_site_is_flat() {
    let world =
        drawn("town = { kind = 'site', points = [500, 500], width = 120, height = 14 }", "land");
    for size in [200, 333, 512] {
        for (x, y, z) in samples(&world.layer("result", &Request::new().size(size)).unwrap()) {
            let inland_m = 400.0 - (x - 500.0).abs().max((y - 500.0).abs());
            assert!(inland_m.abs() < CELL_M || (z > 0.0) == (inland_m > 0.0), "{z} at {x}, {y}");
            assert!(from_centre(x, y) > 60.0 || z == 14.0, "{z} at {x}, {y}");
        }
    }
}

#[test]
fn a_river_across_a_ridge_cuts_a_gorge_and_falls() {
    let features_text =
        "wall = { kind = 'ridge', points = [[200, 450], [800, 450]], height = 90, width = 260 }
        creek = { kind = 'river', points = [[500, 800], [500, 80]] }";
    let rivers = features(&drawn(features_text, "land.rivers"), "result", 256);
    let creek = rivers.iter().find(|river| river["properties"]["name"] == "creek").unwrap();
    let line: Vec<[f64; 3]> =
        serde_json::from_value(creek["geometry"]["coordinates"].clone()).unwrap();
    assert!(line.iter().all(|point| (point[0] - 500.0).abs() < CELL_M));
    assert!(line[0][1] > 800.0 - CELL_M && line.is_sorted_by(|a, b| a[2] >= b[2]));
    assert_eq!(creek["properties"]["into"], "sea");
    let land = drawn(features_text, "land").layer("result", &Request::new().size(256)).unwrap();
    let crest = |x: f64| (400..500).map(|y| at(&land, x, y.into())).fold(0.0, f32::max);
    assert!(at(&land, 500.0, 450.0) + 40.0 < crest(330.0).min(crest(670.0)));
}

#[test]
fn a_drawing_that_cannot_be_met_is_refused_with_its_name_and_the_cause() {
    let cases = [
        ("'river', points = [[300, 800], [600, 500], [600, 700], [300, 500], [300, 90]]", "loops"),
        ("'river', points = [[300, 800]]", "too few points"),
        ("'river', points = [[20, 20], [60, 20]]", "dry land"),
        ("'river', points = [[0.3, 0.8], [0.3, 0.1]]", "degrees or kilometres"),
        ("'ridge', points = [[5000, 800], [6000, 800]]", "outside the world"),
        ("'coast', points = [[200, 200], [400, 400], [400, 200], [200, 400]]", "crosses itself"),
        (
            "'river', points = [[500, 800], [500, 90]] }\nt = { kind = 'site', points = [500, 400]",
            "through the site `t`",
        ),
    ];
    for (keys, cause) in cases {
        let nodes = nodes(&format!("{ISLE}\nodd = {{ kind = {keys} }}"), "");
        let built =
            world(&nodes, "land").and_then(|world| world.layer("result", &Request::new().size(8)));
        let error = built.unwrap_err();
        let text = error.to_string();
        assert!(
            error.kind() == ErrorKind::Input && text.contains("`odd`") && text.contains(cause),
            "{text}"
        );
    }
}
