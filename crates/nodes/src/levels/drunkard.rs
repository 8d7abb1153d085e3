//! `drunkard`: tunnels from random walks.

use super::{Canvas, Digging};
use crate::prelude::*;
use landwright_levels::drunkard::Drunkard;

level_node! {
    /// Digs by random walks, each from the wall of an earlier one, until a share of the level is open.
    pub struct Walks("drunkard") {
        canvas: Canvas,
        /// The share of the tiles that is to be open.
        cover: f64 = 0.35 => usual(0.15, 0.6) hard(0, 1),
        /// The length of one walk.
        steps: usize = 120 => usual(20, 500) hard(1, 10_000),
        /// The chance that a step keeps its heading. Higher makes long passages.
        straight: f64 = 0.3 => usual(0, 0.9) hard(0, 1),
        digging: Digging,
    }
    example r#"
        [world]
        tiles = [48, 36]

        [nodes.burrow]
        op = "drunkard"

        [outputs]
        level = "burrow"
    "#
}

impl Walks {
    fn build(self, cx: &Context) -> Result<Levels> {
        let drunkard = Drunkard { cover: self.cover, steps: self.steps, straight: self.straight };
        self.digging.run(self.canvas.open(cx)?, cx, |space| drunkard.dig(space))
    }
}
