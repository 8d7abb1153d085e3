//! Layers past the eight, in each engine's files.

use crate::exports::build_of;
use landwright::{Recipe, Request};

const MOOR: &str = r##"format = 1
world.extent = 1024
nodes.rocks = { op = "geology", basalt = 0, sandstone = 0, limestone = 0, schist = 0, shale = 0 }
nodes.ground = { op = "expr", expr = "100 + 3 * max(y - 700, 0)" }
nodes.surface = { op = "splat", height = "ground", strata = "rocks" }
nodes.heather = { op = "material", materials = "surface", mask = "x > 700", texture = "heather.png" }
outputs.height = "ground"
export = { materials = "heather", unreal.texture_size = 8, unity.texture_size = 8, godot.texture_size = 8 }
"##;

const PURPLE: [u8; 3] = [140, 100, 128];

#[test]
fn a_layer_of_ones_own_reaches_each_engine_and_kinds_of_rock_those_with_room() {
    let texture = landwright_formats::png_of(&[PURPLE; 60], 10, |pixel| pixel).unwrap();
    let request =
        ["unreal", "unity", "godot"].into_iter().fold(Request::new().size(128), Request::export);
    let built = build_of(&Recipe::parse(MOOR).unwrap().file("heather.png", texture), &request);
    let names = |target: &str| {
        let facts = built.json(&format!("{target}/manifest.json"));
        Vec::from_iter(
            facts["materials"]
                .as_array()
                .unwrap()
                .iter()
                .map(|layer| layer["name"].as_str().unwrap().to_owned()),
        )
        .join(" ")
    };
    let eight = "grass forest dirt sand gravel rock mud snow";
    assert_eq!(
        [names("unreal"), names("godot")],
        [(); 2].map(|()| format!("{eight} granite heather"))
    );
    assert_eq!(names("unity"), format!("{eight} heather"));

    let (cliff, moor) = ([20, 10], [115, 100]);
    let pixel = |name: &str, [x, y]: [usize; 2]| built.picture(name).at(x, y).to_vec();
    assert_eq!(
        [pixel("unreal/weight_granite.png", cliff), pixel("unreal/weight_heather.png", moor)],
        [[255]; 2]
    );
    assert_eq!(
        [pixel("unity/splat1.png", cliff), pixel("unity/splat2.png", moor)],
        [[0, 255, 0, 0], [255, 0, 0, 0]]
    );
    let control = exr_bits(&built.bytes("godot/control.exr"));
    assert_eq!([cliff, moor].map(|[x, y]| control[128 * y + x] >> 27), [8, 9]);
    assert_eq!(
        [pixel("unity/materials/heather_color.png", [3, 3]), pixel("unreal/color.png", moor)],
        [PURPLE; 2]
    );
}

fn exr_bits(bytes: &[u8]) -> Vec<u32> {
    let options = landwright_formats::ReadOptions::default();
    let read =
        landwright_formats::read_elevation("control.exr", bytes, &options, &mut |_| Ok(None));
    read.unwrap().samples.values.iter().map(|value| value.to_bits()).collect()
}
