//! Saves the recipe and builds it, by the very calls that the command line makes.

use crate::desk::Desk;
use crate::jobs::reporter;
use crate::model::check;
use crate::outline::{Source, describe};
use crate::socket::Caller;
use landwright::{Options, Recipe, Request, World};
use landwright_core::{Error, Result};
use landwright_export::Target;
use landwright_field::Engine;
use landwright_values::Shown;
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::Arc;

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

/// Where the command line would offer `--force`, the dialog offers a button.
pub fn describe_refusal(error: &Error) -> Value {
    let mut fault = describe(error, None);
    if fault["help"].as_str().is_some_and(|help| help.contains("--force")) {
        fault["help"] =
            "nothing was exported. Name another folder, or replace what is listed".into();
        (fault["canForce"], fault["file"]) = (true.into(), Value::Null);
    }
    fault
}

impl Order {
    pub fn run(&self, desk: &Desk, caller: &Arc<Caller>) -> Result<Shown> {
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
        let request = self.targets.iter().fold(Request::new().size(self.size), Request::export);
        let request = self.window.into_iter().fold(request, |request, (x, y, width, height)| {
            request.across_world().window(x, y, width, height)
        });
        let world = desk.edit(|document| {
            document.save()?;
            // That check keeps within the folder, and a world reads its files only as it is made.
            check(
                &Source { name: document.name(), text: document.text().into() },
                &desk.folder,
                &Engine::default(),
            )?;
            World::with_options(
                &Recipe::open(document.path())?,
                &Options::new().progress(reporter(caller.clone())),
            )
        })?;
        let report = world.write(&request.force(self.force), &out)?;
        let notes = [world.notes(), report.remarks.clone()].concat();
        let exports = report.exports.iter().map(|export| {
            let prefix = format!("{}/", export.target);
            let files = export.files.iter().map(|name| name.strip_prefix(&prefix).unwrap_or(name));
            json!({
                "target": export.target,
                "folder": out.join(&export.target).to_string_lossy(),
                "files": files.collect::<Vec<_>>(),
                "instructions": export.instructions,
            })
        });
        Ok(json!({ "folder": out.to_string_lossy(), "files": report.files, "exports": exports.collect::<Vec<_>>(), "notes": notes }).into())
    }
}
