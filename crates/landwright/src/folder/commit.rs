//! Moves a build's files into place, in steps between any two of which it may be killed.
//!
//! 1. A recipe that has no hash is copied to another name.
//! 2. The hidden record takes the hashes of the old files and of the new, so that either counts as a build's.
//! 3. Outdated files go, and the new ones take their places, the manifest last.
//! 4. The hidden record drops what the manifest now holds.

use super::guard::{Guard, Obstacle};
use super::hashes::{self, Stamp};
use super::record::{Entry, Record, sealed};
use super::{JOURNAL, failed, numbered};
use landwright_core::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

/// What one build does to its folder.
pub(crate) struct Change<'a> {
    /// The id of its world.
    pub world: &'a str,
    /// The staged files.
    pub written: &'a [String],
    /// One of them that the folder already has, and that stays as it is.
    pub standing: Option<&'a str>,
    pub outdated: &'a [String],
    /// An object, to which the version and the hashes are added.
    pub manifest: Value,
    /// Called before each step, and after the last.
    pub step: &'a dyn Fn(),
}

/// A name that is given a new file, or none.
struct Move<'a> {
    name: &'a str,
    /// What the check found there.
    old: Option<Stamp>,
    new: Option<Stamp>,
}

impl Guard<'_> {
    /// If it fails, the old files are in their places.
    pub fn commit(&mut self, change: Change) -> Result<()> {
        let Change { world, written, standing, outdated, mut manifest, step } = change;
        let (folder, writer) = (self.folder, self.writer);
        let hashed = |name: &String| {
            let hash = hashes::of_file(&folder.staged(name));
            Ok((name.clone(), hash.map_err(failed(&folder.path.join(name)))?))
        };
        let new: BTreeMap<String, String> =
            written.par_iter().map(hashed).collect::<Result<_>>()?;
        manifest["version"] = env!("CARGO_PKG_VERSION").into();
        manifest["world"] = world.into();
        manifest["hashes"] = json!(new);
        folder.write(writer.manifest(), |out| out.write_all(sealed(manifest).as_bytes()))?;

        // Outdated files go first: where letter case is ignored, one may have a new file's name.
        let placed = written.iter().filter(|name| Some(name.as_str()) != standing);
        let mut names: Vec<String> = outdated.iter().chain(placed).cloned().collect();
        names.push(writer.manifest().into());
        let moves =
            (names.iter().zip(self.stamps(&names)?).enumerate()).map(|(at, (name, old))| {
                let new = Stamp::at(&folder.staged(name)).filter(|_| at >= outdated.len());
                Move { name, old, new }
            });
        let moves: Vec<Move> = moves.collect();

        let mut record = self.record.clone();
        record.files.remove(writer.hidden());
        if record.has_unhashed_recipe {
            if moves.iter().any(|it| it.name == writer.recipe() && it.old.is_some()) {
                self.kept_recipe = Some(self.keep_recipe()?);
            } else {
                record.files.remove(writer.recipe());
            }
        }
        for (name, hash) in &new {
            record.add(name.clone(), Entry { hash: hash.clone(), world: world.into() });
        }
        step();
        self.save(&record)?;
        let saved = Stamp::at(&folder.path.join(writer.hidden()));

        for (index, next) in moves.iter().enumerate() {
            step();
            if let Err(error) = self.make(next) {
                moves[..index].iter().rev().for_each(|made| drop(self.undo(made)));
                return Err(error);
            }
        }
        let _ = fs::remove_file(folder.staged(JOURNAL));
        for path in outdated.iter().map(|name| folder.path.join(name)) {
            let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }

        step();
        for name in names.iter().map(String::as_str).chain(standing) {
            record.files.remove(name);
        }
        if Stamp::at(&folder.path.join(writer.hidden())) == saved {
            // The fuller record serves as well, so the build has not failed if this does.
            let _ = self.save(&self.pruned(record));
        }
        self.record = Record::read(writer, &self.hashes);
        step();
        Ok(())
    }

    /// Copies the recipe to a free name, unless a killed build has done so.
    fn keep_recipe(&self) -> Result<String> {
        let (folder, recipe) = (self.folder, self.writer.recipe());
        let (stem, hash) = (recipe.replace(".toml", ".old"), self.hashes.get(recipe));
        for name in numbered(&stem, "toml") {
            let path = folder.path.join(&name);
            if path.symlink_metadata().is_err() {
                folder.write(&name, |out| {
                    io::copy(&mut File::open(folder.path.join(recipe))?, out).map(drop)
                })?;
                return fs::rename(folder.staged(&name), &path)
                    .map(|()| name)
                    .map_err(failed(&path));
            }
            if hash.is_some() && self.hashes.get(&name) == hash {
                return Ok(name);
            }
        }
        unreachable!("there is always another number")
    }

    /// Without the files that are gone, and with the one entry that each of the others matches.
    fn pruned(&self, mut record: Record) -> Record {
        record.files.retain(|name, entries| {
            if entries.len() > 1 {
                let hash = self.hashes.get(name);
                let found = entries.iter().rposition(|entry| Some(&entry.hash) == hash.as_ref());
                *entries = vec![entries.swap_remove(found.unwrap_or(0))];
            }
            !entries.is_empty() && self.has(name)
        });
        record
    }

    fn save(&self, record: &Record) -> Result<()> {
        let (folder, name) = (self.folder, self.writer.hidden());
        let path = folder.path.join(name);
        if record.files.is_empty() {
            return fs::remove_file(&path).map_err(failed(&path));
        }
        folder.write(name, |out| out.write_all(record.text().as_bytes()))?;
        fs::rename(folder.staged(name), &path).map_err(failed(&path))?;
        // So that a power cut cannot keep a later move and lose this one. Not every system can do it.
        let _ = File::open(&folder.path).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Where the old file of a name waits until the build is over.
    fn backup(&self, name: &str) -> PathBuf {
        self.folder.staged(&format!("{name}.old"))
    }

    fn make(&self, &Move { name, old, new }: &Move) -> Result<()> {
        let (path, backup) = (self.folder.path.join(name), self.backup(name));
        let now = Stamp::at(&path);
        if now.is_some() && now != old && !self.is_forced {
            return Err(self.refusal(vec![(name, Obstacle::Changed)]));
        }
        let work = || {
            // One that a killed build left may be a link to this very file.
            let _ = fs::remove_file(&backup);
            if path.symlink_metadata().is_ok_and(|facts| facts.is_dir()) {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            // With a second link, the name is never missing. Some disks have no links, and Windows may
            // move a file that is being read but not replace it.
            if now.is_some()
                && (new.is_none() || cfg!(windows) || fs::hard_link(&path, &backup).is_err())
            {
                fs::rename(&path, &backup)?;
            }
            if new.is_none() {
                return Ok(());
            }
            (path.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::rename(self.folder.staged(name), &path))
                .inspect_err(|_| drop(fs::rename(&backup, &path)))
        };
        work().map_err(failed(&path))
    }

    /// The new file goes back among the staged ones, from which the build may be resumed.
    fn undo(&self, &Move { name, new, .. }: &Move) -> io::Result<()> {
        let path = self.folder.path.join(name);
        match Stamp::at(&path) {
            // Someone has changed it meanwhile.
            now @ Some(_) if now != new => return Ok(()),
            Some(_) => fs::rename(&path, self.folder.staged(name))?,
            None => {}
        }
        fs::rename(self.backup(name), &path)
    }
}
