//! Numbers a level's rooms as a party would come upon them, and cuts wide caves into chambers.

use crate::parts::{NONE, Parts};
use crate::{Kind, Level, Tile};
use std::collections::BTreeSet;

/// A cave of more tiles is cut up, around its widest places that lie at least that far apart.
const LARGEST_CAVE: usize = 140;
const APART: usize = 12;

/// For each tile, the number of its room from 1, or 0. Secret rooms come last.
pub fn number(level: &Level, secrets: &BTreeSet<usize>) -> Vec<u32> {
    let (flat, tiles) = (level.shape.flat(), &level.tiles);
    let shores = Vec::from_iter((0..tiles.len()).filter(|&cell| {
        tiles[cell].is_open() && flat.around(cell).any(|near| !tiles[near].is_open())
    }));
    let (clearance, mut rooms, mut count) =
        (level.walk(&shores, |_| true), vec![NONE; tiles.len()], 0);
    for (floor, first) in (0..tiles.len()).step_by(flat.count()).enumerate() {
        let layer = level.layer(floor);
        let parts = Parts::new(flat, |cell| {
            Some(layer[cell]).filter(|tile| matches!(tile, Tile::Room | Tile::Cave))
        });
        let mut widest = Vec::from_iter((0..layer.len()).filter(|&cell| parts.of[cell] != NONE));
        widest.sort_by_key(|&cell| std::cmp::Reverse(clearance[first + cell][0]));
        let (mut hearts, mut of_part) =
            (Vec::new(), vec![Vec::<[usize; 3]>::new(); parts.sizes.len()]);
        for cell in widest {
            let (part, place @ [x, y, _]) = (parts.of[cell] as usize, flat.place(cell));
            let is_cut = layer[cell] == Tile::Cave
                && parts.sizes[part] > LARGEST_CAVE
                && clearance[first + cell][0] > 0;
            let is_apart = |other: &[usize; 3]| {
                is_cut && x.abs_diff(other[0]).pow(2) + y.abs_diff(other[1]).pow(2) >= APART * APART
            };
            if of_part[part].iter().all(is_apart) {
                of_part[part].push(place);
                hearts.push(first + cell);
            }
        }
        // A room may open right into a cave, so each kind spreads on its own.
        for kind in [Tile::Room, Tile::Cave] {
            let own = Vec::from_iter(hearts.iter().copied().filter(|&heart| tiles[heart] == kind));
            let nearest =
                level.walk(&own, |cell| tiles[cell] == kind && cell / flat.count() == floor);
            (first..first + flat.count())
                .filter(|&cell| tiles[cell] == kind)
                .for_each(|cell| rooms[cell] = count + nearest[cell][1]);
            count += own.len() as u32;
        }
    }
    let entrance = Vec::from_iter(
        level.things.iter().filter(|thing| thing.kind == Kind::Entrance).map(|thing| thing.cell),
    );
    let (steps, mut reached) =
        (level.walk(&entrance, |cell| !secrets.contains(&cell)), vec![u32::MAX; count as usize]);
    for (cell, &room) in rooms.iter().enumerate().filter(|(_, room)| **room != NONE) {
        reached[room as usize] = reached[room as usize].min(steps[cell][0]);
    }
    let (mut order, mut numbers) = (Vec::from_iter(0..count as usize), vec![0; count as usize]);
    order.sort_by_key(|&room| reached[room]);
    (1..).zip(order).for_each(|(number, room)| numbers[room] = number);
    rooms.into_iter().map(|room| numbers.get(room as usize).copied().unwrap_or(0)).collect()
}
