//! The ladder at sizes far below its root's.

use super::base::Base;
use landwright_core::{Grid, Raster, Result};
use landwright_field::Resampling;
use landwright_graph::{Frame, Overview};

/// A root of up to this many cells across is shrunk from its first rung, which takes a twentieth of a second.
/// Ridges rise on that rung by more than on all later ones together.
const CHEAP_ROOT: usize = 256;

/// The side of the finer samples that are held at once.
const BLOCK: f64 = 2048.0;

/// The samples that overviews of a root on `grid` are made from.
pub fn overview(frame: &Frame, grid: Grid) -> Overview {
    let is_cheap = frame.size_of(&grid) <= CHEAP_ROOT;
    Overview::new(frame, if is_cheap { grid.finer(2) } else { grid }, grid.spacing_m())
}

impl Base {
    /// The rasters that `show` makes of `grid`, or in an overview those that it makes of finer samples, shrunk.
    pub fn shown<const N: usize>(
        &self,
        grid: &Grid,
        resamplings: [Resampling; N],
        show: impl Fn(&Grid) -> Result<[Raster; N]>,
    ) -> Result<[Raster; N]> {
        if !self.overview.applies_to(grid) {
            return show(grid);
        }
        let side = (BLOCK * self.roots.grid.spacing_m() / grid.spacing_m()).max(1.0) as usize;
        let mut whole = resamplings.map(|_| Raster::filled(grid.rect.width, grid.rect.height, 0.0));
        for block in grid.rect.blocks(side).into_iter().map(|rect| grid.with_rect(rect)) {
            let finer = show(&self.overview.source(&block))?;
            for ((whole, finer), resampling) in whole.iter_mut().zip(&finer).zip(resamplings) {
                let part = self.overview.shrink(finer, &block, resampling);
                whole.paste(&part, block.rect.relative_to(&grid.rect));
            }
        }
        Ok(whole)
    }
}
