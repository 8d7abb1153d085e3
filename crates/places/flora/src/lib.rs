//! Plants, and where they grow.

pub mod darts;
mod ecology;
mod forms;
mod species;

pub use ecology::{Ecosystem, Habitat, Plant, RIVERSIDE_M, Shade};
pub use forms::{AGES, LEVELS, Shape};
pub use species::{Needs, Species, Traits};
