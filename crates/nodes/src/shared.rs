//! Parameters that many nodes have.

use crate::prelude::*;
use landwright_core::limits::MAX_SIDE;
use landwright_geometry::Mesh;
use landwright_landforms::{Constraints, Domain};
use landwright_sketch::Drawing;

params! {
    /// Limits a filter to part of the world.
    pub struct Masked {
        /// Where the node acts: 0 leaves the input as it is, and 1 gives the full effect.
        mask: Field = 1 => hard(0, 1),
    }
}

impl Masked {
    pub fn apply(&self, input: &Field, filtered: &Field) -> Field {
        input.mix(filtered, &self.mask)
    }
}

params! {
    /// The lattice of a node that runs once over the whole world.
    pub struct Whole {
        /// Cells across the world on this node's own lattice. Left out, it is that of the file or
        /// simulation that the input comes from, or else the world's default size.
        resolution: Option<usize> => usual(256, 2048) hard(1, MAX_SIDE as u32),
    }
}

impl Whole {
    /// The lattice, and the input's samples on it.
    pub fn sample(&self, input: &Field, cx: &Context) -> Result<(Grid, Arc<Raster>)> {
        let grid = cx.lattice(self.resolution, input)?;
        let [samples] = cx.engine.sample([input], &grid)?;
        Ok((grid, samples))
    }
}

params! {
    /// The lattice of a node that runs around each window.
    pub struct OwnCells {
        /// The width of this node's own cells, which is adjusted to fit the world. Left out, they are those
        /// of the file or simulation that the input comes from, or else those of the world's default size.
        cell_size: Option<f64> => unit("m") usual(2, 200) hard(1e-3, 1e8),
    }
}

impl OwnCells {
    /// The whole world with its margin, or the default view of an endless one.
    pub fn grid(&self, input: &Field, cx: &Context) -> Result<Grid> {
        cx.lattice_of_cells(self.cell_size, input)
    }
}

params! {
    /// What erosion cuts into.
    pub struct Rock {
        /// Beds of hard and soft rock, from `geology` or `strata`.
        strata: Option<Bedding>,
    }
}

params! {
    /// Where water ends, besides the edge.
    pub struct Outlets {
        /// Whether ground at or below 0 is sea, where it joins the edge or the world is endless.
        sea: bool = true,
    }
}

params! {
    /// What a simulation must respect.
    pub struct Guided {
        outlets: Outlets,
        /// A drawing to keep to, from `draw`.
        drawing: Option<Arc<Drawing>>,
    }
}

impl Guided {
    pub fn constraints(&self, cx: &Context) -> Constraints {
        Constraints {
            has_sea: self.outlets.sea && cx.frame.has_sea,
            has_inland_seas: cx.frame.has_inland_seas,
            drawing: self.drawing.clone(),
        }
    }
}

params! {
    /// The lattice of a node that runs on any kind.
    pub struct AnyLattice {
        whole: Whole,
        /// A `voronoi` mesh to run on, in place of a raster. The result is then interpolated between its sites.
        cells: Option<Arc<Mesh>>,
    }
}

impl AnyLattice {
    pub fn choose(&self, input: &Field, cx: &Context) -> Result<Domain> {
        Domain::choose(self.cells.as_ref(), self.whole.resolution, input, cx)
    }
}
