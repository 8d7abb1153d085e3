//! What users stored opens whole, and is the same place.
//!
//! Each folder of `tests/format_1` has a recipe that a release printed or read, and in `place.json` what that release made
//! of it. Neither ever changes. `UPDATE=1` records only a place that is missing.

mod place;

use crate::record::assert_recorded;
use landwright::{Recipe, Request, World};
use place::{Place, features};
use rayon::prelude::*;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format_1");

fn folders() -> Vec<PathBuf> {
    fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// A line for each output. A picture's bytes depend on its compressor, so its pixels count.
fn hashes(world: &World) -> Vec<String> {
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
        format!("{name} {}", &blake3::hash(&bytes).to_hex()[..32])
    };
    names.iter().map(line).collect()
}

fn open(folder: impl AsRef<Path>) -> World {
    let recipe = Path::new(FOLDER).join(folder).join("recipe.toml");
    Recipe::open(recipe).and_then(|it| World::new(&it)).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn each_stored_recipe_gives_its_world() {
    let faults_of = |folder: &PathBuf| {
        let (world, file) = (open(folder), folder.join("place.json"));
        world.check(&Request::new()).unwrap_or_else(|error| panic!("{error}"));
        if std::env::var_os("UPDATE").is_some() && !file.exists() {
            fs::write(&file, serde_json::to_string(&Place::of(&world)).unwrap() + "\n").unwrap();
        }
        let place: Place = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        let mut faults = place.differences(&world);
        faults.extend(world.notes().into_iter().filter(|note| note.contains("edit")));
        let name = folder.file_name().unwrap().display().to_string();
        Vec::from_iter(faults.iter().map(|fault| format!("{name}: {fault}")))
    };
    assert!(folders().len() >= 29);
    let faults: Vec<String> = folders().par_iter().flat_map(faults_of).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_bits_of_stored_recipes_change_only_on_purpose() {
    let mut files = Vec::new();
    for name in ["built", "drawn", "endless", "level", "town", "atlas"] {
        files.push((format!("{name}/hashes.txt"), hashes(&open(name))));
    }
    let atlas = open("atlas");
    for id in ["ruin-140049", "cave-250040"] {
        let site = atlas.site(id).unwrap().set("formats.level=txt,json").unwrap();
        files.push((format!("atlas/{id}.txt"), hashes(&World::new(&site).unwrap())));
    }
    for (file, lines) in files {
        assert_recorded(&Path::new(FOLDER).join(file), &lines);
    }
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn each_edit_of_a_stored_atlas_applies() {
    let world = open("edited_atlas");
    let [towns, realms, roads, sites] =
        ["settlements", "realms", "roads", "sites"].map(|name| features(&world, name));
    let find = |all: &[Value], id: u64| all.iter().find(|it| it["properties"]["id"] == id).cloned();
    let fact =
        |all: &[Value], id: u64, key: &str| find(all, id).unwrap()["properties"][key].clone();
    for (id, name, kind, at_m) in [
        (1940183, "Kingsbridge", "town", [90000.0, 150000.0]),
        (2940172, "Highmarket", "town", [82320.0, 104880.0]),
        (1320201, "Salton", "town", [96240.0, 182640.0]),
        (2950460, "Crumlinan", "village", [220560.0, 104400.0]),
        (67221586, "Whitecross", "town", [110000.0, 100000.0]),
    ] {
        assert_eq!([fact(&towns, id, "name"), fact(&towns, id, "kind")], [name, kind]);
        assert_eq!(find(&towns, id).unwrap()["geometry"]["coordinates"], Value::from(at_m));
    }
    assert_eq!(fact(&towns, 1320201, "population"), 2500);
    assert_eq!(
        [fact(&realms, 2420395, "name"), fact(&realms, 2420395, "color")],
        ["Lyonesse", "#102030"]
    );
    assert_eq!(fact(&realms, 1800302, "name"), "The Marches");
    assert_eq!(fact(&realms, 820275, "name"), "Korno");
    assert_eq!(fact(&roads, 373011104350138, "name"), "Old Road");
    assert_eq!(
        ["name", "kind"].map(|key| fact(&roads, 241026602940172, key)),
        ["Salt Way", "highway"]
    );
    assert_eq!(fact(&sites, 550057, "name"), "Grimhold");
    let removed = [find(&towns, 1740409), find(&realms, 1230070), find(&roads, 175023201800302)];
    assert_eq!(removed, [None, None, None]);

    let text = |name| String::from_utf8(world.file(name, &Request::new()).unwrap()).unwrap();
    let (gazetteer, map) = (text("gazetteer.md"), text("map.svg"));
    for name in ["Orrow", "Longwater", "The Teeth", "Lake Koników"] {
        assert!(gazetteer.contains(name), "{name}");
    }
    assert!(map.contains("Here be wolves") && !map.contains("label-lake-2000253"));
    assert!(!world.notes().iter().any(|note| note.contains("edit")), "{:?}", world.notes());
}
