//! Work that reads around each sample.

use crate::{Engine, Field, Key};
use landwright_core::{Grid, Raster, Result};
use std::sync::Arc;

/// Computes channels of samples on any grid, from its inputs on a grid of its choosing.
/// A sample must not depend on the rectangle that it is asked for in.
pub trait Stage: Send + Sync {
    /// The grid on which the inputs are needed: `grid`, with any halo.
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    /// Refuses a grid that is past its limits, before any stage has run.
    fn check(&self, _: &Grid) -> Result<()> {
        Ok(())
    }

    /// Told that it will run, before any stage has. Stages that share work can then do it once.
    fn expect(&self) {}

    /// One raster for each channel. `inputs` lie on [`Self::reach`].
    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>>;

    /// Whether its halo costs so much that windows which overlap should share their results.
    fn has_wide_halo(&self) -> bool {
        false
    }

    /// The fields that it samples for itself while it runs.
    fn samples(&self) -> &[Field] {
        &[]
    }
}

/// Something that is worked out for any window, when that is asked for.
pub type PerWindow<T> = Arc<dyn Fn(&Grid, &Engine) -> Result<T> + Send + Sync>;

/// The first `N` of some samples, for a pattern to name, and the rest.
pub fn named<const N: usize>(samples: &[Arc<Raster>]) -> (&[Arc<Raster>; N], &[Arc<Raster>]) {
    samples.split_first_chunk().expect("there are samples of each input")
}

/// A stage with its inputs, as its channels' fields share it.
pub(crate) struct Bound {
    pub stage: Box<dyn Stage>,
    pub inputs: Vec<Field>,
    pub key: Key,
    /// The node that its time is charged to.
    pub owner: Arc<str>,
    /// Greater than the depth of any stage that it reads.
    pub depth: usize,
}

/// Passes its input through, which ends a fused program there.
pub(crate) struct Barrier;

impl Stage for Barrier {
    fn run(&self, _: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        Ok(vec![Raster::clone(&inputs[0])])
    }
}
