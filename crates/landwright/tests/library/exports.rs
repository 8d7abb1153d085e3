//! Exports of a lopsided marker, decoded by each target's own rules.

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
        .try_fold(Recipe::parse(include_str!("marker.toml"))?, Recipe::set)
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
fn unreal_gets_the_marker_north_first() {
    let built = build("unreal", 256, &[]);
    let (heights, scale, location) =
        (built.picture("unreal/height.png"), built.typed("Scale"), built.typed("Location"));
    assert_eq!((heights.0, heights.1.len()), (253, 253 * 190));
    let place =
        |x: usize, y: usize| [x as f64 * scale[0] / 100.0, 3072.0 - y as f64 * scale[1] / 100.0];
    let weights = "grass forest dirt sand gravel rock mud snow river_bed"
        .split(' ')
        .map(|name| built.picture(&format!("unreal/weight_{name}.png")));
    let weights: Vec<Picture> = weights.collect();
    for (x, y) in (0..253).flat_map(|x| (0..190).map(move |y| (x, y))) {
        let level = f64::from(u16::from_be_bytes(heights.at(x, y).try_into().unwrap()));
        let z_cm = (level - 32768.0) / 128.0 * scale[2] + location[2];
        assert!((z_cm - 100.0 * height_m(place(x, y))).abs() <= scale[2] / 128.0, "{x}, {y}");
        assert_eq!(weights.iter().map(|map| u32::from(map.at(x, y)[0])).sum::<u32>(), 255);
        let from_mesa_m = libm::hypot(place(x, y)[0] - MESA[0], place(x, y)[1] - MESA[1]);
        assert!(
            (200.0..320.0).contains(&from_mesa_m)
                || weights[7].at(x, y)[0] == if from_mesa_m < 200.0 { 255 } else { 0 }
        );
    }
    // The plain falls to the south and the west, and green is south.
    assert_eq!(built.picture("unreal/normal.png").at(200, 30), [125, 134, 255]);
    built.assert_water_is_in_place("unreal", |[x, y, z]| {
        [2048.0 + x / 100.0, 1536.0 - y / 100.0, z / 100.0]
    });
}

#[test]
fn unreal_gets_square_cells_for_any_window() {
    // The last two reach the world's southern edge, which their last components pass.
    for ([x, y, width, height], set) in [
        ([0, 0, 256, 150], "world.margin=0"),
        ([40, 9, 70, 100], "world.margin=0"),
        ([0, 100, 256, 92], "world.margin=0"),
        ([0, 100, 256, 92], "export.unreal.tile=64"),
    ] {
        let request = Request::new().size(256).window(x, y, width as usize, height as usize);
        let built = build_of(
            &marker(&[set, "export.unreal.overlap=true"]).unwrap(),
            &request.only(["height"]).export("unreal"),
        );
        let (facts, scale) = (built.json("unreal/manifest.json"), built.typed("Scale"));
        assert_eq!(scale[0], scale[1]);
        let step_m = scale[0] / 100.0;
        let centre = [(x as f64 + 0.5 * width as f64), 192.0 - (y as f64 + 0.5 * height as f64)];
        let mut least_north_m = f64::INFINITY;
        for tile in facts["tiles"].as_array().unwrap() {
            let name = tile["height"].as_str().unwrap();
            let heights = built.picture(&format!("unreal/{name}"));
            let holes = format!("unreal/{}", name.replace("height", "holes"));
            let holes = built.0.path().join(&holes).exists().then(|| built.picture(&holes));
            let location: [f64; 3] = serde_json::from_value(tile["location"].clone()).unwrap();
            let (columns, rows) = (heights.0, heights.1.len() / heights.0);
            assert_eq!([(columns - 1) % 63, (rows - 1) % 63], [0, 0]);
            for (column, row) in (0..columns).flat_map(|x| (0..rows).map(move |y| (x, y))) {
                let off_m =
                    |at: usize, count: usize| (at as f64 - 0.5 * (count - 1) as f64) * step_m;
                let east_m = 16.0 * centre[0] + location[0] / 100.0 + off_m(column, columns);
                let north_m = 16.0 * centre[1] - location[1] / 100.0 - off_m(row, rows);
                let is_hole = holes.as_ref().is_some_and(|holes| holes.at(column, row)[0] > 0);
                assert_eq!(is_hole, north_m <= -step_m, "{north_m}");
                let level =
                    f64::from(u16::from_be_bytes(heights.at(column, row).try_into().unwrap()));
                let z_m = ((level - 32768.0) / 128.0 * scale[2] + location[2]) / 100.0;
                assert!(is_hole || (z_m - height_m([east_m, north_m])).abs() < 0.02);
                least_north_m = least_north_m.min(north_m);
            }
        }
        assert!(least_north_m < 16.0 * (192 - y - height) as f64 + step_m);
    }
}

fn unity_levels(bytes: &[u8]) -> Vec<u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect()
}

