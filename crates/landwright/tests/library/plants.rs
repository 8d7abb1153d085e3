//! Plants in windows and in exports, and renders.

use crate::exports::height_m;
use landwright::{Recipe, Request, World};
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use tempfile::TempDir;

const WOODS: &str = r#"format = 1
world = { extent = 512, endless = true }
nodes.hills = { op = "simplex", wavelength = 300, amplitude = 12, octaves = 3 }
nodes.trees = { op = "scatter", height = "hills + 6", spacing = 6, stand_size = 90 }
nodes.shrubs = { op = "scatter", height = "hills + 6", under = "trees", species = ["hazel", "rock"], spacing = 5 }
outputs = { plants = "shrubs" }
"#;

/// Each row's x, y, z and yaw.
fn numbers(text: &str) -> Vec<[f64; 4]> {
    text.lines()
        .skip(1)
        .map(|row| [2, 3, 4, 5].map(|column| row.split(',').nth(column).unwrap().parse().unwrap()))
        .collect()
}

#[test]
fn windows_share_out_the_plants_of_the_whole() {
    let world = World::new(&Recipe::parse(WOODS).unwrap()).unwrap();
    let rows = |x: i64, y: i64, width: usize, height: usize| {
        let folder = TempDir::new().unwrap();
        world.write(&Request::new().size(128).window(x, y, width, height), &folder).unwrap();
        fs::read_to_string(folder.path().join("plants.csv"))
            .unwrap()
            .lines()
            .skip(1)
            .map(String::from)
            .collect::<Vec<_>>()
    };
    for (x, y) in [(-50, -40), (90_000_017, 7_000_003)] {
        let (whole, parts) = (
            rows(x, y, 100, 90),
            [rows(x, y, 37, 90), rows(x + 37, y, 63, 1), rows(x + 37, y + 1, 63, 89)].concat(),
        );
        assert!(whole.len() > 1000 && whole.len() == parts.len());
        assert!(BTreeSet::from_iter(whole) == BTreeSet::from_iter(parts));
    }
}

#[test]
fn each_engine_has_the_same_plants_on_its_ground() {
    let text = include_str!("marker.toml").replace("[outputs]", "[nodes.woods]\nop = \"scatter\"\nheight = \"ground\"\nspecies = [\"rock\"]\nspacing = 90\n[outputs]\nplants = \"woods\"");
    let (folder, mut recipe, mut request) = (
        TempDir::new().unwrap(),
        Recipe::parse(&text).unwrap(),
        Request::new().size(256).only(["plants"]).export("obj"),
    );
    for target in ["unreal", "unity", "godot"] {
        (recipe, request) = (
            recipe.set(&format!("export.{target}.texture_size=0")).unwrap(),
            request.export(target),
        );
    }
    World::new(&recipe).unwrap().write(&request, &folder).unwrap();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let own = numbers(&read("plants.csv"));
    assert!(own.len() > 300 && own.iter().all(|&[x, y, ..]| height_m([x, y]) > 0.0));
    for (target, turning) in [("unreal", -1.0), ("unity", -1.0), ("godot", 1.0), ("obj", 1.0)] {
        let (manifest, rows): (Value, _) = (
            serde_json::from_str(&read(&format!("{target}/manifest.json"))).unwrap(),
            numbers(&read(&format!("{target}/plants.csv"))),
        );
        let axes = &manifest["axes"];
        for row in &rows {
            let along = |way: &str| {
                ["x", "y", "z"]
                    .iter()
                    .position(|axis| axes[axis] == way)
                    .map_or(0.0, |axis| row[axis] / axes["units_per_metre"].as_f64().unwrap())
            };
            let at = [
                along("east") + axes["origin_m"][0].as_f64().unwrap(),
                along("north") - along("south") + axes["origin_m"][1].as_f64().unwrap(),
            ];
            let same = own
                .iter()
                .find(|own| (own[0] - at[0]).abs() + (own[1] - at[1]).abs() < 0.01)
                .expect(target);
            assert!(
                (along("up") - height_m(at)).abs() < 1.0
                    && (turning * row[3] - same[3] + 0.5).rem_euclid(360.0) < 1.0,
                "{target}"
            );
        }
        let rocks = &manifest["standing"]["plants"]["species"][0];
        assert!(rocks["count"] == rows.len() && rows.len() + 20 > own.len());
        assert!(
            rocks["models"].as_array().unwrap().iter().all(|name| folder
                .path()
                .join(target)
                .join(name.as_str().unwrap())
                .exists())
        );
    }
}

