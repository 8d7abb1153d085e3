//! The recipes that come with Landwright.

use landwright_core::{Error, Result, suggest};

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
    "dungeon",
    "cavern",
    "caves",
    "forest",
    "town",
    "agents",
    "arena"
];

impl Preset {
    pub fn find(name: &str) -> Result<&'static Self> {
        let found = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::input(
                format!("there is no preset `{name}`"),
                suggest(name, PRESETS.iter().map(|preset| preset.name)),
            )
        })
    }

    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

/// The recipe that finds the rivers of an elevation file. `quoted_path` is a TOML string.
pub fn heightmap_recipe(quoted_path: &str) -> String {
    include_str!("../presets/heightmap.toml").replace("\"heightmap.tif\"", quoted_path)
}
