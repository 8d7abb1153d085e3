//! Lines and areas that are asked for window by window.

use landwright_core::{Grid, Paths, Regions, Result};
use landwright_field::{Engine, PerWindow};
use landwright_terrain::rivers::{self, Descent};
use std::sync::Arc;

/// Paths that may have no end, and may gain detail as the cells shrink.
pub trait PathSource: Send + Sync {
    /// At least the paths within `margin_m` of `grid`. There, they have the detail of its cells.
    fn near(&self, grid: &Grid, margin_m: f64, engine: &Engine) -> Result<Arc<Paths>>;

    /// The rule by which its rivers' beds are cut on `grid`.
    fn descent(&self, _grid: &Grid) -> Descent {
        Descent::Carried
    }

    /// The paths as files have them: cut to `grid`, and with rivers on the water of its cells.
    fn shown(&self, grid: &Grid, engine: &Engine) -> Result<Paths> {
        let descent = self.descent(grid);
        let paths = self.near(grid, descent.margin_m(grid), engine)?;
        Ok(rivers::shown(&paths, || landwright_core::SegmentIndex::new(&paths), grid, descent))
    }
}

impl PathSource for Arc<Paths> {
    fn near(&self, _: &Grid, _: f64, _: &Engine) -> Result<Arc<Paths>> {
        Ok(self.clone())
    }
}

pub type Lines = Arc<dyn PathSource>;

/// Lines that are the same in every window.
pub fn fixed_lines(paths: Paths) -> Lines {
    Arc::new(Arc::new(paths))
}

/// At least the regions that touch a window, each of them whole.
pub type Areas = PerWindow<Arc<Regions>>;

/// Regions that are the same in every window.
pub fn fixed_areas(regions: impl Into<Arc<Regions>>) -> Areas {
    let regions = regions.into();
    Arc::new(move |_, _| Ok(regions.clone()))
}
