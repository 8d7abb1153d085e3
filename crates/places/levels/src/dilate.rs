//! Dilation and erosion of the open tiles (Serra 1982).

use crate::{Space, Tile};
use landwright_core::Result;

#[derive(Clone, Copy)]
pub struct Dilate {
    pub steps: usize,
    /// That a tile at the front changes in one step.
    pub chance: f64,
    /// Whether it spreads across corners too.
    pub diagonal: bool,
    /// Whether the rock spreads, and not the floor.
    pub erodes: bool,
}

impl Dilate {
    pub fn dig(&self, space: &mut Space) -> Result<()> {
        let shape = space.shape;
        let near = |cell: usize| {
            let (sides, all) = (shape.sides(cell), shape.around(cell));
            sides.chain(all.take(if self.diagonal { usize::MAX } else { 0 }))
        };
        let yields = |space: &Space, cell: usize| {
            space.is_free[cell] && space.tiles[cell].is_open() == self.erodes
        };
        let source = |space: &Space, cell: usize| {
            near(cell).map(|other| space.tiles[other]).find(|tile| tile.is_open() != self.erodes)
        };
        let mut front: Vec<usize> = (0..shape.count())
            .filter(|&cell| yields(space, cell) && source(space, cell).is_some())
            .collect();
        for step in 0..self.steps {
            (space.progress)(step as f32 / self.steps as f32)?;
            let (taken, spared): (Vec<usize>, _) =
                front.iter().partition(|_| space.dice.roll() < self.chance);
            let tiles: Vec<Tile> = taken.iter().filter_map(|&cell| source(space, cell)).collect();
            for (&cell, tile) in taken.iter().zip(tiles) {
                space.tiles[cell] = match tile {
                    // What crumbles by chance is no longer masonry.
                    _ if tile.is_open() && self.chance < 1.0 => Tile::Cave,
                    Tile::Door => Tile::Corridor,
                    _ => tile,
                };
            }
            front = spared;
            front.extend(
                taken.iter().flat_map(|&cell| near(cell)).filter(|&cell| yields(space, cell)),
            );
            front.sort_unstable();
            front.dedup();
        }
        Ok(())
    }
}
