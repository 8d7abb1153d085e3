//! Regions that spread from seeds a tile at a time, as in Eden's model of growth (1961).

use crate::{Space, Tile};
use landwright_core::Result;

/// The tiles that regions spread over.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Over {
    Floor,
    Rock,
    Any,
}

pub struct Growth {
    /// The numbers of the classes that spread, from 1.
    pub classes: Vec<u8>,
    /// Of each class.
    pub seeds: usize,
    /// The least and the greatest limit of a region's tiles.
    pub area: [usize; 2],
    /// The least and the most of its own class among the 8 or 26 around a tile that it takes.
    pub neighbours: [usize; 2],
    /// Pairs of classes that never touch. A class that is paired with itself keeps its regions apart.
    pub apart: Vec<[u8; 2]>,
    pub over: Over,
    /// Whether it opens the rock that it takes.
    pub digs: bool,
}

struct Region {
    class: u8,
    limit: usize,
    area: usize,
    front: Vec<u32>,
}

impl Growth {
    /// Returns the classes of the tiles, given those that they had.
    pub fn grow(&self, space: &mut Space, before: &[u8]) -> Result<Vec<u8>> {
        let (shape, mut classes) = (space.shape, before.to_vec());
        let is_spare = |space: &Space, classes: &[u8], cell: usize| {
            let fits =
                self.over == Over::Any || space.tiles[cell].is_open() == (self.over == Over::Floor);
            fits && space.is_free[cell] && classes[cell] == 0
        };
        let mut shuns = vec![[false; 256]; 256];
        for [a, b] in self.apart.iter().map(|pair| pair.map(usize::from)) {
            (shuns[a][b], shuns[b][a]) = (true, true);
        }
        let mut spare = space.free_cells();
        spare.retain(|&cell| is_spare(space, &classes, cell as usize));
        let (mut regions, total) = (Vec::new(), spare.len());
        for &class in self.classes.iter().cycle().take((self.seeds * self.classes.len()).min(total))
        {
            let limit = self.area[0] + space.dice.below(self.area[1] - self.area[0] + 1);
            let front = vec![spare.swap_remove(space.dice.below(spare.len()))];
            regions.push(Region { class, limit, area: 0, front });
        }
        let (mut owners, mut taken) = (vec![u32::MAX; shape.count()], 0);
        let mut growing: Vec<usize> = (0..regions.len()).collect();
        while !growing.is_empty() {
            for &number in &growing {
                let Region { class, area, front, .. } = &mut regions[number];
                let cell = front.swap_remove(space.dice.below(front.len())) as usize;
                let own = shape.around(cell).filter(|&other| classes[other] == *class).count();
                let is_shunned = |other: usize| {
                    owners[other] != number as u32
                        && shuns[usize::from(*class)][usize::from(classes[other])]
                };
                // A young region has too few tiles to give any other its least, and takes the best that it has.
                let least = if *area < 3 * self.neighbours[0] { 0 } else { self.neighbours[0] };
                if !is_spare(space, &classes, cell)
                    || own < least
                    || own > self.neighbours[1]
                    || shape.around(cell).any(is_shunned)
                {
                    continue;
                }
                (classes[cell], owners[cell], *area, taken) =
                    (*class, number as u32, *area + 1, taken + 1);
                if self.digs {
                    space.open(cell, Tile::Cave);
                }
                // A tile that was refused is offered again whenever it gains a neighbour.
                let is_beside =
                    |other: usize| shape.sides(other).any(|side| owners[side] == number as u32);
                front.extend(
                    shape
                        .around(cell)
                        .filter(|&other| is_spare(space, &classes, other) && is_beside(other))
                        .map(|other| other as u32),
                );
                if taken % (1 << 16) == 0 {
                    (space.progress)(taken as f32 / total as f32)?;
                }
            }
            growing.retain(|&number| {
                regions[number].area < regions[number].limit && !regions[number].front.is_empty()
            });
        }
        Ok(classes)
    }
}
