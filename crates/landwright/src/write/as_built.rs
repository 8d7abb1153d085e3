//! The recipe that a build writes, and the inputs that it names.

use super::Plan;
use crate::World;
use crate::folder::{Folder, failed};
use landwright_core::{Error, Location, Result};
use landwright_graph::AsBuilt;
use std::path::{Path, PathBuf};

/// Where a file that a recipe holds in memory goes among its outputs. Folders stay, since a recipe among them may name others.
pub(super) fn held_name(path: &str) -> String {
    let parts = path.split(['/', '\\', ':']).filter(|part| !matches!(*part, "" | "."));
    parts.fold("inputs".into(), |name, part| name + "/" + if part == ".." { "__" } else { part })
}

impl World {
    /// Refuses to write over an imported file, or over a recipe that a build did not write.
    pub(crate) fn spare_inputs(&self, folder: &Folder, files: &[String]) -> Result<()> {
        let graph = self.evaluator.graph();
        let imported = graph
            .files()
            .flat_map(|(_, file)| file.with_sidecars())
            .map(|file| self.recipe.folder.join(&file.path));
        let is_as_built = graph.build.size.is_some() && graph.build.outputs.is_some();
        for input in imported.chain(self.recipe.file.clone().filter(|_| !is_as_built)) {
            if input
                .canonicalize()
                .is_ok_and(|input| files.iter().any(|name| folder.path().join(name) == input))
            {
                let error = Error::input(
                    "the build would write over this, its own input",
                    "name another folder with --out",
                );
                return Err(error.at(Location::named(input.display().to_string())));
            }
        }
        Ok(())
    }

    pub(crate) fn as_built(
        &self,
        folder: &Folder,
        Plan { view, outputs, exports }: &Plan,
    ) -> Result<String> {
        let graph = self.evaluator.graph();
        let (mut paths, mut hashes) = (Vec::new(), Vec::new());
        for (keys, file) in graph.files() {
            paths.extend(keys.zip(Some(self.relocate(&file.path, folder)?)));
            for file in file.with_sidecars() {
                hashes.push((self.relocate(&file.path, folder)?, file.hash.as_str()));
            }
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
