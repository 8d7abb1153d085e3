//! Reads the features that are drawn in a recipe.

use landwright_core::Result;
use landwright_formats::{Feature, FeatureKind};
use landwright_graph::ParamKind;
use landwright_graph::argument::{as_number, number, pair, points};
use landwright_graph::document::Entry;

pub fn read(entry: &Entry) -> Result<Vec<Feature>> {
    if entry.item.is_array_of_tables() {
        return Err(entry.expected("[nodes.NODE.features.NAME], in single brackets, for each"));
    }
    let table = entry.table()?;
    Feature::check_count(table.entries.len()).map_err(|error| error.at(entry.key_at.location()))?;
    table.entries.iter().map(feature).collect()
}

fn feature(entry: &Entry) -> Result<Feature> {
    let table = entry.table()?;
    table.allow("a feature", &["kind", "points", "height", "width", "wall_angle"])?;
    let required = |key: &str, example: &str| {
        let missing = || {
            let help = format!("add a line such as `{key} = {example}`");
            table.at.error(format!("the feature `{}` has no `{key}`", entry.key), help)
        };
        table.get(key).ok_or_else(missing)
    };
    let metres = |key: &str, hard: (f64, f64)| {
        table
            .get(key)
            .map(|entry| {
                Ok(number(entry, entry.item.as_value(), ParamKind::Number, Some(hard))? as f32)
            })
            .transpose()
    };
    let kind = required("kind", "\"river\"")?;
    let places = required("points", "[[1000, 2000], [3000, 2500]]")?;
    let anywhere = Some((-Feature::FURTHEST_M, Feature::FURTHEST_M));
    let is_one_point =
        places.item.as_array().and_then(|list| list.get(0)).and_then(as_number).is_some();
    Ok(Feature {
        name: entry.key.into(),
        kind: FeatureKind::named(kind.text("the name of a kind, in quotes")?)
            .map_err(|error| error.at(kind.at.location()))?,
        points_m: if is_one_point {
            vec![pair(places, anywhere)?]
        } else {
            points(places, anywhere)?
        },
        height_m: metres("height", (-Feature::HIGHEST_M, Feature::HIGHEST_M))?,
        width_m: metres("width", (0.0, Feature::FURTHEST_M))?,
        wall_degrees: metres("wall_angle", (5.0, 89.0))?,
        profile_m: Vec::new(),
        is_optional: false,
        at: entry.key_at.location(),
    })
}
