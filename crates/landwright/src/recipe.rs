//! Recipes from presets, files and text.

use crate::folder::Inputs;
use landwright_core::files::{MAX_INPUT_BYTES, list_folder, read_file};
use landwright_core::limits::MAX_RECIPE_BYTES;
use landwright_core::{Error, Location, Result};
use landwright_formats::{
    AzgaarMap, is_elevation, is_elevation_name, is_tile_name, sidecar_names, unknown_file,
};
use landwright_graph::Resolve;
use landwright_nodes::{Preset, recipe_for};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};
use toml_edit::Value;

/// A graph of nodes in TOML, with any overrides. [`World::new`](crate::World::new) checks it.
#[derive(Clone)]
pub struct Recipe {
    pub(crate) inner: landwright_graph::Recipe,
    /// The folder that its paths start from.
    pub(crate) folder: PathBuf,
    /// The file that it was read from.
    pub(crate) file: Option<PathBuf>,
    /// Files in memory, by their paths in it.
    pub(crate) files: BTreeMap<String, Arc<[u8]>>,
    /// Whether it may read no others.
    pub(crate) is_closed: bool,
    /// Those of the world that it was made from, if it is a site's.
    pub(crate) earlier_inputs: Inputs,
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recipe")
            .field("file", &self.file)
            .field("files", &self.files.keys())
            .finish_non_exhaustive()
    }
}

impl Recipe {
    /// One of the recipes that come with Landwright, such as `island`.
    pub fn preset(name: &str) -> Result<Self> {
        let preset = Preset::find(name)?;
        Self::named(&format!("preset {}", preset.name), preset.text.as_bytes())
    }

    /// As the command line takes its source: a plain word is a preset, unless only a file or a folder has that name.
    pub fn find(source: impl AsRef<Path>) -> Result<Self> {
        let source = source.as_ref();
        match source.to_str().filter(|name| !name.contains(['.', '/', '\\'])) {
            Some(name) if Preset::find(name).is_ok() || !source.exists() => Self::preset(name),
            _ => Self::open(source),
        }
    }

    /// The recipe that finds the rivers of neighbouring elevation files, as one land. Each may be a folder or a zip.
    pub fn of_tiles<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Result<Self> {
        let paths =
            Vec::from_iter(paths.into_iter().map(|path| path.as_ref().display().to_string()));
        // A shell's pattern brings the sidecars too, and those are found anyway.
        let beside = BTreeSet::from_iter(
            paths.iter().flat_map(|path| sidecar_names(path)).map(|(_, name)| name),
        );
        let paths = Vec::from_iter(
            paths.into_iter().filter(|path| !beside.contains(path) || is_elevation_name(path)),
        );
        let text = recipe_for(&paths, |path| read_file(path.as_ref(), MAX_INPUT_BYTES))?;
        Self::named(
            &format!("the recipe for {}", paths.first().map_or("no file", String::as_str)),
            text.as_bytes(),
        )
    }

