use super::*;
use std::fs;
use tempfile::TempDir;

const TEXT: &str = "\u{feff}format = 1\r\nseed = 1  # lucky\r\n";

/// A folder of recipes, and the user's own state folder.
pub struct Home {
    pub work: TempDir,
    state: TempDir,
}

impl Home {
    pub fn new() -> Self {
        Self { work: TempDir::new().unwrap(), state: TempDir::new().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.work.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.work).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn open(&self, name: &str) -> Document {
        Document::open(&self.path(name), String::new(), Some(self.state.path().into())).unwrap()
    }
}

pub fn setting(key: &str, value: u32) -> Vec<Change> {
    vec![Change::Set { keys: vec![key.into()], value: value.into() }]
}

fn seed(document: &mut Document, seed: u32, gesture: Option<&str>) {
    document.change(&setting("seed", seed), gesture.map(Into::into)).unwrap();
    document.keep_and_describe();
}

fn seeded(seed: u32) -> String {
    TEXT.replace("1  #", &format!("{seed}  #"))
}

fn opened() -> (Home, Document) {
    let home = Home::new();
    home.write("my.toml", TEXT);
    let document = home.open("my.toml");
    (home, document)
}

/// What a page would hand over after setting these seeds alone.
fn unsent(document: &Document, seeds: &[u32]) -> Unsent {
    let edits = seeds.iter().map(|&seed| Edit { changes: setting("seed", seed), gesture: None });
    Unsent { file: document.file(), base: document.text().into(), edits: edits.collect() }
}

#[test]
fn a_gesture_is_undone_as_one_and_leaves_no_trace() {
    let (home, mut document) = opened();
    (2..6).for_each(|number| seed(&mut document, number, Some("drag")));
    document.undo().and_then(|()| document.save()).unwrap();
    assert_eq!(document.keep_and_describe()["canUndo"], false);
    assert_eq!((home.read("my.toml"), home.names().len()), (TEXT.into(), 1));
    document.redo().unwrap();
    assert_eq!(document.text(), seeded(5));
}

#[test]
fn undo_stops_at_the_preset_even_after_a_restart() {
    let home = Home::new();
    let mut document = home.open("world.toml");
    document.start("hills", TEXT.into()).unwrap();
    (2..4).for_each(|number| seed(&mut document, number, None));
    drop(document);
    let mut document = home.open("world.toml");
    document.undo().unwrap();
    assert_eq!(document.text(), seeded(3));

    let mut document = home.open("other.toml");
    document.start("hills", TEXT.into()).unwrap();
    (2..4).for_each(|number| seed(&mut document, number, None));
    document.save().unwrap();
    (0..3).for_each(|_| document.undo().unwrap());
    document.save().unwrap();
    assert_eq!(home.read("other.toml"), TEXT);
}

#[test]
fn an_empty_recipe_is_neither_saved_nor_recovered() {
    let (home, mut document) = opened();
    document.change(&[Change::Text { text: String::new() }], None).unwrap();
    assert!(document.save().is_err() && document.save_as("copy").is_err());
    document.keep_and_describe();
    drop(document);
    assert_eq!(home.open("my.toml").text(), TEXT);
    assert_eq!(home.names(), ["my.toml"]);
}

#[test]
fn unsaved_work_outlasts_the_program() {
    let (home, mut document) = opened();
    seed(&mut document, 9, None);
    drop(document);
    let again = home.open("my.toml");
    assert!(again.text() == seeded(9) && again.is_recovered && again.conflict.is_none());
    drop(again);
    home.write("my.toml", "format = 1\n");
    assert!(home.open("my.toml").conflict.is_some());
}

#[test]
fn a_conflict_loses_neither_side() {
    for keep in [Side::Editor, Side::Disk] {
        let (home, mut document) = opened();
        home.write("my.conflict-1.toml", "mine");
        home.write("my.toml", "seed = 2\n");
        assert!(document.poll() && document.text() == "seed = 2\n");
        seed(&mut document, 3, None);
        home.write("my.toml", "seed = 4\n");
        assert!(document.save().is_err());
        let copy = document.resolve(keep).unwrap().unwrap();
        let names = if keep == Side::Editor { ["my.toml", &copy] } else { [&copy, "my.toml"] };
        assert_eq!(names.map(|name| home.read(name)), ["seed = 3\n", "seed = 4\n"]);
        assert!(!document.is_unsaved() && home.read("my.conflict-1.toml") == "mine");
    }
}

#[test]
fn a_conflict_shows_changes_to_lines_that_stand_elsewhere_too() {
    let recipe = |octaves: [u32; 4]| -> String {
        let node = |(name, count)| format!("[nodes.{name}]\noctaves = {count}\n\n");
        "abcd".chars().zip(octaves).map(node).collect()
    };
    let home = Home::new();
    home.write("my.toml", &recipe([3, 3, 4, 4]));
    let mut document = home.open("my.toml");
    document.change(&[Change::Text { text: recipe([4, 3, 4, 4]) }], None).unwrap();
    home.write("my.toml", &recipe([3, 3, 4, 3]));
    document.save().unwrap_err();
    let hunk = |header, number, old, new| {
        let line = |is_added, text| json!({ "number": number, "isAdded": is_added, "text": text });
        json!([{ "header": header, "lines": [line(false, old), line(true, new)] }])
    };
    let sides = json!({
        "editor": hunk("[nodes.a]", 2, "octaves = 3", "octaves = 4"),
        "disk": hunk("[nodes.d]", 11, "octaves = 4", "octaves = 3"),
    });
    assert_eq!(document.keep_and_describe()["conflict"], sides);
}

#[test]
fn two_editors_each_keep_their_own_draft() {
    let (home, mut first) = opened();
    seed(&mut first, 2, None);
    let mut second = home.open("my.toml");
    assert_eq!(second.text(), TEXT);
    seed(&mut second, 3, None);
    drop((first, second));
    let again = home.open("my.toml");
    let mut texts = [again.text().to_owned(), home.read("my.conflict-1.toml")];
    texts.sort();
    assert_eq!(texts, [seeded(2), seeded(3)]);
    assert!(again.notes[0].contains("my.conflict-1.toml"));
}

#[test]
fn a_draft_replaces_no_file_that_is_not_its_own() {
    let (home, _) = opened();
    home.write(".my.toml.draft", "my notes");
    let mut document = home.open("my.toml");
    seed(&mut document, 2, None);
    home.write(".my.toml.draft-2", "more notes");
    assert!(document.poll());
    seed(&mut document, 3, None);
    document.save().unwrap();
    document.keep_and_describe();
    let left: Vec<String> = home.names().iter().map(|name| home.read(name)).collect();
    assert_eq!(left, ["my notes", "more notes", &seeded(3)]);
}

#[test]
fn a_file_that_is_moved_away_is_missed_and_can_be_saved_again() {
    let (home, mut document) = opened();
    fs::rename(home.path("my.toml"), home.path("moved.toml")).unwrap();
    assert!(document.poll());
    let state = document.keep_and_describe();
    assert!(state["isMissing"] == true && state["isUnsaved"] == true);
    document.save().unwrap();
    assert_eq!(document.keep_and_describe()["isUnsaved"], false);
    assert_eq!(home.read("my.toml"), TEXT);
}

#[test]
fn a_new_world_gets_a_new_file_and_leaves_the_old_as_it_was() {
    let (home, mut document) = opened();
    home.write("valley.toml", "# Taken.\n");
    seed(&mut document, 2, None);
    document.start("inputs-2/valley.tif", "seed = 7\n".into()).unwrap();
    // One that is left untouched needs no file of its own.
    document.start("hills", "seed = 8\n".into()).unwrap();
    document.save().unwrap();
    let texts = ["my.toml", "valley.toml", "valley-2.toml"].map(|name| home.read(name));
    assert_eq!(texts, [TEXT, "# Taken.\n", "seed = 8\n"]);
    assert_eq!(Vec::from_iter(recipes_beside(document.path())), ["my.toml", "valley.toml"]);
    document.open_sibling("my.toml").unwrap();
    assert_eq!(document.text(), seeded(2));
}

#[test]
fn save_as_replaces_nothing_and_keeps_within_the_folder() {
    let (home, mut document) = opened();
    home.write("taken.toml", "mine");
    seed(&mut document, 2, None);
    for name in ["taken", "taken.toml", "../up", "a/b", "", ".hidden"] {
        assert!(document.save_as(name).is_err(), "{name}");
    }
    document.save_as("copy").unwrap();
    assert_eq!(document.keep_and_describe()["name"], "copy.toml");
    let left: Vec<String> = home.names().iter().map(|name| home.read(name)).collect();
    assert_eq!(left, [&seeded(2), TEXT, "mine"]);
}

#[test]
fn unsent_changes_wait_for_their_own_recipe() {
    let (home, document) = opened();
    home.write("other.toml", TEXT);
    let mut other = home.open("other.toml");
    other.receive(&unsent(&document, &[2, 3])).unwrap();
    assert_eq!(other.text(), TEXT);
    let mut again = home.open("my.toml");
    assert_eq!(again.text(), seeded(3));
    again.undo().unwrap();
    assert!(!again.poll() && again.text() == seeded(2));
}

#[test]
fn unsent_changes_apply_once_and_never_over_newer_ones() {
    let (home, mut document) = opened();
    let unsent = unsent(&document, &[2, 3]);
    seed(&mut document, 2, None);
    document.receive(&unsent).unwrap();
    assert_eq!((document.text(), document.earlier.len()), (&*seeded(3), 2));

    seed(&mut document, 4, None);
    document.receive(&unsent).unwrap();
    assert_eq!([document.text(), &home.read("my.conflict-1.toml")], [seeded(4), seeded(3)]);

    document.save().and_then(|()| document.receive(&unsent)).unwrap();
    assert_eq!((document.text(), &document.conflict), (&*seeded(3), &Some(seeded(4).into())));
}
