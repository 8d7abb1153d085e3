//! Seas, lakes and rivers as fields and lines. The algorithms are `terrain`'s.

mod beds;
mod delta;
mod estuaries;
mod flow;
mod lines;
mod meander;
pub mod outlines;
mod water;

pub use beds::{Valleys, Watered, restore};
pub use delta::Depositing;
pub use flow::{Flow, Routed, Supply, Tracing, budget};
pub use lines::{Areas, Lines, PathSource, fixed_areas, fixed_lines};
pub use meander::Wandering;
pub use water::Water;
