//! All that a page can ask for.

use crate::changes::Change;
use crate::desk::Desk;
use crate::document::{Edit, Side, Unsent, recipes_beside};
use crate::export::{Order, describe_refusal};
use crate::folder::Folder;
use crate::jobs::Job;
use crate::model::Model;
use crate::outline::describe;
use crate::place::Place;
use crate::socket::Caller;
use crate::views::{self, Window};
use landwright_core::{Error, Result};
use landwright_field::Engine;
use landwright_graph::Resolve;
use landwright_nodes::{Preset, recipe_for};
use landwright_values::{Shown, View};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "lowercase")]
pub enum Call {
    /// `file` is the recipe that the page showed, which another page may have left since.
    Change {
        file: Option<String>,
        #[serde(flatten)]
        edit: Edit,
    },
    Unsent(Unsent),
    Preset {
        name: String,
        seed: u32,
    },
    /// Elevation files of one land, or a map of Azgaar's.
    Import {
        paths: Vec<String>,
    },
    /// A recipe from anywhere, as a dropped file gives it.
    Start {
        name: String,
        text: String,
    },
    /// The names of the folder's other recipes, the latest first.
    Recipes,
    Open {
        name: String,
    },
    Go(Place),
    /// What the latest steps changed, the last first.
    History,
    Undo,
    Redo,
    Save,
    SaveAs {
        name: String,
    },
    Resolve {
        keep: Side,
    },
    Export(Order),
    /// The targets that the order could have.
    Targets(Order),
    /// Shows a folder in the system's file manager.
    Reveal {
        folder: String,
    },
    /// A small picture of a preset.
    Sample {
        name: String,
        seed: u32,
    },
    #[serde(untagged)]
    View(Sight),
}

/// Each names its layers by their stamps, so that it is never answered from a later recipe.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "lowercase")]
pub enum Sight {
    Picture {
        stamp: String,
        window: Window,
    },
    Thumbnail {
        stamp: String,
        window: Window,
    },
    Probe {
        stamps: Vec<String>,
        window: Window,
    },
    Shapes {
        stamp: String,
        window: Window,
    },
    Document {
        stamp: String,
        window: Window,
    },
    Ground {
        stamp: String,
        window: Window,
    },
    Solid {
        stamp: String,
        window: Window,
    },
    Standing {
        stamp: String,
        window: Window,
        level: Option<usize>,
    },
    Materials,
    /// A small picture of the same recipe with another seed.
    Seed {
        seed: u32,
    },
    Floor {
        stamp: String,
        floor: usize,
    },
    Table {
        stamp: String,
        window: Window,
    },
    /// The picture of the target `render` or `uvtt`, with these of its settings.
    Still {
        target: String,
        settings: serde_json::Map<String, serde_json::Value>,
    },
}

impl Sight {
    fn answer(&self, (model, folder): (&Model, &Folder), engine: &Engine) -> Result<Shown> {
        let show =
            |stamp, window, wanted: &[View]| views::show(model, (stamp, window), wanted, engine);
        match self {
            Self::Picture { stamp, window } | Self::Thumbnail { stamp, window } => {
                show(stamp, window, &[View::Raster, View::Thumbnail])
            }
            Self::Probe { stamps, window } => views::probe(model, stamps, window, engine),
            Self::Shapes { stamp, window } => {
                show(stamp, window, &[View::Mesh, View::Areas, View::Lines, View::Points])
            }
            Self::Document { stamp, window } => show(stamp, window, &[View::Sheet]),
            Self::Solid { stamp, window } => show(stamp, window, &[View::Solid]),
            Self::Ground { stamp, window } => views::ground(model, stamp, window, engine),
            Self::Standing { stamp, window, level } => {
                views::standing(model, stamp, window, *level, engine)
            }
            Self::Materials => views::materials(engine),
            Self::Seed { seed } => sample(&seeded(&model.source.text, *seed)?, folder, engine),
            Self::Floor { stamp, floor } => views::floor(model, stamp, *floor, engine),
            Self::Table { stamp, window } => views::table(model, stamp, window, engine),
            Self::Still { target, settings } => {
                views::still((model, folder), target, settings, engine)
            }
        }
    }
}

