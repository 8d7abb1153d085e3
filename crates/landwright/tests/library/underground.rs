//! Levels and volumes, from recipes to files.

use landwright::{Recipe, Request, World};
use serde_json::Value;
use std::fs;
use tempfile::TempDir;

fn build(recipe: &Recipe, request: Request) -> TempDir {
    let folder = TempDir::new().unwrap();
    World::new(recipe).unwrap().write(&request, &folder).unwrap();
    folder
}

fn json(folder: &TempDir, name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.path().join(name)).unwrap()).unwrap()
}

fn level(preset: &str, seed: u64) -> Recipe {
    Recipe::preset(preset)
        .unwrap()
        .seed(seed)
        .set(r#"formats.level=["tmj", "txt", "json"]"#)
        .unwrap()
}

fn floor(map: &Value) -> Vec<bool> {
    let layer = map["layers"].as_array().unwrap().iter().find(|layer| layer["name"] == "floor");
    layer.unwrap()["data"].as_array().unwrap().iter().map(|tile| tile != 0).collect()
}

#[test]
fn the_presets_have_their_share_of_floor_in_every_file() {
    for (preset, seed) in [("dungeon", 2), ("dungeon", 3), ("cavern", 2), ("cavern", 3)] {
        let folder = build(&level(preset, seed), Request::new());
        let floor = floor(&json(&folder, "level.tmj"));
        let share = floor.iter().filter(|&&is_open| is_open).count() as f64 / (64.0 * 48.0);
        assert!((0.1..0.8).contains(&share), "{preset} is {share} floor");
        let text = fs::read_to_string(folder.path().join("level.txt")).unwrap();
        let typed = text.lines().take(48).flat_map(str::chars).map(|tile| !"# ".contains(tile));
        assert_eq!(typed.collect::<Vec<_>>(), floor);
    }
}

#[test]
fn a_window_of_a_level_is_its_crop() {
    let recipe = level("dungeon", 5);
    let [whole, part] = [Request::new(), Request::new().window(10, 7, 20, 9)]
        .map(|request| floor(&json(&build(&recipe, request), "level.tmj")));
    assert_eq!(part, Vec::from_iter((7..16).flat_map(|y| whole[64 * y + 10..][..20].to_vec())));
}

#[test]
fn doors_of_a_tabletop_stand_on_door_tiles() {
    let recipe = level("dungeon", 4).set("export.uvtt.pixels=8").unwrap();
    let folder = build(&recipe, Request::new().export("uvtt"));
    let (map, floor) = (json(&folder, "uvtt/level.uvtt"), floor(&json(&folder, "level.tmj")));
    let doors = map["portals"].as_array().unwrap();
    assert!(doors.len() > 5);
    for door in doors {
        let [x, y] = ["x", "y"].map(|axis| door["position"][axis].as_f64().unwrap() as usize);
        let sides = [64 * y + x - 1, 64 * y + x + 1, 64 * (y - 1) + x, 64 * (y + 1) + x];
        assert!(floor[64 * y + x] && sides.iter().filter(|&&side| floor[side]).count() == 2);
    }
}

#[test]
fn a_density_of_height_adds_rock_at_that_height() {
    let height_of = |density: &str| {
        let text = format!(
            r#"format = 1
            world.extent = 16
            nodes.rock = {{ op = "volume", height = 0.2, cell_size = 1, lump_height = 0, depth = 4, density = "{density}", reach = 9 }}
            nodes.mesh = {{ op = "isosurface", volume = "rock" }}
            outputs.rock = "mesh""#
        );
        let folder = build(&Recipe::parse(&text).unwrap(), Request::new().export("vox"));
        let manifest = json(&folder, "vox/manifest.json");
        manifest["size"]["up"].as_i64().unwrap()
    };
    assert_eq!(height_of("9 * (z < 5)") - height_of("0 * z"), 5);
}

#[test]
fn a_gltf_of_a_volume_has_its_plants() {
    let text = "format = 1
        world.extent = 64
        nodes.ground = { op = 'expr', expr = 9 }
        nodes.rock = { op = 'volume', height = 'ground', cell_size = 2 }
        nodes.mesh = { op = 'isosurface', volume = 'rock' }
        nodes.woods = { op = 'scatter', height = 'ground', species = ['beech'], clearings = 0 }
        outputs = { height = 'ground', rock = 'mesh', plants = 'woods' }";
    let request = Request::new().size(32).only(["height"]).export("gltf");
    let folder = build(&Recipe::parse(text).unwrap(), request);
    let file = fs::read(folder.path().join("gltf/terrain.glb")).unwrap();
    assert!(["beech", "rock"].iter().all(|name| String::from_utf8_lossy(&file).contains(name)));
}

/// Flat ground with a village, trees, and a volume in its north-west.
fn part_volume() -> Recipe {
    let text = "format = 1
        world.extent = 256
        nodes.ground = { op = 'expr', expr = '9 + x / 100' }
        nodes.rock = { op = 'volume', height = 'ground', cell_size = 2, center = [40, 200], extent = 48 }
        nodes.mesh = { op = 'isosurface', volume = 'rock' }
        nodes.streets = { op = 'streets', height = 'ground', population = 30, center = [160, 90] }
        nodes.houses = { op = 'buildings', town = 'streets' }
        nodes.woods = { op = 'scatter', height = 'ground', species = ['beech'], spacing = 30, clearings = 0 }
        outputs = { height = 'ground', rock = 'mesh', plants = 'woods' }
        export.town = 'houses'";
    Recipe::parse(text).unwrap()
}

#[test]
fn a_gltf_has_the_land_around_a_volume_with_its_town_and_its_plants() {
    let folder = build(&part_volume(), Request::new().size(64).only(["height"]).export("gltf"));
    let glb = fs::read(folder.path().join("gltf/terrain.glb")).unwrap();
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let document: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let mesh = |start: &str| {
        let mut meshes = document["meshes"].as_array().unwrap().iter();
        &meshes.find(|it| it["name"].as_str().unwrap().starts_with(start)).expect(start)["primitives"]
            [0]
    };
    let words = |accessor: &Value| {
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let view = &document["bufferViews"]
            [number(&document["accessors"][number(accessor)]["bufferView"])];
        glb[28 + length + number(&view["byteOffset"])..][..number(&view["byteLength"])]
            .as_chunks()
            .0
    };
    let places = |start: &str| -> Vec<[f32; 3]> {
        let words = words(&mesh(start)["attributes"]["POSITION"]);
        words.as_chunks().0.iter().map(|point| point.map(f32::from_le_bytes)).collect()
    };
    assert!(!places("town").is_empty() && !places("beech").is_empty());
    assert!(
        places("rock").iter().all(|[x, _, z]| (x + 88.0).abs() < 26.0 && (z + 72.0).abs() < 26.0)
    );

    // Seen from above, the ground covers all but the volume, less a cell along each of its walls.
    let (ground, corners) = (places("terrain"), words(&mesh("terrain")["indices"]));
    let area = |corners: &[[u8; 4]]| {
        let [a, b, c] = [0, 1, 2].map(|at| ground[u32::from_le_bytes(corners[at]) as usize]);
        0.5 * ((b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]))
    };
    let covered: f32 = corners.chunks(3).map(area).sum();
    assert!((covered - (252.0 * 252.0 - 44.0 * 44.0)).abs() < 1.0, "{covered}");
}

