//! `dilate`: widens or narrows what is open.

use super::Digging;
use crate::prelude::*;
use landwright_levels::dilate::Dilate;

level_node! {
    /// Widens a level's floor by a tile in each step, or narrows it. With a `chance` under 1, walls crumble into caves.
    pub struct Dilation("dilate") {
        /// The level to change.
        level: Levels,
        /// How many times it spreads.
        steps: usize = 1 => usual(1, 4) hard(0, 1000),
        /// That each tile at the edge changes in one step.
        chance: f64 = 1 => hard(0, 1),
        /// Whether it spreads across corners too, which keeps rooms square.
        diagonal: bool = false,
        /// Whether the rock spreads, and not the floor.
        erode: bool = false,
        digging: Digging,
    }
    example r#"
        [world]
        tiles = [48, 36]

        [nodes]
        rooms = { op = "tunnels" }
        ruin = { op = "dilate", level = "rooms", steps = 2, chance = 0.4, mask = "x > 36" }

        [outputs]
        level = "ruin"
    "#
}

impl Dilation {
    fn build(self, cx: &Context) -> Result<Levels> {
        let dilate = Dilate {
            steps: self.steps,
            chance: self.chance,
            diagonal: self.diagonal,
            erodes: self.erode,
        };
        self.digging.run(self.level.unlocked(cx.engine)?, cx, |space| dilate.dig(space))
    }
}
