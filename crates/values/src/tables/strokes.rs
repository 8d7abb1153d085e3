//! Reads the strokes of `sculpt`.

use super::features::{each, line, required};
use landwright_core::{Result, suggest};
use landwright_formats::Feature;
use landwright_graph::ParamKind;
use landwright_graph::argument::number;
use landwright_graph::document::Entry;
use landwright_sketch::sculpt::{Stroke, Tool};
use strum::VariantNames;

pub fn read(entry: &Entry) -> Result<Vec<Stroke>> {
    each(entry, stroke)
}

fn stroke(entry: &Entry) -> Result<Stroke> {
    let table = entry.table()?;
    table.allow("a feature", &["kind", "points", "height", "width"])?;
    let (kind, points_m) = (required(entry, "kind", "\"peak\"")?, line(entry)?);
    let name = kind.text("the name of a kind, in quotes")?;
    let unknown = |_| {
        kind.at.error(
            format!("`kind` cannot be `{name}`"),
            suggest(name, Tool::VARIANTS.iter().copied()),
        )
    };
    if points_m.is_empty() {
        return Err(table
            .at
            .error(format!("the feature `{}` has no points", entry.key), "give it at least one"));
    }
    let at_each_point = |key: &str, hard: (f64, f64)| {
        let Some(entry) = table.get(key) else { return Ok(Vec::new()) };
        let metres =
            |value| number(entry, value, ParamKind::Number, Some(hard)).map(|metres| metres as f32);
        match entry.item.as_array() {
            None => Ok(vec![metres(entry.item.as_value())?; points_m.len()]),
            Some(list) if list.len() == points_m.len() => {
                list.iter().map(Some).map(metres).collect()
            }
            Some(list) => {
                let message =
                    format!("`{key}` has {} numbers, for {} points", list.len(), points_m.len());
                Err(entry.at.error(message, "give one number, or one for each point"))
            }
        }
    };
    Ok(Stroke {
        name: entry.key.into(),
        tool: name.trim().parse().map_err(unknown)?,
        heights_m: at_each_point("height", (-Feature::HIGHEST_M, Feature::HIGHEST_M))?,
        widths_m: at_each_point("width", (0.0, Feature::FURTHEST_M))?,
        points_m,
        at: entry.key_at.location(),
    })
}
