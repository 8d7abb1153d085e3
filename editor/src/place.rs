//! The part of the world that the editor has gone into: a region of a planet, and a town or a ruin.

use crate::changes::{Change, apply};
use crate::folder::Folder;
use crate::model::check;
use crate::outline::Source;
use landwright::World;
use landwright_core::{Point, Result};
use landwright_field::Engine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Place {
    pub region: Option<Region>,
    /// Its key under `[sites]`.
    pub site: Option<String>,
    #[serde(skip)]
    pub name: String,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Region {
    /// Longitude and latitude.
    center: Point,
    extent: f64,
}

/// The world of a recipe that keeps within the folder.
pub fn world_of(text: &str, folder: &Folder, engine: &Engine) -> Result<World> {
    check(&Source { name: "recipe".into(), text: text.into() }, folder, engine)?;
    World::sharing(text, folder.root(), engine.clone())
}

impl Place {
    /// The keys of `[world]` that lead to its region.
    pub fn world_keys(&self) -> Vec<(&'static str, Value)> {
        self.region
            .iter()
            .flat_map(|own| [("center", json!(own.center)), ("extent", json!(own.extent))])
            .collect()
    }

    /// Its recipe, from the whole world's. This settles the site's key and name.
    pub fn recipe(&mut self, text: &str, folder: &Folder, engine: &Engine) -> Result<String> {
        let set = |(key, value): (&str, Value)| Change::Set {
            keys: vec!["world".into(), key.into()],
            value,
        };
        let changes = Vec::from_iter(self.world_keys().into_iter().map(set));
        let text = if changes.is_empty() { text.into() } else { apply(text, &changes)? };
        let Some(site) = &mut self.site else { return Ok(text) };
        let found = world_of(&text, folder, engine)?.site_text(site)?;
        (*site, self.name) = (found.key, found.name);
        Ok(found.recipe)
    }
}
