//! Land in three dimensions: overhangs, caves, arches and their meshes.
//!
//! Places are counted in cells, east, south and up from the first sample. A density is about the distance
//! to the surface in cells, and is above 0 in rock.

pub mod arches;
pub mod caves;
mod forms;
mod geology;
pub mod ground;
mod marks;
pub mod model;
mod settle;
pub mod solidify;
pub mod surface;
mod tree;
pub mod view;
mod volume;

pub use geology::{Geology, ROCKS, Topsoil};
pub use glam::Vec3;
pub use tree::{BRICK, Tree};
pub use volume::{Matter, Volume};

/// Is told the share that is done, and fails if the work is to stop.
pub type Progress<'a> = &'a (dyn Fn(f32) -> landwright_core::Result<()> + Sync);
