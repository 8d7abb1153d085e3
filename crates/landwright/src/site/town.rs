//! The recipe of a settlement: the atlas's own, with the nodes of the preset `town` on top.

use super::node_of;
use crate::{Recipe, World};
use landwright_core::{Error, Grid, Point, Result};
use landwright_nodes::Preset;
use landwright_society::Settlement;
use landwright_towns::town_bounds;
use toml_edit::{Array, DocumentMut, Item, Table, value};

/// This node of the preset and those after it need no other.
const FIRST_NODE: &str = "streets";

/// A town's trees, each of which grows where the atlas's climate suits it.
const SPECIES: [&str; 10] =
    ["spruce", "pine", "oak", "beech", "birch", "willow", "poplar", "acacia", "palm", "cactus"];

/// Where a town is to be built.
pub(super) struct Seat {
    pub position_m: Point,
    pub population: usize,
    /// That of the node which placed it.
    pub op: &'static str,
    /// What `streets` is told of it.
    pub streets: Table,
}

impl Seat {
    /// `port` gives the atlas.
    pub fn of(port: &str, settlement: &Settlement) -> Self {
        Self {
            position_m: settlement.position_m,
            population: settlement.population as usize,
            op: "settlements",
            streets: Table::from_iter([
                ("atlas", value(port)),
                ("settlement", value(settlement.id as i64)),
            ]),
        }
    }
}

impl World {
    /// `id` is what the user called the settlement.
    pub(super) fn town(&self, id: &str, seat: Seat) -> Result<Recipe> {
        let mut own = self.recipe.inner.settled(self.evaluator.graph().seed);
        let mut added: DocumentMut =
            Preset::find("town")?.text.parse().expect("the preset is TOML");
        let controls = added.remove("parameters");
        added.retain(|key, _| ["nodes", "outputs", "export"].contains(&key));
        let nodes = added["nodes"].as_table_mut().expect("the preset has nodes");
        let mut is_kept = false;
        nodes.retain(|name, _| {
            is_kept |= name == FIRST_NODE;
            is_kept
        });
        let streets = nodes[FIRST_NODE].as_table_mut().expect("a node is a table");
        streets
            .retain(|key, _| !["height", "water", "population", "order", "style"].contains(&key));
        if let Some(placer) = node_of(&own, seat.op).filter(|_| !seat.streets.contains_key("atlas"))
        {
            streets.extend(
                ["land", "height", "water"]
                    .into_iter()
                    .filter_map(|key| Some((key, placer.get(key)?.clone()))),
            );
        }
        streets.extend(seat.streets);
        for (node, key) in [("preview", "biomes"), ("surface", "biomes"), ("trees", "rivers")] {
            if let Some(source) =
                own.get("outputs").and_then(|outputs| outputs.get(key)).and_then(Item::as_str)
            {
                added["nodes"][node][key] = value(source);
            }
        }
        if let Some(climate) = node_of(&own, "biomes")
            .and_then(|biomes| biomes.get("temperature").zip(biomes.get("rain")))
        {
            let trees = &mut added["nodes"]["trees"];
            (trees["temperature"], trees["rain"], trees["species"]) =
                (climate.0.clone(), climate.1.clone(), value(Array::from_iter(SPECIES)));
        }
        for key in ["style", "miles", "font"] {
            if let Some(item) = node_of(&own, "paper_map").and_then(|map| map.get(key)) {
                added["nodes"]["plan"][key] = item.clone();
            }
        }
        // Nothing is farmed in a desert, but what the town waters.
        if let Some(fertility) =
            node_of(&own, seat.op).and_then(|towns| towns.get("fertility")?.as_str())
        {
            let farmed = &mut added["nodes"]["farmed"]["expr"];
            *farmed = value(format!(
                "{} * smoothstep(0.2, 0.5, {fertility})",
                farmed.as_str().unwrap_or_default()
            ));
        }
        let frame = self.evaluator.frame();
        let (size, bounds_m) = town_bounds(frame, seat.position_m, seat.population);
        let whole = frame.grid(size);
        let window = Grid::around(whole.lattice, bounds_m).rect;
        let window = if frame.is_endless { window } else { window.intersection(&whole.rect) };
        added["build"] = Item::Table(Table::new());
        added["build"]["area"] =
            value(Array::from_iter(whole.with_rect(window).bounds_m().map(Array::from_iter)));
        added["build"]["size"] = value(window.width as i64);

        own.retain(|key, _| {
            !["outputs", "formats", "export", "build", "layout", "sites"].contains(&key)
        });
        let nodes = own["nodes"].as_table_like_mut().expect("a checked recipe has nodes");
        nodes.remove("preview");
        if let Some((name, _)) = added["nodes"]
            .as_table()
            .into_iter()
            .flatten()
            .find(|(name, _)| nodes.contains_key(name))
        {
            let message = format!("the town needs the name `{name}` for a node of its own");
            return Err(Error::input(message, "rename yours, and set its `salt` to the old name"));
        }
        for (name, control) in controls.iter().filter_map(Item::as_table).flatten() {
            let target = control["sets"].as_str().and_then(|target| target.split_once('.'));
            let is_kept = target.is_some_and(|(node, _)| added["nodes"].get(node).is_some());
            if is_kept && own.get("parameters").is_none_or(|own| own.get(name).is_none()) {
                own.entry("parameters").or_insert_with(toml_edit::table)[name] = control.clone();
            }
        }
        let inner = landwright_graph::Recipe::parse(
            &format!("the recipe of {id}"),
            format!("{}\n{added}", own.to_string().trim_end()).as_bytes(),
        )?;
        Ok(Recipe { inner, ..self.recipe.clone() })
    }
}
