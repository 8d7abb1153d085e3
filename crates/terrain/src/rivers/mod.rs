//! Rivers: a network of smooth lines whose water never rises, and their beds in the ground.

mod bed;
mod clip;

mod network;
mod smooth;

pub use bed::{Beds, depth_m};
pub use clip::clip;
pub use network::{Settings, trace};
pub use smooth::subdivide;

/// The attribute that holds what a river flows into: another's id, or the name of an end.
pub const INTO: &str = "into";
