//! Unreal, Unity and Godot.

use super::*;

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
