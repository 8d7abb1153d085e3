//! Saves the recipe and builds it, by the very calls that the command line makes.

use crate::desk::Desk;
use crate::jobs::reporter;
use crate::model::check;
use crate::outline::{Source, describe};
use crate::place::world_of;
use crate::socket::Caller;
use landwright::{Options, Recipe, Request, World};
use landwright_core::{Error, Result};
use landwright_export::Target;
use landwright_field::Engine;
use landwright_values::Shown;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;
use strum::VariantNames;

#[derive(Deserialize)]
pub struct Order {
    targets: Vec<String>,
    size: usize,
    window: Option<(i64, i64, usize, usize)>,
    /// From the recipe's own.
    folder: String,
    /// Whether to replace files that no build wrote, or that have changed since.
    #[serde(default)]
    force: bool,
}

/// The dialog has its own words for what the command line calls by its flags.
const WORDS: [(&str, &str); 6] = [
    ("name another folder with --out", "name another folder"),
    ("leave --window out", "export all of it"),
    ("a --window", "a part"),
    ("--window", "the part"),
    ("--area", "a part of the map"),
    ("--size", "the size"),
];

/// Where the command line would offer `--force`, the dialog offers a button.
pub fn describe_refusal(error: &Error) -> Value {
    let mut fault = describe(error, None);
    if fault["help"].as_str().is_some_and(|help| help.contains("--force")) {
        fault["help"] =
            "nothing was exported. Name another folder, or replace what is listed".into();
        (fault["canForce"], fault["file"]) = (true.into(), Value::Null);
    }
    if fault["file"].as_str().is_some_and(|place| place.starts_with("--")) {
        fault["file"] = Value::Null;
    }
    for key in ["message", "help"] {
        let worded = |text: &str| {
            WORDS.iter().fold(text.to_owned(), |text, (flag, word)| text.replace(flag, word))
        };
        fault[key] = fault[key].as_str().map(worded).into();
    }
    fault
}

impl Order {
    fn samples(&self) -> Request {
        self.window
            .into_iter()
            .fold(Request::new().size(self.size), |request, (x, y, width, height)| {
                request.across_world().window(x, y, width, height)
            })
    }

    pub fn possible_targets(&self, desk: &Desk) -> Result<Vec<&'static str>> {
        let model = desk.model().ok_or_else(Error::cancelled)?;
        let world = world_of(&model.source.text, &desk.folder, &desk.engine)?;
        // A guide's lack of an atlas shows only once it is written.
        let is_possible = |&target: &&str| {
            (target != "guide" || model.has_atlas())
                && world.check(&self.samples().export(target)).is_ok()
        };
        Ok(Target::VARIANTS.iter().copied().filter(is_possible).collect())
    }

    pub fn run(&self, desk: &Desk, caller: &Arc<Caller>) -> Result<Shown> {
        if self.folder.trim_start().starts_with('~') {
            let help = "name a folder beside the recipe, such as `out`";
            return Err(Error::input("the editor does not export to your home folder", help));
        }
        let refused = |fault| {
            let help = "name a folder beside the recipe, such as `out`";
            Error::input(format!("cannot export to `{}`: {fault}", self.folder), help)
        };
        let out = desk.folder.inside(&self.folder).map_err(refused)?;
        for target in &self.targets {
            desk.folder
                .writable(&out.join(<&str>::from(Target::named(target)?)).to_string_lossy())
                .map_err(refused)?;
        }
        let (request, place) =
            (self.targets.iter().fold(self.samples(), Request::export), desk.place());
        let world = desk.edit(|document| {
            document.save()?;
            // That check keeps within the folder, and a world reads its files only as it is made.
            check(
                &Source { name: document.name(), text: document.text().into() },
                &desk.folder,
                &Engine::default(),
            )?;
            let recipe = place
                .world_keys()
                .iter()
                .try_fold(Recipe::open(document.path())?, |recipe, (key, value)| {
                    recipe.set(&format!("world.{key}={value}"))
                })?;
            World::with_options(&recipe, &Options::new().progress(reporter(caller.clone())))
        })?;
        let world = match &place.site {
            Some(site) => {
                // A site's own changes may name files too.
                world_of(&world.site_text(site)?.recipe, &desk.folder, &desk.engine)?;
                world.with_recipe(&world.site(site)?)?
            }
            None => world,
        };
        let report = world.write(&request.force(self.force), &out)?;
        let notes = [world.notes(), report.remarks.clone()].concat();
        let exports = report.exports.iter().map(|export| {
            let prefix = format!("{}/", export.target);
            let files = export.files.iter().map(|name| name.strip_prefix(&prefix).unwrap_or(name));
            json!({
                "target": export.target,
                "folder": dunce::simplified(&out.join(&export.target)).to_string_lossy(),
                "files": files.collect::<Vec<_>>(),
                "instructions": export.instructions,
            })
        });
        Ok(json!({ "folder": dunce::simplified(&out).to_string_lossy(), "files": report.files, "exports": exports.collect::<Vec<_>>(), "notes": notes }).into())
    }
}
