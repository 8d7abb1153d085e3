//! Nodes that bend, map and combine fields.

pub mod blend;
pub mod blur;
pub mod curve;
pub mod distance;
pub mod expr;
pub mod landmass;
pub mod mask;
pub mod normalize;
pub mod plates;
pub mod settle;
pub mod stamp;
pub mod terrace;
pub mod transform;
pub mod warp;
