//! Rivers: a network of smooth lines whose water never rises, and their beds in the ground.

mod bed;
mod clip;
mod delta;
mod meander;
mod network;
mod smooth;
mod untangle;

pub use bed::{Beds, depth_m};
pub use clip::{clip, wrap};
pub use delta::{Delta, Deposition};
pub use meander::Meandering;
pub use network::{Settings, trace};
pub use smooth::subdivide;

use landwright_core::Point;

/// The attribute that holds what a river flows into: another's id, or the name of an end.
pub const INTO: &str = "into";

/// The attribute that holds its flow at its mouth.
pub const DISCHARGE: &str = "discharge_m3s";

/// A value at any place.
pub type Lookup<'a> = &'a (dyn Fn(Point) -> f32 + Sync);

/// Rivers widen with the root of their discharge (Leopold and Maddock 1953).
pub fn width_m(discharge_m3s: f64) -> f32 {
    7.0 * discharge_m3s.sqrt() as f32
}
