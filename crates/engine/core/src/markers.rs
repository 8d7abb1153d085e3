//! Points with attributes.

use crate::{Attribute, Point};

/// A place, such as a town.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub id: u64,
    pub position_m: Point,
    /// That of the ground.
    pub height_m: f32,
    pub attributes: Vec<(&'static str, Attribute)>,
}
