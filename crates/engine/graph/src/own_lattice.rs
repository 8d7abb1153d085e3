//! Runs a process of bounded reach on its own lattice, around any window of any size.

use crate::Context;
use crate::context::Run;
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::{Engine, Field, Stage, halve, resample};
use std::ops::Range;
use std::sync::Arc;

/// Windows are widened to multiples of about the reach, or this many cells, so that neighbouring ones share the work.
const LARGEST_BLOCK: usize = 256;

/// A coarser request sees the mean of at most this many cells along each side.
const MOST_HALVINGS: u32 = 4;

impl Context<'_> {
    /// A field for each result of a process that depends on no cell beyond `reach`. `world` is its whole lattice.
    pub fn process<const CHANNELS: usize>(
        &self,
        (world, reach): (Grid, usize),
        inputs: Vec<Field>,
        run: impl Fn(&Grid, &[Arc<Raster>], &Engine) -> Result<Vec<Raster>> + Send + Sync + 'static,
    ) -> [Field; CHANNELS] {
        let bounds = (!self.frame.is_endless).then_some(world.rect);
        let block = reach.next_power_of_two().min(LARGEST_BLOCK) as i64;
        let own: [Field; CHANNELS] =
            self.stage(Around { run: Box::new(run), reach, bounds }, inputs);
        self.stage(Resized { world, bounds, block }, own.into())
            .map(|field| field.at_home_on(world))
    }

    /// A parameter in metres, counted in cells of `grid`: the usual number if it is left out, and no more than the most.
    pub fn in_cells(
        &self,
        name: &str,
        metres: Option<f64>,
        [usual, most]: [f64; 2],
        grid: &Grid,
    ) -> Result<f64> {
        let cell_m = grid.spacing_m();
        if metres.is_some_and(|metres| metres > most * cell_m) {
            let help =
                format!("use at most {:.0} m, or a larger `cell_size`", (most * cell_m).floor());
            return Err(self.invalid(
                name,
                format!("`{name}` is more than {most} cells of {cell_m:.2} m"),
                help,
            ));
        }
        Ok(metres.map_or(usual, |metres| metres / cell_m))
    }
}

/// The process, for a window of its own lattice.
struct Around {
    run: Box<Run>,
    reach: usize,
    bounds: Option<Rect>,
}

impl Stage for Around {
    fn reach(&self, grid: &Grid) -> Grid {
        let wide = grid.rect.padded(self.reach);
        grid.with_rect(self.bounds.map_or(wide, |bounds| wide.intersection(&bounds)))
    }

    fn has_wide_halo(&self) -> bool {
        true
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let wide = self.reach(grid);
        let part = |raster: Raster| raster.crop(grid.rect.relative_to(&wide.rect));
        Ok((self.run)(&wide, inputs, engine)?.into_iter().map(part).collect())
    }
}

/// Its results, for a window of any lattice.
struct Resized {
    world: Grid,
    bounds: Option<Rect>,
    block: i64,
}

impl Resized {
    /// How often the cells are halved in number, the grid that they then lie on, and the cells before that.
    fn source(&self, grid: &Grid) -> (u32, Grid, Rect) {
        let halvings = ((1.5 * grid.spacing_m() / self.world.spacing_m()) as u32)
            .max(1)
            .ilog2()
            .min(MOST_HALVINGS);
        let mut coarse =
            resample::source_grid(grid, self.world.lattice.scaled(f64::from(1 << halvings)));
        if let Some(all) = self.bounds {
            // Beyond the world its edge repeats, so a cell or two of that is enough.
            let near = |cells: Range<i64>, all: Range<i64>| {
                let (first, last) = ((all.start >> halvings) - 1, (all.end >> halvings) + 1);
                cells.start.clamp(first, last)..cells.end.clamp(first + 1, last + 1)
            };
            coarse.rect = Rect::spanning(
                near(coarse.rect.columns(), all.columns()),
                near(coarse.rect.rows(), all.rows()),
            );
        }
        let Rect { x, y, width, height } = coarse.rect;
        (
            halvings,
            coarse,
            Rect {
                x: x << halvings,
                y: y << halvings,
                width: width << halvings,
                height: height << halvings,
            },
        )
    }
}

impl Stage for Resized {
    fn reach(&self, grid: &Grid) -> Grid {
        let cells = self.source(grid).2;
        let widened = |cells: Range<i64>, bounds: Option<Range<i64>>| {
            let start = cells.start.div_euclid(self.block) * self.block;
            let end = (cells.end + self.block - 1).div_euclid(self.block) * self.block;
            bounds.map_or(start..end, |all| {
                start.clamp(all.start, all.end - 1)..end.clamp(all.start + 1, all.end)
            })
        };
        let columns = widened(cells.columns(), self.bounds.map(|all| all.columns()));
        self.world.with_rect(Rect::spanning(
            columns,
            widened(cells.rows(), self.bounds.map(|all| all.rows())),
        ))
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        let ((halvings, coarse, cells), known) = (self.source(grid), self.reach(grid).rect);
        let resized = |raster: &Arc<Raster>| {
            if grid.lattice == self.world.lattice {
                return raster.crop(grid.rect.relative_to(&known));
            }
            let part = raster.crop(cells.relative_to(&known));
            let means = (0..halvings)
                .fold(part, |part, _| halve(&part, landwright_field::Resampling::Smooth));
            resample::onto(grid, &means, &coarse)
        };
        Ok(inputs.iter().map(resized).collect())
    }
}
