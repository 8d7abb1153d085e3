//! Folders that version 0.1 wrote, which have no hashes.

use super::{GOALS, Out, land, small};
use landwright::{Options, Request};
use serde_json::Value;

fn drop_hashes(out: &Out, manifest: &str) {
    let mut facts: Value = serde_json::from_str(&out.text(manifest)).unwrap();
    let added = ["version", "world", "hashes", "seal"];
    facts.as_object_mut().unwrap().retain(|key, _| !added.contains(&key.as_str()));
    out.put(manifest, format!("{facts:#}\n"));
}

/// With four tiles for Unity, and a recipe that has been edited.
pub fn released() -> Out {
    let out = Out::new();
    out.build(&land(1), Request::new().size(65).export("unity"));
    drop_hashes(&out, "world.json");
    let recipe = out.text("recipe.toml");
    let lines = recipe.lines().filter(|line| !line.starts_with("version"));
    out.put("recipe.toml", lines.collect::<Vec<_>>().join("\n") + "\n# mine\n");
    out
}

#[test]
fn its_listed_files_are_a_builds_and_its_recipe_is_kept() {
    let out = released();
    let recipe = out.text("recipe.toml");
    ["recipe.old.toml", "unity/height/mine.txt"].iter().for_each(|name| out.put(name, "mine"));
    let report = out.build(&land(2), small().only(["height"]).export("unity"));
    assert_eq!([out.text("recipe.old.2.toml"), out.text("recipe.old.toml")], [&recipe, "mine"]);
    assert_eq!(report.remarks[0], "the earlier recipe.toml is kept as recipe.old.2.toml");
    assert_eq!(report.left_over, ["soft.tif"]);
    let tiles = out.files().into_keys().filter(|name| name.starts_with("unity/height/"));
    assert_eq!(Vec::from_iter(tiles), ["unity/height/height_0_0.raw", "unity/height/mine.txt"]);

    // What it left has a hash from then on.
    out.edit("soft.tif");
    out.assert_refuses(&land(2), small(), &["soft.tif"]);
}

#[test]
fn an_export_that_it_left_can_be_replaced_later() {
    let out = released();
    out.build(&land(2), small());
    assert!(out.build(&land(2), small().export("unity")).left_over.is_empty());
}

#[test]
fn what_it_does_not_list_is_foreign() {
    let out = released();
    out.put("stl/terrain.stl", "mine");
    out.put("unity/manifest.json", r#"{"files": ["height/height_0_0.raw"]}"#);
    let names = ["stl/terrain.stl", "unity/manifest.json", "height_0_0.raw"];
    out.assert_refuses(&land(2), small().export("stl").export("unity"), &names);
}

#[test]
fn its_own_recipe_builds_into_it_and_stays() {
    let out = released();
    let recipe = out.text("recipe.toml");
    out.build(&out.open("recipe.toml"), Request::new());
    assert_eq!(out.text("recipe.toml"), recipe);
    out.assert_refuses(&land(2), small(), &["recipe.toml"]);
}

#[test]
fn its_fitted_recipe_is_kept() {
    let out = Out::new();
    out.put("goals.toml", GOALS);
    let fit = || land(1).fit(out.path("goals.toml"), &out.0, &Options::new()).unwrap();
    fit();
    drop_hashes(&out, "fit.json");
    let edited = out.edit("fitted.toml");
    assert_eq!(fit().kept.unwrap(), "fitted.old.toml");
    assert!(out.files()["fitted.old.toml"] == edited);
}
