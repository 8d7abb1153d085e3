//! The classic kinds of erosion, and the rock that steers them.

pub mod droplet;
pub mod flux;
mod own_lattice;
pub mod strata;
pub mod thermal;
