//! `connect`: joins every pocket.

use super::Digging;
use crate::prelude::*;
use landwright_levels::connect::Connect;

level_node! {
    /// Joins every pocket of each floor by the shortest tunnels, so that steps across the sides of tiles reach them all.
    ///
    /// It digs outside its mask only where there is no other way.
    pub struct Joining("connect") {
        /// The level to join up.
        level: Levels,
        /// Pockets with fewer tiles are filled instead.
        min_area: usize = 0 => unit("tiles") usual(0, 30) hard(0, 1_000_000),
        /// How far tunnels stray from straight lines.
        wander: f64 = 0.3 => hard(0, 1),
        /// That of the tunnels. Only one of 1 can take a door.
        width: usize = 1 => unit("tiles") usual(1, 3) hard(1, 16),
        digging: Digging,
    }
    example r#"
        [world]
        tiles = [48, 36]

        [nodes]
        lumps = { op = "simplex", wavelength = 18, octaves = 2 }
        pockets = { op = "level", open = "lumps", threshold = 0.15 }
        joined = { op = "connect", level = "pockets", min_area = 4 }

        [outputs]
        level = "joined"
    "#
}

impl Joining {
    fn build(self, cx: &Context) -> Result<Levels> {
        let connect = Connect { least: self.min_area, wander: self.wander, width: self.width };
        self.digging.run(self.level.unlocked(cx.engine)?, cx, |space| connect.dig(space))
    }
}
