//! The recipe's text with its history, between the page and the disk. No version of it is ever lost.

use crate::changes::{Change, apply};
use crate::folder::{Version, place, replace, version};
use landwright_core::files::read_file;
use landwright_core::{Error, Location, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

pub const MOST_RECIPE_BYTES: usize = landwright_core::limits::MAX_RECIPE_BYTES;

/// The earlier texts that are kept for undo.
const HISTORY_BYTES: usize = 64 << 20;

/// One side of a conflict.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Editor,
    Disk,
}

/// Unsaved work, as it waits beside the recipe.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
struct Draft {
    /// The file as it was last read or written. It is empty if there is none.
    base: String,
    text: String,
}

pub struct Document {
    path: PathBuf,
    now: Draft,
    /// What the draft's file holds.
    kept: Option<Draft>,
    seen: Version,
    /// The file's bytes, if they changed under unsaved work.
    conflict: Option<Vec<u8>>,
    undone: Vec<String>,
    earlier: Vec<String>,
    gesture: Option<String>,
    is_recovered: bool,
}

fn draft_path(recipe: &Path) -> PathBuf {
    recipe.with_file_name(format!(".{}.draft", recipe.file_name().unwrap_or_default().display()))
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read_file(path, MOST_RECIPE_BYTES as u64) {
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

impl Document {
    /// `fresh` is the text to start with if there is no file.
    pub fn open(path: &Path, fresh: String) -> Result<Self> {
        let at = Location::named(path.display().to_string());
        let (seen, bytes) = (
            version(path),
            read(path).map_err(|fault| {
                Error::input(format!("cannot read this file: {fault}"), "name a recipe (.toml)")
                    .at(at.clone())
            })?,
        );
        let base = bytes.map(as_text).transpose().map_err(|error| error.at(at))?;
        let kept: Option<Draft> =
            fs::read(draft_path(path)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let saved =
            Draft { text: base.clone().unwrap_or(fresh), base: base.clone().unwrap_or_default() };
        let now = kept.clone().filter(|draft| draft.text != saved.base).unwrap_or(saved.clone());
        Ok(Self {
            path: path.into(),
            conflict: base.filter(|base| *base != now.base).map(String::into_bytes),
            is_recovered: now != saved,
            earlier: Vec::from_iter((now != saved).then_some(saved.text)),
            undone: Vec::new(),
            gesture: None,
            now,
            kept,
            seen,
        })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    pub fn text(&self) -> &str {
        &self.now.text
    }

    fn is_unsaved(&self) -> bool {
        self.now.text != self.now.base
    }

    fn step_to(&mut self, text: String, gesture: Option<String>) {
        if text == self.now.text {
            return;
        }
        let before = mem::replace(&mut self.now.text, text);
        if gesture.is_none() || gesture != self.gesture {
            self.earlier.push(before);
        }
        while self.earlier.iter().map(String::len).sum::<usize>() > HISTORY_BYTES {
            self.earlier.remove(0);
        }
        (self.gesture, self.undone) = (gesture, Vec::new());
    }

    pub fn change(&mut self, changes: &[Change], gesture: Option<String>) -> Result<()> {
        let text = apply(&self.now.text, changes)?;
        if text.len() > MOST_RECIPE_BYTES {
            return Err(Error::input(
                format!("the recipe would be over the limit of {} MiB", MOST_RECIPE_BYTES >> 20),
                "keep long drawings in a file, and name it with `path`",
            ));
        }
        self.step_to(text, gesture);
        Ok(())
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

    /// Takes up what another program has written. Returns whether there was anything.
    pub fn follow_disk(&mut self) -> bool {
        let seen = version(&self.path);
        mem::replace(&mut self.seen, seen) != seen && self.compare_with_disk().is_ok()
    }

    /// Returns whether there is a file. Some text editors remove it for a moment as they save.
    fn compare_with_disk(&mut self) -> io::Result<bool> {
        let Some(bytes) = read(&self.path)? else { return Ok(false) };
        self.conflict = None;
        match str::from_utf8(&bytes) {
            Ok(text) if text == self.now.base => {}
            Ok(text) if text == self.now.text || !self.is_unsaved() => {
                self.step_to(text.into(), None);
                self.now.base = text.into();
            }
            _ => self.conflict = Some(bytes),
        }
        Ok(true)
    }

    fn unwritable(&self) -> impl Fn(io::Error) -> Error + use<> {
        let name = self.name();
        move |fault| Error::failure(format!("cannot save {name}: {fault}"))
    }

    pub fn save(&mut self) -> Result<()> {
        let exists = self.compare_with_disk().map_err(self.unwritable())?;
        if self.conflict.is_some() {
            return Err(Error::input(
                format!("{} has changed on disk", self.name()),
                "choose which version to keep",
            ));
        }
        if self.is_unsaved() || !exists {
            replace(&self.path, self.now.text.as_bytes(), true).map_err(self.unwritable())?;
        }
        (self.now.base, self.gesture, self.is_recovered) = (self.now.text.clone(), None, false);
        Ok(())
    }

    /// Keeps one side. Returns the name of the file that the other is put into.
    pub fn resolve(&mut self, keep: Side) -> Result<Option<String>> {
        self.compare_with_disk().map_err(self.unwritable())?;
        let Some(disk) = self.conflict.clone() else { return Ok(None) };
        let (text, other) = match keep {
            Side::Editor => (self.now.text.clone(), disk),
            Side::Disk => (as_text(disk)?, self.now.text.clone().into_bytes()),
        };
        let copy = |number: u32| self.path.with_extension(format!("conflict-{number}.toml"));
        let mut number = 1;
        while !place(&copy(number), &other).map_err(self.unwritable())? {
            number += 1;
        }
        let name = copy(number).file_name().map(|name| name.to_string_lossy().into());
        if keep == Side::Editor {
            replace(&self.path, text.as_bytes(), true).map_err(self.unwritable())?;
        }
        self.step_to(text.clone(), None);
        (self.now.base, self.conflict, self.is_recovered) = (text, None, false);
        Ok(name)
    }

    /// Brings the draft's file up to date, and says how things stand.
    pub fn keep_and_describe(&mut self) -> Value {
        let (draft, path) = (self.is_unsaved().then(|| self.now.clone()), draft_path(&self.path));
        let kept = match &draft {
            _ if draft == self.kept => Ok(()),
            Some(draft) => replace(&path, json!(draft).to_string().as_bytes(), false),
            None => fs::remove_file(&path).or(Ok(())),
        };
        if kept.is_ok() {
            self.kept = draft;
        }
        json!({
            "name": self.name(),
            "text": self.now.text,
            "isUnsaved": self.is_unsaved(),
            "isRecovered": self.is_recovered,
            "canUndo": !self.earlier.is_empty(),
            "canRedo": !self.undone.is_empty(),
            "conflict": self.conflict.as_deref().map(String::from_utf8_lossy),
            "draftFault": kept.err().map(|fault| fault.to_string()),
        })
    }
}

fn as_text(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|_| {
        Error::input("this recipe is not UTF-8 text", "save it with the encoding UTF-8")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "\u{feff}format = 1\r\nseed = 1  # lucky\r\n";

    fn seed(document: &mut Document, seed: u32, gesture: Option<&str>) {
        document
            .change(
                &[Change::Set { keys: vec!["seed".into()], value: seed.into() }],
                gesture.map(Into::into),
            )
            .unwrap();
        document.keep_and_describe();
    }

    fn opened() -> (tempfile::TempDir, PathBuf, Document) {
        let folder = tempfile::TempDir::new().unwrap();
        let path = folder.path().join("my.toml");
        fs::write(&path, TEXT).unwrap();
        (folder, path.clone(), Document::open(&path, String::new()).unwrap())
    }

    #[test]
    fn a_gesture_is_undone_as_one_and_leaves_no_trace() {
        let (folder, path, mut document) = opened();
        (2..6).for_each(|number| seed(&mut document, number, Some("drag")));
        document.undo().and_then(|()| document.save()).unwrap();
        assert_eq!(document.keep_and_describe()["canUndo"], false);
        assert_eq!(fs::read_to_string(&path).unwrap(), TEXT);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        document.redo().unwrap();
        assert_eq!(document.text(), TEXT.replace("1  #", "5  #"));
    }

    #[test]
    fn unsaved_work_outlasts_the_program() {
        let (_folder, path, mut document) = opened();
        seed(&mut document, 9, None);
        let again = Document::open(&path, String::new()).unwrap();
        assert!(
            again.text().contains("seed = 9") && again.is_recovered && again.conflict.is_none()
        );
        fs::write(&path, "format = 1\n").unwrap();
        assert!(Document::open(&path, String::new()).unwrap().conflict.is_some());
    }

    #[test]
    fn a_conflict_loses_neither_side() {
        for keep in [Side::Editor, Side::Disk] {
            let (folder, path, mut document) = opened();
            fs::write(&path, "seed = 2\n").unwrap();
            assert!(document.follow_disk() && document.text() == "seed = 2\n");
            seed(&mut document, 3, None);
            fs::write(&path, "seed = 4\n").unwrap();
            assert!(document.save().is_err());
            let copy = folder.path().join(document.resolve(keep).unwrap().unwrap());
            let [mine, theirs] = if keep == Side::Editor { [&path, &copy] } else { [&copy, &path] };
            assert_eq!(
                [mine, theirs].map(|path| fs::read_to_string(path).unwrap()),
                ["seed = 3\n", "seed = 4\n"]
            );
            assert!(!document.is_unsaved());
        }
    }
}
