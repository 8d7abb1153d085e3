//! One thing that a user has drawn.

use crate::{Error, Location, Point, Result, suggest};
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
    pub fn named(name: &str) -> Result<Self> {
        name.trim().parse().map_err(|_| {
            Error::input(
                format!("`kind` cannot be `{name}`"),
                suggest(name, Self::VARIANTS.iter().copied()),
            )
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
    pub width_m: Option<f32>,
    pub at: Location,
}

impl Feature {
    /// No feature lies further than this from the origin, or is wider.
    pub const FURTHEST_M: f64 = 1e9;
    pub const HIGHEST_M: f64 = 1e5;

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
