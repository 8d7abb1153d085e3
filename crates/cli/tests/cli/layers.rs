//! Each crate depends only on its own layer and those under it.

use serde_json::Value;
use std::collections::BTreeMap;
use std::process::Command;

/// The folders of `crates`, from the lowest. Those in one list do not know each other.
const LAYERS: [&[&str]; 10] = [
    &["engine"],
    &["formats"],
    &["land"],
    &["places"],
    &["pictures"],
    &["values"],
    &["scene"],
    &["nodes", "export"],
    &["landwright"],
    &["cli"],
];

#[test]
fn no_crate_depends_on_a_higher_layer() {
    let metadata = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .output();
    let metadata: Value = serde_json::from_slice(&metadata.unwrap().stdout).unwrap();
    let crates = std::path::Path::new(metadata["workspace_root"].as_str().unwrap()).join("crates");
    let folder = |path: &Value| {
        let inner = std::path::Path::new(path.as_str()?).strip_prefix(&crates).ok()?;
        inner.iter().next()?.to_str().map(String::from)
    };
    let layer =
        |folder: &str| LAYERS.iter().position(|layer| layer.contains(&folder)).expect(folder);
    let mut needs = BTreeMap::new();
    for package in metadata["packages"].as_array().unwrap() {
        let Some(own) = folder(&package["manifest_path"]) else { continue };
        let dependencies = package["dependencies"].as_array().unwrap().iter();
        let folders = Vec::from_iter(
            dependencies.filter(|it| it["kind"].is_null()).filter_map(|it| folder(&it["path"])),
        );
        for other in &folders {
            assert!(
                *other == own || layer(other) < layer(&own),
                "{} needs {other}",
                package["name"]
            );
        }
        needs.insert(package["name"].as_str().unwrap(), folders);
    }
    assert_eq!(needs["landwright-graph"], ["engine"; 2]);
    assert!(needs["landwright-export"].contains(&"values".into()));
}
