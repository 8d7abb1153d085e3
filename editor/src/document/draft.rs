//! Unsaved work, as it waits beside the recipe.
//!
//! Each editor has a draft of its own, and holds a lock on it. One that is not locked has been left behind.

use crate::files::{Readers, Version, claim, stage, version, version_of};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(Clone, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Draft {
    /// The file as it was last read or written. It is empty if there was none.
    pub base: String,
    pub text: String,
}

pub struct DraftFile {
    pub draft: Draft,
    path: PathBuf,
    version: Version,
    _lock: File,
}

/// `.NAME.draft`, then `.NAME.draft-2` and so on.
fn numbered(recipe: &Path, number: u32) -> PathBuf {
    let suffix = if number == 1 { String::new() } else { format!("-{number}") };
    let name = recipe.file_name().unwrap_or_default().display();
    recipe.with_file_name(format!(".{name}.draft{suffix}"))
}

/// The name of the recipe that a file would be a draft of.
pub fn recipe_of(file_name: &str) -> Option<&str> {
    let (recipe, suffix) = file_name.strip_prefix('.')?.rsplit_once(".draft")?;
    let is_number = |digits: &str| digits.parse::<u32>().is_ok();
    (suffix.is_empty() || suffix.strip_prefix('-').is_some_and(is_number)).then_some(recipe)
}

/// The drafts of a recipe, whoever holds them.
pub fn paths(recipe: &Path) -> impl Iterator<Item = PathBuf> {
    let name = recipe.file_name().unwrap_or_default().to_string_lossy();
    let entries = fs::read_dir(recipe.with_file_name("")).into_iter().flatten().flatten();
    entries
        .filter(move |entry| recipe_of(&entry.file_name().to_string_lossy()) == Some(&name))
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
        .map(|entry| entry.path())
}

/// Locked before it takes its name, so that no other editor finds it free.
fn staged(recipe: &Path, draft: &Draft) -> io::Result<NamedTempFile> {
    let file = stage(recipe, &serde_json::to_vec(draft)?, Readers::Owner)?;
    // Where there are no locks another editor may take it, and its owner then writes a new one.
    let _ = file.as_file().try_lock();
    Ok(file)
}

impl DraftFile {
    fn new(draft: Draft, path: PathBuf, file: File) -> Self {
        Self { draft, path, version: version_of(file.metadata()), _lock: file }
    }

    /// Takes those that no running editor holds, the newest first. A file that is no draft is left alone.
    pub fn left_behind(recipe: &Path) -> Vec<Self> {
        let take = |path: PathBuf| {
            let file = File::open(&path).ok()?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return None;
            }
            let draft = serde_json::from_reader(BufReader::new(&file)).ok()?;
            Some(Self::new(draft, path, file)).filter(Self::is_intact)
        };
        let mut drafts: Vec<Self> = paths(recipe).filter_map(take).collect();
        drafts.sort_by_key(|draft| Reverse(draft.version));
        drafts
    }

    pub fn create(recipe: &Path, draft: &Draft) -> io::Result<Self> {
        let names = (1..).map(|number| numbered(recipe, number));
        let (path, file) =
            claim(staged(recipe, draft)?, names)?.ok_or(io::ErrorKind::AlreadyExists)?;
        Ok(Self::new(draft.clone(), path, file))
    }

    /// Whether nothing else has changed or removed it.
    pub fn is_intact(&self) -> bool {
        version(&self.path) == self.version
    }

    /// Only for one that is intact.
    pub fn rewrite(&mut self, draft: &Draft) -> io::Result<()> {
        let (file, temporary) = staged(&self.path, draft)?.into_parts();
        // Unlike `persist`, this replaces a file that is open on Windows too.
        fs::rename(&temporary, &self.path)?;
        *self = Self::new(draft.clone(), self.path.clone(), file);
        Ok(())
    }

    pub fn remove(self) {
        if self.is_intact() {
            let _ = fs::remove_file(&self.path);
        }
    }
}
