//! What most nodes use.

pub use crate::shared::{AnyLattice, Guided, Masked, Outlets, OwnCells, Rock, Whole};
pub use landwright_climate::Classes;
pub use landwright_core::{Error, Grid, Paths, Point, Raster, Result, hash};
pub use landwright_field::{Affine, Binary, Engine, Field, Resampling, Unary, named};
pub use landwright_graph::{Args, Context, InputFile};
pub use landwright_landforms::{Bedding, Cells, on_lattice, with_bedding};
pub use landwright_society::{Atlas, Edit};
pub use landwright_values::*;
pub use landwright_water::{Areas, Flow, Lines, Water, Watered, fixed_areas, fixed_lines, on_flow};
pub use std::sync::Arc;

/// The index of the thing that an edit names by its number, from 1.
pub fn numbered(key: &str) -> Option<usize> {
    key.trim().parse::<usize>().ok()?.checked_sub(1)
}
