//! Lets a build replace or delete only what a build wrote, and no one has changed since.

use super::hashes::{Hashes, Stamp};
use super::record::{Record, Writer};
use super::{Folder, windows};
use landwright_core::{Error, Location, Result};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Files that a message names.
const MOST_NAMED: usize = 50;

/// The files that a build is made from, by their real paths.
#[derive(Clone, Default)]
pub(crate) struct Inputs(BTreeSet<PathBuf>);

impl Inputs {
    pub fn add(&mut self, path: &Path) {
        self.0.extend(path.canonicalize());
    }

    /// Whether `path` is one of them, or a link to one.
    pub fn holds(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.0.contains(&path))
    }
}

/// Why a build may not take a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Obstacle {
    Input,
    Folder,
    NoFolder,
    Reserved,
    Held,
    Foreign,
    Changed,
    ReadOnly,
}

impl Obstacle {
    fn yields_to_force(self) -> bool {
        matches!(self, Self::Foreign | Self::Changed | Self::ReadOnly)
    }

    fn reason(self) -> &'static str {
        match self {
            Self::Input => "the build reads it as its own input",
            Self::Folder => "it is a folder, where a file must go",
            Self::NoFolder => "it is a file, not a folder",
            Self::Reserved => "Windows keeps this name for a device",
            Self::Held => "another program has it open",
            Self::Foreign => "no build wrote it",
            Self::Changed => "it has changed since it was built",
            Self::ReadOnly => "it is read-only",
        }
    }
}

pub(crate) struct Guard<'a> {
    pub(super) folder: &'a Folder,
    pub(super) writer: Writer,
    pub(super) record: Record,
    pub(super) hashes: Hashes,
    pub(super) is_forced: bool,
    inputs: Inputs,
    /// The name that it has given to a recipe of version 0.1, in order to replace that.
    pub kept_recipe: Option<String>,
}

impl<'a> Guard<'a> {
    pub fn new(folder: &'a Folder, writer: Writer, inputs: Inputs, is_forced: bool) -> Self {
        let hashes = Hashes::new(&folder.path);
        let record = Record::read(writer, &hashes);
        Self { folder, writer, record, hashes, is_forced, inputs, kept_recipe: None }
    }

    /// Refuses, naming each file, unless all these names may be replaced or deleted.
    pub fn check(&self, names: &[String]) -> Result<()> {
        self.stamps(names).map(drop)
    }

    /// As [`Self::check`]. Returns the state in which it found each.
    pub(super) fn stamps(&self, names: &[String]) -> Result<Vec<Option<Stamp>>> {
        let own = [self.writer.manifest(), self.writer.hidden()];
        let all: Vec<&str> = names.iter().map(String::as_str).chain(own).collect();
        let found: Vec<_> = all.par_iter().map(|name| self.look(name)).collect();
        let folders: BTreeSet<&str> = (all.iter())
            .flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]))
            .collect();
        let blocked = folders.into_iter().filter(|name| {
            let path = self.folder.path.join(name);
            path.symlink_metadata().is_ok() && !path.is_dir()
        });
        let obstacles: Vec<_> = (all.iter().zip(&found))
            .filter_map(|(&name, found)| Some((name, found.err()?)))
            .chain(blocked.map(|name| (name, Obstacle::NoFolder)))
            .collect();
        if !obstacles.is_empty() {
            return Err(self.refusal(obstacles));
        }
        Ok(found.into_iter().take(names.len()).flatten().collect())
    }

    fn look(&self, name: &str) -> std::result::Result<Option<Stamp>, Obstacle> {
        let path = self.folder.path.join(name);
        if cfg!(windows) && windows::is_reserved(name) {
            return Err(Obstacle::Reserved);
        }
        let Ok(facts) = path.symlink_metadata() else { return Ok(None) };
        if facts.is_dir() {
            Err(Obstacle::Folder)
        } else if self.inputs.holds(&path) {
            Err(Obstacle::Input)
        } else if windows::is_held(&path) {
            Err(Obstacle::Held)
        } else if self.is_forced {
            Ok(Some(Stamp::of(&facts)))
        } else if !self.record.files.contains_key(name) {
            Err(Obstacle::Foreign)
        } else if self.record.find(name, &self.hashes).is_none() {
            Err(Obstacle::Changed)
        } else if facts.permissions().readonly() {
            Err(Obstacle::ReadOnly)
        } else {
            Ok(Some(Stamp::of(&facts)))
        }
    }

    pub(super) fn refusal(&self, mut obstacles: Vec<(&str, Obstacle)>) -> Error {
        obstacles.sort_by_key(|&(name, obstacle)| (obstacle.yields_to_force(), name));
        obstacles.dedup();
        let line = |&(name, obstacle): &(&str, Obstacle)| {
            format!("\n    {}: {}", self.folder.shown.join(name).display(), obstacle.reason())
        };
        let mut lines: String = obstacles.iter().take(MOST_NAMED).map(line).collect();
        if obstacles.len() > MOST_NAMED {
            lines += &format!("\n    and {} more", obstacles.len() - MOST_NAMED);
        }
        let (what, them) =
            if obstacles.len() == 1 { ("this file", "it") } else { ("these files", "them") };
        let help = match obstacles[0].1 {
            Obstacle::Input => "name another folder with --out".into(),
            Obstacle::Reserved => "give that output another name under [outputs]".into(),
            Obstacle::Held => format!("close {them} there, or name another folder with --out"),
            Obstacle::Folder | Obstacle::NoFolder => {
                format!("move {them} away, or name another folder with --out")
            }
            _ => format!(
                "move {them} away, name another folder with --out, or add --force to replace {them}"
            ),
        };
        Error::input(format!("the build may not replace or delete {what}:{lines}"), help)
            .at(Location::named(self.folder.shown.display().to_string()))
    }

    /// Whether a build wrote this file, and no one has changed it since.
    pub fn is_built(&self, name: &str) -> bool {
        !(self.record.has_unhashed_recipe && name == self.writer.recipe())
            && self.record.find(name, &self.hashes).is_some()
    }

    /// Whether it is there, and may be deleted even without force.
    pub fn is_spare(&self, name: &str) -> bool {
        self.is_built(name) && self.look(name).is_ok()
    }

    /// The files in one of its folders that builds have written, changed since or not.
    pub fn built_within(&self, folder: &str) -> Vec<String> {
        let is_within = |name: &&String| name.split_once('/').is_some_and(|(top, _)| top == folder);
        self.record.files.keys().filter(is_within).filter(|name| self.has(name)).cloned().collect()
    }

    /// The files that builds of other worlds have left. An input is of use to this one.
    pub fn left_from_others(&self, world: &str) -> Vec<String> {
        let own = [self.writer.manifest(), self.writer.hidden()];
        (self.record.files.iter())
            .filter(|(_, entries)| entries.iter().all(|entry| entry.world != world))
            .map(|(name, _)| name.clone())
            .filter(|name| !own.contains(&name.as_str()))
            .filter(|name| !self.inputs.holds(&self.folder.path.join(name)))
            .collect()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.folder.path.join(name).symlink_metadata().is_ok_and(|facts| !facts.is_dir())
    }
}
