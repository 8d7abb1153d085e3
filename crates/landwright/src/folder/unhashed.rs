//! Folders of version 0.1, whose manifests list their files but hold no hashes.

use super::record::{Writer, is_inside, read_json};
use landwright_export::{MANIFEST, Target};
use serde_json::Value;
use std::path::Path;

/// Keys that each kind of manifest had, and that another program's file of its name would lack.
const BUILD_KEYS: &[&str] =
    &["format", "seed", "width", "height", "cell_size_m", "height_min_m", "files", "exports"];
const FIT_KEYS: &[&str] = &["met", "seed", "set", "size", "trials", "goals"];
const EXPORT_KEYS: &[&str] = &["format", "target", "seed", "dialog", "files"];

fn has(manifest: &Value, keys: &[&str]) -> bool {
    keys.iter().all(|key| manifest.get(key).is_some())
        && ["hashes", "version"].iter().all(|key| manifest.get(key).is_none())
}

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Those under `files` that lie in the manifest's folder, with no link on the way.
fn files<'a>(manifest: &'a Value, folder: &Path) -> Vec<&'a str> {
    let Ok(folder) = folder.canonicalize() else { return Vec::new() };
    let is_direct = |name: &&str| {
        let path = folder.join(name);
        is_inside(name) && path.canonicalize().is_ok_and(|real| real == path)
    };
    texts(&manifest["files"]).filter(is_direct).collect()
}

/// The files that `manifest` lists, itself and those of its exports too, if it is of that version.
pub(super) fn listed(writer: Writer, manifest: &Value, folder: &Path) -> Vec<String> {
    let of_export = |target: &str| {
        let (_, own) = read_json(&folder.join(target).join(MANIFEST));
        if Target::named(target).is_err() || !has(&own, EXPORT_KEYS) || own["target"] != target {
            return Vec::new();
        }
        let names = files(&own, &folder.join(target)).into_iter().chain([MANIFEST]);
        names.map(|name| format!("{target}/{name}")).collect()
    };
    match writer {
        Writer::Build if has(manifest, BUILD_KEYS) => (files(manifest, folder).into_iter())
            .map(String::from)
            .chain(texts(&manifest["exports"]).flat_map(of_export))
            .collect(),
        Writer::Fit if has(manifest, FIT_KEYS) => {
            vec![writer.recipe().into(), writer.manifest().into()]
        }
        _ => Vec::new(),
    }
}
