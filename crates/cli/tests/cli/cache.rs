//! What is kept between runs changes no bit.

use crate::{Desk, succeed};
use std::fs;

/// The manifest, which has the hash of each file.
fn built(desk: &Desk, arguments: &str, cache: &str) -> Vec<u8> {
    succeed(desk.command(&format!("generate {arguments}")).env("LANDWRIGHT_CACHE", cache));
    let manifest = desk.read("out/world.json");
    fs::remove_dir_all(desk.path("out")).unwrap();
    manifest
}

#[test]
fn a_cold_a_warm_and_a_damaged_cache_give_the_bytes_of_none() {
    for job in [
        "island --size 300 --threads 1 --export unity --set export.unity.texture_size=32",
        "endless --size 256 --window 0,0,16,16 --only height",
    ] {
        let desk = Desk::new();
        let plain = built(&desk, job, "off");
        assert_eq!(desk.list("."), ["coast.toml"]);
        assert!(built(&desk, job, "kept") == plain);
        let files = desk.list("kept");
        let made = |name: &String| fs::metadata(desk.path(&format!("kept/{name}"))).unwrap().len();
        assert!(files.len() > 3 && files.iter().map(made).sum::<u64>() > 1 << 20);
        assert!(built(&desk, job, "kept") == plain);
        assert_eq!(desk.list("kept"), files);
        for name in files.iter().step_by(4).map(|name| format!("kept/{name}")) {
            desk.write(&name, &desk.read(&name)[..40]);
        }
        assert!(built(&desk, job, "kept") == plain);
    }
}

#[test]
fn a_changed_seed_setting_or_file_is_not_taken_for_the_old_one() {
    let desk = Desk::new();
    desk.write_valley("valley.asc");
    let assert_fresh =
        |job: &str| assert!(built(&desk, job, "kept") == built(&desk, job, "off"), "{job}");
    for job in [
        "coast.toml",
        "coast.toml --seed 4",
        "coast.toml --set hills.amplitude=70",
        "valley.asc --size 180",
    ] {
        assert_fresh(job);
    }
    desk.write(
        "valley.asc",
        String::from_utf8(desk.read("valley.asc")).unwrap().replace("50", "55"),
    );
    assert_fresh("valley.asc --size 180");
}

#[test]
fn an_atlas_that_is_partly_kept_is_that_of_no_cache() {
    let desk = Desk::new();
    let atlas = "atlas --size 64 --set towns.resolution=96 --set towns.count=20 --set towns.towns=5 \
        --set root.resolution=64 --only preview,settlements,roads,map --set formats.map=svg";
    for change in ["", "--set map_style=engraved", "--set roads.grade=0.1", "--window 8,8,20,20"] {
        let job = format!("{atlas} {change}");
        assert!(built(&desk, &job, "kept") == built(&desk, &job, "off"), "{change}");
    }
}

#[test]
fn a_folder_that_cannot_be_made_is_no_fault() {
    let desk = Desk::new();
    assert!(built(&desk, "coast.toml", "coast.toml/kept") == built(&desk, "coast.toml", "off"));
}

#[test]
fn an_export_is_the_same_whatever_the_outputs_have_already_climbed() {
    let desk = Desk::new();
    let export = "generate hills --size 300 --export godot --set export.godot.texture_size=0";
    desk.run(&format!("{export} --out all"));
    desk.run(&format!("{export} --out alone --only rivers"));
    for name in ["height.exr", "control.exr", "color.png"] {
        assert!(
            desk.read(&format!("all/godot/{name}")) == desk.read(&format!("alone/godot/{name}")),
            "{name}"
        );
    }
}
