//! Rivers: a network of smooth lines whose water never rises, and their beds in the ground.

mod apart;
mod bed;
mod clip;
mod delta;
mod levels;
mod meander;
mod network;
mod scars;
mod section;
mod smooth;
mod wrap;

pub use bed::{Beds, REACH_WIDTHS, depth_m};
pub use clip::clip;
pub use delta::{Delta, Deposition};
pub use levels::{Descent, shown};
pub use meander::{Meandering, Meanders};
pub use network::{Settings, trace};
pub use scars::bank_m;
pub use smooth::round;
pub use wrap::wrap;

use landwright_core::{Attribute, Path, Point, Segment};

/// The attribute that holds what a river flows into: another's id, or the name of an end.
pub const INTO: &str = "into";

/// The attribute that holds its flow at its mouth.
pub const DISCHARGE: &str = "discharge_m3s";

/// The attribute by which the parts of one river know each other: the id of the lowest.
const RIVER: &str = "river";

/// Two levels of water that differ by less count as one surface.
pub const STEP_M: f32 = 1.0;

/// A value at any place.
pub type Lookup<'a> = &'a (dyn Fn(Point) -> f32 + Sync);

/// Rivers widen with the root of their discharge (Leopold and Maddock 1953).
pub fn width_m(discharge_m3s: f64) -> f32 {
    7.0 * discharge_m3s.sqrt() as f32
}

pub fn discharge_m3s(river: &Path) -> f32 {
    match river.attribute(DISCHARGE) {
        Some(&Attribute::Number(discharge_m3s)) => discharge_m3s,
        _ => 0.0,
    }
}

/// Whether it flows into the sea or a lake.
pub fn ends_in_standing_water(river: &Path) -> bool {
    matches!(river.attribute(INTO), Some(Attribute::Text(end)) if end == "sea" || end == "lake")
}

pub fn chord(Segment { from, to }: Segment) -> [Point; 2] {
    [from.position_m, to.position_m]
}
