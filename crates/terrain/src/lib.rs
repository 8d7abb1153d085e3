//! Flow, erosion, rivers and filters over height rasters, as plain functions.
//!
//! Heights are metres and the sea's level is 0. A NaN height lies outside the data.

pub mod blur;
pub mod distance;
pub mod fill;
pub mod flow;
pub mod rivers;
pub mod sea;
pub mod stream_power;
pub mod surface;
