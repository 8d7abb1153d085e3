//! The recipe that a build writes, and the inputs that it names.

use super::BuildPlan;
use crate::folder::{Folder, Inputs, failed};
use crate::{Recipe, World};
use landwright_core::Result;
use landwright_graph::AsBuilt;
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml_edit::{Item, Value};

/// Where a file that a recipe holds in memory goes among its outputs. Folders stay, since a recipe among them may name others.
pub(super) fn held_name(path: &str) -> String {
    let parts = path.split(['/', '\\', ':']).filter(|part| !matches!(*part, "" | "."));
    parts.fold("inputs".into(), |name, part| name + "/" + if part == ".." { "__" } else { part })
}

/// An item without its comments, its spacing and the order of its keys.
fn meaning(item: &Item) -> serde_json::Value {
    match item.clone().into_value() {
        Ok(Value::InlineTable(table)) => {
            let keys = table.into_iter().map(|(key, it)| (key.to_string(), meaning(&it.into())));
            json!(keys.collect::<BTreeMap<_, _>>())
        }
        Ok(Value::Array(list)) => list.into_iter().map(|it| meaning(&it.into())).collect(),
        Ok(Value::String(text)) => json!(text.value()),
        Ok(Value::Integer(number)) => json!(number.value()),
        Ok(Value::Float(number)) => json!(number.value()),
        Ok(Value::Boolean(flag)) => json!(flag.value()),
        _ => serde_json::Value::Null,
    }
}

impl World {
    /// Its recipe and all that this reads from disk, and those of any world that it is a site of.
    pub(crate) fn inputs(&self) -> Inputs {
        let Recipe { folder, file, files: held, earlier_inputs, .. } = &self.recipe;
        let on_disk = self.evaluator.graph().files().filter(|file| !held.contains_key(&file.path));
        let mut inputs = earlier_inputs.clone();
        on_disk
            .map(|file| folder.join(&file.path))
            .chain(file.clone())
            .for_each(|it| inputs.add(&it));
        inputs
    }

    /// `recipe`, as one that was made from this world: it has no file of its own, and spares this one's.
    pub(crate) fn derived(&self, recipe: Recipe) -> Recipe {
        Recipe { file: None, earlier_inputs: self.inputs(), ..recipe }
    }

    /// The same for every request, however the recipe is laid out and wherever its inputs lie.
    pub(crate) fn id(&self) -> String {
        let graph = self.evaluator.graph();
        let mut document = self.recipe.inner.settled(graph.seed);
        let hashes = BTreeSet::from_iter(graph.files().map(|file| &file.hash));
        for (keys, files) in graph.paths() {
            if let Some(keys) = keys {
                *keys.iter().fold(document.as_item_mut(), |item, key| &mut item[key]) =
                    toml_edit::value(String::from_iter(files.iter().map(|file| &*file.hash)));
            }
        }
        let parts = ["world", "nodes"].map(|key| document.get(key).map(meaning));
        let all = (env!("CARGO_PKG_VERSION"), graph.seed, &self.inexact, parts, hashes);
        blake3::hash(json!(all).to_string().as_bytes()).to_hex()[..24].into()
    }

    pub(crate) fn as_built(
        &self,
        folder: &Folder,
        BuildPlan { view, outputs, exports }: &BuildPlan,
    ) -> Result<String> {
        let graph = self.evaluator.graph();
        let (mut paths, mut hashes) = (Vec::new(), Vec::new());
        for (keys, files) in graph.paths() {
            let moved = files
                .iter()
                .map(|file| self.relocate(&file.path, folder))
                .collect::<Result<_>>()?;
            paths.extend(keys.zip(Some(moved)));
        }
        for file in graph.files() {
            hashes.push((self.relocate(&file.path, folder)?, file.hash.as_str()));
        }
        let outputs: Vec<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
        Ok(self.recipe.inner.as_built(&AsBuilt {
            seed: graph.seed,
            area: view.area,
            size: view.size,
            window: view.window,
            outputs: &outputs,
            exports: &exports.iter().map(|export| export.name).collect::<Vec<_>>(),
            paths,
            hashes,
        }))
    }

    /// The way from `folder` to an input. Its own name stays, even if it is a link: a name can hold a position.
    fn relocate(&self, path: &str, folder: &Folder) -> Result<String> {
        if self.recipe.files.contains_key(path) {
            return Ok(held_name(path));
        }
        let input = Path::new(".").join(&self.recipe.folder).join(path);
        let parent = input.parent().unwrap_or(&input).canonicalize().map_err(failed(&input))?;
        let way: PathBuf = pathdiff::diff_paths(&parent, folder.path()).unwrap_or(parent);
        let way = way.join(input.file_name().unwrap_or_default());
        Ok(way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}
