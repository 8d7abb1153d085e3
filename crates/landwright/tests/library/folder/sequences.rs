//! Random builds, exports, sites, fits, hand edits and kills in one folder with foreign files.
//!
//! `LANDWRIGHT_SEEDS` sets how many sequences are tried.

use super::{COUNTRY, GOALS, Out, STAGING, files_in, land, put, site_of};
use landwright::{ErrorKind, Options, Recipe, Request, Result, World};
use landwright_core::hash;
use std::collections::BTreeMap;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

const STEPS: usize = 40;
/// Names that a user may give to a file, of which builds want most.
const NAMES: [&str; 14] = [
    "recipe.toml",
    "recipe.built.toml",
    "world.json",
    "height.png",
    "Height.tif",
    "soft.tif",
    "level.txt",
    "fitted.toml",
    "times.json",
    "notes.txt",
    "stl/manifest.json",
    "stl/mine.txt",
    "unity/height/height_1_0.raw",
    ".landwright-staging/mine.txt",
];
/// Without these, a build cannot know its own files.
const RECORDS: [&str; 4] = ["world.json", "fit.json", ".landwright-built", ".landwright-fitted"];

type Files = BTreeMap<String, Vec<u8>>;

struct Sequence<'a> {
    out: Out,
    site: &'a Recipe,
    state: u64,
    /// What the user has written, and expects to find.
    mine: Files,
    has_lost_a_record: bool,
    builds: usize,
    refusals: usize,
}

