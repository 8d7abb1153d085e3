//! Recipes from presets, files and text.

use crate::folder::Inputs;
use landwright_core::files::{MAX_INPUT_BYTES, read_file};
use landwright_core::limits::MAX_RECIPE_BYTES;
use landwright_core::{Error, Location, Result};
use landwright_formats::is_elevation_name;
use landwright_nodes::{Preset, heightmap_recipe};
use std::collections::BTreeMap;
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

    /// As the command line takes its source: a plain word is a preset, unless only a file has that name.
    pub fn find(source: impl AsRef<Path>) -> Result<Self> {
        let source = source.as_ref();
        match source.to_str().filter(|name| !name.contains(['.', '/', '\\'])) {
            Some(name) if Preset::find(name).is_ok() || !source.is_file() => Self::preset(name),
            _ => Self::open(source),
        }
    }

    /// Reads a recipe file. An elevation file gives the recipe that finds its rivers.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let unreadable = |fault: io::Error| {
            let help = "name a recipe (.toml), a preset, or an elevation file (.tif .hgt .asc .png .raw .exr)";
            Error::input(format!("cannot read this file: {fault}"), help).at(Location::named(&name))
        };
        if is_elevation_name(&name) {
            fs::metadata(path).map_err(unreadable)?;
            let text = heightmap_recipe(&Value::from(&name).to_string());
            return Self::named(&format!("the recipe for {name}"), text.as_bytes());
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

    /// Overrides one parameter, written `NODE.PARAM=VALUE`.
    pub fn set(mut self, assignment: &str) -> Result<Self> {
        self.inner.set(assignment)?;
        Ok(self)
    }

    /// Gives the bytes of a file that the recipe names, in place of any on disk.
    #[must_use]
    pub fn file(mut self, path: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        self.files.insert(path.into(), bytes.into());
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

    pub(crate) fn read_input(&self, path: &str) -> io::Result<Vec<u8>> {
        match self.files.get(path) {
            Some(bytes) => Ok(bytes.to_vec()),
            None if self.is_closed => {
                Err(io::Error::new(io::ErrorKind::NotFound, "no such file was given"))
            }
            None => read_file(&self.folder.join(path), MAX_INPUT_BYTES),
        }
    }
}
