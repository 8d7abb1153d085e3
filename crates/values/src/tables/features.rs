//! Reads the features that are drawn in a recipe.

use landwright_core::{Point, Result};
use landwright_formats::{Feature, FeatureKind};
use landwright_graph::ParamKind;
use landwright_graph::argument::{as_number, number, pair, points};
use landwright_graph::document::Entry;

pub fn read(entry: &Entry) -> Result<Vec<Feature>> {
    each(entry, feature)
}

pub(super) fn each<T>(entry: &Entry, read: fn(&Entry) -> Result<T>) -> Result<Vec<T>> {
    if entry.item.is_array_of_tables() {
        return Err(entry.expected("[nodes.NODE.features.NAME], in single brackets, for each"));
    }
    let table = entry.table()?;
    Feature::check_count(table.entries.len()).map_err(|error| error.at(entry.key_at.location()))?;
    table.entries.iter().map(read).collect()
}

pub(super) fn required<'a>(feature: &Entry<'a>, key: &str, example: &str) -> Result<Entry<'a>> {
    feature.table()?.get(key).cloned().ok_or_else(|| {
        let help = format!("add a line such as `{key} = {example}`");
        feature.key_at.error(format!("the feature `{}` has no `{key}`", feature.key), help)
    })
}

/// Its `points`: a list of them, or just one.
pub(super) fn line(feature: &Entry) -> Result<Vec<Point>> {
    let places = required(feature, "points", "[[1000, 2000], [3000, 2500]]")?;
    let anywhere = Some((-Feature::FURTHEST_M, Feature::FURTHEST_M));
    let is_one_point =
        places.item.as_array().and_then(|list| list.get(0)).and_then(as_number).is_some();
    if is_one_point { Ok(vec![pair(&places, anywhere)?]) } else { points(&places, anywhere) }
}

fn feature(entry: &Entry) -> Result<Feature> {
    let table = entry.table()?;
    table.allow("a feature", &["kind", "points", "height", "width", "wall_angle"])?;
    let metres = |key: &str, hard: (f64, f64)| {
        table
            .get(key)
            .map(|entry| {
                Ok(number(entry, entry.item.as_value(), ParamKind::Number, Some(hard))? as f32)
            })
            .transpose()
    };
    let kind = required(entry, "kind", "\"river\"")?;
    Ok(Feature {
        name: entry.key.into(),
        kind: FeatureKind::named(kind.text("the name of a kind, in quotes")?)
            .map_err(|error| error.at(kind.at.location()))?,
        points_m: line(entry)?,
        height_m: metres("height", (-Feature::HIGHEST_M, Feature::HIGHEST_M))?,
        width_m: metres("width", (0.0, Feature::FURTHEST_M))?,
        wall_degrees: metres("wall_angle", (5.0, 89.0))?,
        profile_m: Vec::new(),
        is_optional: false,
        at: entry.key_at.location(),
    })
}
