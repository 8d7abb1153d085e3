//! The recipe's folder, which nothing that a page sends may leave.

use crate::files::{Readers, Version, place, version};
use landwright_core::files::{MAX_INPUT_BYTES, list_folder, read_file};
use landwright_core::{Error, Result};
use landwright_formats::{is_elevation_name, sidecar_names};
use landwright_graph::Resolve;
use std::collections::BTreeMap;
use std::path::{Component, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

/// What nodes read, besides elevation.
const OTHER_INPUTS: [&str; 9] =
    ["json", "geojson", "svg", "txt", "csv", "tmx", "tmj", "ttf", "otf"];

/// The ends of the files that lie beside elevation, besides those of world files.
const SIDECARS: [&str; 5] = [".prj", ".hdr", ".aux.xml", ".msk", ".wld"];

fn is_sidecar(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_world_file = |end: &&str| {
        sidecar_names(&format!("{}.{end}", name.rsplit_once('.').unwrap_or_default().0))
            .iter()
            .any(|(_, beside)| *beside == name)
    };
    SIDECARS.iter().any(|end| name.ends_with(end))
        || ["tif", "tiff", "png", "jpg", "bmp", "gif", "tga", "webp", "bil"]
            .iter()
            .any(is_world_file)
}

#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
    /// The files that the recipe has asked for.
    reads: Arc<Mutex<BTreeMap<PathBuf, Version>>>,
}

impl Folder {
    /// `root` has no links in it.
    pub fn new(root: PathBuf) -> Self {
        Self { root, reads: Arc::default() }
    }

    pub fn root(&self) -> &std::path::Path {
        &self.root
    }

    fn reads(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Version>> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Refuses a path that leads outside at any step, by `..` or by a link.
    pub fn inside(&self, path: &str) -> io::Result<PathBuf> {
        let outside =
            || io::Error::other("the editor keeps within the recipe's folder; put it in there");
        let whole = self.root.join(path);
        let mut at = self.root.clone();
        for part in whole.strip_prefix(&self.root).map_err(|_| outside())?.components() {
            match part {
                Component::ParentDir => drop(at.pop()),
                part => at.push(part),
            }
            if at.is_symlink() {
                at = at.canonicalize().map_err(|_| outside())?;
            }
            if !at.starts_with(&self.root) {
                return Err(outside());
            }
        }
        Ok(at)
    }

    /// As [`Self::inside`], for a folder whose whole tree may be written to.
    pub fn writable(&self, path: &str) -> io::Result<PathBuf> {
        let folder = self.inside(path)?;
        for entry in fs::read_dir(&folder).into_iter().flatten() {
            let entry = entry?;
            if entry.file_type()?.is_symlink() {
                return Err(io::Error::other(format!("{} is a link", entry.path().display())));
            }
            if entry.file_type()?.is_dir() {
                self.writable(&entry.path().to_string_lossy())?;
            }
        }
        Ok(folder)
    }

    /// Within the folder, and watched from now on.
    fn watched(&self, path: &str) -> io::Result<PathBuf> {
        let path = self.inside(path)?;
        self.reads().entry(path.clone()).or_insert_with(|| version(&path));
        Ok(path)
    }

    pub fn forget_reads(&self) {
        self.reads().clear();
    }

    /// Whether a file has changed since it was read.
    pub fn has_changed(&self) -> bool {
        self.reads().iter().any(|(path, read)| version(path) != *read)
    }

    /// Keeps a dropped file under its own name, which may hold its position. It replaces nothing.
    pub fn receive(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let is_plain = !name.starts_with('.') && !name.contains(['/', '\\', ':']);
        if !is_plain
            || !(is_elevation_name(name)
                || is_sidecar(name)
                || OTHER_INPUTS.contains(&extension.as_str()))
        {
            let help = format!(
                "drop an elevation file (.tif .hgt .asc .png .raw .exr), or one of .{}",
                OTHER_INPUTS.join(" .")
            );
            return Err(Error::input(format!("no node reads `{name}`"), help));
        }
        let store = || {
            for number in 1.. {
                let inner = if number == 1 { String::new() } else { format!("inputs-{number}/") };
                fs::create_dir_all(self.inside(&inner)?)?;
                if place(&self.inside(&inner)?.join(name), bytes, Readers::Usual)? {
                    return Ok(inner + name);
                }
            }
            Err(io::Error::other("every name is taken"))
        };
        store().map_err(|fault: io::Error| Error::failure(format!("cannot keep `{name}`: {fault}")))
    }
}

impl Resolve for Folder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        read_file(&self.watched(path)?, MAX_INPUT_BYTES)
    }

    fn list(&self, path: &str) -> io::Result<Option<Vec<String>>> {
        list_folder(&self.watched(path)?)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    fn home() -> (tempfile::TempDir, PathBuf, Folder) {
        let home = tempfile::TempDir::new().unwrap();
        let root = home.path().canonicalize().unwrap().join("work");
        fs::create_dir_all(root.join("data")).unwrap();
        fs::write(root.join("data/own.txt"), "own").unwrap();
        fs::write(home.path().join("secret.txt"), "secret").unwrap();
        symlink(home.path(), root.join("data/up")).unwrap();
        symlink(home.path().join("missing"), root.join("dangling.txt")).unwrap();
        (home, root.clone(), Folder::new(root))
    }

    #[test]
    fn no_path_leads_outside() {
        let (home, root, folder) = home();
        for path in
            ["data/own.txt", "./data/../data/own.txt", root.join("data/own.txt").to_str().unwrap()]
        {
            assert_eq!(folder.read(path).unwrap(), b"own");
        }
        for path in [
            "../secret.txt",
            "data/../../secret.txt",
            "data/up/secret.txt",
            "dangling.txt",
            "../absent.txt",
            home.path().join("secret.txt").to_str().unwrap(),
        ] {
            assert!(folder.read(path).unwrap_err().to_string().contains("keeps within"), "{path}");
        }
        assert!(folder.writable("out/new").is_ok() && folder.writable("data").is_err());
    }

    #[test]
    fn a_dropped_file_replaces_nothing() {
        let (home, root, folder) = home();
        let paths =
            ["a", "a", "b"].map(|text| folder.receive("N42E001.hgt", text.as_bytes()).unwrap());
        assert_eq!(paths, ["N42E001.hgt", "N42E001.hgt", "inputs-2/N42E001.hgt"]);
        assert_eq!(fs::read(root.join("N42E001.hgt")).unwrap(), b"a");
        assert_eq!(folder.receive("dangling.txt", b"x").unwrap(), "inputs-2/dangling.txt");
        assert!(!home.path().join("missing").exists());
        assert!(
            ["../a.tif", "data/a.tif", ".a.tif", "run.sh", "world.toml"]
                .iter()
                .all(|name| folder.receive(name, b"").is_err())
        );
    }
}
