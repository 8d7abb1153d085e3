//! Reads the land for an ecosystem, wherever plants are asked for.

use crate::{Ecosystem, Habitat, Plant, RIVERSIDE_M, Shade, squares};
use landwright_core::{Grid, Lattice, Point, Raster, Result, SegmentIndex};
use landwright_field::{Engine, Field, Stage};
use landwright_towns::{Town, mark_line};
use landwright_water::Lines;
use std::sync::Arc;

/// The widest road or river that is looked for beyond a window.
const WIDEST_M: f64 = 500.0;

/// One storey of plants, which has no end.
pub struct Stand {
    pub ecosystem: Ecosystem,
    /// Those of a [`Habitat`].
    pub fields: Vec<Field>,
    pub lattice: Lattice,
    pub rivers: Option<Lines>,
    pub roads: Option<Lines>,
    pub towns: Vec<Arc<Town>>,
    pub above: Vec<Arc<Stand>>,
    /// The node that its time is charged to.
    pub owner: Arc<str>,
}

fn padded([low, high]: [Point; 2], margin_m: f64) -> [Point; 2] {
    [low.map(|at| at - margin_m), high.map(|at| at + margin_m)]
}

impl Stand {
    /// The cells that the plants within some bounds depend on.
    fn cells_for(&self, bounds_m: [Point; 2]) -> Grid {
        let wider_m = padded(bounds_m, self.ecosystem.rivalry_m());
        Grid::around(self.lattice, padded(wider_m, RIVERSIDE_M.into())).padded(3)
    }

    fn habitat(
        &self,
        grid: Grid,
        samples: Vec<Arc<Raster>>,
        has_works: bool,
        engine: &Engine,
    ) -> Result<Habitat> {
        let touched = |lines: &Option<Lines>| {
            let mut marks = vec![false; grid.rect.area()];
            if let Some(lines) = lines.as_ref().filter(|_| has_works) {
                let index = SegmentIndex::new(&*lines.near(&grid, WIDEST_M, engine)?);
                index
                    .near(&grid, index.widest_m().into())
                    .for_each(|piece| mark_line(&piece, &grid, &mut marks));
            }
            Ok(marks)
        };
        let (is_river, mut is_built): (Vec<bool>, Vec<bool>) =
            (touched(&self.rivers)?, touched(&self.roads)?);
        self.towns.iter().filter(|_| has_works).for_each(|town| town.mark(&grid, &mut is_built));
        Ok(Habitat::new(grid, samples, |cell| is_river[cell], &is_built))
    }

    /// The side of the largest square to ask for at once.
    pub fn block_m(&self) -> f64 {
        (400.0 * self.ecosystem.spacing_m).min(512.0 * self.lattice.spacing_m)
    }

    /// Does once the work that the squares within some bounds would each repeat.
    pub fn prepare(&self, bounds_m: [Point; 2], engine: &Engine) -> Result<()> {
        engine.prepare(&self.fields, &self.cells_for(bounds_m))?;
        self.above.last().map_or(Ok(()), |stand| stand.prepare(bounds_m, engine))
    }

    /// From a south-west corner up to a north-east one.
    pub fn within(&self, bounds_m: [Point; 2], engine: &Engine) -> Result<Vec<Plant>> {
        let (wider_m, quiet) = (padded(bounds_m, self.ecosystem.rivalry_m()), engine.quiet());
        let grid = self.cells_for(bounds_m);
        let habitat = self.habitat(grid, quiet.sample_all(&self.fields, &grid)?, true, &quiet)?;
        let shading_m = padded(
            wider_m,
            self.above.iter().map(|stand| stand.ecosystem.widest_crown_m()).fold(0.0, f64::max),
        );
        let mut above = Vec::new();
        for stand in &self.above {
            let is_small =
                (0..2).all(|axis| shading_m[1][axis] - shading_m[0][axis] < 1.5 * stand.block_m());
            for block in if is_small {
                vec![shading_m]
            } else {
                squares(shading_m, stand.block_m()).collect()
            } {
                engine.report(&self.owner, 0.0)?;
                above.extend(stand.within(block, &quiet)?);
            }
        }
        let shade = (!above.is_empty()).then(|| Shade::new(above, shading_m));
        Ok(self.ecosystem.grow(bounds_m, &habitat, shade.as_ref()))
    }
}

/// How much of a storey grows, on a request's own samples.
pub struct Coverage(pub Arc<Stand>);

impl Coverage {
    /// On very fine cells the banks are narrower than they truly are.
    fn halo(grid: &Grid) -> usize {
        (f64::from(RIVERSIDE_M) / grid.spacing_m()).ceil().min(48.0) as usize + 2
    }
}

impl Stage for Coverage {
    fn reach(&self, grid: &Grid) -> Grid {
        grid.padded(Self::halo(grid))
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        // A road is no gap in a wide cell.
        let habitat =
            self.0.habitat(self.reach(grid), inputs.into(), grid.spacing_m() < 10.0, engine)?;
        Ok(vec![self.0.ecosystem.cover(&habitat, Self::halo(grid))])
    }
}
