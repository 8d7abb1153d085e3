//! One thing that a user has drawn.

use landwright_core::{Error, Location, Point, Result, suggest};
use strum::VariantNames;

/// What a drawn line or area stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum FeatureKind {
    Coast,
    Ridge,
    Valley,
    River,
    Site,
    Brush,
}

impl FeatureKind {
    /// The kind that a word of a layer's or a shape's label names, as in `Main rivers` or `coast2`.
    pub fn within(label: &str) -> Option<Self> {
        label.split(|letter: char| !letter.is_alphabetic()).find_map(|word| {
            match word.to_lowercase().trim_end_matches('s') {
                "coastline" | "shore" | "shoreline" | "land" | "island" => Some(Self::Coast),
                "mountain" | "range" => Some(Self::Ridge),
                "stream" => Some(Self::River),
                "hill" | "brush" | "brushe" => Some(Self::Brush),
                word => word.parse().ok(),
            }
        })
    }

    pub fn named(name: &str) -> Result<Self> {
        name.trim().parse().map_err(|_| {
            let help = suggest(name, Self::VARIANTS.iter().copied());
            Error::input(format!("`kind` cannot be `{name}`"), help)
        })
    }
}

/// A feature as it was written.
#[derive(Clone, Debug)]
pub struct Feature {
    pub name: String,
    pub kind: FeatureKind,
    pub points_m: Vec<Point>,
    pub height_m: Option<f32>,
    /// Heights at even steps from its first point to its last, if they vary. They replace `height_m`.
    pub profile_m: Vec<f32>,
    pub width_m: Option<f32>,
    /// The angle of the walls of a river's gorge.
    pub wall_degrees: Option<f32>,
    /// Whether a program drew it, so that it is left out, and not refused, if it cannot hold.
    pub is_optional: bool,
    pub at: Location,
}

/// One line of a vector drawing.
#[derive(Clone, Debug)]
pub struct Figure {
    /// Its own label, and those of the groups around it, from the innermost.
    pub labels: Vec<String>,
    /// As shares of the page's width and height, from its south-west corner.
    pub points: Vec<Point>,
    pub is_closed: bool,
    /// Whether it is a later line of a shape, which makes a hole if it lies within an earlier one.
    pub is_part: bool,
    pub fill: Option<[u8; 3]>,
    pub stroke: Option<[u8; 3]>,
    /// The stroke's, as a share of the page's width.
    pub width: f64,
}

impl Feature {
    pub const LONGEST_NAME: usize = 200;
    /// No feature lies further than this from the origin, or is wider.
    pub const FURTHEST_M: f64 = 1e9;
    pub const HIGHEST_M: f64 = 1e5;

    pub fn new(name: String, kind: FeatureKind, points_m: Vec<Point>, at: Location) -> Self {
        Self {
            name,
            kind,
            points_m,
            height_m: None,
            profile_m: Vec::new(),
            width_m: None,
            wall_degrees: None,
            is_optional: false,
            at,
        }
    }

    /// A label, as one line that is no longer than a name may be.
    pub fn short_name(label: &str) -> String {
        label
            .trim()
            .chars()
            .filter(|letter| !letter.is_control())
            .take(Self::LONGEST_NAME)
            .collect()
    }

    /// Refuses a drawing of this many, if that is too many.
    pub fn check_count(count: usize) -> Result<()> {
        const MOST: usize = 2000;
        let help = || format!("draw at most {MOST} features; each part of one counts");
        (count <= MOST)
            .then_some(())
            .ok_or_else(|| Error::input("this drawing has too many features", help()))
    }

    /// An error that names it. `fault` completes a sentence about it.
    pub fn refused(&self, fault: impl std::fmt::Display, help: impl Into<String>) -> Error {
        Error::input(format!("the {} `{}` {fault}", self.kind, self.name), help).at(self.at.clone())
    }
}
