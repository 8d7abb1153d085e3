//! Tables of biomes, paint, and their files.

use crate::{at, output, refusal, world};
use landwright::{Recipe, Request, World};
use std::fs;

/// The name at each sample of the output `result`, as its files give them.
fn names(world: &World, size: usize) -> Vec<String> {
    let folder = tempfile::TempDir::new().unwrap();
    world.write(&Request::new().size(size), &folder).unwrap();
    let manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path().join("world.json")).unwrap()).unwrap();
    let bytes = fs::read(folder.path().join("result.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let (palette, mut indices) = (reader.info().palette.clone().unwrap(), vec![0; size * size]);
    assert_eq!(reader.next_frame(&mut indices).unwrap().color_type, png::ColorType::Indexed);
    let name = |&index: &u8| {
        let (entry, [red, green, blue]) = (
            &manifest["legends"]["result"][usize::from(index)],
            palette.as_chunks().0[usize::from(index)],
        );
        assert_eq!(entry["color"], format!("#{red:02x}{green:02x}{blue:02x}"));
        entry["name"].as_str().unwrap().to_owned()
    };
    indices.iter().map(name).collect()
}

fn only(keys: &str) -> String {
    names(&world(&format!("it = {{ op = 'biomes', roughness = 0, {keys} }}"), "it").unwrap(), 1)
        .remove(0)
}

#[test]
fn real_climates_get_their_biomes() {
    for (temperature, rain, biome) in [
        (27, 2300, "tropical_rainforest"),
        (27, 800, "savanna"),
        (22, 20, "desert"),
        (17, 400, "shrubland"),
        (10, 1000, "temperate_forest"),
        (10, 3000, "temperate_rainforest"),
        (8, 350, "grassland"),
        (0, 500, "taiga"),
        (-8, 250, "tundra"),
        (-30, 100, "ice"),
    ] {
        assert_eq!(
            only(&format!("height = 100, temperature = {temperature}, rain = {rain}")),
            biome
        );
    }
    for (keys, biome) in [
        ("height = -1", "sea"),
        ("height = 2", "beach"),
        ("height = 1900", "ice"),
        ("height = 500, lake_depth = 3", "lake"),
        ("height = -40, water = 0", "desert"),
        ("height = 200, moisture = 0.6", "temperate_forest"),
    ] {
        assert_eq!(only(keys), biome, "{keys}");
    }
}

#[test]
fn moisture_falls_with_the_distance_from_water() {
    let nodes =
        "it = { op = 'biomes', height = 200, water = 'x < 100', cell_size = 10, roughness = 0 }";
    let mut row = names(&world(nodes, "it").unwrap(), 100)[..100].to_vec();
    row.dedup();
    assert_eq!(row, ["temperate_rainforest", "temperate_forest", "grassland", "desert"]);
}

const TABLE: &str = "[nodes.it]\nop = 'biomes'\nheight = 100\ntemperature = '0.06 * x - 20'\nrain = '3 * y'\nroughness = 0
    [nodes.it.table]
    frost = { color = '#ffffff', temperature = [-10, 0] }
    'dry <land>' = { color = '#ccaa66', temperature = [0, 30], rain = [0, 500] }
    wood = { color = '#226622', temperature = [0, 30], rain = [500, 2000] }";

#[test]
fn a_table_of_one_s_own_holds_out_to_any_value() {
    let names = names(&world(TABLE, "it").unwrap(), 10);
    assert_eq!([0, 9, 99].map(|sample| names[sample].as_str()), ["frost", "wood", "dry <land>"]);
}

#[test]
fn a_faulty_table_is_refused_with_the_cause() {
    for (old, new, cause) in [
        (
            "[500, 2000]",
            "[600, 2000]",
            "gap: no biome for temperature 0 to 30 °C and rain 500 to 600 mm/yr",
        ),
        ("[0, 500]", "[0, 2000]", "`wood` is never chosen"),
        ("[-10, 0]", "[263, 273]", "not a range of temperature for `frost`"),
        ("[-10, 0]", "[0, -10]", "write [low, high]"),
        ("color = '#ffffff', ", "", "`frost` has no `color`"),
        ("rain = '3 * y'", "", "needs `rain`"),
        ("roughness = 0", "method = 'height'", "two tables"),
    ] {
        let text = refusal(&TABLE.replace(old, new));
        assert!(text.contains(cause), "{text}");
    }
    assert!(
        refusal(&TABLE.replace("500", "0.5").replace("2000", "2")).contains("looks like metres")
    );
}

const COVER: &str = "cover = { op = 'biomes', height = 'y - 200', top = 800 }";

#[test]
fn paint_covers_its_mask_and_spares_the_sea() {
    let paint = |keys: &str| {
        format!("{COVER}\nit = {{ op = 'paint', biomes = 'cover', mask = 'x > 500', {keys} }}")
    };
    let (plain, painted) =
        (output(COVER, "cover"), output(&paint("biome = 'ash', color = '#333333'"), "it"));
    let ash = plain.values.iter().copied().fold(0.0, f32::max) + 1.0;
    assert_eq!(
        [(700.0, 700.0), (700.0, 100.0), (300.0, 700.0)].map(|(x, y)| at(&painted, x, y)),
        [ash, 0.0, at(&plain, 300.0, 700.0)]
    );
    assert!(refusal(&paint("biome = 'tiaga'")).contains("did you mean `taiga`"));
}

#[test]
fn a_written_picture_paints_its_own_biomes_back() {
    let folder = tempfile::TempDir::new().unwrap();
    let original = world(COVER, "cover").unwrap();
    original.write(&Request::new().size(50), &folder).unwrap();
    let recipe = "format = 1\nworld.extent = 1000\noutputs.result = 'it'
        nodes.low = { op = 'biomes', height = 1 }
        nodes.it = { op = 'paint', biomes = 'low', path = 'result.png' }";
    fs::write(folder.path().join("again.toml"), recipe).unwrap();
    let again = World::new(&Recipe::open(folder.path().join("again.toml")).unwrap()).unwrap();
    assert_eq!(names(&again, 50), names(&original, 50));
}
