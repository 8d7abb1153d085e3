//! `bsp`: rooms in a binary space partition.

use super::{Canvas, Corridors, Digging};
use crate::prelude::*;
use landwright_levels::bsp::{Bsp, LEAST_PART};

level_node! {
    /// Splits a level in two again and again, puts a room in each part, and joins the halves by corridors.
    ///
    /// It stops at whichever of `depth`, `rooms` and `min_size` comes first. With none, parts are at least 9 tiles wide.
    pub struct Partition("bsp") {
        canvas: Canvas,
        /// The most times that any part is split.
        depth: Option<usize> => usual(3, 8) hard(0, 1_000_000),
        /// The number of rooms on each floor. Alone, it is an error if they do not fit.
        rooms: Option<usize> => usual(5, 60) hard(1, 10_000_000),
        /// The least side of a part, with its walls.
        min_size: Option<usize> => unit("tiles") usual(6, 16) hard(LEAST_PART as u32, 100_000),
        /// The least and the greatest share of its part's side that a room spans.
        fill: [f64; 2] = [0.55, 0.95] => hard(0, 1),
        corridors: Corridors,
        digging: Digging,
    }
    example r#"
        [world]
        tiles = [48, 36]

        [nodes.rooms]
        op = "bsp"
        rooms = 14

        [outputs]
        level = "rooms"
    "#
}

impl Partition {
    fn build(self, cx: &Context) -> Result<Levels> {
        let bsp = Bsp {
            depth: self.depth,
            count: self.rooms,
            least: self.min_size,
            fill: self.fill,
            works: self.corridors.works(),
        };
        let mut level = self.canvas.open(cx)?;
        level.theme = self.corridors.theme(&self.digging).or(level.theme);
        self.digging.run(level, cx, |space| bsp.dig(space))
    }
}
