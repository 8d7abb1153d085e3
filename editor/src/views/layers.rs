//! Any output of a node, in the views that its kind declares.

use super::Window;
use crate::model::Model;
use landwright_core::{Error, Result};
use landwright_field::{Engine, Key};
use landwright_values::{Described, Look, Shown, View};
use serde_json::json;

/// Samples across the look at a field that sets its colours, and across a preset's picture.
const OVERVIEW: u64 = 128;
const SAMPLE: u64 = 192;

/// In the first of its views that is among `wanted`. A head that is a table gains the world's notes.
pub fn show(
    model: &Model,
    (stamp, window): (&str, &Window),
    wanted: &[View],
    engine: &Engine,
) -> Result<Shown> {
    let grid = &window.grid(model)?;
    let (layer, outputs) = (model.layer(stamp)?, &model.evaluator.graph().outputs);
    let look = Look {
        grid,
        frame: model.evaluator.frame(),
        engine,
        key: Key::default().with(stamp),
        overview: Window::whole(model, OVERVIEW).grid(model)?,
        is_ground: layer.name.ends_with(".height")
            || outputs.iter().any(|output| output.name == "height" && model.stamp(output) == stamp),
    };
    let shown = layer.kind.about().show(&model.evaluator.value(layer, engine)?, wanted, &look);
    let mut shown = shown
        .ok_or_else(|| Error::input("this layer cannot be shown here", "choose another"))??;
    if shown.head.is_object() {
        shown.head["notes"] = json!(model.evaluator.notes());
    }
    Ok(shown)
}

/// The whole of a town's plan for `players`, or else of the output `preview` or `level`.
pub fn sample(model: &Model, engine: &Engine) -> Result<Shown> {
    let outputs = &model.evaluator.graph().outputs;
    let named = |name: &str| outputs.iter().find(|output| output.name == name);
    let output = ["players", "preview", "level", "height"]
        .into_iter()
        .find_map(named)
        .ok_or_else(Error::cancelled)?;
    let wanted: &[View] =
        if output.name == "players" { &[View::Sheet] } else { &[View::Raster, View::Thumbnail] };
    show(model, (&model.stamp(output), &Window::whole(model, SAMPLE)), wanted, engine)
}

/// For each layer, what lies at the window's first sample.
pub fn probe(model: &Model, stamps: &[String], window: &Window, engine: &Engine) -> Result<Shown> {
    let read = |stamp: &String| Ok(show(model, (stamp, window), &[View::Readout], engine)?.head);
    stamps.iter().map(read).collect::<Result<serde_json::Value>>().map(Shown::from)
}
