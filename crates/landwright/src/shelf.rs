//! The folder in which unfinished searches keep their state, and the best that they have found.
//!
//! Each file there holds its own hash. One that does not match it is the user's, and is left alone.

use crate::World;
use crate::folder::{Folder, Inputs, failed, make_own, numbered};
use crate::pack::{sealed, unsealed};
use blake3::Hash;
use landwright_core::Result;
use landwright_core::files::{MAX_INPUT_BYTES, read_file};
use landwright_field::{Key, Store};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const NAME: &str = "unfinished-search";
/// Starts the last line of a recipe, which ends in the hash of the lines before it.
const SEAL: &str = "# As the search left it: ";

pub(crate) struct Shelf {
    path: PathBuf,
    /// Where a file is written before it takes its name.
    scratch: PathBuf,
    /// It keeps the states of an inexact device apart.
    device: String,
    inputs: Inputs,
    written: Mutex<BTreeMap<PathBuf, Hash>>,
}

fn sealed_recipe(recipe: &str) -> String {
    format!("{recipe}{SEAL}{}\n", blake3::hash(recipe.as_bytes()))
}

fn is_sealed_recipe(bytes: &[u8]) -> bool {
    let parts = str::from_utf8(bytes).ok().and_then(|text| text.rsplit_once(SEAL));
    parts.is_some_and(|(recipe, _)| sealed_recipe(recipe).as_bytes() == bytes)
}

/// `None` for a link, and for a file that has been made read-only.
fn replaceable_bytes(file: &Path) -> Option<Vec<u8>> {
    let facts = file.symlink_metadata().ok()?;
    (facts.is_file() && !facts.permissions().readonly())
        .then(|| read_file(file, MAX_INPUT_BYTES).ok())?
}

impl Shelf {
    pub fn within(folder: &Folder, world: &World, inputs: Inputs) -> Self {
        Self {
            path: folder.path().join(NAME),
            scratch: folder.staged(NAME),
            device: world.inexact.clone().unwrap_or_default(),
            inputs,
            written: Mutex::default(),
        }
    }

    /// The names that a file may take, of which it takes the first that is free.
    fn files(&self, stem: &str, extension: &str) -> impl Iterator<Item = PathBuf> {
        numbered(stem, extension).map(|name| self.path.join(name.replace('/', "%")))
    }

    /// Each search has its own, so that it outlasts others of the same node.
    fn state_stem(&self, node: &str, key: Key) -> String {
        format!("{node}.{}", key.with(&self.device).with(env!("CARGO_PKG_VERSION")))
    }

    /// `is_own` tells which of the files that were there before it may replace.
    fn replace(
        &self,
        (stem, extension): (&str, &str),
        bytes: &[u8],
        is_own: impl Fn(&[u8]) -> bool,
    ) -> Result<()> {
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        make_own(&self.path)?;
        let is_free = |file: &PathBuf| {
            file.symlink_metadata().is_err()
                || replaceable_bytes(file).is_some_and(|old| {
                    written.get(file) == Some(&blake3::hash(&old)) || is_own(&old)
                })
        };
        let file = self.files(stem, extension).find(is_free).expect("the names never end");
        // The build is of this very recipe.
        if self.inputs.holds(&file) {
            return Ok(());
        }
        fs::write(&self.scratch, bytes)
            .and_then(|()| fs::rename(&self.scratch, &file))
            .map_err(failed(&file))?;
        written.insert(file, blake3::hash(bytes));
        Ok(())
    }

    pub fn holds(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| file.starts_with(&self.path))
    }

    /// Deletes what it has written, once the results are safe.
    pub fn clear(&self) {
        for (file, hash) in self.written.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            if replaceable_bytes(file).is_some_and(|bytes| blake3::hash(&bytes) == *hash) {
                let _ = fs::remove_file(file);
                let _ = fs::remove_dir(&self.path);
            }
        }
    }
}

impl Store for Shelf {
    fn keeps_simulations(&self) -> bool {
        false
    }

    fn load(&self, node: &str, key: Key) -> Option<Vec<u8>> {
        let stem = self.state_stem(node, key);
        let mut files =
            self.files(&stem, "state").map_while(|it| read_file(&it, MAX_INPUT_BYTES).ok());
        files.find_map(|file| unsealed(key.with(&self.device), &file).map(Vec::from))
    }

    /// A search first saves the state that it starts from. If another one is there, that is a longer search's.
    fn save(&self, node: &str, key: Key, bytes: &[u8]) -> Result<()> {
        let bytes = sealed(key.with(&self.device), bytes);
        self.replace((&self.state_stem(node, key), "state"), &bytes, |old| old == bytes)
    }

    fn show(&self, node: &str, recipe: &str) -> Result<()> {
        let recipe = sealed_recipe(&format!("{}\n", recipe.trim_end()));
        self.replace((node, "toml"), recipe.as_bytes(), is_sealed_recipe)
    }
}
