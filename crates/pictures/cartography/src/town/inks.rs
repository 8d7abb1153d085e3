//! The colours of a plan.

use crate::map::Style;
use crate::svg::hex;
use landwright_towns::Zone;
use landwright_towns::buildings::Style as Building;

pub struct Inks {
    pub style: Style,
    pub is_arid: bool,
    pub paper: String,
    pub ink: &'static str,
    pub accent: &'static str,
    /// Open ground, and rock.
    pub land: [[u8; 3]; 2],
    pub water: [&'static str; 2],
    pub shore: &'static str,
    pub paving: &'static str,
    pub yards: &'static str,
    /// From bare earth to ripe corn.
    pub fields: [&'static str; 4],
    pub pasture: &'static str,
    pub leaves: [&'static str; 2],
    pub masonry: &'static str,
    /// The lit side of a roof, and the other.
    roofs: [&'static str; 2],
}

impl Inks {
    pub fn new(style: Style, building: Building) -> Self {
        let (theme, is_arid) = (style.theme(), building == Building::Adobe);
        let coloured = Self {
            style,
            is_arid,
            paper: hex(theme.paper),
            ink: theme.ink,
            accent: theme.accent,
            land: [
                if is_arid { [0xec, 0xcf, 0x94] } else { [0xcf, 0xd0, 0x9c] },
                [0xb9, 0xae, 0x9a],
            ],
            water: [theme.shallows, theme.sea],
            shore: theme.river,
            paving: if is_arid { "#f7e9c6" } else { "#f5ecd2" },
            yards: if is_arid { "#dfc08a" } else { "#c9c898" },
            fields: ["#cdb388", "#c3c486", "#d6cf8c", "#e4d28e"],
            pasture: "#b9c68c",
            leaves: ["#8fa463", "#4f6338"],
            masonry: if is_arid { "#9a7443" } else { "#6d665c" },
            roofs: match building {
                Building::Timber => ["#c98763", "#a3603f"],
                Building::Southern => ["#e0a06e", "#c47a4a"],
                Building::Brick => ["#a8716a", "#7f514c"],
                Building::Adobe => ["#f1e0b8", "#c9a26e"],
                Building::Log => ["#9c8a68", "#6e5f45"],
                Building::Eastern => ["#8d939b", "#636971"],
            },
        };
        match style {
            Style::Fantasy => Self { water: ["#b9d2c8", "#8fb4b3"], ..coloured },
            Style::Political => Self {
                land: [
                    if is_arid { [0xf5, 0xe8, 0xc4] } else { [0xe9, 0xee, 0xd6] },
                    [0xdd, 0xd8, 0xcf],
                ],
                paving: "#ffffff",
                yards: "#ece5d8",
                fields: ["#eee3c8", "#e6ebc4", "#f1f0cb", "#f6efc6"],
                pasture: "#d8e8be",
                leaves: ["#b5d39c", "#7ea56a"],
                roofs: ["#d9a58a"; 2],
                ..coloured
            },
            Style::Engraved => Self {
                land: [[0xf5, 0xee, 0xdc]; 2],
                water: [theme.sea, theme.shallows],
                paving: "#fbf6e8",
                yards: "#ece4cd",
                fields: ["#f0e8d2"; 4],
                pasture: "#f5eedc",
                leaves: ["#e4e2c6", theme.ink],
                masonry: theme.ink,
                roofs: ["#b3a995", "#7b7262"],
                ..coloured
            },
        }
    }

    /// The two sides of the roofs of a zone.
    pub fn roof(&self, zone: Zone) -> [&'static str; 2] {
        match (zone, self.style) {
            (Zone::Square, _) => [self.water[1]; 2],
            (Zone::Temple | Zone::Hall | Zone::Keep | Zone::Barracks, Style::Engraved) => {
                [self.accent, "#7c281f"]
            }
            (Zone::Temple, _) if self.is_arid => ["#6fb5b0", "#3f8c8c"],
            (Zone::Temple | Zone::Hall, _) => ["#7d86a3", "#505873"],
            (Zone::Keep | Zone::Barracks, _) => ["#9a958c", "#67625a"],
            (Zone::Trade | Zone::Inn, Style::Political) => ["#b8604a"; 2],
            (Zone::Industry | Zone::Warehouse | Zone::Mill | Zone::Windmill, Style::Political) => {
                ["#8f8a84"; 2]
            }
            (Zone::Industry | Zone::Warehouse | Zone::Farm, Style::Fantasy) if !self.is_arid => {
                ["#b59c6e", "#8c7549"]
            }
            _ => self.roofs,
        }
    }
}
