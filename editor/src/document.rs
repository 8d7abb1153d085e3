//! The recipe's text with its history, between the page and the disk. No version of it is ever lost.

mod difference;
mod draft;
#[cfg(test)]
mod random_tests;
mod switch;
#[cfg(test)]
mod tests;
mod unsent;

pub use switch::recipes_beside;
pub use unsent::{Edit, Unsent};

use crate::changes::{Change, apply};
use crate::files::{Readers, Version, place, replace, version};
use draft::{Draft, DraftFile};
use landwright_core::files::read_file;
use landwright_core::{Error, Location, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::{io, mem};

pub const MOST_RECIPE_BYTES: usize = landwright_core::limits::MAX_RECIPE_BYTES;

/// The earlier texts that are kept for undo.
const HISTORY_BYTES: usize = 64 << 20;

const LISTED_STEPS: usize = 40;

/// One side of a conflict.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Editor,
    Disk,
}

pub struct Document {
    path: PathBuf,
    /// The user's own folder, where changes wait for recipes that are not open.
    state_folder: Option<PathBuf>,
    now: Draft,
    /// The preset or the like that it began as, if it had no file.
    fresh: String,
    kept: Option<DraftFile>,
    seen: Version,
    /// Whether the file could be read at the last look.
    has_file: bool,
    /// The file's bytes, if they changed under unsaved work.
    conflict: Option<Vec<u8>>,
    undone: Vec<String>,
    earlier: Vec<String>,
    gesture: Option<String>,
    is_recovered: bool,
    /// Where work has been put that the page does not show.
    notes: Vec<String>,
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read_file(path, MOST_RECIPE_BYTES as u64) {
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

fn as_text(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|_| {
        Error::input("this recipe is not UTF-8 text", "save it with the encoding UTF-8")
    })
}

fn is_blank(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim().is_empty()
}

fn check_length(text: &str) -> Result<()> {
    if text.len() > MOST_RECIPE_BYTES {
        return Err(Error::input(
            format!("the recipe would be over the limit of {} MiB", MOST_RECIPE_BYTES >> 20),
            "keep long drawings in a file, and name it with `path`",
        ));
    }
    Ok(())
}

fn edited(text: &str, changes: &[Change]) -> Result<String> {
    let text = apply(text, changes)?;
    check_length(&text).map(|()| text)
}

impl Document {
    /// `fresh` is the text to start with if there is no file.
    pub fn open(path: &Path, fresh: String, state_folder: Option<PathBuf>) -> Result<Self> {
        let at = Location::named(path.display().to_string());
        let seen = version(path);
        let bytes = read(path).map_err(|fault| {
            Error::input(format!("cannot read this file: {fault}"), "name a recipe (.toml)")
                .at(at.clone())
        })?;
        let saved = bytes.map(as_text).transpose().map_err(|error| error.at(at))?;
        let mut document = Self {
            path: path.into(),
            state_folder,
            has_file: saved.is_some(),
            now: Draft {
                text: saved.clone().unwrap_or(fresh.clone()),
                base: saved.unwrap_or_default(),
            },
            fresh,
            kept: None,
            seen,
            conflict: None,
            undone: Vec::new(),
            earlier: Vec::new(),
            gesture: None,
            is_recovered: false,
            notes: Vec::new(),
        };
        document.recover_drafts();
        document.empty_inbox();
        Ok(document)
    }

    /// The newest comes back. Any others, of editors that ran at the same time, become files of their own.
    fn recover_drafts(&mut self) {
        let opened = self.now.text.clone();
        for file in DraftFile::left_behind(&self.path) {
            let Draft { base, text } = &file.draft;
            let is_unchanged = self.has_file && text == base;
            if is_blank(text) || is_unchanged || *text == opened || *text == self.now.text {
                file.remove();
            } else if self.kept.is_none() {
                self.adopt(file.draft.clone());
                self.kept = Some(file);
            } else if let Ok(copy) = self.set_aside(text.as_bytes()) {
                self.note(format!("Another editor left unsaved work, which is kept as {copy}."));
                file.remove();
            }
        }
    }

