//! Erosion and landforms as fields. Each runs one of `terrain`'s algorithms on the lattice that a node chooses.

pub mod automaton;
mod bedding;
mod constraints;
pub mod filters;
pub mod geology;
pub mod glaciers;
pub mod landmass;
mod lattices;
mod lithology;
pub mod plates;
pub mod settle;
pub mod stamp;
pub mod stream_power;

pub use bedding::{Bedding, with_bedding};
pub use constraints::Constraints;
pub use lattices::{Cells, Domain, SHORE_MARGIN, settled};
pub use lithology::{Lithology, ROCKS};
