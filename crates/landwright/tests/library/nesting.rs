//! A recipe that is used as a node in another.

use crate::heights;
use landwright::{Recipe, Request, World};
use std::fs;
use tempfile::TempDir;

const RAMP: &str = "format = 1
parameters = { rise = 'scaled.expr', top = ['noise.amplitude'] }
nodes.scaled = { op = 'expr', expr = 1 }
nodes.noise = { op = 'perlin', wavelength = 300, amplitude = 0 }
nodes.sum = { op = 'expr', expr = 'scaled * x + noise' }
outputs.height = 'sum'";

/// The outer recipe's nodes, beside `parts/ramp.toml`.
fn open(folder: &TempDir, nodes: &str) -> Recipe {
    fs::create_dir_all(folder.path().join("parts")).unwrap();
    fs::write(folder.path().join("parts/ramp.toml"), RAMP).unwrap();
    let path = folder.path().join("outer.toml");
    fs::write(
        &path,
        format!("format = 1\nworld.extent = 400\noutputs.height = 'it'\n[nodes]\n{nodes}"),
    )
    .unwrap();
    Recipe::open(path).unwrap()
}

#[test]
fn it_takes_the_parameters_that_it_shows_even_from_outer_nodes() {
    let folder = TempDir::new().unwrap();
    // The outer `noise` is not the inner one.
    let nodes = "noise = { op = 'expr', expr = 3 }\nit = { op = 'recipe', path = 'parts/ramp.toml', rise = 'noise + 1' }";
    let recipe = open(&folder, nodes);
    assert_eq!(heights(&recipe).values[..2], [20.0, 60.0]);
    assert_eq!(heights(&recipe.set("it.rise=2").unwrap()).values[..2], [10.0, 30.0]);
}

#[test]
fn each_use_has_its_own_noise_unless_they_share_a_salt() {
    let folder = TempDir::new().unwrap();
    for (salt, is_same) in [("b", false), ("a", true)] {
        let used = "op = 'recipe', path = 'parts/ramp.toml', top = 5";
        let nodes = format!(
            "a = {{ {used} }}\nb = {{ {used}, salt = '{salt}' }}\nit = {{ op = 'expr', expr = 'a - b' }}"
        );
        assert_eq!(heights(&open(&folder, &nodes)).values.iter().all(|&z| z == 0.0), is_same);
    }
}

#[test]
fn the_written_recipe_rebuilds_it_and_notices_a_changed_part() {
    let folder = TempDir::new().unwrap();
    let recipe = open(&folder, "it = { op = 'recipe', path = 'parts/ramp.toml', top = 5 }");
    World::new(&recipe)
        .unwrap()
        .write(&Request::new().size(40), folder.path().join("out"))
        .unwrap();
    let written = Recipe::open(folder.path().join("out/recipe.toml")).unwrap();
    assert_eq!(heights(&written).values, heights(&recipe).values);
    fs::write(folder.path().join("parts/ramp.toml"), RAMP.replace("300", "200")).unwrap();
    assert!(World::new(&written).err().unwrap().to_string().contains("changed"));
}

#[test]
fn a_hidden_parameter_and_a_recipe_that_uses_itself_are_refused() {
    let folder = TempDir::new().unwrap();
    for (keys, cause) in [
        ("path = 'parts/ramp.toml', rize = 1", "did you mean `rise`"),
        ("path = 'parts/ramp.toml', top = true", "outer.toml:5"),
        ("path = 'outer.toml'", "without end"),
        ("name = 'ramp'", "no [recipes.ramp]"),
    ] {
        let recipe = open(&folder, &format!("it = {{ op = 'recipe', {keys} }}"));
        let text = World::new(&recipe).err().unwrap().to_string();
        assert!(text.contains(cause), "{text}");
    }
}
