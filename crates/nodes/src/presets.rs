//! The recipes that come with Landwright.

use landwright_core::{Error, Result, suggest};
use landwright_formats::{AzgaarMap, is_elevation_name};
use toml_edit::{DocumentMut, Value};

/// A commented recipe. Its first line says what it makes.
pub struct Preset {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(Preset { name: $name, text: include_str!(concat!("../presets/", $name, ".toml")) }),*]
    };
}

pub const PRESETS: &[Preset] = presets![
    "island",
    "mountains",
    "hills",
    "alps",
    "fjords",
    "badlands",
    "volcano",
    "canyon",
    "archipelago",
    "continent",
    "valley",
    "endless",
    "polygons",
    "sketch",
    "desert",
    "planet",
    "atlas",
    "world_atlas",
    "dungeon",
    "cavern",
    "caves",
    "forest",
    "town",
    "openworld",
    "agents",
    "arena"
];

impl Preset {
    pub fn find(name: &str) -> Result<&'static Self> {
        let found = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let help = suggest(name, PRESETS.iter().map(|preset| preset.name));
            Error::input(format!("there is no preset `{name}`"), help)
        })
    }

    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

/// The recipe that finds the rivers of some elevation files, or that builds one of Azgaar's maps. `read` gives a file.
pub fn recipe_for(
    paths: &[String],
    read: impl Fn(&str) -> std::io::Result<Vec<u8>>,
) -> Result<String> {
    let path = if let [path] = paths { Value::from(path) } else { Value::from_iter(paths) };
    let other = paths.first().filter(|path| paths.len() == 1 && !is_elevation_name(path));
    let Some(bytes) =
        other.and_then(|path| read(path).ok()).filter(|bytes| AzgaarMap::is_from_it(bytes))
    else {
        return Ok(include_str!("../presets/heightmap.toml")
            .replace("\"heightmap.tif\"", &path.to_string()));
    };
    let map = AzgaarMap::read(&paths[0], &bytes)?;
    let mut recipe: DocumentMut = include_str!("azgaar.toml").parse().expect("the recipe is TOML");
    recipe["world"]["extent"] = Value::from_iter(map.extent_m()).into();
    for node in ["sketch", "towns"] {
        recipe["nodes"][node]["path"] = path.clone().into();
    }
    if let Some(name) = map.name() {
        recipe["nodes"]["names"]["edits"]["world"]["name"] = toml_edit::value(name);
    }
    Ok(recipe.to_string())
}
