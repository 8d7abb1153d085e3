//! The classic kinds of erosion, and the rock that steers them.

pub mod coastal;
pub mod droplet;
pub mod dunes;
pub mod flux;
pub mod geology;
pub mod glaciers;
pub mod strata;
pub mod thermal;