/// Answers at once, or leaves the call to the worker or to a thread of its own.
pub fn dispatch(call: Result<Call>, desk: &Arc<Desk>, caller: Arc<Caller>) {
    let done = |()| json!(null);
    let start = |source: &str, text| {
        desk.edit(|document| document.start(source, text))
            .and_then(|()| desk.go(Place::default()))
            .map(done)
    };
    let answer = match call {
        Err(error) => Err(error),
        Ok(Call::Change { file, edit }) => desk
            .edit(|document| match file {
                Some(file) if file != document.file() => Err(Error::input(
                    format!("that change was meant for {file}, which is not open"),
                    "open it under New, and make the change again",
                )),
                _ => document.change(&edit.changes, edit.gesture),
            })
            .map(done),
        Ok(Call::Unsent(unsent)) => desk.edit(|document| document.receive(&unsent)).map(done),
        Ok(Call::Preset { name, seed }) => {
            Preset::find(&name).and_then(|preset| start(&name, seeded(preset.text, seed)?))
        }
        Ok(Call::Import { paths }) => recipe_for(&paths, |path| desk.folder.read(path))
            .and_then(|text| start(paths.first().map_or("", String::as_str), text)),
        Ok(Call::Start { name, text }) => start(&name, text),
        Ok(Call::Recipes) => Ok(json!(recipes_beside(&desk.file()))),
        Ok(Call::Open { name }) => match desk.folder.inside(&name) {
            Ok(_) => desk.edit(|document| document.open_sibling(&name)).map(done),
            Err(fault) => Err(Error::failure(format!("cannot open {name}: {fault}"))),
        },
        Ok(Call::Go(place)) => desk.go(place).map(done),
        Ok(Call::History) => Ok(json!(desk.history())),
        Ok(Call::Targets(order)) => order.possible_targets(desk).map(|targets| json!(targets)),
        Ok(Call::Reveal { folder }) => desk
            .folder
            .inside(&folder)
            .and_then(|path| match path.is_dir() {
                true => open::that_detached(dunce::simplified(&path)),
                false => Err(std::io::ErrorKind::NotADirectory.into()),
            })
            .map(done)
            .map_err(|fault| Error::failure(format!("cannot show {folder}: {fault}"))),
        Ok(Call::Undo) => desk.edit(|document| document.undo()).map(done),
        Ok(Call::Redo) => desk.edit(|document| document.redo()).map(done),
        Ok(Call::Save) => desk.edit(|document| document.save()).map(done),
        Ok(Call::SaveAs { name }) => desk.edit(|document| document.save_as(&name)).map(done),
        Ok(Call::Resolve { keep }) => {
            desk.edit(|document| document.resolve(keep)).map(|copy| json!(copy))
        }
        Ok(Call::Export(order)) => {
            let desk = desk.clone();
            return drop(std::thread::spawn(move || {
                caller.answer(order.run(&desk, &caller), describe_refusal)
            }));
        }
        Ok(Call::Sample { name, seed }) => {
            let folder = desk.folder.clone();
            let work = move |engine: &Engine| {
                sample(&seeded(Preset::find(&name)?.text, seed)?, &folder, engine)
            };
            return desk.jobs.add(Job {
                caller,
                model: None,
                can_wait: true,
                work: Box::new(work),
            });
        }
        Ok(Call::View(view)) => match desk.model() {
            Some(model) => {
                let can_wait = matches!(view, Sight::Thumbnail { .. } | Sight::Seed { .. });
                let (own, folder) = (model.clone(), desk.folder.clone());
                let work = Box::new(move |engine: &Engine| view.answer((&own, &folder), engine));
                return desk.jobs.add(Job { caller, model: Some(model), can_wait, work });
            }
            None => Err(Error::cancelled()),
        },
    };
    caller.answer(answer.map(Shown::from), |error| describe(error, None));
}

fn seeded(text: &str, seed: u32) -> Result<String> {
    crate::changes::apply(text, &[Change::Set { keys: vec!["seed".into()], value: seed.into() }])
}

fn sample(text: &str, folder: &Folder, engine: &Engine) -> Result<Shown> {
    views::sample(
        &Model::new("recipe", text, folder, engine).0.ok_or_else(Error::cancelled)?,
        engine,
    )
}
