//! The colours of each style.

/// A look for a map.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Style {
    Fantasy,
    Engraved,
    Political,
}

pub struct Theme {
    pub paper: [u8; 4],
    /// The land under a label, for its halo.
    pub ground: &'static str,
    pub ink: &'static str,
    /// Roofs, capitals and the north point.
    pub accent: &'static str,
    pub sea: &'static str,
    pub shallows: &'static str,
    /// Shores and ripples.
    pub coast: &'static str,
    pub river: &'static str,
    pub road: &'static str,
    pub border: &'static str,
    /// The names of waters, woods and realms.
    pub water_text: &'static str,
    pub forest_text: &'static str,
    pub realm_text: &'static str,
}

impl Style {
    pub(crate) fn theme(self) -> &'static Theme {
        match self {
            Self::Fantasy => &Theme {
                paper: [0xef, 0xe0, 0xb9, 0xff],
                ground: "#ecdfb6",
                ink: crate::symbols::INK,
                accent: "#b2482f",
                sea: "#a9c1b8",
                shallows: "#d3dfc8",
                coast: "#3b3a30",
                river: "#47707c",
                road: "#70452a",
                border: "#9a3324",
                water_text: "#2c5562",
                forest_text: "#33481f",
                realm_text: "#8a2a1c",
            },
            Self::Engraved => &Theme {
                paper: [0xf5, 0xee, 0xdc, 0xff],
                ground: "#f5eedc",
                ink: "#231f1b",
                accent: "#a5372c",
                sea: "#e6e9dd",
                shallows: "#c9dbd5",
                coast: "#231f1b",
                river: "#27394a",
                road: "#231f1b",
                border: "#231f1b",
                water_text: "#27394a",
                forest_text: "#231f1b",
                realm_text: "#231f1b",
            },
            Self::Political => &Theme {
                paper: [0xfb, 0xf9, 0xf3, 0xff],
                ground: "#fbf7ea",
                ink: "#26262b",
                accent: "#c8312b",
                sea: "#b4d5e6",
                shallows: "#dcedf3",
                coast: "#3d7aa0",
                river: "#3f86b5",
                road: "#b8402f",
                border: "#5a3f66",
                water_text: "#27648f",
                forest_text: "#3c6137",
                realm_text: "#43304d",
            },
        }
    }
}
