//! Views that are made as files are: a level's floor, a table, and an export's picture.

use super::Window;
use crate::changes::{Change, apply};
use crate::folder::Folder;
use crate::model::Model;
use crate::place::world_of;
use landwright::Request;
use landwright_cartography::level::FloorPlan;
use landwright_core::{Error, Result};
use landwright_field::Engine;
use landwright_values::{Format, Kind, Levels, Shown, files_in_memory};
use serde_json::{Map, Value, json};

fn unfit() -> Error {
    Error::input("this layer cannot be shown here", "choose another")
}

/// Its head has all of `level.json`.
pub fn floor(model: &Model, stamp: &str, floor: usize, engine: &Engine) -> Result<Shown> {
    let value = model.evaluator.value(model.layer(stamp)?, engine)?;
    let Levels { make, tiles } = Levels::from_value(&value).ok_or_else(unfit)?;
    let level = make(engine)?;
    let plan = FloorPlan::new(&level, &tiles, &tiles)?;
    let facts: Value = serde_json::from_str(&plan.rooms()).expect("a level writes valid JSON");
    let bytes = plan.floor_png(floor.min(plan.floors() - 1)).or_else(|_| plan.png())?;
    Ok(Shown {
        head: json!({ "kind": "image/png", "level": facts, "notes": model.evaluator.notes() }),
        bytes,
    })
}

/// A gazetteer's rows, with their heading first.
pub fn table(model: &Model, stamp: &str, window: &Window, engine: &Engine) -> Result<Shown> {
    let layer = Some(model.layer(stamp)?)
        .filter(|layer| layer.kind.name == "gazetteer")
        .ok_or_else(unfit)?;
    let (value, place) = (
        model.evaluator.value(layer, engine)?,
        model.evaluator.frame().place.clone().unwrap_or_default(),
    );
    let [text] = files_in_memory(
        (layer.kind, &value),
        (&layer.name, [Format::Csv]),
        (&window.grid(model)?, &place),
        engine,
    )?;
    let mut rows = csv::ReaderBuilder::new().has_headers(false).from_reader(&text[..]);
    Ok(rows.records().flatten().map(|row| row.iter().collect::<Value>()).collect::<Value>().into())
}

pub fn still(
    (model, folder): (&Model, &Folder),
    target: &str,
    settings: &Map<String, Value>,
    engine: &Engine,
) -> Result<Shown> {
    let picture = [("render", "render/render.png"), ("uvtt", "uvtt/level.png")]
        .into_iter()
        .find(|(own, _)| *own == target);
    let (_, picture) = picture.ok_or_else(unfit)?;
    let set = |(key, value): (&String, &Value)| Change::Set {
        keys: vec!["export".into(), target.into(), key.clone()],
        value: value.clone(),
    };
    let text = apply(&model.source.text, &Vec::from_iter(settings.iter().map(set)))?;
    let failed = |fault| Error::failure(format!("cannot keep the picture: {fault}"));
    let scratch = tempfile::tempdir().map_err(failed)?;
    world_of(&text, folder, engine)?
        .write(&Request::new().only([""; 0]).export(target), &scratch)?;
    Ok(Shown {
        head: json!({ "kind": "image/png" }),
        bytes: std::fs::read(scratch.path().join(picture)).map_err(failed)?,
    })
}
