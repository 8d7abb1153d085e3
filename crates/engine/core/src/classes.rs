//! Named kinds of place, such as biomes, and the rows of a table that tells them apart.

use crate::Location;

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

/// A class, and where it is found.
#[derive(Clone, Debug)]
pub struct Row {
    pub class: Class,
    /// For each of [`Self::AXES`], from the least value up to but not including the greatest.
    pub ranges: [[f32; 2]; 4],
    pub at: Location,
}

impl Row {
    /// Each one's name and unit, and the numbers that a table may hold besides infinity.
    pub const AXES: [(&str, &str, (f64, f64)); 4] = [
        ("height", " m", (-1e5, 1e5)),
        ("moisture", "", (0.0, 1.0)),
        ("temperature", " °C", (-100.0, 100.0)),
        ("rain", " mm/yr", (0.0, 1e5)),
    ];

    pub const ANY: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];
}
