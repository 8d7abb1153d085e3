//! The script that each export carries, which builds its scene in the engine. Their sources lie in `importers/`.

use crate::session::Session;
use landwright_core::Result;
use landwright_field::Key;
use serde_json::Value;

pub struct Importer {
    pub file: &'static str,
    text: &'static str,
    /// How to run it.
    pub steps: &'static str,
}

pub const UNREAL: Importer = Importer {
    file: "import_unreal.py",
    text: include_str!("../importers/import_unreal.py"),
    steps: "In Unreal 5, choose Tools > Execute Python Script, and pick import_unreal.py.",
};

pub const UNITY: Importer = Importer {
    file: "LandwrightImporter.cs",
    text: include_str!("../importers/LandwrightImporter.cs"),
    steps: "Copy this folder into a Unity project's Assets, and choose it under Tools > Landwright.",
};

pub const GODOT: Importer = Importer {
    file: "import.gd",
    text: include_str!("../importers/import.gd"),
    steps: "Copy this folder into a Godot project that has Terrain3D. Open a 3D scene and import.gd, and choose File > Run.",
};

pub const BLENDER: Importer = Importer {
    file: "import_blender.py",
    text: include_str!("../importers/import_blender.py"),
    steps: "Run `blender --python import_blender.py`, or install that file as an add-on and choose File > Import > Landwright.",
};

/// What a script says in place of a word that differs between exports. Two in one Unity project must not share a class.
const OWN_WORD: &str = "EXPORT_ID";

impl Importer {
    /// `facts` are those of the manifest.
    pub fn write(&self, session: &Session, facts: &Value) -> Result<()> {
        let id = Key::default().with(facts.to_string()).to_string();
        session.text(self.file, &self.text.replace(OWN_WORD, &id[..8]))
    }
}