#[test]
fn voxels_of_a_volume_come_with_the_land_around_it() {
    let request = Request::new().size(64).only(["height"]).export("vox");
    let facts = json(&build(&part_volume(), request.clone()), "vox/manifest.json");
    assert_eq!([&facts["size"]["east"], &facts["terrain"]["size"]["east"]], [24, 64]);
    let beside = json(&build(&part_volume(), request.window(40, 40, 9, 9)), "vox/manifest.json");
    assert_eq!(beside["file"], "terrain.vox");
}

/// WorldEdit 7.2 reads no later schematic, and Phaser no compressed layer or separate tileset.
#[test]
fn defaults_are_the_variants_that_most_programs_read() {
    let folder = build(&level("dungeon", 1), Request::new().export("schem"));
    let (packed, mut tags) = (fs::read(folder.path().join("schem/level.schem")).unwrap(), vec![]);
    std::io::copy(&mut flate2::read::GzDecoder::new(&packed[..]), &mut tags).unwrap();
    let version = b"\x03\0\x07Version\0\0\0\x02";
    assert!(tags.starts_with(b"\x0a\0\x09Schematic"));
    assert!(tags.windows(version.len()).any(|tag| tag == version));
    let map = json(&folder, "level.tmj");
    assert!(map["layers"][0]["data"].is_array() && map["tilesets"][0]["image"].is_string());
}
