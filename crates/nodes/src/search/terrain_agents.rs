//! `terrain_agents`: an island that agents shape (Doran and Parberry 2010).

use super::BOUNDED;
use crate::prelude::*;
use landwright_search::agents::{Agents, Crew, RangeShape};

node! {
    /// An island that agents raise from the sea, and then give beaches, mountains, hills and rivers.
    ///
    /// Each kind has a number of agents and a life, which counts steps of one cell. The result suits
    /// `amplify` as its root. See docs/search.md.
    pub struct TerrainAgents("terrain_agents", Global(BOUNDED)) {
        /// They raise the land.
        coast_agents: usize = 24 => usual(4, 60) hard(0, 1000),
        /// The cells that each raises.
        coast_life: usize = 1000 => usual(200, 3000) hard(0, 1_000_000),
        /// They wander, and even out the lowland.
        smoothing_agents: usize = 60 => usual(0, 400) hard(0, 10_000),
        /// The cells that each evens out.
        smoothing_life: usize = 400 => usual(100, 2000) hard(0, 100_000),
        /// They walk along the shore, and level the land behind it.
        beach_agents: usize = 6 => usual(0, 20) hard(0, 1000),
        /// The cells of shore that each visits.
        beach_life: usize = 40 => usual(10, 150) hard(0, 10_000),
        /// They raise ranges.
        mountain_agents: usize = 4 => usual(0, 12) hard(0, 1000),
        /// The length of each range.
        mountain_life: usize = 90 => usual(20, 200) hard(0, 10_000),
        /// The greatest height of a range above the lowland.
        mountain_height: f32 = 1700 => unit("m") usual(500, 4000) hard(0, 1e5),
        /// They raise lines of hills, half as wide as the ranges.
        hill_agents: usize = 24 => usual(0, 60) hard(0, 1000),
        /// The length of each line.
        hill_life: usize = 30 => usual(5, 80) hard(0, 10_000),
        /// The greatest height of a hill above the lowland.
        hill_height: f32 = 420 => unit("m") usual(100, 800) hard(0, 1e5),
        /// The width of a range from foot to foot.
        range_width: f64 = 36 => unit("cells") usual(16, 60) hard(2, 200),
        /// How far mountain and hill agents turn from their course.
        turn: f64 = 45 => unit("°") hard(0, 90),
        /// The length of the foothills that they throw out, in widths of the range.
        foothills: f64 = 0.75 => usual(0, 1.5) hard(0, 3),
        /// They climb from the coast toward a ridge, and dig their way back. One that finds no room digs nothing.
        river_agents: usize = 12 => usual(0, 30) hard(0, 1000),
        /// The furthest that each climbs.
        river_life: usize = 120 => usual(20, 200) hard(0, 10_000),
        /// The height of the lowland, far from the sea.
        lowland_height: f32 = 160 => unit("m") usual(50, 400) hard(1, 1e5),
        /// Cells across the world.
        resolution: usize = 256 => usual(128, 512) hard(8, 2048),
        salt: Seed,
    }
    outputs {
        /// The ground, in metres.
        height: Field,
        /// 1 on a beach, and falling to 0 behind it.
        beach: Field,
        /// The crests of the ranges.
        ridges: Lines,
        /// The beds that were dug, downstream.
        rivers: Lines,
    }
    memory { |node| memory::simulated(node, [44.0, 8.0]) }
    example r#"
        [nodes.land]
        op = "terrain_agents"
        resolution = 96
        coast_life = 160
        beach_life = 15
        mountain_life = 35
        mountain_height = 400
        hill_life = 12
        hill_height = 100
        range_width = 16
        lowland_height = 40

        [outputs]
        height = "land"
        rivers = "land.rivers"
    "#
}

impl TerrainAgents {
    fn rehearse(self, cx: &Context) -> Result<()> {
        super::check_size(cx, self.resolution, 1)
    }

    fn build(self, cx: &Context) -> Result<Outputs> {
        let grid = cx.lattice(Some(self.resolution), &0.0.into())?;
        let grain = cx.own_noise((self.salt.0, 0), 0.16 * cx.frame.extent_m[0], 7, 0.62);
        let relief = |height_m, width: f64| RangeShape {
            height_m,
            reach: 0.5 * width,
            turn: self.turn.to_radians(),
            foothills: 2.0 * self.foothills,
        };
        let crew = |count, life| Crew { count, life };
        let agents = Agents {
            seed: self.salt.0,
            coast: crew(self.coast_agents, self.coast_life),
            smoothing: crew(self.smoothing_agents, self.smoothing_life),
            beaches: crew(self.beach_agents, self.beach_life),
            mountains: (
                crew(self.mountain_agents, self.mountain_life),
                relief(self.mountain_height, self.range_width),
            ),
            hills: (
                crew(self.hill_agents, self.hill_life),
                relief(self.hill_height, 0.5 * self.range_width),
            ),
            rivers: crew(self.river_agents, self.river_life),
            plain_m: self.lowland_height,
        };
        let island = cx.shared(|| {
            agents.run(&cx.engine.sample([&grain], &grid)?[0], &|done| cx.progress(done))
        })?;

        let [ridges, rivers] = island.lines(&grid).map(fixed_lines);
        let field = |raster| cx.layer(grid, raster, Resampling::Smooth);
        Ok(Outputs {
            height: field(island.heights),
            beach: field(island.beach).clamp(0.0, 1.0),
            ridges,
            rivers,
        })
    }
}
