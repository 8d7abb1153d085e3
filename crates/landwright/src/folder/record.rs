//! Which files of a folder builds wrote, known by their hashes.
//!
//! The manifest holds those of the last build alone, so that a build always gives the same manifest.
//! A hidden file holds the rest: what earlier builds have left, and what a build is moving into place.
//! Each of the two ends with a seal, which is its own hash.

use super::hashes::{self, Hashes};
use super::unhashed;
use landwright_core::files::read_file;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Component, Path};

/// Far above the list of the largest pyramid of tiles.
const MAX_BYTES: u64 = 1 << 30;
/// What follows the seal in a document.
const END: &str = "\"\n}\n";

/// Each keeps its own record, so that neither takes the other's files for its own.
#[derive(Clone, Copy)]
pub(crate) enum Writer {
    Build,
    Fit,
}

impl Writer {
    pub const fn manifest(self) -> &'static str {
        match self {
            Self::Build => "world.json",
            Self::Fit => "fit.json",
        }
    }

    pub const fn recipe(self) -> &'static str {
        match self {
            Self::Build => "recipe.toml",
            Self::Fit => "fitted.toml",
        }
    }

    pub const fn hidden(self) -> &'static str {
        match self {
            Self::Build => ".landwright-built",
            Self::Fit => ".landwright-fitted",
        }
    }
}

/// Bytes that a build wrote under some name.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub hash: String,
    /// The id of the world that they show, or nothing if that is unknown.
    pub world: String,
}

#[derive(Clone, Default)]
pub(super) struct Record {
    /// A name has several entries while a build replaces it.
    pub files: BTreeMap<String, Vec<Entry>>,
    /// Whether the recipe is one of version 0.1, which may have been edited since.
    pub has_unhashed_recipe: bool,
}

/// A JSON object as text, with the hash of all that comes before as its last value.
pub(super) fn sealed(mut document: Value) -> String {
    document["seal"] = "".into();
    let text = format!("{document:#}\n");
    let body = text.strip_suffix(END).expect("keys keep their order");
    format!("{body}{}{END}", hashes::of_bytes(body.as_bytes()))
}

fn is_sealed(bytes: &[u8], document: &Value) -> bool {
    document["seal"].as_str().is_some_and(|seal| {
        let body = bytes.strip_suffix(format!("{seal}{END}").as_bytes());
        body.is_some_and(|body| hashes::of_bytes(body) == seal)
    })
}

/// A file's bytes and their JSON, which is null if there is none.
pub(super) fn read_json(path: &Path) -> (Vec<u8>, Value) {
    let bytes = read_file(path, MAX_BYTES).unwrap_or_default();
    let document = serde_json::from_slice(&bytes).unwrap_or_default();
    (bytes, document)
}

/// Whether a name is a plain way down from its folder.
pub(super) fn is_inside(name: &str) -> bool {
    let is_plain = |part: &str| {
        let mut parts = Path::new(part).components();
        matches!((parts.next(), parts.next()), (Some(Component::Normal(_)), None))
    };
    name.split('/').all(is_plain)
}

fn entries(document: &Value) -> Vec<(String, Entry)> {
    let world = document["world"].as_str().unwrap_or_default();
    let own = document["hashes"].as_object().into_iter().flatten().filter_map(|(name, hash)| {
        Some((name.clone(), Entry { hash: hash.as_str()?.into(), world: world.into() }))
    });
    let others = Vec::<(String, Entry)>::deserialize(&document["built"]).unwrap_or_default();
    own.chain(others).filter(|(name, _)| is_inside(name)).collect()
}

impl Record {
    pub fn read(writer: Writer, hashes: &Hashes) -> Self {
        let mut record = Self::default();
        for own in [writer.hidden(), writer.manifest()] {
            let (bytes, document) = read_json(&hashes.folder.join(own));
            let is_whole = is_sealed(&bytes, &document);
            for (name, entry) in entries(&document) {
                // A list that has been edited vouches only for files that still match it.
                if is_whole || hashes.get(&name).as_ref() == Some(&entry.hash) {
                    record.add(name, entry);
                }
            }
            if is_whole {
                record.add(own.into(), Entry { hash: hashes::of_bytes(&bytes), world: "".into() });
            } else if document["seal"].is_string() {
                record.files.entry(own.into()).or_default();
            } else {
                for name in unhashed::listed(writer, &document, &hashes.folder) {
                    if !record.files.contains_key(&name)
                        && let Some(hash) = hashes.get(&name)
                    {
                        record.has_unhashed_recipe |= name == writer.recipe();
                        record.add(name, Entry { hash, world: "".into() });
                    }
                }
            }
        }
        record
    }

    pub fn add(&mut self, name: String, entry: Entry) {
        let entries = self.files.entry(name).or_default();
        if !entries.contains(&entry) {
            entries.push(entry);
        }
    }

    /// The entry that a file matches now.
    pub fn find(&self, name: &str, hashes: &Hashes) -> Option<&Entry> {
        let (entries, hash) = (self.files.get(name)?, hashes.get(name)?);
        entries.iter().rfind(|entry| entry.hash == hash)
    }

    /// The text of the hidden file.
    pub fn text(&self) -> String {
        let each = self.files.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
        sealed(json!({
            "about": "Landwright replaces these files as long as they match their hashes.",
            "built": each.collect::<Vec<_>>(),
        }))
    }
}
