//! Nodes that measure the ground around each sample.

pub mod aspect;
pub mod curvature;
pub mod slope;

use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field, Stage};
use landwright_graph::Context;
use landwright_terrain::surface::{self, Patch};
use std::sync::Arc;

/// The field that `measure` gives for the patch of `height` around each sample.
pub fn measure(
    cx: &Context,
    height: Field,
    measure: impl Fn(&Patch) -> f32 + Send + Sync + 'static,
) -> Field {
    let [field] = cx.stage(Stencil(measure), vec![height]);
    field
}

struct Stencil<F>(F);

impl<F: Fn(&Patch) -> f32 + Send + Sync> Stage for Stencil<F> {
    fn reach(&self, grid: &Grid) -> Grid {
        grid.padded(1)
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        Ok(vec![surface::measure(&inputs[0], grid.spacing_m() as f32, &self.0)])
    }
}
