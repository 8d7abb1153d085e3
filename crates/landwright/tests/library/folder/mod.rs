//! A build replaces or deletes only what a build wrote, and no one has changed since.

mod refusals;
mod released;
mod sequences;
mod steps;

use landwright::{ErrorKind, Options, Recipe, Report, Request, Result, World};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use tempfile::TempDir;

const LAND: &str = "format = 1
world = { extent = 4000, endless = true }
nodes.hills = { op = 'simplex', wavelength = 900, amplitude = 90, octaves = 2 }
nodes.soft = { op = 'expr', expr = 'hills / 2' }
outputs = { height = 'hills', soft = 'soft' }
export.unity = { tile = 33, texture_size = 0 }
";
const GOALS: &str = "trials = 2\nsize = 8\ngoals.land.at_least = 0.01";
const COUNTRY: &str = include_str!("../atlas/country.toml");
const STAGING: &str = ".landwright-staging";

fn land(seed: u64) -> Recipe {
    Recipe::parse(LAND).unwrap().seed(seed)
}

fn small() -> Request {
    Request::new().size(16)
}

/// The recipe of a site of this atlas, with only the files that are quick to make.
fn site_of(atlas: &World) -> Recipe {
    let sites = atlas.file("sites.geojson", &Request::new().size(48)).unwrap();
    let sites: serde_json::Value = serde_json::from_slice(&sites).unwrap();
    let id = sites["features"][0]["properties"]["id"].to_string();
    atlas.site(&id).unwrap().set("formats.level=txt").unwrap()
}

/// Every file below a folder, by its path with `/`.
fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap()) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            let inner = files_in(&entry.path()).into_iter();
            files.extend(inner.map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap_or_default());
        }
    }
    files
}

fn put(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// A folder to build into.
struct Out(TempDir);

impl Out {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(files: &BTreeMap<String, Vec<u8>>) -> Self {
        let out = Self::new();
        files.iter().for_each(|(name, bytes)| out.put(name, bytes));
        out
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        put(&self.path(name), bytes);
    }

    #[track_caller]
    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    /// Adds a comment to a file, as a user might. Returns its bytes.
    fn edit(&self, name: &str) -> Vec<u8> {
        let bytes = [fs::read(self.path(name)).expect(name), b"# mine\n".into()].concat();
        self.put(name, &bytes);
        bytes
    }

    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(self.0.path())
    }

    fn open(&self, name: &str) -> Recipe {
        Recipe::open(self.path(name)).unwrap()
    }

    #[track_caller]
    fn build(&self, recipe: &Recipe, request: Request) -> Report {
        let report = World::new(recipe).unwrap().write(&request, &self.0);
        report.unwrap_or_else(|error| panic!("{error}"))
    }

    /// On one thread, so that the folder stands still while `watcher` is called.
    fn watch(
        &self,
        (recipe, request): (&Recipe, &Request),
        watcher: impl Fn(&str, f32) -> bool + Send + Sync + 'static,
    ) -> Result<Report> {
        World::with_options(recipe, &Options::new().threads(1).progress(watcher))?
            .write(request, &self.0)
    }

    /// The build is refused before any work, changes nothing, and names each of `names`.
    #[track_caller]
    fn assert_refuses(&self, recipe: &Recipe, request: Request, names: &[&str]) {
        let before = self.files();
        // Files are imported as the world is made. Any work after that is cancelled.
        let is_made = Arc::new(AtomicBool::new(false));
        let heard = is_made.clone();
        let options = Options::new().progress(move |_, _| !heard.load(Ordering::Relaxed));
        let world = World::with_options(recipe, &options).unwrap();
        is_made.store(true, Ordering::Relaxed);
        assert_names(world.write(&request, &self.0), names);
        assert!(self.files() == before);
    }
}

#[track_caller]
fn assert_names(result: Result<impl Debug>, names: &[&str]) {
    let error = result.unwrap_err();
    let message = error.to_string().replace('\\', "/");
    assert_eq!(error.kind(), ErrorKind::Input, "{message}");
    assert!(names.iter().all(|name| message.contains(name)), "{message}");
}
