//! Drawings: what a user says of where the coast, the ranges, the rivers and the flat sites lie.
//!
//! [`draw`] checks the features and shapes the ground by them. The [`Drawing`] that it returns stays
//! in vectors, and [`Guides`] hold a simulation to it on any lattice.

mod coast;
mod courses;
mod figures;
mod files;
mod guides;
mod layer;
mod lines;
mod margin;
pub mod painting;
mod palette;
pub mod sculpt;
mod shape;
mod sites;
mod strokes;
mod tidy;

pub use figures::from_figures;
pub use files::read_drawing;
pub use guides::Guides;
pub use layer::from_layer;
pub use lines::Hand;
pub use margin::DrawingArea;
pub use shape::{Drawn, check, draw};
pub use sites::FlatSite;

use landwright_core::{Grid, Point, Raster};

/// Features that have been checked against each other and against the ground.
#[derive(Default)]
pub struct Drawing {
    coast: Option<coast::Coast>,
    strokes: Vec<strokes::Stroke>,
    /// Each comes after the one that it flows into.
    rivers: Vec<courses::Course>,
    pub sites: Vec<FlatSite>,
    pub slots: Option<Slots>,
}

/// The gorges that are narrower than a root's cells can hold, on the drawing's own cells.
pub struct Slots {
    pub grid: Grid,
    /// How far they have lowered each cell.
    pub depth_m: Raster,
    /// The slope of the nearest one's walls, and the distance to it.
    pub slope: Raster,
    pub distance_m: Raster,
    /// The furthest that a wall's top lies from its river.
    pub reach_m: f32,
}

impl Drawing {
    pub fn river_count(&self) -> usize {
        self.rivers.len()
    }

    /// Each cell's distance from the coast, which is negative at sea, if a coast was drawn.
    pub fn inland_m(&self, lattice: &impl landwright_terrain::Topology) -> Option<Vec<f32>> {
        self.coast.as_ref().map(|coast| coast.inland_m(lattice))
    }
}

/// A place, for a message.
fn show([x, y]: Point) -> String {
    format!("({x:.0}, {y:.0})")
}
