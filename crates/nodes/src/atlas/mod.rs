//! Nodes that people a land, and print it.

/// An example on a small country, with the stages before the node. It ends with the given text.
macro_rules! example {
    (land $rest:literal) => {
        concat!(r#"
            [world]
            extent = 60000

            [nodes]
            hills = { op = "simplex", wavelength = 30000, amplitude = 300, octaves = 5 }
            disc = { op = "mask", radius = 34000, falloff = 1 }
            land = { op = "rivers", height = "hills + 1100 * sqrt(disc) - 380", resolution = 96 }
        "#, $rest)
    };
    (towns $rest:expr) => {
        concat!(example!(land r#"towns = { op = "settlements", height = "land", water = "land.water", rivers = "land", count = 24, capitals = 3, towns = 6, resolution = 96 }"#), $rest)
    };
    (all $rest:literal) => {
        example!(towns concat!(r#"
            realms = { op = "realms", atlas = "towns" }
            roads = { op = "roads", atlas = "realms" }
            sites = { op = "sites", atlas = "roads" }
            names = { op = "names", atlas = "sites" }
        "#, $rest))
    };
}

mod carriageway;
pub mod gazetteer;
pub mod hamlets;
pub mod hexes;
pub mod history;
pub mod markov_text;
pub mod names;
pub mod paper_map;
pub mod realms;
pub mod recurrent_text;
pub mod region;
pub mod road;
pub mod roads;
mod settled_land;
pub mod settlements;
pub mod sites;
pub mod villages;

use crate::prelude::*;
use landwright_cartography::OwnFont;

/// What an endless world can do instead.
const BOUNDED: &str = "people need a whole country; leave `endless` out, and set a large `extent`";

params! {
    /// The letters of a picture.
    pub struct Lettered {
        /// A `.ttf` or `.otf` for names in other scripts than Latin, Greek and Cyrillic. It is embedded whole.
        font: Option<Arc<InputFile>>,
    }
}

impl Lettered {
    pub fn rehearse(args: &mut Args) -> Result<()> {
        Self::take(args, "").map_or(Ok(()), |lettered| lettered.own().map(drop))
    }

    pub fn own(&self) -> Result<Option<OwnFont>> {
        self.font.as_ref().map(|file| file.read(|_, bytes| OwnFont::new(bytes))).transpose()
    }
}
