//! The world of one version of the recipe.
//!
//! A node with a fault is left out, with all that needs it, so that the rest can still be seen.

use crate::folder::Folder;
use crate::outline::{Source, describe};
use landwright_core::{Error, Parts, Result};
use landwright_export::{Exportable, Prepared, Sources, prepare};
use landwright_field::{Engine, Key};
use landwright_graph::{Evaluator, Output, Recipe, Type};
use landwright_nodes::NODES;
use landwright_society::Atlas;
use landwright_society::settlements::added_id;
use landwright_values::{Described, Kind, Storage};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::sync::Arc;
use toml_edit::DocumentMut;

/// Past so many entries that are left out, there is no world.
const MOST_LEFT_OUT: usize = 200;

pub struct Model {
    /// Without what is left out.
    pub source: Source,
    pub evaluator: Evaluator,
    sources: Sources,
    /// Every output of the recipe and of its nodes, by its stamp, which changes whenever its value may.
    layers: BTreeMap<String, Output>,
    keys: Vec<Key>,
}

impl Model {
    /// Also returns the faults, but for those that only follow from another.
    pub fn new(
        name: &str,
        text: &str,
        folder: &Folder,
        engine: &Engine,
    ) -> (Option<Self>, Vec<Json>) {
        let (mut text, mut faults, mut gone) =
            (text.trim_start_matches('\u{feff}').to_owned(), Vec::new(), Vec::new());
        for round in 0..MOST_LEFT_OUT {
            let source = Source { name: name.into(), text };
            let error = match check(&source, folder, engine) {
                Ok(Prepared { evaluator, sources, .. }) => {
                    let Ok(keys) = evaluator.keys() else { break };
                    let outputs = evaluator
                        .graph()
                        .ports
                        .iter()
                        .map(|port| (port.key(&keys).to_string(), port.clone()));
                    return (
                        Some(Self { layers: outputs.collect(), keys, source, evaluator, sources }),
                        faults,
                    );
                }
                Err(error) => error,
            };
            let follows = |keys: &Vec<String>| {
                Parts::of(&error).message
                    == match keys[0].as_str() {
                        "nodes" => format!("there is no node `{}`", keys[1]),
                        _ => format!("the recipe has no output `{}`", keys[1]),
                    }
            };
            let keys = source.keys_of(&error).unwrap_or_default();
            if !gone.iter().any(follows) && (round == 0 || keys != ["outputs"]) {
                let mut fault = describe(&error, Some(&source));
                // Lines have moved since the first.
                if round > 0 && fault["file"].is_null() {
                    fault["line"] = Json::Null;
                }
                faults.push(fault);
            }
            let Some(rest) = without(&source.text, &keys) else { break };
            gone.extend((keys.len() > 1).then_some(keys));
            text = rest;
        }
        (None, faults)
    }

    pub fn layer(&self, stamp: &str) -> Result<&Output> {
        self.layers.get(stamp).ok_or_else(Error::cancelled)
    }

    pub fn stamp(&self, output: &Output) -> String {
        output.key(&self.keys).to_string()
    }

    /// That of the heights, the water and the materials together.
    pub fn ground_stamp(&self) -> Option<String> {
        self.stamp_of(&["height", "water", "materials"])
    }

    /// That of the plants and the town, if there are any.
    pub fn standing_stamp(&self) -> Option<String> {
        self.sources.get("plants").or(self.sources.get("town"))?;
        self.stamp_of(&["height", "plants", "town"])
    }

    fn stamp_of(&self, roles: &[&str]) -> Option<String> {
        self.sources.get("height")?;
        let outputs = roles.iter().filter_map(|role| self.sources.get(role));
        Some(
            outputs
                .fold(Key::default(), |key, output| key.with(output.key(&self.keys)))
                .to_string(),
        )
    }

    pub fn has_atlas(&self) -> bool {
        self.evaluator.graph().ports.iter().any(|port| port.kind == <Arc<Atlas>>::TYPE)
    }

    pub fn land<'a>(&'a self, engine: &'a Engine) -> Exportable<'a> {
        Exportable { sources: &self.sources, evaluator: &self.evaluator, engine, sites: None }
    }

    pub fn describe(&self) -> Json {
        let (graph, frame) = (self.evaluator.graph(), self.evaluator.frame());
        let layers = |outputs: &[Output]| -> Json {
            outputs
                .iter()
                .map(|output| {
                    with_kind(
                        json!({ "name": output.name, "stamp": self.stamp(output) }),
                        output.kind,
                    )
                })
                .collect()
        };
        let recipe = crate::outline::tables(&self.source.text);
        let edits = recipe["nodes"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, node)| node["op"] == "settlements")
            .filter_map(|(_, node)| node["edits"].as_object());
        let added = edits
            .flatten()
            .filter(|(_, edit)| edit["add"] == true)
            .map(|(key, _)| (added_id(key).to_string(), key.as_str()));
        json!({
            "extent": frame.extent_m,
            "size": graph.build.size.as_ref().map_or(frame.size, |(size, _)| *size),
            "builtWidth": graph.build.area.as_ref().map_or(frame.extent_m[0], |([low, high], _)| high[0] - low[0]),
            "area": graph.build.area.as_ref().map(|(area, _)| area),
            "isEndless": frame.is_endless,
            "isPlanet": frame.sphere().is_some(),
            "outputs": layers(&graph.outputs),
            "ports": layers(&graph.ports),
            "ground": self.ground_stamp(),
            "standing": self.standing_stamp(),
            "addedTowns": added.collect::<Json>(),
        })
    }
}

