//! The flags of `generate`, and the files that it writes.

use crate::{COAST, Desk};
use landwright_core::Rect;
use serde_json::json;

#[test]
fn the_default_is_the_island_in_out() {
    let desk = Desk::new();
    let summary = desk.run("generate --window 500,500,8,8");
    let files = [
        "height.png",
        "height.tif",
        "preview.png",
        "recipe.toml",
        "rivers.geojson",
        "water.tif",
        "world.json",
    ];
    for name in files {
        assert!(summary.contains(name) && !desk.read(&format!("out/{name}")).is_empty(), "{name}");
    }
    assert_eq!(desk.json("out/world.json")["cell_size_m"], 61_440.0 / 1024.0);
    let title = desk.run("new island").lines().next().unwrap().to_owned();
    assert!(desk.read("out/recipe.toml").starts_with(title.as_bytes()));
}

#[test]
fn the_manifest_describes_the_files() {
    let desk = Desk::new();
    desk.run("generate coast.toml --size 200 --seed 18446744073709551615 --out deep/down");
    let (manifest, heights) =
        (desk.json("deep/down/world.json"), desk.raster("deep/down/height.tif"));
    let (low, high) = heights.range().unwrap();
    let expected = json!({
        "format": 1, "seed": u64::MAX, "width": 200, "height": 150, "cell_size_m": 40.0,
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&manifest[key], value, "{key}");
    }
    let stated = ["height_min_m", "height_max_m"].map(|key| manifest[key].as_f64().unwrap() as f32);
    assert_eq!((heights.width, heights.height, stated), (200, 150, [low, high]));
    let mut files: Vec<String> = serde_json::from_value(manifest["files"].clone()).unwrap();
    files.sort();
    assert_eq!(files, desk.list("deep/down"));

    for (level, height) in desk.raster("deep/down/height.png").values.iter().zip(heights.values) {
        assert!((level - (height - low) / (high - low) * 65_535.0).abs() < 0.52);
    }
}

#[test]
fn a_window_is_that_crop_of_the_whole() {
    let desk = Desk::new();
    desk.run("generate coast.toml --size 300 --out whole");
    desk.run("generate coast.toml --size 300 --window 61,30,100,75 --out part");
    let crop = desk.raster("whole/height.tif").crop(Rect { x: 61, y: 30, width: 100, height: 75 });
    assert!(desk.raster("part/height.tif") == crop);
}

#[test]
fn a_window_of_an_endless_world_may_be_negative() {
    let desk = Desk::new();
    desk.write(
        "wide.toml",
        "format = 1\nnodes.east = { op = 'expr', expr = 'x' }\noutputs.height = 'east'",
    );
    desk.run("generate wide.toml --set world.endless=true --window -2,-9,3,1");
    assert_eq!(desk.raster("out/height.tif").values, [-90.0, -30.0, 30.0]);
}

#[test]
fn seed_and_set_equal_editing_the_recipe() {
    let desk = Desk::new();
    let edited = COAST
        .replace("seed = 3", "seed = 4")
        .replace("amplitude = 60", "amplitude = 9\ngain = 0.3");
    desk.write("edited.toml", edited);
    desk.run("generate edited.toml --out edited");
    desk.run("generate coast.toml --seed 4 --set hills.amplitude=9 --set hills.gain=0.3 --out set");
    desk.run("generate coast.toml --out plain");
    assert!(desk.read("set/height.tif") == desk.read("edited/height.tif"));
    assert!(desk.read("set/height.tif") != desk.read("plain/height.tif"));
}

#[test]
fn only_limits_the_files_and_the_nodes_that_are_timed() {
    let desk = Desk::new();
    let timed = |only: &str| {
        desk.run(&format!("generate coast.toml --only {only} --out {only} --timings logs/t.json"));
        let timings = desk.json("logs/t.json").as_object().unwrap().clone();
        assert!(timings.values().all(|seconds| seconds.as_f64().unwrap() >= 0.0));
        timings.keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(timed("hills"), ["hills", "write/files"]);
    assert_eq!(timed("shade,hills"), ["hills", "shade", "streams", "write/files"]);
    assert_eq!(desk.list("shade,hills"), ["hills.tif", "recipe.toml", "shade.png", "world.json"]);
}

#[test]
fn a_heightmap_keeps_its_cells_and_only_its_river_beds_are_lowered() {
    let desk = Desk::new();
    desk.write_valley("valley.asc");
    desk.run("generate valley.asc");
    assert_eq!(desk.json("out/world.json")["cell_size_m"], 25.0);
    let (before, after) = (desk.raster("valley.asc"), desk.raster("out/height.tif"));
    assert_eq!((after.width, after.height), (90, 70));
    let pairs = || before.values.iter().zip(&after.values);
    assert!(pairs().all(|(before, after)| after <= before));
    let lowered = pairs().filter(|(before, after)| after < before).count();
    assert!((50..before.values.len() / 5).contains(&lowered), "{lowered}");
}

#[test]
fn controls_are_listed_and_reach_into_a_site() {
    let desk = Desk::new();
    let listed = desk.run("presets island");
    assert!(listed.contains("highest") && listed.contains("2000 to 2000000 m"), "{listed}");
    desk.assert_refuses("generate island --set higest=9", &["--set higest=9", "`highest`"]);

    let people = "[nodes.towns]\nop = 'settlements'\nheight = 'hills + 100'\ncount = 0\ncapitals = 0\ntowns = 0\nresolution = 32\n\
        edits.own = { add = true, name = 'Ash', at = [4000, 3000], population = 60 }\n\
        [nodes.names]\nop = 'names'\natlas = 'towns'\n";
    let land = "format = 1\nworld.extent = 8000\noutputs.height = 'hills'\nparameters.tall = 'hills.amplitude'\n[nodes.hills]\nop = 'simplex'\n";
    desk.write("land.toml", [land, people].concat());
    desk.run("generate land.toml --site Ash --set style=brick --set tall=3 --set streets.block=50 --size 16 --only height");
    let built = String::from_utf8(desk.read("out/recipe.toml")).unwrap();
    assert!(
        ["style = \"brick\"", "amplitude = 3", "block = 50"]
            .iter()
            .all(|line| built.contains(line)),
        "{built}"
    );
    desk.run("generate out/recipe.toml --set order=1 --only height --out again");

    let changes = "[sites.Ash]\nseed = 2\n[sites.Ahs]\nseed = 3\n";
    desk.write("land.toml", [land, people, changes].concat());
    let said = desk.run("generate land.toml --site Ash --size 16 --only height");
    assert!(said.contains("`sites.Ahs` changes nothing") && !said.contains("sites.Ash"), "{said}");
}

#[test]
fn an_area_with_a_cell_writes_the_files_of_its_window() {
    let desk = Desk::new();
    desk.run("generate coast.toml --cell 50 --area 1000,500,2000,1500 --out metres");
    desk.run("generate coast.toml --size 160 --window 20,80,40,30 --out samples");
    for name in desk.list("samples").iter().filter(|name| !name.starts_with('.')) {
        assert_eq!(
            desk.read(&format!("metres/{name}")),
            desk.read(&format!("samples/{name}")),
            "{name}"
        );
    }
    desk.assert_refuses("generate coast.toml --cell 2paces", &["km, mi or ft"]);
}
