//! Settlements, realms, roads, names and maps, as their files show them.

mod closer;
mod edits;
mod guide;
mod holding;
mod names;
mod people;
mod sites;
mod towns;

use landwright::{Recipe, Request, Result, World};
use serde_json::Value;
use std::fs;
use tempfile::TempDir;

struct Country {
    world: World,
    folder: TempDir,
}

/// `list` is saved beside the recipe as `list.txt`.
fn try_country(seed: u64, overrides: &[&str], list: &[u8]) -> Result<Country> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("list.txt"), list).unwrap();
    fs::write(folder.path().join("country.toml"), include_str!("country.toml")).unwrap();
    let recipe = Recipe::open(folder.path().join("country.toml"))?.seed(seed);
    let world = World::new(&overrides.iter().try_fold(recipe, |recipe, set| recipe.set(set))?)?;
    world.write(&Request::new().size(48).only(["settlements", "roads", "realms"]), &folder)?;
    Ok(Country { world, folder })
}

#[track_caller]
fn country(seed: u64, overrides: &[&str]) -> Country {
    try_country(seed, overrides, b"").unwrap_or_else(|error| panic!("{error}"))
}

impl Country {
    fn text(&self, file: &str) -> String {
        let path = self.folder.path().join(file);
        if !path.exists() {
            let output = file.split('.').next().unwrap();
            self.world.write(&Request::new().size(48).only([output]), &self.folder).unwrap();
        }
        fs::read_to_string(path).unwrap()
    }

    fn features(&self, name: &str) -> Vec<Value> {
        flattened(self.text(&format!("{name}.geojson")).as_bytes())
    }

    fn towns(&self) -> Vec<Value> {
        self.features("settlements")
    }

    fn names(&self) -> Vec<String> {
        self.towns().iter().map(|town| town["name"].as_str().unwrap().into()).collect()
    }

    fn has_note(&self, words: &str) -> bool {
        self.world.notes().iter().any(|note| note.contains(words))
    }

    /// The sample of an output under a point, at a size.
    fn sample(&self, output: &str, size: usize, at: &Value) -> f32 {
        let ([x, y], cell_m) = (point(at), 60000.0 / size as f64);
        let window = Request::new().size(size).window(
            (x / cell_m) as i64,
            ((60000.0 - y) / cell_m) as i64,
            1,
            1,
        );
        self.world.layer(output, &window).unwrap().values[0]
    }
}

/// Each feature's properties, with its coordinates as `at`.
fn flattened(geojson: &[u8]) -> Vec<Value> {
    let file: Value = serde_json::from_slice(geojson).unwrap();
    let flat = |feature: &Value| {
        let mut properties = feature["properties"].clone();
        properties["at"] = feature["geometry"]["coordinates"].clone();
        properties
    };
    file["features"].as_array().unwrap().iter().map(flat).collect()
}

fn features(world: &World, output: &str, request: &Request) -> Vec<Value> {
    flattened(&world.file(&format!("{output}.geojson"), request).unwrap())
}

fn line(points: &Value) -> Vec<[f64; 2]> {
    points.as_array().unwrap().iter().map(point).collect()
}

fn point(at: &Value) -> [f64; 2] {
    [0, 1].map(|axis| at[axis].as_f64().unwrap())
}

fn apart(a: &Value, b: &Value) -> f64 {
    libm::hypot(point(a)[0] - point(b)[0], point(a)[1] - point(b)[1])
}