#[test]
fn too_many_plants_are_refused_at_once() {
    let world =
        World::new(&Recipe::parse(WOODS).unwrap().set("world.extent=1e6").unwrap()).unwrap();
    let error = world.write(&Request::new().size(8), TempDir::new().unwrap()).unwrap_err();
    assert!(
        error.kind() == landwright::ErrorKind::Input && error.to_string().contains("in windows"),
        "{error}"
    );
}

#[test]
fn a_render_is_the_same_at_any_size_and_needs_flat_land() {
    let recipe =
        Recipe::parse(include_str!("marker.toml")).unwrap().set("export.render.pixels=48").unwrap();
    let [small, large] = [8, 64].map(|size| {
        let (folder, request) =
            (TempDir::new().unwrap(), Request::new().size(size).only(["height"]).export("render"));
        World::new(&recipe).unwrap().write(&request, &folder).unwrap();
        fs::read(folder.path().join("render/render.png")).unwrap()
    });
    assert!(small.len() > 1000 && small == large);
    let planet = World::new(&Recipe::preset("planet").unwrap()).unwrap();
    assert!(
        planet.check(&Request::new().export("render")).unwrap_err().to_string().contains("`globe`")
    );
}

fn rendered(sets: &[impl std::fmt::Display]) -> crate::exports::Built {
    let marker = Recipe::parse(include_str!("marker.toml")).unwrap();
    let recipe =
        sets.iter().try_fold(marker.set("export.render.pixels=16").unwrap(), |recipe, set| {
            recipe.set(&format!("export.render.{set}"))
        });
    crate::exports::build_of(
        &recipe.unwrap(),
        &Request::new().size(8).only(["height"]).export("render"),
    )
}

/// The eye, and the way that it faces.
fn stance(built: &crate::exports::Built) -> ([f64; 2], [f64; 3]) {
    let manifest = built.json("render/manifest.json");
    serde_json::from_value(serde_json::json!([manifest["eye"], manifest["ahead"]])).unwrap()
}

#[test]
fn a_camera_looks_where_it_is_told() {
    let (_, ahead) =
        stance(&rendered(&["eye=2000,1000", "eye_height=2", "heading=90", "pitch=30"]));
    assert!(
        ahead.iter().zip([0.866, 0.0, 0.5]).all(|(own, expected)| (own - expected).abs() < 1e-3)
    );
}

#[test]
fn the_printed_settings_give_the_same_view() {
    let chosen = rendered(&["eye_height=1.7"]);
    let printed = String::from_utf8(chosen.bytes("render/README.txt")).unwrap();
    let rows = printed.lines().skip(2).map_while(|line| line.trim().split_once(' '));
    let sets =
        Vec::from_iter(rows.map(|(name, value)| format!("{name}={}", value.replace(' ', ""))));
    assert!(sets.contains(&"eye_height=1.7".into()), "{sets:?}");
    let [(eye, ahead), (same_eye, same_ahead)] = [&chosen, &rendered(&sets)].map(stance);
    assert!(eye.iter().zip(same_eye).all(|(a, b)| (a - b).abs() < 0.06));
    assert!(ahead.iter().zip(same_ahead).all(|(a, b)| (a - b).abs() < 2e-3));
}
