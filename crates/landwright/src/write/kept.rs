//! The files of outputs, kept between runs, so that a build makes only those that have changed.

use super::Build;
use landwright_core::Result;
use landwright_field::{Disk, Key};
use landwright_values::{Described, Listed, Storage};
use std::fs;
use std::io::Write;

/// The place of one output's files in the cache on disk.
pub(super) struct KeptFiles<'a> {
    build: &'a Build<'a>,
    disk: &'a Disk,
    key: Key,
    names: Vec<String>,
}

impl<'a> KeptFiles<'a> {
    /// `keys` are those of the nodes. Files of numbers are not kept: they are large, and their simulations are.
    pub fn of(build: &'a Build<'a>, output: &Listed, keys: &[Key]) -> Option<Self> {
        let is_worth = output.kind.about().storage() != Storage::Numbers;
        let disk = build.world.engine.disk.as_deref().filter(|_| is_worth)?;
        let names = Vec::from_iter(output.formats.iter().map(|it| format!("{}.{it}", output.name)));
        // An output of a whole planet is carried onto a region's frame.
        let key = output.key(keys).with(format!("{names:?} {:?}", build.world.evaluator.frame()));
        Some(Self { build, disk, key: key.on(&build.view.grid), names })
    }

    /// Stages the files that an earlier run made, and tells whether there were any.
    pub fn restore(&self) -> Result<bool> {
        let files = self.names.iter().map(|name| self.disk.load_bytes(self.key.with(name)));
        let Some(files) = files.collect::<Option<Vec<_>>>() else { return Ok(false) };
        for (name, bytes) in self.names.iter().zip(files) {
            self.build.folder.write(name, |out| out.write_all(&bytes))?;
        }
        Ok(true)
    }

    /// Keeps the files that are staged, as far as there is room.
    pub fn keep(&self) {
        for name in &self.names {
            let path = self.build.folder.staged(name);
            if path.metadata().is_ok_and(|facts| self.disk.admits(facts.len()))
                && let Ok(bytes) = fs::read(path)
            {
                self.disk.save_bytes(self.key.with(name), &bytes);
            }
        }
    }
}
