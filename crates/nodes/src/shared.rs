//! Parameters that many nodes have.

use landwright_core::limits::MAX_SIDE;
use landwright_core::{Grid, Raster, Result};
use landwright_field::Field;
use landwright_graph::{Context, params};
use std::sync::Arc;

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
