//! The recipes in `tests/format_1` give the worlds that they always gave.
//!
//! Their files and hashes never change. `UPDATE=1` only records a recipe that has no hashes yet.

use landwright::{Recipe, Request, World};
use std::fs;
use std::path::Path;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format_1");

/// A line for each output. A picture's bytes depend on its compressor, so its pixels count.
fn hashes(world: &World) -> String {
    let out = tempfile::tempdir().unwrap();
    let mut names = world.write(&Request::new(), &out).unwrap().files;
    names.retain(|name| !["recipe.toml", "world.json"].contains(&name.as_str()));
    let line = |name: &String| {
        let mut bytes = fs::read(out.path().join(name)).unwrap();
        if name.ends_with(".png") {
            let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
            bytes = vec![0; reader.output_buffer_size().unwrap()];
            reader.next_frame(&mut bytes).unwrap();
        }
        format!("{name} {}\n", &blake3::hash(&bytes).to_hex()[..32])
    };
    names.iter().map(line).collect()
}

#[track_caller]
fn assert_as_recorded(world: &World, record: &Path) {
    let now = hashes(world);
    if std::env::var_os("UPDATE").is_some() && !record.exists() {
        fs::write(record, &now).unwrap();
    }
    for line in fs::read_to_string(record).unwrap().lines() {
        assert!(now.contains(line), "{}: `{line}` is not in\n{now}", record.display());
    }
}

fn open(recipe: &Path) -> World {
    Recipe::open(recipe).and_then(|it| World::new(&it)).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn each_stored_recipe_gives_its_world() {
    let folders = Vec::from_iter(fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()));
    assert!(folders.len() >= 5);
    for folder in folders {
        let world = open(&folder.join("recipe.toml"));
        assert_as_recorded(&world, &folder.join("hashes.txt"));
        assert!(!world.notes().iter().any(|note| note.contains("edit")), "{:?}", world.notes());
    }
}

#[test]
fn a_stored_atlas_gives_its_sites() {
    let folder = Path::new(FOLDER).join("atlas");
    let atlas = open(&folder.join("recipe.toml"));
    for id in ["ruin-140049", "cave-250040"] {
        let site = atlas.site(id).unwrap().set("formats.level=txt,json").unwrap();
        assert_as_recorded(&World::new(&site).unwrap(), &folder.join(format!("{id}.txt")));
    }
}
