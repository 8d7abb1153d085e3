//! The stage that cuts rivers into the ground of any request, and measures the water.

use crate::cells::Cells;
use landwright_core::{Grid, Paths, Raster, Result, SegmentIndex};
use landwright_field::{Engine, Field, Resampling, Stage};
use landwright_graph::Context;
use landwright_terrain::rivers::Beds;
use std::sync::Arc;

/// The cut ground and the depth of water. `is_sea` lies on `lattice`, where the rivers were traced.
pub fn cut_beds(
    cx: &Context,
    ground: Field,
    rivers: &Paths,
    lattice: &impl Cells,
    is_sea: &[bool],
) -> [Field; 2] {
    let near_sea = lattice.field(lattice.seaside(is_sea).into(), Resampling::Peaks, cx);
    let stage =
        Cutter { rivers: SegmentIndex::new(rivers), bank_m: 0.5 * lattice.spacing_m() as f32 };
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
