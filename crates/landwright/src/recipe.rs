//! Recipes from presets, files and text.

use landwright_core::files::{MAX_INPUT_BYTES, read_file};
use landwright_core::{Error, Location, Result};
use landwright_formats::is_elevation_name;
use landwright_nodes::{Preset, heightmap_recipe};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub(crate) const MAX_RECIPE_BYTES: u64 = 4 << 20;

/// A graph of nodes in TOML, with any overrides. [`World::new`](crate::World::new) checks it.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub(crate) inner: landwright_graph::Recipe,
    /// The folder that its paths start from.
    pub(crate) folder: PathBuf,
    /// The file that it was read from.
    pub(crate) file: Option<PathBuf>,
}

impl Recipe {
    /// One of the recipes that come with Landwright, such as `island`.
    pub fn preset(name: &str) -> Result<Self> {
        let preset = Preset::find(name)?;
        Self::named(&format!("preset {}", preset.name), preset.text.as_bytes())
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
            let text = heightmap_recipe(&toml_edit::Value::from(&name).to_string());
            return Self::named(&format!("the recipe for {name}"), text.as_bytes());
        }
        let recipe = Self::named(&name, &read_file(path, MAX_RECIPE_BYTES).map_err(unreadable)?)?;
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

    pub(crate) fn read_input(&self, path: &str) -> io::Result<Vec<u8>> {
        read_file(&self.folder.join(path), MAX_INPUT_BYTES)
    }
}
