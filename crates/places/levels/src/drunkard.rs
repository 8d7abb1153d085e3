//! The drunkard's walk: tunnels dug by random steps.

use crate::{Space, Tile};
use landwright_core::Result;

/// A walk starts afresh for each so many tiles, so that a large level is dug evenly.
const TILES_A_START: usize = 1500;

#[derive(Clone, Copy)]
pub struct Drunkard {
    /// The share of the free tiles that is to be open.
    pub cover: f64,
    /// Those of one walk.
    pub steps: usize,
    /// The chance that a step keeps its heading.
    pub straight: f64,
}

impl Drunkard {
    pub fn dig(&self, space: &mut Space) -> Result<()> {
        let (shape, mut unstarted) = (space.shape, space.free_cells());
        let open = unstarted.iter().filter(|&&cell| space.tiles[cell as usize].is_open()).count();
        let wanted = ((self.cover * unstarted.len() as f64).ceil() as usize).saturating_sub(open);
        let (mut fresh_starts, mut dug) = (unstarted.len().div_ceil(TILES_A_START), 0);
        // Later walks branch from the walls of earlier ones, so each digs at least one tile.
        let mut walls: Vec<u32> = Vec::new();
        for walk in 0.. {
            let starts =
                if fresh_starts > 0 || walls.is_empty() { &mut unstarted } else { &mut walls };
            if dug >= wanted || starts.is_empty() {
                break;
            }
            if walk % 4096 == 0 {
                (space.progress)(dug as f32 / wanted as f32)?;
            }
            let mut cell = starts.swap_remove(space.dice.below(starts.len())) as usize;
            if space.tiles[cell].is_open() {
                continue;
            }
            fresh_starts = fresh_starts.saturating_sub(1);
            let mut heading = space.dice.below(2 * shape.axes());
            for _ in 0..self.steps {
                if space.open(cell, Tile::Cave) {
                    dug += 1;
                    let rock = |side: &usize| space.is_free[*side] && !space.tiles[*side].is_open();
                    walls.extend(shape.sides(cell).filter(rock).map(|side| side as u32));
                }
                if dug >= wanted {
                    break;
                }
                if space.dice.roll() >= self.straight {
                    heading = space.dice.below(2 * shape.axes());
                }
                match shape.sides(cell).nth(heading).filter(|&next| space.is_free[next]) {
                    Some(next) => cell = next,
                    None => heading ^= 1,
                }
            }
        }
        Ok(())
    }
}
