//! The one recipe that is open, and what all pages are told of it.

use crate::document::Document;
use crate::folder::Folder;
use crate::jobs::Jobs;
use crate::model::{Model, with_kind};
use crate::outline;
use crate::place::Place;
use landwright_core::{Error, Location, Result};
use landwright_export::Target;
use landwright_field::Engine;
use landwright_formats::is_elevation_name;
use landwright_graph::ParamKind;
use landwright_nodes::{NODES, PRESETS, Preset, recipe_for};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, thread};
use strum::VariantNames;
use tokio::sync::watch;

/// Between looks at the files on disk.
const POLLING: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct State {
    pub json: Value,
    model: Option<Arc<Model>>,
    place: Place,
}

pub struct Desk {
    pub folder: Folder,
    pub catalogue: Value,
    pub jobs: Arc<Jobs>,
    pub engine: Engine,
    document: Mutex<Document>,
    state: watch::Sender<State>,
}

/// The recipe's file, and the text that it starts with if there is no such file yet.
fn origin(source: Option<&Path>) -> Result<(PathBuf, String)> {
    let Some(source) = source else { return Ok(("world.toml".into(), String::new())) };
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    if is_elevation_name(&name) || name.to_lowercase().ends_with(".json") {
        landwright::Recipe::open(source)?;
        let text = recipe_for(&[name.into()], |_| fs::read(source))?;
        return Ok((source.with_extension("toml"), text));
    }
    match source.to_str().filter(|word| !word.contains(['.', '/', '\\']) && !source.is_file()) {
        Some(word) => Preset::find(word)
            .map(|preset| (format!("{}.toml", preset.name).into(), preset.text.into())),
        None if source.is_dir() => Ok((source.join("world.toml"), String::new())),
        None => Ok((source.into(), String::new())),
    }
}

impl Desk {
    pub fn open(
        source: Option<&Path>,
        nodes: Value,
        state_folder: Option<PathBuf>,
    ) -> Result<Arc<Self>> {
        let (path, fresh) = origin(source)?;
        let unreadable = |fault| {
            Error::input(
                format!("cannot open its folder: {fault}"),
                "name a recipe in a folder that exists",
            )
            .at(Location::named(path.display().to_string()))
        };
        let root =
            fs::canonicalize(Path::new(".").join(&path).with_file_name("")).map_err(unreadable)?;
        let (file, folder) = (root.join(path.file_name().unwrap_or_default()), Folder::new(root));
        let presets: Value = PRESETS
            .iter()
            .map(|preset| json!({ "name": preset.name, "summary": preset.summary() }))
            .collect();
        let desk = Self {
            document: Mutex::new(Document::open(&file, fresh, state_folder)?),
            catalogue: json!({ "nodes": with_wires(nodes), "presets": presets, "targets": Target::VARIANTS }),
            jobs: Arc::default(),
            engine: Engine::default(),
            state: watch::Sender::default(),
            folder,
        };
        desk.edit(|_| Ok(()))?;
        Ok(Arc::new(desk))
    }

    /// Starts the worker, and the watch on the recipe and its inputs.
    pub fn start(self: &Arc<Self>) {
        let desk = self.clone();
        thread::spawn(move || desk.jobs.clone().work(&desk.engine));
        let desk = self.clone();
        thread::spawn(move || {
            loop {
                thread::sleep(POLLING);
                let mut document = desk.document.lock().unwrap_or_else(PoisonError::into_inner);
                if document.poll() || desk.folder.has_changed() {
                    desk.publish(&mut document);
                }
            }
        });
    }

    /// The recipe's file, which may not exist yet.
    pub fn file(&self) -> PathBuf {
        self.document.lock().unwrap_or_else(PoisonError::into_inner).path().into()
    }

    pub fn states(&self) -> watch::Receiver<State> {
        self.state.subscribe()
    }

    pub fn model(&self) -> Option<Arc<Model>> {
        self.state.borrow().model.clone()
    }

    pub fn history(&self) -> Vec<Value> {
        self.document.lock().unwrap_or_else(PoisonError::into_inner).history()
    }

    pub fn place(&self) -> Place {
        self.state.borrow().place.clone()
    }

    /// It stays where it is if there is no such place.
    pub fn go(&self, mut place: Place) -> Result<()> {
        self.edit(|document| {
            place.recipe(document.text(), &self.folder, &self.engine)?;
            self.state.send_if_modified(|state| {
                state.place = place;
                false
            });
            Ok(())
        })
    }

    /// Nothing else reads or writes the recipe meanwhile.
    pub fn edit<T>(&self, work: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        let mut document = self.document.lock().unwrap_or_else(PoisonError::into_inner);
        let result = work(&mut document);
        self.publish(&mut document);
        result
    }

    fn publish(&self, document: &mut Document) {
        let mut json = document.keep_and_describe();
        self.folder.forget_reads();
        let is_same_file = self.state.borrow().json["file"] == json["file"];
        let mut place = if is_same_file { self.place() } else { Place::default() };
        // An undo may have taken the place away.
        let text = place.recipe(document.text(), &self.folder, &self.engine).unwrap_or_else(|_| {
            place = Place::default();
            document.text().into()
        });
        let (model, faults) = Model::new(&document.name(), &text, &self.folder, &self.engine);
        json["recipe"] = outline::tables(document.text());
        json["siteRecipe"] = place.site.as_ref().map(|_| outline::tables(&text)).into();
        json["place"] = json!(place);
        json["faults"] = faults.into();
        json["world"] = model.as_ref().map(Model::describe).into();
        if model.is_some() {
            json["world"]["title"] = place.name.as_str().into();
        }
        self.state.send_replace(State { json, model: model.map(Arc::new), place });
    }
}

/// The reference, with which parameters take wires and how each output is shown.
fn with_wires(mut nodes: Value) -> Value {
    for (node, spec) in nodes.as_array_mut().into_iter().flatten().zip(NODES.iter()) {
        for (index, param) in spec.params.iter().enumerate() {
            node["params"][index]["takesWire"] =
                json!(matches!(param.kind, ParamKind::Input(_) | ParamKind::Bundle(_)));
        }
        for (index, port) in spec.outputs.iter().enumerate() {
            node["outputs"][index] = with_kind(node["outputs"][index].take(), port.kind);
        }
    }
    nodes
}
