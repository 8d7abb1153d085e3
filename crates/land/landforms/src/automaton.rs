//! A cellular automaton in any window. Its inputs are the chance of life at the start, and a mask.

use landwright_core::{Grid, Raster, Rect, Result, hash};
use landwright_field::{Engine, Stage, named, resample};
use landwright_terrain::automaton::{Board, REACH, Rule, Tiling};
use std::sync::Arc;

pub struct Life {
    /// Square cells, on which the inputs are read.
    pub world: Grid,
    /// `None` in an endless world.
    pub bounds: Option<Rect>,
    pub tiling: Tiling,
    pub rule: Rule,
    pub steps: usize,
    pub border: bool,
    pub seed: u64,
    pub name: Arc<str>,
}

impl Stage for Life {
    fn reach(&self, grid: &Grid) -> Grid {
        let wide = resample::source_grid(grid, self.world.lattice).padded(REACH * (self.steps + 1));
        let within = self.bounds.map_or(wide.rect, |bounds| wide.rect.intersection(&bounds));
        wide.with_rect(if within.area() == 0 { Rect::sized(1, 1) } else { within })
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let known = self.reach(grid).rect;
        let rect = self.tiling.covering(known).padded(REACH);
        let start = |cell: [i64; 2]| {
            let [x, y] = self.tiling.centre(cell).map(|at| at.floor() as i64);
            if !known.columns().contains(&x) || !known.rows().contains(&y) {
                return (self.border, false);
            }
            let [chance, mask] =
                named(inputs).0.each_ref().map(|input| input.clamped(x - known.x, y - known.y));
            let draw =
                hash::unit(hash::derive(hash::derive(self.seed, cell[1] as u64), cell[0] as u64));
            (draw < chance, mask >= 0.5)
        };
        let (alive, is_free) =
            rect.rows().flat_map(|y| rect.columns().map(move |x| [x, y])).map(start).unzip();
        let mut board = Board { tiling: self.tiling, rect, alive, is_free };
        for step in 0..self.steps {
            engine.report(&self.name, step as f32 / self.steps as f32)?;
            board.step(self.rule);
        }
        Ok(vec![Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
            let position_m = grid.position_of(x, y);
            let cell = self.tiling.cell_at(self.world.lattice.index(position_m).map(|at| at + 0.5));
            f32::from(board.is_alive(cell).unwrap_or(self.border))
        })])
    }
}
