//! Joins every pocket by the cheapest tunnels: all spread through the rock at once, and where two meet is a way
//! between them (Mehlhorn 1988).

use crate::parts::{NONE, Parts};
use crate::{Space, Tile};
use landwright_core::{Error, Result, Sets, hash};

/// The cost of plain rock, and the most that chance adds.
const ROCK: u32 = 4;
const LUCK: f64 = 24.0;

/// Of rock that the mask spares, which is dug only where there is no other way.
const SPARED: u32 = 250;

const BUCKETS: usize = 256;

#[derive(Clone, Copy)]
pub struct Connect {
    /// Pockets with fewer tiles are filled, but for the largest.
    pub least: usize,
    /// From 0 to 1: how far tunnels stray from straight lines.
    pub wander: f64,
    pub width: usize,
}

/// The nearest pocket to each tile, the cost of the way there, and the first step of that.
struct Spread {
    owners: Vec<u32>,
    spent: Vec<u32>,
    steps: Vec<u8>,
}

impl Connect {
    pub fn dig(&self, space: &mut Space) -> Result<()> {
        let shape = space.shape;
        let Parts { of: mut owners, sizes } =
            Parts::new(shape, |cell| space.tiles[cell].is_open().then_some(()));
        let Some(largest) = (0..sizes.len()).max_by_key(|&part| sizes[part]) else {
            let message = "this level has a floor of solid rock, with nothing to connect";
            let help = "let the nodes before this one open more, or raise `tiles` under [world]";
            return Err(Error::input(message, help));
        };
        let mut is_kept: Vec<bool> = sizes.iter().map(|&size| size >= self.least).collect();
        is_kept[largest] = true;
        for (&owner, _) in
            owners.iter().zip(space.is_free).filter(|&(&owner, &is_free)| owner != NONE && !is_free)
        {
            is_kept[owner as usize] = true;
        }
        for (owner, tile) in owners.iter_mut().zip(space.tiles.iter_mut()) {
            if *owner != NONE && !is_kept[*owner as usize] {
                (*owner, *tile) = (NONE, Tile::Rock);
            }
        }
        if is_kept.iter().filter(|&&is_kept| is_kept).count() == 1 {
            return Ok(());
        }
        let Spread { owners, spent, steps } = self.spread(space, owners);
        (space.progress)(0.7)?;
        let mut meetings: Vec<(u32, [u32; 2])> = Vec::new();
        for cell in (0..owners.len()).filter(|&cell| owners[cell] != NONE) {
            let others = shape
                .sides(cell)
                .filter(|&side| side > cell && ![NONE, owners[cell]].contains(&owners[side]));
            meetings
                .extend(others.map(|side| (spent[cell] + spent[side], [cell as u32, side as u32])));
        }
        meetings.sort_unstable();
        let mut sets = Sets::new(sizes.len());
        for ends in meetings.into_iter().map(|(_, ends)| ends.map(|end| end as usize)) {
            if sets.join(owners[ends[0]] as usize, owners[ends[1]] as usize) {
                let back = |&cell: &usize| {
                    shape.sides(cell).nth(steps[cell].into()).filter(|_| spent[cell] > 0)
                };
                let halves =
                    ends.map(|end| std::iter::successors(Some(end), back).collect::<Vec<_>>());
                let is_natural =
                    halves.iter().any(|half| space.tiles[half[half.len() - 1]] == Tile::Cave);
                for cell in halves.concat().into_iter().filter(|&cell| spent[cell] > 0) {
                    self.carve(space, cell, if is_natural { Tile::Cave } else { Tile::Corridor });
                }
            }
        }
        Ok(())
    }

    fn spread(&self, space: &mut Space, mut owners: Vec<u32>) -> Spread {
        let (shape, seed) = (space.shape, space.dice.bits());
        let cost = |cell: usize| match space.is_free[cell] {
            true => Some(
                ROCK + (self.wander * LUCK * f64::from(hash::unit(hash::mix(seed ^ cell as u64))))
                    as u32,
            ),
            false => shape.is_inner(cell).then_some(SPARED),
        };
        let (mut spent, mut steps) = (vec![0; owners.len()], vec![0; owners.len()]);
        let mut buckets = vec![Vec::new(); BUCKETS];
        buckets[0].extend((0..owners.len() as u32).filter(|&cell| owners[cell as usize] != NONE));
        let (mut waiting, mut now) = (buckets[0].len(), 0);
        while waiting > 0 {
            for cell in std::mem::take(&mut buckets[now as usize % BUCKETS])
                .into_iter()
                .map(|cell| cell as usize)
            {
                waiting -= 1;
                for (step, side) in shape.sides(cell).enumerate() {
                    // A cost belongs to the tile that is entered, so the first way to it is the cheapest.
                    if owners[side] == NONE
                        && let Some(cost) = cost(side)
                    {
                        (owners[side], spent[side], steps[side]) =
                            (owners[cell], now + cost, step as u8 ^ 1);
                        buckets[(now + cost) as usize % BUCKETS].push(side as u32);
                        waiting += 1;
                    }
                }
            }
            now += 1;
        }
        Spread { owners, spent, steps }
    }

    fn carve(&self, space: &mut Space, cell: usize, tile: Tile) {
        let (shape, mut low, mut size) = (space.shape, space.shape.place(cell), [1; 3]);
        for axis in 0..shape.axes() {
            size[axis] = self.width.min(shape.0[axis] - 2);
            low[axis] =
                low[axis].saturating_sub(size[axis] / 2).clamp(1, shape.0[axis] - 1 - size[axis]);
        }
        // Where the mask bars a part of the width, the rest might not join the tunnel.
        let is_clear = shape.within(low, size).all(|cell| space.is_free[cell]);
        for cell in shape.within(low, size).filter(|_| is_clear).chain([cell]) {
            if !space.tiles[cell].is_open() {
                space.tiles[cell] = tile;
            }
        }
    }
}
