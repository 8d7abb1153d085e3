//! What nodes compute, against answers that are worked out without them.

mod amplify;
mod biomes;
mod classics;
mod climate;
mod close;
mod depth;
mod drawing;
mod drawing_files;
mod edges;
mod endless;
mod formulas;
mod geology;
mod land;
mod landmass;
mod lowlands;
mod materials;
mod noise;
mod planet;
mod rivers;
mod roads;
mod sculpt;
mod search;
mod shaping;
mod shores;
mod small_sizes;
mod surface;
mod water;

use landwright::{Layer, Recipe, Request, Result, World};

const EXTENT_M: f64 = 1000.0;
/// Cells of 10 m.
const SIZE: usize = 100;

/// `nodes` holds lines of `name = { op = ... }`. `reference` becomes the output `result`.
fn world(nodes: &str, reference: &str) -> Result<World> {
    World::new(&Recipe::parse(&format!(
        "format = 1\nworld.extent = {EXTENT_M}\noutputs.result = '{reference}'\n[nodes]\n{nodes}"
    ))?)
}

#[track_caller]
fn output(nodes: &str, reference: &str) -> Layer {
    let layer =
        world(nodes, reference).and_then(|world| world.layer("result", &Request::new().size(SIZE)));
    layer.unwrap_or_else(|error| panic!("{error}"))
}

/// The first output of one node, given the keys of its table.
#[track_caller]
fn node(keys: &str) -> Layer {
    output(&format!("it = {{ {keys} }}"), "it")
}

/// Each sample's x, y and value.
fn samples(layer: &Layer) -> impl Iterator<Item = (f64, f64, f64)> {
    layer.values.iter().enumerate().map(|(index, &value)| {
        let [x, south] = [index % layer.width, index / layer.width]
            .map(|at| (at as f64 + 0.5) * layer.cell_size_m);
        (x, EXTENT_M - south, value.into())
    })
}

#[track_caller]
fn assert_follows(layer: &Layer, tolerance: f64, expected: impl Fn(f64, f64) -> f64) {
    for (x, y, value) in samples(layer) {
        let expected = expected(x, y);
        assert!((value - expected).abs() <= tolerance, "{value} for {expected} at {x}, {y}");
    }
}

fn from_centre(x: f64, y: f64) -> f64 {
    libm::hypot(x - 0.5 * EXTENT_M, y - 0.5 * EXTENT_M)
}

fn smoothstep(from: f64, to: f64, value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    3.0 * t * t - 2.0 * t * t * t
}

/// The features of a vector output.
fn features(world: &World, name: &str, size: usize) -> Vec<serde_json::Value> {
    let bytes = world.file(&format!("{name}.geojson"), &Request::new().size(size)).unwrap();
    serde_json::from_slice::<serde_json::Value>(&bytes).unwrap()["features"]
        .as_array()
        .unwrap()
        .clone()
}

/// The sample under a place.
fn at(layer: &Layer, x: f64, y: f64) -> f32 {
    let [column, row] = [x, EXTENT_M - y].map(|metres| (metres / layer.cell_size_m) as usize);
    layer.values[row * layer.width + column]
}

/// The output `result` of a whole recipe, less its first line, at a size.
fn built(recipe: &str, size: usize) -> Result<Layer> {
    World::new(&Recipe::parse(&format!("format = 1\n{recipe}"))?)?
        .layer("result", &Request::new().size(size))
}

#[track_caller]
fn refusal(nodes: &str) -> String {
    let error = world(nodes, "it")
        .and_then(|world| world.layer("result", &Request::new().size(8)))
        .unwrap_err();
    assert_eq!(error.kind(), landwright::ErrorKind::Input);
    error.to_string()
}
