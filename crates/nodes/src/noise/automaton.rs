//! `automaton`: rules of birth and survival, as in Conway's Life (Gardner 1970).

use crate::levels::{Canvas, Digging, blank, finished, lazy, over_half};
use crate::shared::{Masked, OwnCells};
use landwright_core::{Grid, Raster, Rect, Result, hash};
use landwright_field::{Engine, Field, Resampling, Stage, resample};
use landwright_graph::{Build, Choice, Context, Levels, Seed, node};
use landwright_levels::{Tile, automaton};
use landwright_terrain::automaton::{Board, REACH, Rule, Tiling};
use std::sync::Arc;

node! {
    /// A cellular automaton on squares, hexagons or triangles: 1 where a cell lives, and 0 elsewhere.
    ///
    /// A cell's neighbours are the 8, 6 or 12 that touch it. By the `majority` rule, it becomes land if
    /// more than half of them are, water if fewer, and stays as it is on a tie. That turns noise into
    /// islands or caverns. Cells where the mask is under ½ keep their starting state.
    ///
    /// With `level`, `floors` or `layers` it runs on a level's tiles, where the open ones start alive too. In 3D each has 26 neighbours.
    pub struct Automaton("automaton", Local) {
        /// The chance that a cell starts alive. A formula of 0 and 1 sets a pattern.
        chance: Field = 0.5 => usual(0.4, 0.6) hard(0, 1),
        /// `majority`, or the counts of living neighbours for birth and survival, such as `B3/S23` or `B7-12/S6,8`.
        rule: String = "majority",
        /// The number of generations.
        steps: usize = 6 => usual(2, 20) hard(0, 2000),
        /// The shape of the cells.
        tiling: Choice<Tiling> = "square",
        /// The width of a square or a hexagon, which is adjusted to fit the world. A triangle is as large as
        /// the square. Left out, it is a level's tile: a 64th of the world's width, unless `[world]` sets `tiles`.
        cell_size: Option<f64> => unit("m") usual(10, 2000) hard(1e-3, 1e8),
        /// Whether what lies beyond the world's edge counts as alive.
        border: bool = false,
        canvas: Canvas,
        masked: Masked,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// 0 or 1. Of a level, it is the first floor.
        value: Field,
        /// Open where a cell lives.
        level: Levels,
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
    type Output = (Field, Levels);

    fn build(self, cx: &Context) -> Result<(Field, Levels)> {
        if !self.canvas.is_plain() {
            return self.on_tiles(cx);
        }
        let (value, tiles) = (self.field(cx)?, cx.frame.tiles());
        let cells = value.clone();
        let level = move |engine: &Engine| {
            let mut level = blank(&tiles, 1, false)?;
            level.dig((&over_half(&cells, &tiles, engine)?, 0, &|_| Ok(())), |_, space| {
                (0..space.tiles.len()).for_each(|cell| _ = space.open(cell, Tile::Cave));
                Ok(())
            })?;
            Ok(Arc::new(level))
        };
        Ok((value, lazy(cx, level)))
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        // A level that it is given may turn out to be 3D.
        let is_linked = cx.is_given("level") || !self.canvas.is_plain();
        if is_linked { self.rule(26, cx).map(drop) } else { self.field(cx).map(drop) }
    }
}

impl Automaton {
    fn rule(&self, neighbours: u32, cx: &Context) -> Result<Rule> {
        Rule::parse(&self.rule, neighbours).map_err(|fault| {
            cx.invalid(
                "rule",
                format!("this is not a rule: {fault}"),
                "write \"majority\", or counts such as \"B3/S23\" or \"B7-12/S6,8\"",
            )
        })
    }

    fn on_tiles(self, cx: &Context) -> Result<(Field, Levels)> {
        let flat = [
            ("tiling", self.tiling.0 != Tiling::Square),
            ("cell_size", self.cell_size.is_some()),
            ("border", self.border),
        ];
        if let Some((key, _)) = flat.into_iter().find(|&(_, is_set)| is_set) {
            return Err(cx.invalid(
                key,
                format!("`{key}` does not apply to a level's tiles"),
                "leave it out",
            ));
        }
        let (mut level, tiles) = (self.canvas.open(cx)?, cx.frame.tiles());
        let (rule, [chances]) = (
            self.rule(if level.is_solid { 26 } else { 8 }, cx)?,
            cx.engine.sample([&self.chance], &tiles)?,
        );
        let digging = Digging { mask: self.masked.mask, salt: self.salt };
        digging.each(&mut level, cx, |_, space| {
            automaton::dig(space, &chances.values, self.steps, |is_alive, count| {
                rule.lives(is_alive, count)
            })
        })?;
        let first = level.layer(0).iter().map(|tile| f32::from(tile.is_open())).collect();
        let value = Field::layer(cx.layer(
            tiles,
            Raster::new(tiles.rect.width, tiles.rect.height, first),
            Resampling::Peaks,
        ));
        Ok((value, finished(level, cx)))
    }

    fn field(self, cx: &Context) -> Result<Field> {
        let tiling = self.tiling.0;
        let rule = self.rule(tiling.neighbours(), cx)?;
        let cell_size = self.cell_size.or(Some(cx.frame.tiles().spacing_m()));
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
