//! A build that fails leaves the last good one whole, and no build touches a file of the user's.

use crate::{COAST, Desk};
use std::collections::BTreeMap;
use std::process::Stdio;

const FOREIGN: [&str; 3] = ["out/notes.txt", "out/height.tif.old", "out/mine/height.tif"];

/// A good build in `out` among files of the user's, and the bytes of them all.
fn good_build() -> (Desk, BTreeMap<String, Vec<u8>>) {
    let desk = Desk::new();
    desk.run("generate coast.toml");
    let built = desk.list("out").into_iter().map(|name| format!("out/{name}"));
    FOREIGN.iter().for_each(|name| desk.write(name, name));
    let files = built.chain(FOREIGN.map(String::from)).map(|name| (name.clone(), desk.read(&name)));
    let files = files.collect();
    (desk, files)
}

#[track_caller]
fn assert_untouched(desk: &Desk, files: &BTreeMap<String, Vec<u8>>) {
    for (name, bytes) in files {
        assert!(desk.read(name) == *bytes, "{name} changed");
    }
}

#[test]
fn a_good_build_replaces_its_own_files_and_no_others() {
    let (desk, mut files) = good_build();
    let names = desk.list("out");
    let summary = desk.run("generate coast.toml --seed 9 --only height");
    assert!(summary.contains("another world: hills.tif, rivers.geojson, shade.png\n"), "{summary}");
    for name in ["height.tif", "height.png", "recipe.toml", "world.json"] {
        let name = format!("out/{name}");
        assert!(files.remove(&name).unwrap() != desk.read(&name), "{name}");
    }
    assert_untouched(&desk, &files);
    assert_eq!(desk.list("out"), [vec![".landwright-built".into()], names].concat());
}

#[test]
fn a_fault_found_during_the_work_changes_nothing() {
    let (desk, files) = good_build();
    let names = desk.list("out");
    desk.assert_refuses(
        "generate coast.toml --seed 9 --set streams.resolution=100000",
        &["too large"],
    );
    assert_untouched(&desk, &files);
    assert_eq!(desk.list("out"), names);
}

#[test]
fn a_file_that_cannot_be_replaced_keeps_the_others_as_they_are() {
    let (desk, mut files) = good_build();
    std::fs::remove_file(desk.path("out/hills.tif")).unwrap();
    files.remove("out/hills.tif");
    desk.write("out/hills.tif/mine.txt", "mine");
    assert!(!desk.command("generate coast.toml --seed 9").output().unwrap().status.success());
    assert_untouched(&desk, &files);
    assert_eq!(desk.read("out/hills.tif/mine.txt"), b"mine");
}

/// A limit on the size of files stops the build in the middle of a write, every time: by a
/// signal that kills it, or where that is ignored, by an error like that of a full disk.
#[cfg(unix)]
#[test]
fn a_build_that_is_killed_or_runs_out_of_disk_changes_nothing() {
    for (trap, status) in [("", None), ("trap '' XFSZ;", Some(1))] {
        let (desk, files) = good_build();
        let names = desk.list("out");
        let script =
            format!("{trap} ulimit -c 0; ulimit -f 64; exec \"$0\" generate coast.toml --size 600");
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", &script, crate::PROGRAM]).current_dir(&desk.0).output().unwrap();
        assert_eq!(output.status.code(), status, "{output:?}");
        assert_untouched(&desk, &files);
        desk.run("generate coast.toml");
        assert_eq!(desk.list("out"), names, "the next build clears what was left");
    }
}

#[test]
fn two_builds_into_one_folder_leave_all_of_one_or_all_of_the_other() {
    let desk = Desk::new();
    let contents = |folder: &str| -> Vec<_> {
        desk.list(folder).iter().map(|name| desk.read(&format!("{folder}/{name}"))).collect()
    };
    let build =
        |seed, folder| format!("generate coast.toml --size 500 --seed {seed} --out {folder}");
    let alone = [(1, "first"), (2, "second")].map(|(seed, folder)| {
        desk.run(&build(seed, folder));
        contents(folder)
    });
    for _ in 0..5 {
        let start =
            |seed| desk.command(&build(seed, "both")).stdout(Stdio::null()).spawn().unwrap();
        assert!([1, 2].map(start).iter_mut().all(|build| build.wait().unwrap().success()));
        assert!(alone.contains(&contents("both")));
    }
}

#[test]
fn a_build_never_writes_over_its_input() {
    let (desk, mut files) = good_build();
    desk.assert_refuses("generate out/height.tif --force", &["its own input", "--out"]);
    desk.assert_refuses("generate coast.toml --timings coast.toml --force", &["its own input"]);
    desk.write("out/recipe.toml", COAST);
    files.insert("out/recipe.toml".into(), COAST.into());
    files.insert("coast.toml".into(), COAST.into());
    files.remove("out/world.json");
    assert!(desk.run("generate out/recipe.toml").contains("recipe.built.toml"));
    assert_untouched(&desk, &files);
}

#[test]
fn only_force_replaces_a_users_files() {
    let desk = Desk::new();
    desk.write("goals.toml", "trials = 1\nsize = 8\ngoals.land.at_least = 0.01");
    for (command, name) in [
        ("generate coast.toml --out .", "height.png"),
        ("generate coast.toml --export stl --out .", "stl/manifest.json"),
        ("generate coast.toml --timings t.json", "t.json"),
        ("fit coast.toml --goals goals.toml", "out/fitted.toml"),
    ] {
        desk.write(name, "mine");
        desk.assert_refuses(command, &[name.rsplit('/').next().unwrap(), "--force"]);
        assert_eq!(desk.read(name), b"mine");
        desk.run(&format!("{command} --force"));
        assert_ne!(desk.read(name), b"mine");
        desk.run(command);
    }
}
