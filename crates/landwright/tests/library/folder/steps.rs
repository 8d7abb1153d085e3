//! Kills and edits between any two steps of a build's end.

use super::released::released;
use super::{Out, STAGING, assert_names, files_in, land, put, small};
use landwright::Request;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

fn next() -> Request {
    small().only(["height"]).export("stl")
}

/// The folder as a kill at each step would leave it.
fn killed(out: &Out, request: &Request) -> Vec<BTreeMap<String, Vec<u8>>> {
    let (states, folder) = (Arc::new(Mutex::new(Vec::new())), out.path(""));
    let seen = states.clone();
    let watcher = move |task: &str, _| {
        seen.lock().unwrap().extend((task == "finishing").then(|| files_in(&folder)));
        true
    };
    out.watch((&land(2), request), watcher).unwrap();
    std::mem::take(&mut states.lock().unwrap())
}

#[test]
fn after_a_kill_the_next_build_takes_all_that_builds_wrote() {
    let (old, expected) = (Out::new(), Out::new());
    old.build(&land(1), small());
    expected.build(&land(3), small().export("stl"));
    for start in [Out::new(), old] {
        let states = killed(&start, &next());
        assert!(states.len() > 7);
        for state in states {
            let out = Out::with(&state);
            out.build(&land(3), small().export("stl"));
            assert!(out.files() == expected.files() && !out.path(STAGING).exists());
        }
    }
}

#[test]
fn after_a_kill_in_a_released_folder_its_recipe_is_kept_once_and_an_edit_is_noticed() {
    let start = released();
    let recipe = start.text("recipe.toml");
    for state in killed(&start, &next()) {
        let out = Out::with(&state);
        out.build(&land(3), small());
        assert!(out.text("recipe.old.toml") == recipe && !out.path("recipe.old.2.toml").exists());

        if state.contains_key(".landwright-built") {
            let out = Out::with(&state);
            out.edit("height.tif");
            assert_names(out.watch((&land(3), &small()), |_, _| true), &["height.tif"]);
        }
    }
}

#[test]
fn a_file_that_is_saved_during_a_build_is_never_lost() {
    let old = Out::new();
    old.build(&land(1), small());
    for name in ["recipe.toml", "stl/terrain.stl", "world.json"] {
        let mut refusals = 0;
        for moment in 0.. {
            let (out, calls) = (Out::with(&old.files()), Arc::new(AtomicUsize::new(0)));
            let (file, count) = (out.path(name), calls.clone());
            let result = out.watch((&land(2), &next()), move |_, _| {
                if count.fetch_add(1, Ordering::Relaxed) == moment {
                    put(&file, "mine");
                }
                true
            });
            if moment >= calls.load(Ordering::Relaxed) {
                break;
            }
            assert_eq!(out.text(name), "mine", "at {moment}");
            if result.is_err() {
                assert_names(result, &[name]);
                assert!(out.files()["height.tif"] == old.files()["height.tif"]);
                refusals += 1;
            }
        }
        assert!(refusals > 2);
    }
}
