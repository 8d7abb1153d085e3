//! Exports of a lopsided marker, decoded by each target's own rules.

mod engines;

use landwright::{ErrorKind, Options, Recipe, Report, Request, Result, World};
use landwright_core::Raster;
use landwright_formats::{ReadOptions, read_elevation};
use serde_json::Value;
use std::fs;
use tempfile::TempDir;

const MESA: [f64; 2] = [1200.0, 2200.0];

/// The marker's ground.
pub fn height_m([x, y]: [f64; 2]) -> f64 {
    let bump = |[east, north]: [f64; 2], outer: f64, inner: f64| {
        let t = ((outer - libm::hypot(x - east, y - north)) / (outer - inner)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    };
    0.02 * x + 0.05 * y - 40.0 + 300.0 * bump(MESA, 500.0, 250.0)
        - 60.0 * bump([3000.0, 900.0], 400.0, 100.0)
}

fn marker(sets: &[&str]) -> Result<Recipe> {
    let small =
        ["unreal", "unity", "godot"].map(|target| format!("export.{target}.texture_size=16"));
    small
        .iter()
        .map(String::as_str)
        .chain(sets.iter().copied())
        .try_fold(Recipe::parse(include_str!("../marker.toml"))?, Recipe::set)
}

fn unity_levels(bytes: &[u8]) -> Vec<u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
}

pub struct Built(TempDir, Report);

pub fn build(target: &str, size: usize, sets: &[&str]) -> Built {
    build_of(&marker(sets).unwrap(), &Request::new().size(size).export(target))
}

pub fn build_of(recipe: &Recipe, request: &Request) -> Built {
    let folder = TempDir::new().unwrap();
    let report = World::new(recipe).unwrap().write(request, &folder).unwrap();
    Built(folder, report)
}

/// A picture's width, and its pixels.
pub struct Picture(pub usize, pub Vec<Vec<u8>>);

impl Picture {
    pub fn at(&self, x: usize, y: usize) -> &[u8] {
        &self.1[y * self.0 + x]
    }
}

