//! Samples on a fixed grid, with smaller copies for coarse requests.

use landwright_core::maths::max;
use landwright_core::{Grid, Lattice, Raster};
use std::sync::{Arc, OnceLock};

/// How a layer is read at other positions than its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resampling {
    /// Cubic between samples; the mean over coarser cells.
    Smooth,
    /// The nearest sample; the greatest over coarser cells, so that thin lines survive.
    Peaks,
}

/// A raster in its place in the world. Beyond its edges, they repeat.
pub struct Layer {
    grid: Grid,
    pub(crate) resampling: Resampling,
    /// Each has half the samples of the last along each side, and is made when first needed.
    levels: Vec<OnceLock<Arc<Raster>>>,
}

impl Layer {
    /// `grid` is the raster's own.
    pub fn new(grid: Grid, raster: impl Into<Arc<Raster>>, resampling: Resampling) -> Self {
        let raster = raster.into();
        let halvings = raster.width.max(raster.height).ilog2() as usize;
        let mut levels = vec![OnceLock::new(); halvings + 1];
        levels[0] = raster.into();
        Self { grid, resampling, levels }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The copy to read for samples `spacing_m` apart, and the lattice on which it starts at (0, 0).
    pub(crate) fn level_for(&self, spacing_m: f64) -> (Arc<Raster>, Lattice) {
        let fits =
            |level: &usize| self.grid.spacing_m() * (1u64 << level) as f64 <= 1.5 * spacing_m;
        let level = (1..self.levels.len()).take_while(fits).last().unwrap_or(0);
        let Grid { lattice, rect } = self.grid;
        let origin_m = lattice.position([rect.x, rect.y].map(|at| at as f64 - 0.5));
        (self.level(level), Lattice { origin_m, ..lattice }.scaled((1u64 << level) as f64))
    }

    fn level(&self, level: usize) -> Arc<Raster> {
        if let Some(raster) = self.levels[level].get() {
            return raster.clone();
        }
        // Made outside the lock: a thread that waits on parallel work may be handed this same job.
        let halved = Arc::new(halve(&self.level(level - 1), self.resampling));
        self.levels[level].get_or_init(|| halved).clone()
    }
}

/// Half as many samples along each side.
pub fn halve(raster: &Raster, resampling: Resampling) -> Raster {
    Raster::from_fn(raster.width.div_ceil(2), raster.height.div_ceil(2), |x, y| {
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(i, j)| raster.clamped(2 * x as i64 + i, 2 * y as i64 + j));
        let known = block.into_iter().filter(|value| !value.is_nan());
        match (known.clone().count(), resampling) {
            (0, _) => f32::NAN,
            (count, Resampling::Smooth) => known.sum::<f32>() / count as f32,
            (_, Resampling::Peaks) => known.fold(f32::MIN, max),
        }
    })
}
