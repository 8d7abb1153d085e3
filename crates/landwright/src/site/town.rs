//! The recipe of a settlement: the atlas's own, with the nodes of the preset `town` on top.

use crate::{Recipe, World};
use landwright_core::{Error, Grid, Result};
use landwright_nodes::Preset;
use landwright_society::Atlas;
use landwright_towns::town_bounds;
use landwright_values::Kind;
use std::sync::Arc;
use toml_edit::{Array, DocumentMut, Item, Table, value};

/// This node of the preset and those after it need no other.
const FIRST_NODE: &str = "streets";

/// An atlas, with the name of the port that gives it.
type Named = (String, Arc<Atlas>);

impl World {
    /// The last stage of its atlas, if it has one.
    pub(super) fn atlas(&self) -> Result<Option<Named>> {
        let mut all = Vec::new();
        for port in
            self.evaluator.graph().ports.iter().filter(|port| port.kind == <Arc<Atlas>>::TYPE)
        {
            let value = self.work(|| self.evaluator.value(port, &self.engine))?;
            all.extend(
                Kind::from_value(&value).map(|atlas: Arc<Atlas>| (port.name.clone(), atlas)),
            );
        }
        Ok(all.into_iter().max_by_key(|(_, atlas)| {
            (!atlas.society.name.text().is_empty(), atlas.society.roads.len())
        }))
    }

    /// `id` is a settlement's, perhaps after its kind, or its name.
    pub(super) fn town(&self, id: &str, (port, atlas): &Named) -> Result<Option<Recipe>> {
        let wanted = id.trim().to_lowercase();
        let mut settlements = atlas.society.settlements.iter();
        let found = settlements.find(|own| {
            [
                own.id.to_string(),
                format!("settlement-{}", own.id),
                format!("{}-{}", own.rank, own.id),
                own.name.text().to_lowercase(),
            ]
            .contains(&wanted)
        });
        let Some(settlement) = found.filter(|_| !wanted.is_empty()) else { return Ok(None) };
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
        streets.retain(|key, _| !["height", "water", "population"].contains(&key));
        (streets["atlas"], streets["settlement"]) = (value(port), value(settlement.id as i64));
        for (node, key) in [("preview", "biomes"), ("surface", "biomes"), ("trees", "rivers")] {
            if let Some(source) =
                own.get("outputs").and_then(|outputs| outputs.get(key)).and_then(Item::as_str)
            {
                added["nodes"][node][key] = value(source);
            }
        }
        let frame = self.evaluator.frame();
        let (size, bounds_m) =
            town_bounds(frame, settlement.position_m, settlement.population as usize);
        let whole = frame.grid(size);
        let window = Grid::around(whole.lattice, bounds_m).rect.intersection(&whole.rect);
        added["build"] = Item::Table(Table::new());
        added["build"]["area"] =
            value(Array::from_iter(whole.with_rect(window).bounds_m().map(Array::from_iter)));
        added["build"]["size"] = value(window.width as i64);

        own.retain(|key, _| !["outputs", "formats", "export", "build", "layout"].contains(&key));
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
        Ok(Some(Recipe { inner, ..self.recipe.clone() }))
    }
}