    /// Goes on from earlier work, in place of a text that has no changes.
    fn adopt(&mut self, Draft { base, text }: Draft) {
        self.step_to(text, None);
        let saved = mem::replace(&mut self.now.base, base);
        self.conflict = (self.has_file && saved != self.now.base).then(|| saved.into_bytes());
        self.is_recovered = true;
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its path, by which a page tells one recipe from another.
    pub fn file(&self) -> String {
        self.path.to_string_lossy().into()
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub fn text(&self) -> &str {
        &self.now.text
    }

    fn has_changes(&self) -> bool {
        self.now.text != self.now.base
    }

    fn is_missing(&self) -> bool {
        !self.has_file && !self.now.base.is_empty()
    }

    fn is_unsaved(&self) -> bool {
        self.has_changes() || self.is_missing()
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn step_to(&mut self, text: String, gesture: Option<String>) {
        if text == self.now.text {
            return;
        }
        let before = mem::replace(&mut self.now.text, text);
        // Undo never leads to an empty recipe, such as there is before a start or while a text editor saves.
        if (gesture.is_none() || gesture != self.gesture) && !is_blank(&before) {
            self.earlier.push(before);
        }
        while self.earlier.iter().map(String::len).sum::<usize>() > HISTORY_BYTES {
            self.earlier.remove(0);
        }
        (self.gesture, self.undone) = (gesture, Vec::new());
    }

    pub fn change(&mut self, changes: &[Change], gesture: Option<String>) -> Result<()> {
        edited(&self.now.text, changes).map(|text| self.step_to(text, gesture))
    }

    /// The lines that each of the latest steps changed, the last step first.
    pub fn history(&self) -> Vec<Value> {
        let texts = Vec::from_iter(
            [&self.now.text].into_iter().chain(self.earlier.iter().rev()).take(LISTED_STEPS + 1),
        );
        texts.windows(2).map(|pair| json!(difference::hunks(pair[1], pair[0]))).collect()
    }

    pub fn undo(&mut self) -> Result<()> {
        self.undone.extend(self.earlier.pop().map(|text| mem::replace(&mut self.now.text, text)));
        self.gesture = None;
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        self.earlier.extend(self.undone.pop().map(|text| mem::replace(&mut self.now.text, text)));
        Ok(())
    }

    /// Takes up what other programs have done to its files. Returns whether there was anything.
    pub fn poll(&mut self) -> bool {
        let has_lost_draft = self.kept.take_if(|file| !file.is_intact()).is_some();
        has_lost_draft | self.follow_disk() | self.empty_inbox()
    }

    fn follow_disk(&mut self) -> bool {
        let seen = version(&self.path);
        let has_changed = mem::replace(&mut self.seen, seen) != seen;
        if has_changed {
            // A file that cannot be read counts as missing, and a save says why.
            let _ = self.compare_with_disk();
        }
        has_changed
    }

    fn compare_with_disk(&mut self) -> io::Result<()> {
        let found = read(&self.path);
        self.has_file = matches!(found, Ok(Some(_)));
        let Some(bytes) = found? else { return Ok(()) };
        self.conflict = None;
        match str::from_utf8(&bytes) {
            Ok(text) if text == self.now.base => {}
            Ok(text) if text == self.now.text || !self.has_changes() => {
                self.step_to(text.into(), None);
                self.now.base = text.into();
            }
            _ => self.conflict = Some(bytes),
        }
        Ok(())
    }

    fn unwritable(&self) -> impl Fn(io::Error) -> Error + use<> {
        let name = self.name();
        move |fault| Error::failure(format!("cannot save {name}: {fault}"))
    }

    fn changed_on_disk(&self) -> Error {
        Error::input(format!("{} has changed on disk", self.name()), "choose which version to keep")
    }

    fn check_not_blank(&self) -> Result<()> {
        if is_blank(&self.now.text) {
            let help = "undo, or start a world under New";
            return Err(Error::input("the recipe is empty, so nothing is saved", help));
        }
        Ok(())
    }

    /// Puts the text in the place of `old`, which the file must still hold if there is one.
    fn write_over(&self, old: &[u8]) -> Result<()> {
        self.check_not_blank()?;
        let new = self.now.text.as_bytes();
        let is_written = match self.has_file {
            true if old == new => Ok(true),
            true => replace(&self.path, old, new),
            false => place(&self.path, new, Readers::Usual),
        };
        is_written.map_err(self.unwritable())?.then_some(()).ok_or_else(|| self.changed_on_disk())
    }

    fn mark_saved(&mut self) {
        (self.now.base, self.has_file, self.conflict) = (self.now.text.clone(), true, None);
        (self.gesture, self.is_recovered) = (None, false);
        self.notes.clear();
    }

    pub fn save(&mut self) -> Result<()> {
        self.compare_with_disk().map_err(self.unwritable())?;
        if self.conflict.is_some() {
            return Err(self.changed_on_disk());
        }
        self.write_over(self.now.base.as_bytes()).map(|()| self.mark_saved())
    }

    /// Puts a version of the recipe into a new file beside it, and returns that file's name.
    fn set_aside(&self, bytes: &[u8]) -> Result<String> {
        let copy = |number: u32| self.path.with_extension(format!("conflict-{number}.toml"));
        let mut number = 1;
        while !place(&copy(number), bytes, Readers::Usual).map_err(self.unwritable())? {
            number += 1;
        }
        Ok(copy(number).file_name().unwrap_or_default().to_string_lossy().into())
    }

    /// Keeps one side. Returns the name of the file that the other is put into.
    pub fn resolve(&mut self, keep: Side) -> Result<Option<String>> {
        self.compare_with_disk().map_err(self.unwritable())?;
        let Some(disk) = self.conflict.clone() else { return Ok(None) };
        if keep == Side::Editor {
            let copy = self.set_aside(&disk)?;
            self.write_over(&disk)?;
            self.mark_saved();
            return Ok(Some(copy));
        }
        let text = as_text(disk)?;
        let copy = self.set_aside(self.now.text.as_bytes())?;
        self.step_to(text.clone(), None);
        (self.now.base, self.conflict, self.is_recovered) = (text, None, false);
        Ok(Some(copy))
    }

    /// Brings the draft's file up to date.
    fn keep_draft(&mut self) -> io::Result<()> {
        self.kept.take_if(|file| !file.is_intact());
        let is_needed = self.is_unsaved();
        if let Some(file) = self.kept.take_if(|_| !is_needed) {
            file.remove();
        }
        match &mut self.kept {
            Some(file) if file.draft != self.now => file.rewrite(&self.now)?,
            None if is_needed => self.kept = Some(DraftFile::create(&self.path, &self.now)?),
            _ => {}
        }
        Ok(())
    }

    /// Keeps the draft, and says how things stand.
    pub fn keep_and_describe(&mut self) -> Value {
        let kept = self.keep_draft();
        let conflict = self.conflict.as_deref().map(|disk| {
            json!({
                "editor": difference::hunks(&self.now.base, &self.now.text),
                "disk": difference::hunks(&self.now.base, &String::from_utf8_lossy(disk)),
            })
        });
        json!({
            "file": self.file(),
            "name": self.name(),
            "text": self.now.text,
            "isUnsaved": self.is_unsaved(),
            "isMissing": self.is_missing(),
            "isRecovered": self.is_recovered,
            "canUndo": !self.earlier.is_empty(),
            "canRedo": !self.undone.is_empty(),
            "conflict": conflict,
            "notes": self.notes,
            "draftFault": kept.err().map(|fault| fault.to_string()),
        })
    }
}
