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

#[test]
fn a_nodes_name_alone_gives_its_output_of_the_inputs_name() {
    let shown = |water: &str| {
        let text = format!(
            "format = 1
            nodes.land = {{ op = 'rivers', height = '0.01 * x - 200', resolution = 16 }}
            nodes.cover = {{ op = 'splat', height = 'land', water = '{water}' }}
            outputs.grass = 'cover'"
        );
        let world = World::new(&Recipe::parse(&text).unwrap()).unwrap();
        world.layer("grass", &Request::new().size(16)).unwrap()
    };
    assert_eq!(shown("land"), shown("land.water"));
    assert_ne!(shown("land"), shown("land.height"));
}

#[test]
fn files_in_memory_are_written_so_that_the_recipe_rebuilds() {
    let part = "format = 1\nnodes.it = { op = 'import', path = 'a.r32' }\noutputs.height = 'it'";
    let text =
        "format = 1\nnodes.it = { op = 'recipe', path = 'in/part.toml' }\noutputs.height = 'it'";
    let recipe = Recipe::parse(text).unwrap().file("in/part.toml", part.as_bytes());
    let recipe = recipe.file("in/a.r32", 7_f32.to_le_bytes().repeat(16));
    let folder = tempfile::tempdir().unwrap();
    World::new(&recipe).unwrap().write(&Request::new(), &folder).unwrap();
    let rebuilt = World::new(&Recipe::open(folder.path().join("recipe.toml")).unwrap()).unwrap();
    assert_eq!(rebuilt.layer("height", &Request::new()).unwrap().values, [7.0; 16]);
}

#[test]
fn faults_are_found_before_any_simulation_runs() {
    let cases = [
        ("op = 'rivers', height = 0, drainage = 'flow', resolution = 8", "has no effect"),
        ("op = 'fill', height = 0, resolution = 100000", "too large"),
        ("op = 'rts_map', member = 400", "population"),
        ("op = 'lsystem', axiom = 'A', rules = 'A -> (1,5) B'", "A -> AB"),
        ("op = 'lsystem', axiom = 'A', rules = 'A -> B /* C'", "no end"),
        ("op = 'dunes', height = 0, cell_size = 0.2", "too many"),
        ("op = 'hexes', atlas = 'towns', size = 1", "hexes along a side"),
        ("op = 'names', atlas = 'towns', languages = ['welch']", "no language `welch`"),
    ];
    for (keys, words) in cases {
        let towns = "towns = { op = 'settlements', height = 9 }";
        let text = format!("{HILLS}\n[nodes]\n{towns}\nit = {{ {keys} }}");
        let error = World::new(&Recipe::parse(&text).unwrap()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
