//! What stands in a build's way, and what does not.

use super::{COUNTRY, GOALS, LAND, Out, assert_names, land, site_of, small};
use landwright::{ErrorKind, Options, Recipe, Request, World};
use std::fs;

fn built() -> Out {
    let out = Out::new();
    out.build(&land(1), small());
    out
}

#[test]
fn foreign_files_are_named_and_only_force_replaces_them() {
    let out = Out::new();
    let names = ["recipe.toml", "height.png", "world.json", ".landwright-built"];
    names.iter().for_each(|name| out.put(name, r#"{"files": ["notes.txt"]}"#));
    out.put("notes.txt", "mine");
    out.assert_refuses(&land(1), small(), &[&names[..], &["--force"]].concat());
    out.build(&land(1), small().force(true));
    let mut expected = built().files();
    expected.insert("notes.txt".into(), "mine".into());
    assert!(out.files() == expected);
}

#[test]
fn each_built_file_is_spared_once_it_has_changed() {
    let request = small().export("stl");
    let whole = Out::new();
    whole.build(&land(1), request.clone());
    for (name, mut bytes) in whole.files() {
        let out = Out::with(&whole.files());
        bytes[1] ^= 1;
        out.put(&name, bytes);
        out.assert_refuses(&land(2), request.clone(), &[&name]);
    }
    // A copy of the folder is as good as the folder.
    Out::with(&whole.files()).build(&land(2), request);
}

#[test]
fn a_folders_own_recipe_is_left_as_it_is() {
    let out = built();
    let before = out.files();
    out.build(&out.open("recipe.toml"), Request::new());
    assert!(out.files() == before);

    out.build(&out.open("recipe.toml").seed(5), Request::new().force(true));
    assert!(out.files()["recipe.toml"] == before["recipe.toml"]);
    let again = Out::new();
    again.build(&out.open("recipe.built.toml"), Request::new());
    assert!(again.files()["height.tif"] == out.files()["height.tif"]);
    out.build(&land(1), small());
    assert!(out.files() == before);
}

#[test]
fn an_edited_recipe_stays_the_users_after_it_has_been_built() {
    // The first edit leaves it equal to its own text as built, and the second does not.
    for (old, new) in [("amplitude = 90", "amplitude = 91"), ("size = 16", "size=16 # mine")] {
        let out = built();
        let edited = out.text("recipe.toml").replace(old, new);
        out.put("recipe.toml", &edited);
        out.assert_refuses(&land(2), small(), &["recipe.toml"]);
        out.build(&out.open("recipe.toml"), Request::new());
        out.assert_refuses(&land(2), small(), &["recipe.toml"]);
        assert_eq!(out.text("recipe.toml"), edited);
    }
}

#[test]
fn a_site_never_replaces_its_atlas() {
    let out = Out::new();
    out.put("recipe.toml", COUNTRY);
    let atlas = World::new(&out.open("recipe.toml")).unwrap();
    assert_names(atlas.check_site_folder(&Request::new().force(true), &out.0), &["its own input"]);
    let towns = atlas.file("settlements.geojson", &Request::new().size(48)).unwrap();
    let towns: serde_json::Value = serde_json::from_slice(&towns).unwrap();
    let town = atlas.site(towns["features"][0]["properties"]["name"].as_str().unwrap()).unwrap();
    for site in [site_of(&atlas), town] {
        out.assert_refuses(&site, Request::new().force(true), &["recipe.toml", "its own input"]);
    }
}

#[test]
fn force_never_replaces_an_input_of_any_kind() {
    let import = |path: &str| {
        format!(
            "format = 1\nnodes.it = {{ op = 'import', path = '{path}' }}\noutputs.height = 'it'"
        )
    };
    let out = Out::new();
    out.build(&land(1), small().export("azgaar"));
    out.put("part.toml", import("azgaar/heightmap.png"));
    let nest = |path| import(path).replace("import", "recipe");
    for (text, input) in [
        (import("height.tif"), "height.tif"),
        (nest("recipe.toml"), "recipe.toml"),
        (nest("part.toml"), "azgaar/heightmap.png"),
    ] {
        out.put("mine.toml", text);
        let request = small().export("azgaar").force(true);
        out.assert_refuses(&out.open("mine.toml"), request, &[input, "its own input"]);
    }
    out.put("ground.r32", 7_f32.to_le_bytes().repeat(16));
    out.put("ground.json", r#"{"width": 4, "height": 4}"#);
    out.put("mine.toml", import("ground.r32"));
    let request = small().timings(out.path("ground.json")).force(true);
    out.assert_refuses(&out.open("mine.toml"), request, &["its own input"]);
}

#[test]
fn a_folder_in_a_files_place_or_a_file_in_a_folders_is_never_replaced() {
    for (foreign, named) in [("soft.tif/mine.txt", "soft.tif"), ("unity/height", "unity/height")] {
        let out = Out::new();
        out.put(foreign, "mine");
        out.assert_refuses(&land(1), small().export("unity").force(true), &[named]);
    }
}

#[test]
fn a_read_only_file_is_spared() {
    let out = built();
    let mut permissions = out.path("soft.tif").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(out.path("soft.tif"), permissions).unwrap();
    out.assert_refuses(&land(2), small(), &["soft.tif", "read-only"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let (out, other) = (built(), Out::new());
    fs::hard_link(out.path("height.tif"), other.path("kept.tif")).unwrap();
    fs::rename(out.path("soft.tif"), other.path("soft.tif")).unwrap();
    std::os::unix::fs::symlink(other.path("soft.tif"), out.path("soft.tif")).unwrap();
    let before = other.files();
    out.assert_refuses(&land(2), small(), &["soft.tif"]);
    out.build(&land(2), small().force(true));
    assert!(other.files() == before && out.files()["soft.tif"] != before["soft.tif"]);
}

#[test]
fn a_list_that_no_build_wrote_deletes_nothing() {
    let (out, request) = (Out::new(), small().export("stl"));
    out.put("stl/manifest.json", r#"{"files": ["mine.txt", "../notes.txt"]}"#);
    ["stl/mine.txt", "notes.txt"].iter().for_each(|name| out.put(name, "mine"));
    out.assert_refuses(&land(1), request.clone(), &["stl/manifest.json"]);
    out.build(&land(1), request.clone().force(true));

    let hash = blake3::hash(b"mine");
    let added = format!(r#""hashes": {{"stl/mine.txt": "", "stl/../notes.txt": "blake3:{hash}","#);
    out.put("world.json", out.text("world.json").replace(r#""hashes": {"#, &added));
    out.build(&land(1), request.force(true));
    assert_eq!(["stl/mine.txt", "notes.txt"].map(|name| out.text(name)), ["mine"; 2]);
}

#[test]
fn an_old_tile_that_has_been_edited_is_not_deleted() {
    let out = Out::new();
    out.build(&land(1), Request::new().size(65).export("unity"));
    out.edit("unity/height/height_1_1.raw");
    out.assert_refuses(&land(1), small().export("unity"), &["height_1_1.raw"]);
}

#[test]
fn files_that_a_later_build_left_are_still_a_builds_and_are_listed() {
    let out = Out::new();
    out.build(&land(1), small().export("stl"));
    let commented = Recipe::parse(&format!("# The same land.\n{LAND}")).unwrap().seed(1);
    assert!(out.build(&commented, small().size(8).only(["height"])).left_over.is_empty());
    let report = out.build(&land(2), small().only(["height"]));
    assert_eq!(
        report.left_over,
        ["soft.tif", "stl/README.txt", "stl/manifest.json", "stl/terrain.stl"]
    );
    assert_eq!(report.remarks, ["left from another world: soft.tif, 3 files in stl/"]);

    let fresh = Out::new();
    fresh.build(&land(2), small().only(["height"]));
    assert_eq!(out.text("world.json"), fresh.text("world.json"));
    for out in [&out, &fresh] {
        out.build(&land(3), small().export("stl"));
    }
    assert!(out.files() == fresh.files());
}

#[test]
fn both_files_say_which_version_built_them() {
    let (out, version) = (built(), env!("CARGO_PKG_VERSION"));
    assert!(out.text("world.json").contains(&format!(r#""version": "{version}""#)));
    assert!(out.text("recipe.toml").contains(&format!("[build]\nversion = \"{version}\"")));
}

#[test]
fn timings_replace_only_timings() {
    let out = Out::new();
    out.put("t.toml", LAND);
    out.put("mine.json", "{\n  \"hills\": 0.5\n}\n");
    let timed = |name: &str| small().timings(out.path(name));
    out.assert_refuses(&out.open("t.toml"), timed("t.toml").force(true), &["its own input"]);
    out.assert_refuses(&land(1), timed("mine.json"), &["mine.json", "--force"]);
    out.assert_refuses(&land(1), timed("height.tif").force(true), &["for an output"]);
    out.put("empty", "");
    for name in ["empty", "logs/t.json", "logs/t.json"] {
        out.build(&land(1), timed(name));
        assert!(serde_json::from_str::<serde_json::Value>(&out.text(name)).unwrap().is_object());
    }
    out.put("logs/t.json", out.text("logs/t.json").replace("{}", "[]"));
    out.assert_refuses(&land(1), timed("logs/t.json"), &["logs/t.json"]);
}

#[test]
fn fit_replaces_only_what_fit_wrote() {
    let (out, options) = (built(), Options::new());
    out.put("goals.toml", GOALS);
    let fit = |recipe: &Recipe| recipe.fit(out.path("goals.toml"), &out.0, &options);
    let force = |recipe: &Recipe| recipe.force_fit(out.path("goals.toml"), &out.0, &options);
    fit(&land(1)).and_then(|_| fit(&land(2))).unwrap();
    out.build(&out.open("fitted.toml"), Request::new());
    let edited = out.edit("fitted.toml");
    assert_names(fit(&land(3)), &["fitted.toml", "--force"]);
    assert_names(force(&out.open("fitted.toml")), &["its own input"]);
    assert!(out.files()["fitted.toml"] == edited);
    force(&land(3)).unwrap();
    assert!(out.files()["fitted.toml"] != edited);
}

#[test]
fn an_interrupted_search_outlasts_others_and_spares_its_edited_recipe() {
    let text = "format = 1\noutputs.height = 'it'
        nodes.it = { op = 'evolve_terrain', generations = 6, population = 8, resolution = 16 }";
    let (out, recipe) = (Out::new(), Recipe::parse(text).unwrap());
    let stopped = out.watch((&recipe, &small()), |task, done| task != "it" || done < 0.6);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    let edited = out.edit("unfinished-search/it.toml");
    out.build(&recipe.clone().seed(9), small());
    out.build(&recipe.clone().set("it.generations=1").unwrap(), small());

    let is_repeated = |task: &str, done: f32| task == "it" && done > 0.0 && done < 0.6;
    out.watch((&recipe, &small()), move |task, done| !is_repeated(task, done)).unwrap();
    let mut left = out.files();
    left.retain(|name, _| name.starts_with("unfinished-search/"));
    assert_eq!(Vec::from_iter(left), [("unfinished-search/it.toml".into(), edited)]);
}
