//! Rules of birth and survival on a level's tiles, where an open tile lives.

use crate::{Space, Tile};
use landwright_core::Result;
use rayon::prelude::*;

/// `chances` of starting open repeat on each layer. `lives` is given a tile's state and its 8 or 26 neighbours that live.
pub fn dig(
    space: &mut Space,
    chances: &[f32],
    steps: usize,
    lives: impl Fn(bool, u32) -> bool + Sync,
) -> Result<()> {
    let (shape, is_free) = (space.shape, space.is_free);
    let start = |(cell, &chance): (usize, &f32)| {
        u8::from(
            (space.dice.roll() < chance.into() && is_free[cell]) || space.tiles[cell].is_open(),
        )
    };
    let mut alive: Vec<u8> = (0..shape.count()).zip(chances.iter().cycle()).map(start).collect();
    for step in 0..steps {
        (space.progress)(step as f32 / steps as f32)?;
        // The sum over a box is three sums of three. Only those of inner tiles are used.
        let mut sums = alive.clone();
        for &stride in &shape.strides()[..shape.axes()] {
            let before = sums.clone();
            let threes = before.iter().zip(&before[stride..]).zip(&before[2 * stride..]);
            sums[stride..].iter_mut().zip(threes).for_each(|(sum, ((a, b), c))| *sum = a + b + c);
        }
        let cells = alive.par_iter_mut().zip(&sums).zip(is_free).with_min_len(1 << 14);
        cells.filter(|(_, is_free)| **is_free).for_each(|((own, sum), _)| {
            *own = lives(*own == 1, u32::from(sum - *own)).into();
        });
    }
    for (tile, alive) in space.tiles.iter_mut().zip(alive) {
        if tile.is_open() != (alive == 1) {
            *tile = if alive == 1 { Tile::Cave } else { Tile::Rock };
        }
    }
    Ok(())
}
