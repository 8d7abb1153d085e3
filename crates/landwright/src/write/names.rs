//! The names that a build takes in its folder, and what it says of the other files there.

use super::{BuildPlan, as_built, files_of};
use crate::World;
use crate::folder::{Folder, Guard, Writer};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

const RECIPE: &str = Writer::Build.recipe();
/// The recipe as built, where `recipe.toml` is the build's input and says something else.
const BUILT_RECIPE: &str = "recipe.built.toml";

pub(super) struct Names {
    /// Those that it stages, but for its exports' and its manifest.
    pub files: Vec<String>,
    /// That of the recipe as built. A user's own recipe that says the same needs no copy.
    pub recipe: Option<&'static str>,
    /// A file that is among `files`, but is the build's input and stays as it is.
    pub standing: Option<&'static str>,
}

impl Names {
    /// `recipe` is as built.
    pub fn new(
        world: &World,
        plan: &BuildPlan,
        recipe: &str,
        folder: &Folder,
        guard: &Guard,
    ) -> Self {
        let real = folder.path().join(RECIPE).canonicalize().ok();
        let source = world.recipe.file.as_ref().and_then(|file| file.canonicalize().ok());
        let (recipe, standing) = match real.filter(|real| Some(real) == source.as_ref()) {
            None => (Some(RECIPE), None),
            Some(own) if !fs::read(&own).is_ok_and(|bytes| bytes == recipe.as_bytes()) => {
                (Some(BUILT_RECIPE), None)
            }
            Some(_) if guard.is_built(RECIPE) => (Some(RECIPE), Some(RECIPE)),
            // Were its hash recorded, the next build would take the user's text for a build's.
            Some(_) => (None, None),
        };
        let outputs = files_of(&plan.outputs).into_iter().map(|(_, name, _)| name);
        let held = world.recipe.files.keys().map(|path| as_built::held_name(path));
        let files = outputs.chain(held).chain(recipe.map(String::from)).collect();
        Self { files, recipe, standing }
    }

    /// All that the build may replace or delete, as far as is known before any work.
    pub fn at_stake(&self, world: &World, plan: &BuildPlan, guard: &Guard) -> Vec<String> {
        let own = self.files.iter().filter(|name| Some(name.as_str()) != self.standing).cloned();
        let exported = plan.exports.iter().flat_map(|export| {
            let possible = export.possible_files(&world.sources).into_iter();
            let possible = possible.map(move |name| format!("{}/{name}", export.name));
            possible.chain(guard.built_within(export.name))
        });
        own.chain(exported).collect()
    }

    /// What earlier builds wrote and would now mislead: an engine takes old tiles for a part of a new set.
    pub fn outdated(&self, plan: &BuildPlan, written: &[String], guard: &Guard) -> Vec<String> {
        let written: BTreeSet<&String> = written.iter().collect();
        let tiles = plan.exports.iter().flat_map(|export| guard.built_within(export.name));
        let recipe = guard.is_spare(BUILT_RECIPE).then(|| BUILT_RECIPE.into());
        tiles.chain(recipe).filter(|name| !written.contains(name)).collect()
    }

    /// `kept` is the name that an old recipe was given, and `left` are the files of other worlds.
    pub fn remarks(&self, folder: &Folder, kept: Option<String>, left: &[String]) -> Vec<String> {
        let built = (self.recipe == Some(BUILT_RECIPE))
            .then(|| format!("{RECIPE} is left as it is, and {BUILT_RECIPE} rebuilds these files"));
        let kept = kept.map(|name| format!("the earlier {RECIPE} is kept as {name}"));
        let left = (!left.is_empty()).then(|| format!("left from another world: {}", listed(left)));
        let interrupted = folder.interrupted().into_iter().map(|work| {
            format!(
                "an interrupted build waits in {}; run it again to finish it, or delete that folder",
                work.display()
            )
        });
        built.into_iter().chain(kept).chain(left).chain(interrupted).collect()
    }
}

/// A folder stands for the files in it.
fn listed(names: &[String]) -> String {
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in names {
        *counts.entry(name.split_inclusive('/').next().unwrap_or(name)).or_default() += 1;
    }
    let entry = |(name, count): (&str, usize)| match (name.ends_with('/'), count) {
        (false, _) => name.into(),
        (true, 1) => format!("1 file in {name}"),
        (true, _) => format!("{count} files in {name}"),
    };
    counts.into_iter().map(entry).collect::<Vec<String>>().join(", ")
}