impl Built {
    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).expect(name)
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> Picture {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(self.bytes(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        Picture(
            frame.width as usize,
            bytes.chunks(frame.line_size / frame.width as usize).map(Vec::from).collect(),
        )
    }

    pub fn raster(&self, name: &str) -> Raster {
        read_elevation(name, &self.bytes(name), &ReadOptions::default(), &mut |_| Ok(None))
            .unwrap()
            .samples
    }

    /// The numbers that a dialog is told.
    fn typed(&self, label: &str) -> Vec<f64> {
        let line = self.1.exports[0]
            .instructions
            .lines()
            .find_map(|line| line.trim().strip_prefix(label))
            .unwrap();
        line.split(',').map(|number| number.trim().parse().unwrap()).collect()
    }

    /// The lake lies in its pond, and each river on the ground. `world` undoes the engine's axes.
    fn assert_water_is_in_place(&self, target: &str, world: impl Fn([f64; 3]) -> [f64; 3]) {
        let water = self.json(&format!("{target}/water.json"));
        let points = |list: &Value| -> Vec<[f64; 3]> {
            serde_json::from_value::<Vec<[f64; 3]>>(list.clone())
                .unwrap()
                .into_iter()
                .map(&world)
                .collect()
        };
        let shore = points(&water["lakes"][0]["outline"]);
        assert!(shore.iter().all(|&[x, y, level]| (height_m([x, y]) - level).abs() < 2.0
            && libm::hypot(x - 3000.0, y - 900.0) < 450.0));
        let mapped = self.json("rivers.geojson");
        for (river, line) in
            water["rivers"].as_array().unwrap().iter().zip(mapped["features"].as_array().unwrap())
        {
            let line: Vec<[f64; 3]> =
                serde_json::from_value(line["geometry"]["coordinates"].clone()).unwrap();
            assert_eq!(river["widths"].as_array().unwrap().len(), line.len());
            assert!(
                points(&river["points"])
                    .as_flattened()
                    .iter()
                    .zip(line.as_flattened())
                    .all(|(a, b)| (a - b).abs() < 0.002)
            );
        }
        assert!(water["has_sea"] == true && !water["rivers"][0].is_null());
    }
}

#[test]
fn each_file_of_an_export_is_known_before_any_work() {
    let woods =
        "\nplants = 'woods'\n[nodes.woods]\nop = 'scatter'\nheight = 'ground'\nspacing = 300";
    let text = include_str!("../marker.toml").to_owned() + woods;
    let sets = "unreal.texture_size=4 unity.texture_size=4 godot.texture_size=4 godot.tile=64 obj.levels=2";
    let mut sets = sets.split(' ').map(|set| format!("export.{set}"));
    let land = sets.try_fold(Recipe::parse(&text).unwrap(), |it, set| it.set(&set));
    let level = Recipe::preset("dungeon").unwrap().set("export.uvtt.pixels=8");
    for (recipe, targets) in
        [(land, "unreal unity godot gltf obj stl tiles azgaar vox"), (level, "tmx uvtt gltf schem")]
    {
        let (recipe, request) = (recipe.unwrap(), Request::new().size(32).only([""; 0]));
        for target in targets.split(' ') {
            let request = request.clone().export(target);
            let Built(folder, report) = build_of(&recipe, &request);
            fs::remove_file(folder.path().join("world.json")).unwrap();
            let idle = World::with_options(&recipe, &Options::new().progress(|_, _| false));
            let message = idle.unwrap().write(&request, &folder).unwrap_err().to_string();
            let unnamed = message
                .split_once("    and ")
                .map_or(0, |(_, rest)| rest.split(' ').next().unwrap().parse().unwrap());
            let named = message.matches("no build wrote it").count();
            assert_eq!(named + unnamed, report.exports[0].files.len() + 1, "{message}");
        }
    }
}

#[test]
fn a_strategy_map_goes_to_tiled() {
    let sets = ["players=2", "generations=12", "population=16", "resolution=48", "resources=2"];
    let arena = Recipe::preset("arena").unwrap();
    let arena = sets.iter().try_fold(arena, |it, set| it.set(&format!("arena.{set}"))).unwrap();
    let request = Request::new().size(48).only(["level"]).export("tmx");
    for (rows, columns) in [(0..48, 0..48), (8..20, 5..35)] {
        let window = (columns.start as i64, rows.start as i64, columns.len(), rows.len());
        let built =
            build_of(&arena, &request.clone().window(window.0, window.1, window.2, window.3));
        let (map, tmx) = (built.json("level.tmj"), built.bytes("tmx/level.tmx"));
        let tmx = String::from_utf8(tmx).unwrap();
        let floor = tmx.split("<data encoding=\"csv\">").nth(1).unwrap().split('<').next().unwrap();
        let cells = rows.flat_map(|y| columns.clone().map(move |x| 48 * y + x));
        let expected = cells.map(|cell| map["layers"][0]["data"][cell].to_string());
        assert_eq!(Vec::from_iter(floor.split(',').map(str::trim)), Vec::from_iter(expected));
        assert!(tmx.contains(&format!(r#"width="{}" height="{}""#, window.2, window.3)));
        assert!(window.2 < 48 || tmx.matches("<point/>").count() == 6);
        assert_eq!(built.bytes("tmx/tiles.png"), built.bytes("level.tiles.png"));
    }
}

#[test]
fn a_web_map_and_azgaar_get_the_marker() {
    let built = build("tiles", 256, &[]);
    assert_eq!(built.json("tiles/terrain.json")["maxzoom"], 13);
    let (tile, pixel_m) = (
        built.picture("tiles/terrain/13/4096/4095.png"),
        40_075_016.685_578_49 / f64::from(1 << 21),
    );
    for (x, y) in [(0, 255), (62, 140), (157, 208), (213, 96)] {
        let packed = tile.at(x, y).iter().fold(0.0, |sum, &byte| 256.0 * sum + f64::from(byte));
        assert!(
            (packed / 10.0
                - 1e4
                - height_m([x as f64 + 0.5, 255.5 - y as f64].map(|at| at * pixel_m)))
            .abs()
                < 0.06
        );
    }
    assert_eq!(built.picture("tiles/color/13/4096/4095.png").at(250, 5)[3], 0);
    assert_eq!(built.picture("tiles/color/0/0/0.png").at(128, 127)[3], 255);

    let built = build("azgaar", 128, &["export.height=ponds.height"]);
    let (greys, heights) = (built.picture("azgaar/heightmap.png"), built.raster("height.tif"));
    assert!(
        greys
            .1
            .iter()
            .zip(&heights.values)
            .all(|(grey, &z)| z.abs() < 1.0 || if z > 0.0 { grey[0] >= 49 } else { grey[0] <= 33 })
    );
}

#[test]
fn a_field_is_written_in_each_format() {
    let built = build("azgaar", 40, &["formats.height=exr, raw,R32,tif", "formats.water=png"]);
    let (heights, range) =
        (built.raster("height.tif"), built.json("world.json")["ranges"]["height"].clone());
    assert_eq!(built.raster("height.exr"), heights);
    assert_eq!(
        built.bytes("height.r32"),
        heights.values.iter().flat_map(|z| z.to_le_bytes()).collect::<Vec<_>>()
    );
    let [low, high] = [0, 1].map(|end| range[end].as_f64().unwrap());
    let decoded = unity_levels(&built.bytes("height.raw"))
        .into_iter()
        .map(|level| low + f64::from(level) / 65535.0 * (high - low));
    assert!(
        decoded
            .zip(&heights.values)
            .all(|(a, &b)| (a - f64::from(b)).abs() < (high - low) / 65535.0)
    );
    assert!(
        built.1.files.contains(&"water.png".into()) && !built.0.path().join("water.tif").exists()
    );
}

#[test]
fn the_recipe_as_built_exports_the_same_bytes_on_other_threads() {
    let sets = ["export.unity.tile=33", "export.gltf.chunk=16", "formats.water=exr"];
    let request = "unreal unity godot gltf obj stl tiles azgaar"
        .split(' ')
        .fold(Request::new().size(64), Request::export);
    let [first, second] = [(); 2].map(|()| TempDir::new().unwrap());
    let report = World::new(&marker(&sets).unwrap()).unwrap().write(&request, &first).unwrap();
    let again = World::with_options(
        &Recipe::open(first.path().join("recipe.toml")).unwrap(),
        &Options::new().threads(1).simd("scalar"),
    );
    again.unwrap().write(&Request::new(), &second).unwrap();
    for name in report.exports.iter().flat_map(|export| &export.files).chain(&report.files) {
        assert!(
            fs::read(first.path().join(name)).unwrap()
                == fs::read(second.path().join(name)).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn a_smaller_tile_set_leaves_no_old_tile_and_spares_other_files() {
    let Built(folder, _) = build("unity", 97, &["export.unity.tile=33"]);
    fs::write(folder.path().join("unity/height/mine.txt"), "kept").unwrap();
    World::new(&marker(&[]).unwrap())
        .unwrap()
        .write(&Request::new().size(33).export("unity"), &folder)
        .unwrap();
    assert_eq!(fs::read_dir(folder.path().join("unity/height")).unwrap().count(), 1);
    assert!(!folder.path().join("unity/splat0").exists());
}

#[test]
fn what_cannot_work_is_refused_with_the_nearest_that_does() {
    for (target, size, set, mend) in [
        ("unrael", 64, "world.margin=0", "did you mean `unreal`?"),
        ("blender", 64, "world.margin=0", "`gltf`"),
        ("unity", 64, "export.unity.size=1000", "nearest that works is 1025"),
        ("unity", 64, "export.unity.size=8000", "nearest that works is 8193"),
        ("unity", 4096, "export.unity.tile=33", "set `tile` to 65"),
        ("unreal", 64, "export.unreal.size=1024", "1021, or the recommended 1009"),
        ("unreal", 64, "export.unreal.range=5,5", "[lowest, highest]"),
        ("godot", 64, "export.godot.tile=1000", "nearest that works is 1024"),
        ("godot", 64, "export.godot.size=70000", "is 65536"),
        ("gltf", 8192, "world.extent=4096", "make it 4097 samples wide"),
        ("stl", 1, "world.extent=4096", "make it 2 samples wide"),
        ("obj", 2048, "export.obj.chunk=2", "set `chunk` to 7"),
        ("gltf", 2048, "export.gltf.detail=9", "set `detail` to 8"),
        ("tiles", 64, "export.tiles.zoom=24", "nearest that works is 21"),
        ("stl", 64, "export.unty.size=33", "did you mean `unity`?"),
        ("stl", 64, "export.unity.tiles=33", "did you mean `tile`?"),
        ("stl", 64, "export.materials=ground", "gives materials"),
        ("stl", 64, "formats.height=tiff", "did you mean `tif`?"),
        ("stl", 64, "formats.rivers=exr", "use one of: geojson"),
    ] {
        let world = marker(&[set]).and_then(|recipe| World::new(&recipe));
        let error = world
            .and_then(|world| world.check(&Request::new().size(size).export(target)))
            .unwrap_err();
        assert!(
            error.kind() == ErrorKind::Input && error.to_string().contains(mend),
            "{set}: {error}"
        );
    }
}
