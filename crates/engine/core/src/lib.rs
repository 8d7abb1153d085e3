//! What every other crate shares: lattices, rasters, paths, hashed randomness and errors.
//!
//! World positions are metres, with x east and y north from the world's south-west corner.
//! Sample indices run east and south from its north-west corner.

mod aligned;
mod classes;
mod cpu;
mod error;
pub mod files;
mod grid;
pub mod hash;
pub mod lengths;
pub mod limits;
mod markers;
pub mod maths;
mod paths;
mod place;
mod planet;
mod raster;
pub mod real;
mod regions;
mod segment;
mod sets;

pub use aligned::Aligned;
pub use classes::Class;
pub use cpu::Cpu;
pub use error::{Error, ErrorKind, Location, Parts, Result, suggest};
pub use grid::{Grid, Lattice, Rect};
pub use markers::Marker;
pub use paths::{Attribute, Path, Paths, Vertex};
pub use place::{Crs, Place};
pub use planet::{Direction, Planet, dot};
pub use raster::Raster;
pub use regions::{Point, Region, Regions, bounds, edges};
pub use segment::{Segment, SegmentIndex};
pub use sets::Sets;

/// `#rrggbb`, of a colour's first three channels.
pub fn hex<const N: usize>(colour: [u8; N]) -> String {
    format!("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2])
}
