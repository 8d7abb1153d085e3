//! Flow, erosion, rivers and filters over height rasters, as plain functions.
//!
//! Heights are metres and the sea's level is 0. A NaN height lies outside the data.

pub mod automaton;
pub mod blur;
pub mod coast;
pub mod diamond_square;
pub mod distance;
pub mod droplets;
pub mod dunes;
pub mod fill;
pub mod flow;
pub mod flux;
pub mod glaciers;
pub mod lakes;
pub mod plates;
pub mod rivers;
pub mod rock;
pub mod sea;
pub mod spits;
pub mod stream_power;
pub mod surface;
pub mod thermal;
mod topology;

pub use topology::Topology;
