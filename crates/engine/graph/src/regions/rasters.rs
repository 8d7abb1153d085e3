//! Joins the rasters of an endless world's regions.
//!
//! Neighbours simulate the same basins where they meet, and so nearly agree. What is left of their
//! difference fades across the border.

use crate::{Context, Regional, Solver};
use landwright_core::maths::smoothstep;
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::{Engine, Field, Layer, Resampling, Stage, named, resample};
use std::sync::Arc;

/// The cells on each side of a border over which regions fade. Their rasters reach this far.
const OVERLAP: usize = 24;

/// `is_region` tells whether the grid is but a part of an endless world.
type Simulate =
    dyn Fn(&Grid, bool, &[Arc<Raster>], &Engine) -> Result<Vec<Arc<Raster>>> + Send + Sync;

struct OfRasters(Box<Simulate>);

impl Solver for OfRasters {
    type Solution = Vec<Arc<Raster>>;

    fn solve(
        &self,
        grid: &Grid,
        region: Option<Rect>,
        inputs: &[Arc<Raster>],
        engine: &Engine,
    ) -> Result<Self::Solution> {
        let kept = |raster: Arc<Raster>| match region {
            Some(region) => raster.crop(region.padded(OVERLAP).relative_to(&grid.rect)).into(),
            None => raster,
        };
        Ok((self.0)(grid, region.is_some(), inputs, engine)?.into_iter().map(kept).collect())
    }

    fn bytes(rasters: &Self::Solution) -> usize {
        rasters.iter().map(|raster| raster.bytes()).sum()
    }
}

/// A simulation whose results are rasters, in a bounded world or an endless one.
pub struct RegionalRasters(Regional<OfRasters>);

impl RegionalRasters {
    pub fn new(
        cx: &Context,
        grid: Grid,
        inputs: Vec<Field>,
        simulate: impl Fn(&Grid, bool, &[Arc<Raster>], &Engine) -> Result<Vec<Arc<Raster>>>
        + Send
        + Sync
        + 'static,
    ) -> Result<Self> {
        Regional::new(cx, grid, inputs, OfRasters(Box::new(simulate))).map(Self)
    }

    /// A field for each raster.
    pub fn fields<const N: usize>(self, cx: &Context) -> [Field; N] {
        let grid = self.0.grid;
        match self.0.whole.as_deref() {
            Some(rasters) => named(rasters)
                .0
                .clone()
                .map(|raster| Field::layer(Layer::new(grid, raster, Resampling::Smooth))),
            None => cx.stage(self, vec![]).map(|field| field.at_home_on(grid)),
        }
    }

    /// As [`Context::changed`], where the rasters are the samples of `input` before and after.
    pub fn changed(self, input: &Field, cx: &Context) -> Field {
        let grid = self.0.grid;
        if let Some([before, after]) = self.0.whole.as_deref().map(Vec::as_slice) {
            return cx.changed(input, grid, before.clone(), after.clone());
        }
        let [before, after] = cx.stage(self, vec![]);
        after.at_home_on(grid).or_finer(&(&after + (input - before)))
    }

    /// The part of the simulation's lattice that `grid` is resampled from.
    fn source(&self, grid: &Grid) -> Grid {
        let lattice = self.0.grid.lattice;
        if grid.lattice == lattice { *grid } else { resample::source_grid(grid, lattice) }
    }
}

impl Stage for RegionalRasters {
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
        Ok((0..regions[0].1.len()).map(joined).collect())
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
            let down = fade(y, covered.rows());
            let cells = totals[to..].iter_mut().zip(&mut means[to..]);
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