    /// Reads a recipe file. An elevation file, a folder or a zip of them gives the recipe that finds their rivers, and
    /// Azgaar's full JSON export one that builds that map.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let unreadable = |fault: io::Error| {
            let help = "name a recipe (.toml), a preset, or an elevation file (.tif .hgt .asc .png .raw .exr)";
            Error::input(format!("cannot read this file: {fault}"), help).at(Location::named(&name))
        };
        match Contents::of(path).map_err(unreadable)? {
            Contents::Land => return Self::of_tiles([path]),
            Contents::Unknown => return Err(unknown_file().at(Location::named(&name))),
            Contents::Recipe => {}
        }
        let recipe =
            Self::named(&name, &read_file(path, MAX_RECIPE_BYTES as u64).map_err(unreadable)?)?;
        Ok(Self { folder: path.parent().unwrap_or(path).into(), file: Some(path.into()), ..recipe })
    }

    /// Parses TOML. Paths in it start from the current folder.
    pub fn parse(text: &str) -> Result<Self> {
        Self::named("recipe", text.as_bytes())
    }

    fn named(name: &str, bytes: &[u8]) -> Result<Self> {
        Ok(Self {
            inner: landwright_graph::Recipe::parse(name, bytes)?,
            folder: PathBuf::new(),
            file: None,
            files: BTreeMap::new(),
            is_closed: cfg!(target_family = "wasm"),
            earlier_inputs: Inputs::default(),
        })
    }

    /// Replaces the recipe's seed.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.inner.seed = Some(seed);
        self
    }

    /// Sets a control, written `CONTROL=VALUE`, or overrides one parameter, written `NODE.PARAM=VALUE`.
    pub fn set(mut self, assignment: &str) -> Result<Self> {
        self.inner.set(assignment)?;
        Ok(self)
    }

    /// Whether an assignment names one of its controls or nodes. One that does not may be for a [site](crate::World::site).
    pub fn takes(&self, assignment: &str) -> bool {
        self.inner.has_key_of(assignment)
    }

    /// Gives the bytes of a file that the recipe names, in place of any on disk.
    #[must_use]
    pub fn file(mut self, path: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        self.files.insert(path.replace('\\', "/"), bytes.into());
        self
    }

    /// Makes `node` an `import` of these samples, which are in rows of `width` from north to south.
    /// They are stretched over the recipe's extent. If it has none, `cell_size_m` sets that.
    pub fn layer(
        mut self,
        node: &str,
        width: usize,
        cell_size_m: f64,
        values: &[f32],
    ) -> Result<Self> {
        if values.is_empty() || !values.len().is_multiple_of(width) {
            let message =
                format!("the {} samples of `{node}` are not rows of {width}", values.len());
            return Err(Error::input(message, "give one or more whole rows"));
        }
        let path = format!("{node}.r32");
        let keys: [(_, Value); 4] = [
            ("op", "import".into()),
            ("path", (&path).into()),
            ("width", (width as i64).into()),
            ("cell_size", cell_size_m.into()),
        ];
        self.inner.replace(node, keys.into_iter().collect())?;
        Ok(self.file(&path, Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()))))
    }

    /// With paths that still lead to its files if the current folder changes.
    pub(crate) fn anchored(&self) -> Self {
        let absolute = |path: &PathBuf| {
            std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.clone())
        };
        Self {
            folder: absolute(&self.folder),
            file: self.file.as_ref().map(absolute),
            ..self.clone()
        }
    }
}

impl Resolve for Recipe {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.files.get(path) {
            Some(bytes) => Ok(bytes.to_vec()),
            None if self.is_closed => {
                Err(io::Error::new(io::ErrorKind::NotFound, "no such file was given"))
            }
            None => read_file(&self.folder.join(path), MAX_INPUT_BYTES),
        }
    }

    fn list(&self, path: &str) -> io::Result<Option<Vec<String>>> {
        let folder = format!("{}/", path.trim_end_matches('/'));
        let held = self
            .files
            .keys()
            .filter_map(|name| name.strip_prefix(&folder))
            .filter(|name| !name.contains('/'));
        match Vec::from_iter(held.map(String::from)) {
            names if !names.is_empty() => Ok(Some(names)),
            _ if self.is_closed || self.files.contains_key(path) => Ok(None),
            _ => list_folder(&self.folder.join(path)),
        }
    }
}

/// What a file or a folder holds, by its name or else its first bytes.
enum Contents {
    Recipe,
    Land,
    Unknown,
}

impl Contents {
    fn of(path: &Path) -> io::Result<Self> {
        let (facts, name) = (fs::metadata(path)?, path.to_string_lossy().to_lowercase());
        if list_folder(path)?.is_some_and(|names| !names.iter().any(|name| is_tile_name(name))) {
            return Err(io::Error::other("it is a folder that holds no elevation file"));
        }
        if facts.is_dir() || is_elevation_name(&name) {
            return Ok(Self::Land);
        }
        if name.ends_with(".toml") || !facts.is_file() {
            return Ok(Self::Recipe);
        }
        let mut start = Vec::new();
        fs::File::open(path)?.take(MAX_RECIPE_BYTES as u64).read_to_end(&mut start)?;
        let has_header = ["hdr", "HDR"]
            .iter()
            .any(|end| !name.ends_with(".hdr") && path.with_extension(end).is_file());
        // Zeros are left out, so that a recipe in UTF-16 is told what is wrong with it.
        let letters = String::from_iter(
            start.iter().filter(|&&byte| byte != 0).map(|&byte| char::from(byte)),
        );
        let is_setting = |line: &str| {
            line.split_once('=').is_some_and(|(key, _)| key.trim().ends_with("format"))
        };
        Ok(if is_elevation(&start) || AzgaarMap::is_from_it(&start) || has_header {
            Self::Land
        } else if letters
            .lines()
            .any(|line| is_setting(line) && !line.contains('<') || line.starts_with("[nodes"))
        {
            Self::Recipe
        } else {
            Self::Unknown
        })
    }
}
