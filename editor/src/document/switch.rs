//! Moves the editor to another file in its folder. The recipe that it leaves stays as it is.

use super::{Document, check_length, draft, is_blank, read};
use crate::files::{Readers, place, version};
use landwright_core::{Error, Result};
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const EXTENSION: &str = ".toml";

fn is_recipe_name(name: &str) -> bool {
    name.to_lowercase().ends_with(EXTENSION) && !name.starts_with('.')
}

/// The other recipes in a recipe's folder, with those that exist only as drafts. The latest come first.
pub fn recipes_beside(recipe: &Path) -> Vec<String> {
    let entries = fs::read_dir(recipe.with_file_name("")).into_iter().flatten().flatten();
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_cached_key(|entry| {
        (
            std::cmp::Reverse(entry.metadata().and_then(|facts| facts.modified()).ok()),
            entry.file_name(),
        )
    });
    let (names, mut seen) =
        (entries.iter().filter_map(|entry| entry.file_name().into_string().ok()), BTreeSet::new());
    names
        .map(|name| draft::recipe_of(&name).unwrap_or(&name).to_owned())
        .filter(|name| is_recipe_name(name) && !recipe.ends_with(name) && seen.insert(name.clone()))
        .collect()
}

impl Document {
    /// The path of a recipe in the same folder. Its name may lack the extension.
    fn sibling(&self, name: &str) -> Result<PathBuf> {
        let name = if is_recipe_name(name) { name.into() } else { format!("{name}{EXTENSION}") };
        if name.starts_with('.') || name.contains(['/', '\\', ':', '\0']) {
            let help = "give a plain name without a folder, such as `coast.toml`";
            return Err(Error::input(format!("`{name}` is no name for a recipe"), help));
        }
        Ok(self.path.with_file_name(name))
    }

    /// Begins another world. Unless there is no work to spare here, it gets a file of its own, named after `source`.
    pub fn start(&mut self, source: &str, text: String) -> Result<()> {
        check_length(&text)?;
        self.follow_disk();
        let stem = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
        let first = self.sibling(&stem)?;
        if first != self.path
            && !first.is_symlink()
            && read(&first).is_ok_and(|bytes| bytes.as_deref() == Some(text.as_bytes()))
        {
            return self.leave_for(&first, text);
        }
        let is_empty = is_blank(&self.now.text) && is_blank(&self.now.base);
        if self.conflict.is_none() && (is_empty || self.is_untouched()) {
            (self.now.text, self.gesture, self.is_recovered) = (text.clone(), None, false);
            self.fresh = text;
            return Ok(());
        }
        let (mut path, mut number) = (first, 1);
        while path == self.path
            || path.symlink_metadata().is_ok()
            || draft::paths(&path).next().is_some()
        {
            number += 1;
            path = self.sibling(&format!("{stem}-{number}"))?;
        }
        self.leave_for(&path, text)
    }

    pub fn open_sibling(&mut self, name: &str) -> Result<()> {
        let path = self.sibling(name)?;
        if !path.ends_with(name) {
            return Err(Error::input(format!("`{name}` is no recipe"), "name a .toml file"));
        }
        if path == self.path {
            return Ok(());
        }
        self.leave_for(&path, String::new())
    }

    /// Whether it is a preset or the like, as it came, which can be had again.
    fn is_untouched(&self) -> bool {
        !self.has_file
            && self.now.base.is_empty()
            && self.now.text == self.fresh
            && self.earlier.is_empty()
            && self.undone.is_empty()
    }

    fn leave_for(&mut self, path: &Path, fresh: String) -> Result<()> {
        let (name, has_work) = (self.name(), self.is_unsaved() && !self.is_untouched());
        self.keep_draft().map_err(|fault| {
            Error::input(format!("cannot keep your changes to {name}: {fault}"), "save them first")
        })?;
        let left = std::mem::replace(self, Self::open(path, fresh, self.state_folder.clone())?);
        if has_work {
            self.note(format!("Your unsaved changes to {name} are kept. Open it again under New."));
        } else if let Some(draft) = left.kept {
            draft.remove();
        }
        Ok(())
    }

    /// Goes on in a new file, with the same history.
    pub fn save_as(&mut self, name: &str) -> Result<()> {
        let path = self.sibling(name)?;
        if path == self.path {
            return self.save();
        }
        self.check_not_blank()?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_placed = place(&path, self.now.text.as_bytes(), Readers::Usual)
            .map_err(|fault| Error::failure(format!("cannot save {name}: {fault}")))?;
        if !is_placed {
            return Err(Error::input(format!("`{name}` exists already"), "choose another name"));
        }
        (self.seen, self.path) = (version(&path), path);
        self.mark_saved();
        Ok(())
    }
}
