//! Two editors, their pages and a text editor work at random in one folder, and nothing that was written is lost.
//!
//! Each piece of work is a line with a key of its own. It must stay to be found until the user takes it back,
//! by undoing it or by deleting its file. `LANDWRIGHT_SEEDS` sets how many sequences are tried.

use super::tests::{Home, setting};
use super::*;
use landwright_core::hash::Dice;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

const STEPS: usize = 80;
const RECIPES: [&str; 3] = ["a.toml", "b.toml", "c.toml"];
/// Names that an editor would like for its own files.
const IN_THE_WAY: [&str; 4] = [".a.toml.draft", ".b.toml.draft-2", "a.conflict-1.toml", "new.toml"];

fn keys(text: &str) -> BTreeSet<String> {
    let keys = text.lines().filter_map(|line| line.split_once(" = "));
    keys.map(|(key, _)| key.to_owned()).collect()
}

struct Trial {
    dice: Dice,
    home: Home,
    editors: [Option<Document>; 2],
    /// What each editor's page holds while its server is stopped.
    pages: [Option<Unsent>; 2],
    written: BTreeSet<String>,
    /// The user's other files, which must keep every byte.
    foreign: BTreeMap<&'static str, String>,
    count: u32,
}

impl Trial {
    fn pick(&mut self, names: &[&'static str]) -> &'static str {
        names[self.dice.below(names.len())]
    }

    fn new_key(&mut self) -> String {
        self.count += 1;
        let key = format!("work_{}", self.count);
        self.written.insert(key.clone());
        key
    }

    /// The user gives up what `before` holds and `after` does not.
    fn take_back(&mut self, before: &str, after: &str) {
        self.written = &self.written - &(&keys(before) - &keys(after));
    }

    fn edit(&mut self, document: &mut Document) {
        let (before, name) = (document.text().to_owned(), self.pick(&RECIPES));
        match self.dice.below(16) {
            0..5 => {
                let gesture = (self.dice.below(2) == 0).then(|| "drag".into());
                document.change(&setting(&self.new_key(), 1), gesture).unwrap();
            }
            5..7 => {
                document.undo().unwrap();
                self.take_back(&before, document.text());
            }
            7 => {
                document.redo().unwrap();
                self.take_back(&before, document.text());
            }
            8..10 => {
                let is_saved = document.save().is_ok();
                assert!(is_saved || document.conflict.is_some() || is_blank(document.text()));
                assert!(!is_saved || self.home.read(&document.name()) == document.text());
            }
            10 => drop(document.resolve([Side::Editor, Side::Disk][self.dice.below(2)])),
            11 => drop(document.save_as(name)),
            12 => document.start("new", "# A preset.\n".into()).unwrap(),
            13 => document.open_sibling(name).unwrap(),
            _ => drop(document.poll()),
        }
        assert_eq!(document.keep_and_describe()["draftFault"], Value::Null);
    }

    fn outside(&mut self) {
        let name = self.pick(&RECIPES);
        let old = fs::read_to_string(self.home.path(name)).unwrap_or_default();
        match self.dice.below(6) {
            0 => {
                self.take_back(&old, "");
                let _ = fs::remove_file(self.home.path(name));
            }
            1 => {
                let moved = format!("moved-{}.toml", self.dice.bits());
                let _ = fs::rename(self.home.path(name), self.home.path(&moved));
            }
            2 => {
                let name = self.pick(&IN_THE_WAY);
                let is_open = |document: &Document| document.name() == name;
                let is_in_use = self.editors.iter().flatten().any(is_open);
                if !self.home.path(name).exists() && !is_in_use {
                    self.foreign.insert(name, format!("# Notes {}.\n", self.count));
                    self.home.write(name, &self.foreign[name]);
                }
            }
            _ => {
                let key = self.new_key();
                self.home.write(name, &format!("{old}{key} = 1\n"));
            }
        }
    }

    fn start(&mut self, index: usize) {
        let name = self.pick(&RECIPES);
        let mut document = self.home.open(name);
        if let Some(unsent) = self.pages[index].take().filter(|unsent| !unsent.edits.is_empty()) {
            document.receive(&unsent).unwrap();
        }
        document.keep_and_describe();
        self.editors[index] = Some(document);
    }

    fn step(&mut self) {
        let (index, act) = (self.dice.below(2), self.dice.below(10));
        match self.editors[index].take() {
            editor if act < 2 => {
                self.editors[index] = editor;
                self.outside();
            }
            Some(killed) if act == 2 => {
                let (file, base) = (killed.file(), killed.text().into());
                self.pages[index] = Some(Unsent { file, base, edits: Vec::new() });
            }
            Some(mut document) => {
                self.edit(&mut document);
                self.editors[index] = Some(document);
            }
            None if act < 6 && self.pages[index].is_some() => {
                let edit = Edit { changes: setting(&self.new_key(), 1), gesture: None };
                self.pages[index].as_mut().unwrap().edits.push(edit);
            }
            None => self.start(index),
        }
    }

    /// What a user finds after a last crash, by opening each recipe in the folder.
    fn found(&mut self, opened: &BTreeSet<String>) -> BTreeSet<String> {
        for index in 0..2 {
            if self.editors[index].is_none() {
                self.start(index);
            }
        }
        self.editors = [None, None];
        let mut found = BTreeSet::new();
        for name in opened | &recipes_beside(&self.home.path("none")).into_iter().collect() {
            found.extend(keys(self.home.open(&name).text()));
        }
        for name in self.home.names().iter().filter(|name| !name.starts_with('.')) {
            found.extend(keys(&self.home.read(name)));
        }
        found
    }
}

#[test]
fn no_sequence_of_edits_saves_and_restarts_loses_work() {
    for seed in 0..std::env::var("LANDWRIGHT_SEEDS").map_or(40, |count| count.parse().unwrap()) {
        let mut trial = Trial {
            dice: Dice(seed),
            home: Home::new(),
            editors: [None, None],
            pages: [None, None],
            written: BTreeSet::new(),
            foreign: BTreeMap::new(),
            count: 0,
        };
        let mut opened = BTreeSet::new();
        // A short sequence shows a loss that a longer one would cover by taking the work back.
        for _ in 0..1 + trial.dice.below(STEPS) {
            trial.step();
            opened.extend(trial.editors.iter().flatten().map(Document::name));
        }
        let found = trial.found(&opened);
        assert_eq!(&trial.written - &found, BTreeSet::new(), "seed {seed}");
        for (name, text) in &trial.foreign {
            assert_eq!(trial.home.read(name), *text, "seed {seed}");
        }
    }
}
