//! `landwright inspect`: the facts of an elevation file, as stored.

use landwright_core::Result;
use landwright_core::files::{MAX_INPUT_BYTES, read_file};
use landwright_formats::{ReadOptions, Statistics, read_elevation, sidecar_extensions};
use landwright_graph::InputFile;
use serde_json::json;

#[derive(clap::Args)]
pub struct Arguments {
    /// A GeoTIFF, SRTM .hgt, Esri ASCII, PNG, RAW or EXR file
    heightmap: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { heightmap, json }: &Arguments) -> Result<String> {
    let file = InputFile::open(heightmap, sidecar_extensions(heightmap), &|path| {
        read_file(path.as_ref(), MAX_INPUT_BYTES)
    })?;
    let elevation =
        read_elevation(heightmap, &file.bytes, &ReadOptions::default(), &mut |extension| {
            Ok(file.sidecar(extension))
        })?;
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
