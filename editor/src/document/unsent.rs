//! Changes that a page made while no server answered. They reach the recipe that they were made to, and no other.

use super::{Document, Draft, edited, is_blank};
use crate::changes::Change;
use crate::files::{Readers, claim, stage};
use landwright_core::{Error, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Deserialize, Serialize)]
pub struct Edit {
    pub changes: Vec<Change>,
    /// Edits that follow each other with the same gesture are undone as one.
    pub gesture: Option<String>,
}

#[derive(Deserialize, Serialize)]
pub struct Unsent {
    /// The recipe's whole path.
    pub file: String,
    /// The last text that the page was told of.
    pub base: String,
    pub edits: Vec<Edit>,
}

impl Document {
    /// Where changes wait for a recipe that is not open. That recipe may lie outside this editor's folder.
    fn inbox(&self, file: &str) -> Option<PathBuf> {
        let name = blake3::hash(file.as_bytes()).to_hex();
        Some(self.state_folder.as_ref()?.join("unsent").join(name.as_str()))
    }

    /// Once this succeeds, the page may forget them.
    pub fn receive(&mut self, unsent: &Unsent) -> Result<()> {
        if unsent.file == self.file() {
            return self.take_up(unsent);
        }
        let store = || {
            let inbox = self.inbox(&unsent.file).ok_or(io::ErrorKind::NotFound)?;
            fs::create_dir_all(&inbox)?;
            let numbered = |number: u32| inbox.join(format!("{number:06}.json"));
            let staged = stage(&numbered(1), &serde_json::to_vec(unsent)?, Readers::Owner)?;
            staged.as_file().sync_all()?;
            claim(staged, (1..).map(numbered))
        };
        store().map_err(|fault: io::Error| {
            Error::failure(format!("cannot keep your changes to {}: {fault}", unsent.file))
        })?;
        let name = Path::new(&unsent.file).file_name().unwrap_or_default().display();
        self.note(format!(
            "This is {}. Your changes to {name} are kept, and come back when you open it.",
            self.name()
        ));
        Ok(())
    }

    /// Takes up what other editors were given for this recipe. Returns whether there was anything.
    pub(super) fn empty_inbox(&mut self) -> bool {
        let entries = self.inbox(&self.file()).and_then(|inbox| fs::read_dir(inbox).ok());
        let mut paths: Vec<PathBuf> =
            entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        paths.sort();
        let mut take = |path: &PathBuf| -> Option<()> {
            self.take_up(&serde_json::from_slice(&fs::read(path).ok()?).ok()?).ok()?;
            self.is_recovered = true;
            self.keep_draft().and_then(|()| fs::remove_file(path)).ok()
        };
        let taken = paths.iter().filter(|path| take(path).is_some()).count();
        if let Some(inbox) = paths.first().and_then(|path| path.parent()) {
            let _ = fs::remove_dir(inbox);
        }
        taken > 0
    }

    fn take_up(&mut self, Unsent { base, edits, .. }: &Unsent) -> Result<()> {
        self.follow_disk();
        // The first of them may have arrived, and only their answers been lost.
        let (mut text, mut is_in_step) = (base.clone(), *base == self.now.text);
        for Edit { changes, gesture } in edits {
            match edited(&text, changes) {
                Ok(next) => text = next,
                Err(error) => self.note(format!("One change was refused: {error}")),
            }
            if is_in_step {
                self.step_to(text.clone(), gesture.clone());
            }
            is_in_step |= text == self.now.text;
        }
        if is_in_step || text == *base {
            return Ok(());
        }
        if is_blank(&self.now.text) {
            self.step_to(text, None);
        } else if self.has_file && !self.is_unsaved() && self.conflict.is_none() {
            self.adopt(Draft { base: base.clone(), text });
        } else {
            let copy = self.set_aside(text.as_bytes())?;
            self.note(format!("The recipe has changed since. Your version is kept as {copy}."));
        }
        Ok(())
    }
}
