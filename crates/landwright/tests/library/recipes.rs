//! What a recipe means, however it is written.

use crate::{HILLS, edited, heights, hills};
use landwright::{Layer, Recipe, Request, World};
use std::fs;

fn heights_of(text: &str) -> Layer {
    heights(&Recipe::parse(text).unwrap())
}

#[test]
fn the_way_it_is_saved_or_spelt_changes_nothing() {
    let spellings = [
        format!("\u{feff}{}", HILLS.replace('\n', "\r\n")),
        HILLS.replace('"', "'").replace(" = ", "\t=\t"),
        edited("seed = 7", "seed = \"7\"\nedition = 1"),
        edited("amplitude = 100", "amplitude = \"4 * 25\"\noctaves = 6.0"),
        edited("wavelength = 900", "wavelength = 9e2"),
        edited("height = \"hills\"\narea", "height = \"hills.value\"\narea"),
    ];
    for text in spellings {
        assert!(heights_of(&text) == heights(&hills()), "{text}");
    }
}

#[test]
fn adding_or_reordering_nodes_changes_no_other() {
    let text =
        edited("[nodes.hills]", "[nodes.first]\nop = \"warp\"\ninput = \"hills\"\n[nodes.hills]");
    assert!(heights_of(&text) == heights(&hills()));
}

#[test]
fn the_seed_is_the_callers_or_the_recipes_or_0() {
    assert!(heights(&hills().seed(8)) != heights(&hills()));
    assert!(heights(&hills().seed(8)) == heights_of(&edited("seed = 7", "seed = 8")));
    assert!(heights(&hills().seed(0)) == heights_of(&edited("seed = 7", "")));
    let greatest = edited("seed = 7", &format!("seed = \"{}\"", u64::MAX));
    assert!(heights(&hills().seed(u64::MAX)) == heights_of(&greatest));
}

#[test]
fn an_override_equals_the_edit() {
    let cases = [
        ("hills.wavelength=450", "wavelength = 900", "wavelength = 450"),
        (" hills.gain = .25 ", "amplitude", "gain = 0.25\namplitude"),
        ("hills.fractal=ridged", "amplitude", "fractal = \"ridged\"\namplitude"),
        ("hills.op=simplex", "perlin", "simplex"),
        ("hills.amplitude=min(x, y)", "amplitude = 100", "amplitude = \"min(x, y)\""),
        ("world.extent=3000,1500", "[4000, 2000]", "[3000, 1500]"),
    ];
    for (assignment, old, new) in cases {
        let set = heights(&hills().set(assignment).unwrap());
        assert!(set == heights_of(&edited(old, new)) && set != heights(&hills()), "{assignment}");
    }
}

#[test]
fn the_last_override_holds() {
    let twice = hills().set("hills.amplitude=1").unwrap().set("hills.amplitude=100").unwrap();
    assert!(heights(&twice) == heights(&hills()));
}

#[test]
fn the_build_table_gives_what_a_request_leaves_out() {
    let text = format!("{HILLS}[build]\nsize = 80\nwindow = [1, 2, 30, 20]\noutputs = [\"area\"]");
    let world = World::new(&Recipe::parse(&text).unwrap()).unwrap();
    let shape = |request: Request| {
        let layer = world.layer("height", &request).unwrap();
        (layer.width, layer.height, layer.cell_size_m)
    };
    assert_eq!(shape(Request::new()), (30, 20, 50.0));
    assert_eq!(shape(Request::new().window(0, 0, 5, 6)), (5, 6, 50.0));
    assert_eq!(shape(Request::new().size(40)), (40, 20, 100.0));
    let report = world.write(&Request::new(), tempfile::tempdir().unwrap()).unwrap();
    assert_eq!(report.files, ["area.tif", "recipe.toml", "world.json"]);
}

#[test]
fn the_recipe_as_built_keeps_comments_and_is_its_own_recipe_as_built() {
    let as_built = |recipe: &Recipe, request: Request| {
        let out = tempfile::tempdir().unwrap();
        World::new(recipe).unwrap().write(&request, &out).unwrap();
        fs::read_to_string(out.path().join("recipe.toml")).unwrap()
    };
    let recipe = hills().seed(u64::MAX).set("hills.wavelength=450").unwrap();
    let text = as_built(&recipe, Request::new().size(40).window(3, 4, 10, 12));
    assert!(text.contains("wavelength = 450  # metres"), "{text}");
    assert_eq!(as_built(&Recipe::parse(&text).unwrap(), Request::new()), text);
}
