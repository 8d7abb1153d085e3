//! Named kinds of place, such as biomes.

/// An entry of a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub name: String,
    pub colour: [u8; 4],
}

impl Class {
    /// An indexed picture has one more entry, for what lies outside the data.
    pub const MOST: usize = 255;
}
