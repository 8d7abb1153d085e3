//! `landwright inspect`: the facts of an elevation file, as stored.

use landwright_core::files::{MAX_INPUT_BYTES, read_file};
use landwright_core::{Error, Result};
use landwright_elevation::{ELEVATION_FILES, sources};
use landwright_formats::{ReadOptions, Statistics};
use landwright_graph::{InputFile, Resolver};
use serde_json::json;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
    /// An elevation file or a heightmap
    heightmap: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { heightmap, json }: &Arguments) -> Result<String> {
    let disk: Resolver = Arc::new(|path: &str| read_file(path.as_ref(), MAX_INPUT_BYTES));
    let files = InputFile::open_all(std::slice::from_ref(heightmap), ELEVATION_FILES, &disk)?;
    let elevation = match &sources(&files)?[..] {
        [only] => only.read(&ReadOptions::default())?,
        all => {
            let message = format!("`{heightmap}` holds {} elevation files", all.len());
            return Err(Error::input(message, "unzip it, and name one"));
        }
    };
    let Statistics { width, height, min, max, mean, nodata_count } = elevation.statistics();
    let facts = json!({ "width": width, "height": height, "min": min, "max": max, "mean": mean, "nodata_count": nodata_count });
    if *json {
        return Ok(format!("{facts:#}\n"));
    }
    let shown = |value: &serde_json::Value| {
        value.as_f64().map_or("none".into(), |number| ((number * 1e4).round() / 1e4).to_string())
    };
    Ok(facts
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| format!("{name:<14}{}\n", shown(value)))
        .collect())
}
