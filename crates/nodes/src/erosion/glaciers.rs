//! `glaciers`: the land that an ice age leaves. The method is in docs/geology.md.

use crate::prelude::*;
use landwright_landforms::glaciers::{Glaciated, Glaciation};

/// The cells across the world, for heights that have no lattice of their own.
const USUAL_RESOLUTION: usize = 256;

node! {
    /// An ice age: snow gathers on cold heights, and flows down the valleys as ice.
    ///
    /// It leaves troughs, cirques, arêtes, horns, hanging valleys and moraines, basins for ribbon lakes, and at the sea
    /// fjords. Give `amplify` its `height` and its `gullying`, and set `lakes` there. See docs/geology.md.
    pub struct Glaciers("glaciers", Regional) {
        /// The ground, with valleys that rivers have cut.
        height: Field => unit("m"),
        /// The year's mean at sea level today, as `sea_level` of `climate`. Each degree lifts the snow line by 154 m.
        temperature: Field = 10 => unit("°C") usual(0, 20) hard(-100, 100),
        /// Rain and snow in a year. More lowers the snow line, and makes larger glaciers.
        rain: Field = 1500 => unit("mm/yr") usual(300, 4000) hard(0, 20_000),
        /// How much colder the ice age was.
        cooling: f32 = 8 => unit("°C") usual(4, 12) hard(0, 100),
        /// Multiplies how deep the ice cuts. At 1, a large glacier lowers its valley by about 250 m.
        depth: Field = 1 => usual(0.5, 2.5) hard(0, 10),
        /// Whether `height` includes the ice that lasts in today's climate.
        keep_ice: bool = false,
        rock: Rock,
        guided: Guided,
        lattice: Whole,
        masked: Masked,
        salt: Seed,
    }
    outputs {
        /// The ground, in metres.
        height: Field,
        /// The thickness of the ice that lasts in today's climate, in metres.
        ice: Field,
        /// For `amplify`: 1 where no ice lay, less on scoured rock, and 0 on ice that is kept.
        gullying: Field,
        /// The height of moraines, in metres.
        moraine: Field,
        /// How far the ground was lowered, in metres.
        wear: Field,
    }
    memory { |node| memory::simulation(node, memory::lattice(node, Some(256.0)), [110.0, 20.0]) }
    example on_hills!(5000 300 r#"
        [nodes.range]
        op = "stream_power"
        height = "hills + 0.2 * y + 400"
        uplift = 0.001
        steps = 12
        resolution = 64

        [nodes.carved]
        op = "glaciers"
        height = "range"
        temperature = 3
        cooling = 5

        [outputs]
        height = "carved"
        ice = "carved.ice"
    "#)
}

impl Glaciers {
    fn build(self, cx: &Context) -> Result<Outputs> {
        let grid = cx.lattice_or(self.lattice.resolution, &self.height, USUAL_RESOLUTION)?;
        let glaciation = Glaciation {
            cooling: self.cooling,
            keeps_ice: self.keep_ice,
            bedding: self.rock.strata,
            constraints: self.guided.constraints(cx),
            seed: self.salt.0,
        };
        let fields = [self.height.clone(), self.temperature, self.rain, self.depth];
        let Glaciated { height, ice, gullying, moraine, wear } =
            glaciation.build(fields, grid, cx)?;
        let [ice, moraine, wear] = [ice, moraine, wear].map(|field| field * &self.masked.mask);
        let gullying = self.masked.apply(&1.0.into(), &gullying);
        Ok(Outputs {
            height: self.masked.apply(&self.height, &height),
            ice,
            gullying,
            moraine,
            wear,
        })
    }
}