/// An output, with all that the page knows of its type.
pub fn with_kind(mut output: Json, kind: Type) -> Json {
    output["type"] = json!(kind.name);
    output["views"] = kind.about().views().into_iter().map(<&str>::from).collect();
    output["isWritable"] = json!(kind.about().storage() != Storage::None);
    output
}

/// As the command line checks it, but within the folder.
pub fn check(source: &Source, folder: &Folder, engine: &Engine) -> Result<Prepared> {
    let recipe = Recipe::parse(&source.name, source.text.as_bytes())?;
    prepare(&recipe, &NODES, &(Arc::new(folder.clone()) as _), engine)
}

/// The text without the entry that `keys` lie in, if a world can do without that.
fn without(text: &str, keys: &[String]) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    match keys {
        // The world goes on without one bad stroke.
        [table, node, list, name, ..] if table == "nodes" && list == "features" => drop(
            document
                .get_mut(table)?
                .get_mut(node)?
                .get_mut(list)?
                .as_table_like_mut()?
                .remove(name)?,
        ),
        [table, name, ..]
            if ["nodes", "outputs", "formats", "export", "build"].contains(&table.as_str()) =>
        {
            drop(document.get_mut(table)?.as_table_like_mut()?.remove(name)?)
        }
        // A recipe needs one output, even while it is only being looked at.
        [table] if table == "outputs" => {
            let name = format!("blank{}", text.len());
            document
                .entry("nodes")
                .or_insert(toml_edit::table())
                .as_table_like_mut()?
                .insert(&name, Some("{ op = 'expr', expr = 0 }")?.parse().ok()?);
            document.get_mut(table)?.as_table_like_mut()?.insert("nothing", toml_edit::value(name));
        }
        _ => return None,
    }
    Some(document.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::views;
    use std::sync::Mutex;

    const CHAIN: &str = r#"format = 1
        [nodes]
        hills = { op = "simplex", amplitude = 300 }
        worn = { op = "stream_power", height = "hills", resolution = 32, steps = 2 }
        filled = { op = "fill", height = "worn" }
        preview = { op = "relief", height = "filled" }
        [outputs]
        preview = "preview"
    "#;

    fn model(text: &str, engine: &Engine) -> (Option<Model>, Vec<Json>) {
        Model::new("my.toml", text, &Folder::new("/nowhere".into()), engine)
    }

    #[test]
    fn a_change_reruns_only_what_lies_downstream() {
        let shared = Engine::default();
        let simulated = |text: &str| {
            let started = Arc::new(Mutex::new(Vec::new()));
            let list = started.clone();
            let watcher = move |node: &str, done: f32| {
                list.lock().unwrap().extend((done == 0.0).then(|| node.to_owned()));
                true
            };
            let engine = Engine { watcher: Some(Arc::new(watcher)), ..shared.clone() };
            views::sample(&model(text, &shared).0.unwrap(), &engine).unwrap();
            ["worn", "filled", "preview"].map(|node| started.lock().unwrap().contains(&node.into()))
        };
        assert_eq!(simulated(CHAIN), [true; 3]);
        assert_eq!(
            simulated(&CHAIN.replace("\"relief\"", "\"relief\", dryness = 1")),
            [false, false, true]
        );
        assert_eq!(simulated(&CHAIN.replace("\"worn\" }", "\"worn + 1\" }")), [false, true, true]);
        assert_eq!(simulated(&CHAIN.replace("steps = 2", "steps = 3")), [true; 3]);
    }

    #[test]
    fn a_fault_lies_on_its_node_and_spares_those_before_it() {
        let (whole, _) = model(CHAIN, &Engine::default());
        let (rest, faults) = model(
            &CHAIN.replace("\"worn\" }", "\"wörn\" }\nloose = { op = \"blur\" }"),
            &Engine::default(),
        );
        let keys: Vec<&Json> = faults.iter().map(|fault| &fault["keys"]).collect();
        assert_eq!(keys, [&json!(["nodes", "filled", "height"]), &json!(["nodes", "loose"])]);
        assert_eq!(faults[0]["line"], 5);
        let ports =
            |model: Option<Model>| model.unwrap().describe()["ports"].as_array().unwrap().clone();
        let (whole, rest) = (ports(whole), ports(rest));
        assert!(
            rest.contains(&whole[1]) && rest.iter().all(|port| port["name"] != "preview.image")
        );
    }
}
