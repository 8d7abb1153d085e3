//! The folder in which unfinished searches keep their state, and the best that they have found.

use crate::World;
use crate::folder::{Folder, failed};
use crate::pack::{sealed, unsealed};
use landwright_core::Result;
use landwright_core::files::{MAX_INPUT_BYTES, read_file};
use landwright_field::{Key, Store};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const NAME: &str = "unfinished-search";

pub(crate) struct Shelf {
    path: PathBuf,
    /// It keeps the states of an inexact device apart.
    device: String,
    written: Mutex<BTreeSet<PathBuf>>,
}

impl Shelf {
    pub fn within(folder: &Folder, world: &World) -> Self {
        Self {
            path: folder.path().join(NAME),
            device: world.inexact.clone().unwrap_or_default(),
            written: Mutex::default(),
        }
    }

    fn file(&self, node: &str, ending: &str) -> PathBuf {
        self.path.join(format!("{}.{ending}", node.replace('/', "%")))
    }

    fn replace(&self, file: PathBuf, bytes: &[u8]) -> Result<()> {
        let part = file.with_added_extension("part");
        fs::create_dir_all(&self.path)
            .and_then(|()| fs::write(&part, bytes))
            .and_then(|()| fs::rename(&part, &file))
            .map_err(failed(&file))?;
        self.written.lock().unwrap_or_else(PoisonError::into_inner).insert(file);
        Ok(())
    }

    pub fn holds(&self, file: &Path) -> bool {
        file.canonicalize().is_ok_and(|file| file.starts_with(&self.path))
    }

    /// Deletes what it has written, once the results are safe.
    pub fn clear(&self) {
        for file in self.written.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            let _ = fs::remove_file(file);
            let _ = fs::remove_dir(&self.path);
        }
    }
}

impl Store for Shelf {
    fn keeps_simulations(&self) -> bool {
        false
    }

    fn load(&self, node: &str, key: Key) -> Option<Vec<u8>> {
        let file = read_file(&self.file(node, "state"), MAX_INPUT_BYTES).ok()?;
        unsealed(key.with(&self.device), &file).map(Vec::from)
    }

    fn save(&self, node: &str, key: Key, bytes: &[u8]) -> Result<()> {
        self.replace(self.file(node, "state"), &sealed(key.with(&self.device), bytes))
    }

    fn show(&self, node: &str, recipe: &str) -> Result<()> {
        self.replace(self.file(node, "toml"), recipe.as_bytes())
    }
}
