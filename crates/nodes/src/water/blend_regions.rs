//! Joins the rasters of an endless world's regions.
//!
//! Neighbours simulate the same basins where they meet, and so nearly agree. What is left of their
//! difference fades across the border.

use landwright_core::maths::smoothstep;
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::{Engine, Field, Layer, Resampling, Stage, resample};
use landwright_graph::{Context, Regional, Solver};
use std::sync::Arc;

/// The cells on each side of a border over which regions fade. Their rasters reach this far.
const OVERLAP: usize = 24;

/// A stage with a channel for each raster of a solution.
pub struct Blend<S: Solver>(pub Regional<S>);

impl<S: Solver> Blend<S> {
    /// The part of the simulation's lattice that `grid` is resampled from.
    fn source(&self, grid: &Grid) -> Grid {
        let lattice = self.0.grid.lattice;
        if grid.lattice == lattice { *grid } else { resample::source_grid(grid, lattice) }
    }
}

impl<const N: usize, S: Solver<Solution = [Arc<Raster>; N]>> Stage for Blend<S> {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn check(&self, grid: &Grid) -> Result<()> {
        self.0.check(self.source(grid).rect.padded(OVERLAP))
    }

    fn run(&self, grid: &Grid, _: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let source = self.source(grid);
        let regions = self.0.covering(source.rect.padded(OVERLAP), engine)?;
        let joined = |index: usize| {
            let parts =
                regions.iter().map(|(region, rasters)| (*region, &rasters[index].values[..]));
            let Rect { width, height, .. } = source.rect;
            let mean = Raster::new(width, height, faded(source.rect, OVERLAP, parts));
            if source == *grid { mean } else { resample::onto(grid, &mean, &source) }
        };
        Ok((0..N).map(joined).collect())
    }

    fn samples(&self) -> &[Field] {
        &self.0.inputs
    }
}

/// The values in `rect`, from those of each region and `overlap` cells around it.
pub fn faded<'a>(
    rect: Rect,
    overlap: usize,
    regions: impl Iterator<Item = (Rect, &'a [f32])>,
) -> Vec<f32> {
    let [mut totals, mut means] = [(); 2].map(|()| vec![0.0; rect.area()]);
    let fade = |at: i64, cells: std::ops::Range<i64>| {
        let depth = (at - cells.start).min(cells.end - 1 - at) as f32;
        smoothstep(-0.5, 2.0 * overlap as f32 - 0.5, depth)
    };
    for (region, values) in regions {
        let covered = region.padded(overlap);
        let part = covered.intersection(&rect);
        let across = Vec::from_iter(part.columns().map(|x| fade(x, covered.columns())));
        for y in part.rows().filter(|_| part.width > 0) {
            let [to, from] = [rect, covered]
                .map(|all| (y - all.y) as usize * all.width + (part.x - all.x) as usize);
            let (down, cells) =
                (fade(y, covered.rows()), totals[to..].iter_mut().zip(&mut means[to..]));
            for (((total, mean), value), across) in cells.zip(&values[from..]).zip(&across) {
                let weight = across * down;
                *total += weight;
                // A running mean, which is exact where the regions agree.
                *mean += (value - *mean) * (weight / *total);
            }
        }
    }
    means
}

/// A field for each raster of a solution, in a bounded world or an endless one.
pub fn fields<const N: usize, S: Solver<Solution = [Arc<Raster>; N]>>(
    regional: Regional<S>,
    cx: &Context,
) -> [Field; N] {
    let grid = regional.grid;
    match regional.whole.as_deref() {
        Some(rasters) => {
            rasters.clone().map(|raster| Field::layer(Layer::new(grid, raster, Resampling::Smooth)))
        }
        None => cx.stage(Blend(regional), vec![]).map(|field| field.at_home_on(grid)),
    }
}

/// The part of a solution on `grid` that [`Blend`] reads, or all of it in a bounded world.
pub fn kept(raster: Arc<Raster>, grid: &Grid, region: Option<Rect>) -> Arc<Raster> {
    region.map_or(raster.clone(), |region| {
        raster.crop(region.padded(OVERLAP).relative_to(&grid.rect)).into()
    })
}
