//! `automaton`: rules of birth and survival, as in Conway's Life (Gardner 1970).

use crate::levels::{Canvas, Digging};
use crate::prelude::*;
use landwright_landforms::automaton::Life;
use landwright_levels::automaton;
use landwright_levels::world::open_where;
use landwright_terrain::automaton::{Rule, Tiling};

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
        salt: Seed,
    }
    outputs {
        /// 0 or 1. Of a level, it is the first floor.
        value: Field,
        /// Open where a cell lives.
        level: Levels,
    }
    memory { |node| {
        // A plain automaton is a field, and makes its level only for a node that asks.
        let is_lazy = node.number("layers").or(node.number("floors")).is_none() && node.source("level").is_none();
        memory::level(node).cells.filter(|_| is_lazy).map_or(memory::level(node), |cells| memory::built(cells, [0.0; 2]))
    } }
    example r#"
        [nodes.land]
        op = "automaton"
        chance = "0.65 - hypot(x - 4096, y - 4096) / 18000"
        tiling = "hexagon"

        [outputs]
        land = "land"
    "#
}

impl Automaton {
    fn build(self, cx: &Context) -> Result<Outputs> {
        if !self.canvas.is_plain() {
            return self.on_tiles(cx);
        }
        let (value, tiles) = (self.field(cx)?, cx.frame.tiles());
        let cells = value.clone();
        let level = move |engine: &Engine| open_where(&cells, &tiles, engine).map(Arc::new);
        Ok(Outputs { value, level: Levels { make: Arc::new(level), tiles } })
    }

    fn rehearse(self, cx: &Context) -> Result<()> {
        // A level that it is given may turn out to be 3D.
        let is_linked = cx.is_given("level") || !self.canvas.is_plain();
        if is_linked { self.rule(26, cx).map(drop) } else { self.field(cx).map(drop) }
    }

    fn rule(&self, neighbours: u32, cx: &Context) -> Result<Rule> {
        Rule::parse(&self.rule, neighbours).map_err(|fault| {
            let help = "write \"majority\", or counts such as \"B3/S23\" or \"B7-12/S6,8\"";
            cx.invalid("rule", format!("this is not a rule: {fault}"), help)
        })
    }

    fn on_tiles(self, cx: &Context) -> Result<Outputs> {
        let flat = [
            ("tiling", self.tiling.0 != Tiling::Square),
            ("cell_size", self.cell_size.is_some()),
            ("border", self.border),
        ];
        if let Some((key, _)) = flat.into_iter().find(|&(_, is_set)| is_set) {
            let help = "leave it out";
            return Err(cx.invalid(
                key,
                format!("`{key}` does not apply to a level's tiles"),
                help,
            ));
        }
        let (mut level, tiles) = (self.canvas.open(cx)?, cx.frame.tiles());
        let rule = self.rule(if level.is_solid { 26 } else { 8 }, cx)?;
        let [chances] = cx.engine.sample([&self.chance], &tiles)?;
        let digging = Digging { mask: self.masked.mask, salt: self.salt };
        digging.each(&mut level, cx, |_, space| {
            automaton::dig(space, &chances.values, self.steps, |is_alive, count| {
                rule.lives(is_alive, count)
            })
        })?;
        let first = level.layer(0).iter().map(|tile| f32::from(tile.is_open())).collect();
        let value = cx.layer(
            tiles,
            Raster::new(tiles.rect.width, tiles.rect.height, first),
            Resampling::Peaks,
        );
        Ok(Outputs { value, level: Levels::of(level, cx) })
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
