//! The recipe of a region around a place on a planet.

use super::node_of;
use crate::{Recipe, World};
use landwright_core::{Error, Result};
use toml_edit::{Array, Item, Table, value};

/// What `region` takes as `settlements` does.
const LAND: [&str; 8] =
    ["land", "height", "water", "rivers", "biomes", "fertility", "woods", "wilds"];

/// The name of the node that a recipe gets, if it has no `region`.
const ADDED: &str = "site_region";

impl World {
    /// `port` gives the planet's atlas.
    pub(super) fn region(&self, port: &str, degrees: [f64; 2], extent_m: f64) -> Result<Recipe> {
        let mut own = self.recipe.inner.settled(self.evaluator.graph().seed);
        own["world"]["center"] =
            value(Array::from_iter(degrees.map(|angle| (1e4 * angle).round() / 1e4)));
        own["world"]["extent"] = value(extent_m.round());
        own.remove("build");
        if node_of(&own, "region").is_none() {
            let settlements = node_of(&own, "settlements").ok_or_else(|| {
                Error::input(
                    "this planet's atlas cannot be carried to a region",
                    "end it with a `region` node",
                )
            })?;
            let mut node = Table::from_iter([("op", "region"), ("atlas", port)]);
            node.extend(
                LAND.into_iter()
                    .filter_map(|key| Some((key, settlements.get(key)?.as_value()?.clone()))),
            );
            own["nodes"][ADDED] = if own["nodes"].is_table() {
                Item::Table(node)
            } else {
                value(node.into_inline_table())
            };
        }
        let inner =
            landwright_graph::Recipe::parse("the recipe of a region", own.to_string().as_bytes())?;
        Ok(Recipe { inner, ..self.recipe.clone() })
    }
}
