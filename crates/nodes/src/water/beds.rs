//! The stage that cuts rivers into the ground of any request, and measures the water.

use landwright_core::{Grid, Paths, Raster, Result, SegmentIndex};
use landwright_field::{Engine, Field, Resampling, Stage};
use landwright_graph::Context;
use landwright_terrain::rivers::Beds;
use landwright_terrain::sea;
use std::sync::Arc;

/// A finer request's shore may lie this many cells inland of the lattice's own.
pub const SHORE_MARGIN: usize = 2;

/// The cut ground and the depth of water. `is_sea` lies on `grid`, where the rivers were traced.
pub fn cut_beds(
    cx: &Context,
    ground: Field,
    rivers: &Paths,
    grid: Grid,
    is_sea: &[bool],
) -> [Field; 2] {
    let near_sea = sea::surroundings(grid.rect.width, is_sea, SHORE_MARGIN);
    let near_sea = Field::layer(cx.layer(grid, near_sea, Resampling::Peaks));
    let stage = Cutter { rivers: SegmentIndex::new(rivers), bank_m: 0.5 * grid.spacing_m() as f32 };
    cx.stage(stage, vec![ground, near_sea])
}

struct Cutter {
    rivers: SegmentIndex,
    bank_m: f32,
}

impl Stage for Cutter {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        Ok(Beds { rivers: &self.rivers, bank_m: self.bank_m }
            .cut(grid, Raster::clone(&inputs[0]), &inputs[1])
            .into())
    }
}