impl Sequence<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.state = hash::derive(self.state, 1);
        (self.state >> 8) as usize % count
    }

    /// A name and new bytes for it: a built file with one byte changed or a line added, or the user's own.
    fn choose_edit(&mut self) -> (String, Vec<u8>) {
        let mut files = self.out.files();
        files.retain(|name, bytes| !name.starts_with(STAGING) && !bytes.is_empty());
        let line = format!("# mine {}\n", self.state).into_bytes();
        let (way, index) = (self.below(3), self.below(files.len().max(1)));
        match files.into_iter().nth(index).filter(|_| way > 0) {
            Some((name, mut bytes)) if way == 1 && !self.mine.contains_key(&name) => {
                let at = self.below(bytes.len());
                bytes[at] ^= 1;
                (name, bytes)
            }
            Some((name, bytes)) => (name, [line, bytes].concat()),
            None => {
                let listing =
                    format!(r#"{{"files": ["mine.txt", "../notes.txt", "{}"]}}"#, self.state);
                (NAMES[self.below(NAMES.len())].into(), listing.into())
            }
        }
    }

    fn wrote(&mut self, name: String, bytes: Vec<u8>) {
        self.has_lost_a_record |= RECORDS.contains(&name.as_str());
        self.mine.insert(name, bytes);
    }

    fn choose_build(&mut self) -> Option<(Recipe, Request)> {
        let land = land(self.below(3) as u64);
        let (recipe, mut request) = match self.below(8) {
            0 => return Some((self.site.clone(), Request::new().only(["level"]))),
            1 => (Recipe::open(self.out.path("recipe.toml")).ok()?, Request::new()),
            // It has three blocks, so that a kill leaves work to resume.
            2 => return Some((land, Request::new().size(64).window(0, 0, 3000, 2))),
            _ => (land, Request::new().size([16, 16, 65][self.below(3)])),
        };
        let timings = NAMES[self.below(NAMES.len())];
        request = match self.below(6) {
            0 => request.only(["height"]),
            1 => request.export("stl"),
            2 => request.export("unity"),
            3 => request.timings(self.out.path(timings)),
            _ => request,
        };
        Some((recipe, request))
    }

    /// `during` is called once if the work lasts, with the folder standing still.
    fn build(&mut self, during: impl Fn() + Send + Sync + 'static) {
        let Some((recipe, request)) = self.choose_build() else { return };
        let (moment, calls) = (self.below(16), AtomicUsize::new(0));
        let options = Options::new().threads(1).progress(move |_, _| {
            if calls.fetch_add(1, Ordering::Relaxed) == moment {
                during();
            }
            true
        });
        // An edit may have broken the folder's own recipe, or made it a large one.
        let Ok(world) = World::with_options(&recipe, &options) else { return };
        if world.check(&request).is_ok()
            && world.window(&request).is_ok_and(|it| it.2 * it.3 < 9000)
        {
            let result = world.write(&request, &self.out.0).map(drop);
            self.judge(result);
        }
    }

    fn judge(&mut self, result: Result<()>) {
        let Err(error) = result else { return self.builds += 1 };
        let message = error.to_string().replace('\\', "/");
        assert_eq!(error.kind(), ErrorKind::Input, "{message}");
        self.refusals += 1;
        let prefix = format!("    {}", self.out.path("").display()).replace('\\', "/");
        let named = message.lines().filter_map(|line| line.strip_prefix(&prefix)?.split_once(": "));
        for (name, _) in named.filter(|(_, reason)| !reason.contains("input")) {
            let bytes = fs::read(self.out.path(name)).unwrap();
            // Timings take whatever free name they are given.
            let is_timings = bytes.starts_with(b"{}\n");
            let is_mine = self.mine.contains_key(name) || bytes.starts_with(b"during");
            assert!(is_mine || is_timings || self.has_lost_a_record, "a build's: {message}");
            // The user takes the advice.
            let away = format!("saved/{}-{}", self.state, name.replace('/', "-"));
            fs::remove_file(self.out.path(name)).unwrap();
            self.out.put(&away, &bytes);
            self.mine.remove(name);
            self.mine.insert(away, bytes);
        }
    }

    fn step(&mut self) {
        match self.below(10) {
            0..=2 => {
                let (name, bytes) = self.choose_edit();
                self.out.put(&name, &bytes);
                self.wrote(name, bytes);
            }
            3 => self.edit_during_build(),
            4 | 5 => self.kill_build(),
            6 => {
                let elsewhere = Out::new();
                elsewhere.put("goals.toml", GOALS);
                let goals = elsewhere.path("goals.toml");
                let result = land(self.below(3) as u64).fit(goals, &self.out.0, &Options::new());
                self.judge(result.map(drop));
            }
            _ => self.build(|| ()),
        }
    }

    fn edit_during_build(&mut self) {
        let name = ["recipe.toml", "height.png", "soft.tif", "stl/terrain.stl"][self.below(4)];
        let (file, text) = (self.out.path(name), format!("during {}", self.state));
        let (calls, saved) = (Arc::new(AtomicUsize::new(0)), text.clone());
        let count = calls.clone();
        let earlier = self.mine.clone();
        self.build(move || {
            count.fetch_add(1, Ordering::Relaxed);
            put(&file, &saved);
        });
        let is_moved = |(away, bytes): (&String, &Vec<u8>)| {
            !earlier.contains_key(away) && bytes == text.as_bytes()
        };
        if calls.load(Ordering::Relaxed) > 0 && !self.mine.iter().any(is_moved) {
            self.wrote(name.into(), text.into());
        }
    }

    /// The folder goes back to how it was at some moment of a build.
    fn kill_build(&mut self) {
        let (state, folder) = (Arc::new(Mutex::new(None)), self.out.path(""));
        let (seen, earlier) = (state.clone(), self.mine.clone());
        self.build(move || *seen.lock().unwrap() = Some(files_in(&folder)));
        if let Some(files) = state.lock().unwrap().take() {
            (self.out, self.mine) = (Out::with(&files), earlier);
        }
    }
}

#[test]
fn no_byte_that_a_user_wrote_is_lost() {
    let site = site_of(&World::new(&Recipe::parse(COUNTRY).unwrap()).unwrap());
    let seeds = std::env::var("LANDWRIGHT_SEEDS").map_or(6, |count| count.parse().unwrap());
    let (mut builds, mut refusals) = (0, 0);
    for seed in 0..seeds {
        let mut sequence = Sequence {
            out: Out::new(),
            site: &site,
            state: hash::mix(seed),
            mine: Files::new(),
            has_lost_a_record: false,
            builds: 0,
            refusals: 0,
        };
        for step in 0..STEPS {
            sequence.step();
            for (name, bytes) in &sequence.mine {
                let found = fs::read(sequence.out.path(name)).ok();
                assert!(found.as_ref() == Some(bytes), "seed {seed}, step {step}: {name} is lost");
            }
        }
        (builds, refusals) = (builds + sequence.builds, refusals + sequence.refusals);
    }
    assert!(builds > refusals && refusals > 0, "{builds} builds and {refusals} refusals");
}
