//! The public API, and the recipes that it reads.

mod atlas;
mod chunks;
mod controls;
mod exports;
mod faults;
mod folder;
mod layers;
mod meshes;
mod models;
mod nesting;
mod openworld;
mod plants;
mod recipes;
mod record;
mod stored;
mod surface;
mod underground;
mod worlds;

use landwright::{Layer, Recipe, Request, World};

const HILLS: &str = r#"format = 1
seed = 7

[world]
extent = [4000, 2000]

[nodes.hills]
op = "perlin"
wavelength = 900  # metres
amplitude = 100

[nodes.flow]
op = "drainage"
height = "hills"
resolution = 64

[outputs]
height = "hills"
area = "flow.area"
"#;

fn hills() -> Recipe {
    Recipe::parse(HILLS).unwrap()
}

/// [`HILLS`] with one edit.
#[track_caller]
fn edited(old: &str, new: &str) -> String {
    assert!(HILLS.contains(old), "{old}");
    HILLS.replacen(old, new, 1)
}

fn heights(recipe: &Recipe) -> Layer {
    World::new(recipe).unwrap().layer("height", &Request::new().size(40)).unwrap()
}
