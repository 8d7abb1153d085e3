//! `automaton`: rules of birth and survival, as in Conway's Life (Gardner 1970).

use crate::shared::{Masked, OwnCells};
use landwright_core::{Grid, Raster, Rect, Result, hash};
use landwright_field::{Engine, Field, Stage, resample};
use landwright_graph::{Build, Choice, Context, Seed, node};
use landwright_terrain::automaton::{Board, REACH, Rule, Tiling};
use std::sync::Arc;

/// The cells across the world, if the recipe gives no size.
const USUAL_CELLS: f64 = 64.0;

node! {
    /// A cellular automaton on squares, hexagons or triangles: 1 where a cell lives, and 0 elsewhere.
    ///
    /// A cell's neighbours are the 8, 6 or 12 that touch it. By the `majority` rule, it becomes land if
    /// more than half of them are, water if fewer, and stays as it is on a tie. That turns noise into
    /// islands or caverns. Cells where the mask is under ½ keep their starting state.
    pub struct Automaton("automaton", version 1, Local) {
        /// The chance that a cell starts alive. A formula of 0 and 1 sets a pattern.
        chance: Field = 0.5 => usual(0.4, 0.6) hard(0, 1),
        /// `majority`, or the counts of living neighbours for birth and survival, such as `B3/S23` or `B7-12/S6,8`.
        rule: String = "majority",
        /// The number of generations.
        steps: usize = 6 => usual(2, 20) hard(0, 2000),
        /// The shape of the cells.
        tiling: Choice<Tiling> = "square",
        /// The width of a square or a hexagon, which is adjusted to fit the world. A triangle is as large as
        /// the square. Left out, it is a 64th of the world's width.
        cell_size: Option<f64> => unit("m") usual(10, 2000) hard(1e-3, 1e8),
        /// Whether what lies beyond the world's edge counts as alive.
        border: bool = false,
        masked: Masked,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// 0 or 1.
        value: Field,
    }
    example r#"
        [nodes.land]
        op = "automaton"
        chance = "0.65 - hypot(x - 4096, y - 4096) / 18000"
        tiling = "hexagon"

        [outputs]
        land = "land"
    "#
}

impl Build for Automaton {
    type Output = Field;

    fn build(self, cx: &Context) -> Result<Field> {
        let tiling = self.tiling.0;
        let rule = Rule::parse(&self.rule, tiling).map_err(|fault| {
            cx.invalid(
                "rule",
                format!("this is not a rule: {fault}"),
                "write \"majority\", or counts such as \"B3/S23\" or \"B7-12/S6,8\"",
            )
        })?;
        let cell_size = self.cell_size.or(Some(cx.frame.extent_m[0] / USUAL_CELLS));
        let world = OwnCells { cell_size }.grid(&self.chance, cx)?;
        let bounds = (!cx.frame.is_endless).then_some(world.rect);
        let life = Life {
            world,
            bounds,
            tiling,
            rule,
            steps: self.steps,
            border: self.border,
            seed: self.salt.0,
            name: cx.name(),
        };
        let [cells] = cx.stage(life, vec![self.chance, self.masked.mask]);
        // Other shapes need a few samples each, for `contours` to follow them.
        let samples = if tiling == Tiling::Square { 1 } else { 2 };
        Ok(cells.at_home_on(cx.frame.grid(samples * cx.frame.size_of(&world))))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        self.build(cx).map(drop)
    }
}

struct Life {
    /// Square cells, on which the inputs are read.
    world: Grid,
    bounds: Option<Rect>,
    tiling: Tiling,
    rule: Rule,
    steps: usize,
    border: bool,
    seed: u64,
    name: Arc<str>,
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
                [0, 1].map(|input| inputs[input].clamped(x - known.x, y - known.y));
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
            let position_m = grid
                .lattice
                .position([(grid.rect.x + x as i64) as f64, (grid.rect.y + y as i64) as f64]);
            let cell = self.tiling.cell_at(self.world.lattice.index(position_m).map(|at| at + 0.5));
            f32::from(board.is_alive(cell).unwrap_or(self.border))
        })])
    }
}