#[test]
fn unity_gets_the_marker_south_first() {
    let built = build("unity", 120, &[]);
    let (levels, size, position) = (
        unity_levels(&built.bytes("unity/height.raw")),
        built.typed("Terrain Size"),
        built.typed("Transform > Position"),
    );
    assert_eq!((levels.len(), size[0], size[2]), (129 * 129, 4096.0, 3072.0));
    for (at, &level) in levels.iter().enumerate() {
        let expected = height_m([(at % 129) as f64 * 32.0, (at / 129) as f64 * 24.0]);
        assert!(
            (f64::from(level) / 65536.0 * size[1] + position[1] - expected).abs()
                <= size[1] / 65536.0
        );
    }
    let [first, second] = ["unity/splat0.png", "unity/splat1.png"].map(|name| built.picture(name));
    assert!(
        first.0 == 128
            && first.1.iter().zip(&second.1).all(|(a, b)| a
                .iter()
                .chain(b)
                .map(|&weight| u32::from(weight))
                .sum::<u32>()
                == 255)
    );
    assert_eq!([second.at(37, 36)[3], second.at(37, 91)[3], second.at(90, 36)[3]], [255, 0, 0]);
    assert_eq!(built.picture("unity/normal.png").at(100, 15), [125, 121, 255]);
    built.assert_water_is_in_place("unity", |[x, y, z]| [x, z, y]);
}

#[test]
fn godot_gets_the_very_samples_and_holes_beyond_them() {
    let built = build("godot", 100, &[]);
    let (own, heights, control) = (
        built.raster("height.tif"),
        built.raster("godot/height.exr"),
        built.raster("godot/control.exr"),
    );
    assert_eq!(heights, own.crop(landwright_core::Rect::sized(128, 128)));
    assert!(
        (0..128 * 128).all(
            |at| (control.values[at].to_bits() & 4 != 0) == (at % 128 >= 100 || at / 128 >= 75)
        )
    );
    assert_eq!(control.at(29, 21).to_bits(), 7 << 27 | 7 << 22);
    let (spacing, corner) = (
        built.typed("Vertex Spacing")[0],
        built.json("godot/manifest.json")["tiles"][0]["position"][0].as_f64().unwrap(),
    );
    assert_eq!((spacing, corner), (40.96, -64.0 * 40.96));
    built.assert_water_is_in_place("godot", |[x, y, z]| {
        [x - corner + 0.5 * spacing, 3072.0 - (z - corner + 0.5 * spacing), y]
    });
}

#[test]
fn godots_steps_put_each_tile_under_its_water_with_no_position_that_is_clamped() {
    let built = build("godot", 256, &["world.extent=25600", "export.godot.tile=128"]);
    let facts = built.json("godot/manifest.json");
    assert_eq!(built.typed("Import Position"), [-128.0, -128.0]);
    assert!(built.1.exports[0].instructions.contains("Leave Vertex Spacing at 1 until"));
    let spacing = built.typed("Vertex Spacing")[0];
    for tile in facts["tiles"].as_array().unwrap() {
        let number = |value: &Value| value.as_f64().unwrap();
        let [x, z] = [0, 1].map(|axis| number(&tile["import_position"][axis]) * spacing);
        let [east, north] = [0, 1].map(|axis| number(&facts["axes"]["origin_m"][axis]));
        let heights = built.raster(&format!("godot/{}", tile["height"].as_str().unwrap()));
        assert!((f64::from(heights.at(0, 0)) - height_m([east + x, north - z])).abs() < 0.01);
    }
}

#[test]
fn each_file_of_an_export_is_known_before_any_work() {
    let woods =
        "\nplants = 'woods'\n[nodes.woods]\nop = 'scatter'\nheight = 'ground'\nspacing = 300";
    let text = include_str!("marker.toml").to_owned() + woods;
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
fn land_past_an_engines_limits_is_scaled_all_over() {
    let built = build("godot", 16, &[]);
    assert_eq!([built.typed("Vertex Spacing")[0], built.typed("Import Scale")[0]], [64.0, 0.25]);
    let built = build("unity", 32, &["ground.expr=5 * x"]);
    assert_eq!(built.typed("Terrain Size"), [1024.0, 20481.0 / 4.0, 768.0]);
}

#[test]
fn tiles_share_their_edges_and_one_range() {
    let (whole, tiled) = (
        build("unity", 129, &["world.extent=4096"]),
        build("unity", 129, &["world.extent=4096", "export.unity.tile=65"]),
    );
    let whole = unity_levels(&whole.bytes("unity/height.raw"));
    for (x, z) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let tile = unity_levels(&tiled.bytes(&format!("unity/height/height_{x}_{z}.raw")));
        assert!(
            (0..65 * 65).all(|at| tile[at] == whole[(64 * z + at / 65) * 129 + 64 * x + at % 65])
        );
    }
    let [south, north, east] =
        ["0_0", "0_1", "1_0"].map(|tile| tiled.picture(&format!("unity/splat0/splat0_{tile}.png")));
    assert!(
        (0..64).all(|at| south.at(at, 0) == north.at(at, 63) && south.at(63, at) == east.at(0, at))
    );

    let [shared, apart] = ["true", "false"].map(|overlap| {
        build(
            "unreal",
            200,
            &[
                "export.unreal.tile=64",
                "export.unreal.range=-50,500",
                &format!("export.unreal.overlap={overlap}"),
            ],
        )
    });
    for layer in ["height", "weight_rock", "normal", "color"] {
        let tile = |built: &Built, place: &str| {
            built.picture(&format!("unreal/{layer}/{layer}_{place}.png"))
        };
        let (own, east, south, cut) = (
            tile(&shared, "x1_y0"),
            tile(&shared, "x2_y0"),
            tile(&shared, "x1_y1"),
            tile(&apart, "x1_y0"),
        );
        assert!(
            (0..64).all(|at| own.at(63, at) == east.at(0, at) && own.at(at, 63) == south.at(at, 0)),
            "{layer}"
        );
        assert!(cut.1.len() == 63 * 63 && (0..63).all(|at| cut.at(at, 62) == own.at(at, 62)));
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
