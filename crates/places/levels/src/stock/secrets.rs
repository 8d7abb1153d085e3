//! Secret doors: short cuts through the rock, and small vaults. No one needs them to win, and none leads round a lock.

use super::UNREACHED;
use crate::{Kind, Level, Tile};
use landwright_core::hash::Dice;
use std::collections::BTreeSet;

/// A short cut is no longer than this, and spares a walk of at least that many steps.
const LONGEST: usize = 12;
const LEAST_SPARED: u32 = 14;

/// The walls that are measured for one.
const MOST_TRIED: usize = 30;

/// A tile of a room, and the step from there into its wall.
type Wall = (usize, isize);

impl Level {
    fn is_inner(&self, cell: usize) -> bool {
        cell < self.tiles.len() && self.shape.flat().is_inner(cell % self.shape.flat().count())
    }

    /// The step that lies square to another.
    fn aside(&self, step: isize) -> isize {
        if step.abs() == 1 { self.shape.0[0] as isize } else { 1 }
    }

    /// The rock beyond a wall, as far as that has rock on both sides.
    fn bore(&self, (cell, step): Wall) -> Vec<usize> {
        let is_rock = |cell: usize| {
            [-1, 0, 1].iter().all(|side| {
                !self.tiles[cell.wrapping_add_signed(side * self.aside(step))].is_open()
            })
        };
        let ahead = (1..=LONGEST as isize).map(|count| cell.wrapping_add_signed(count * step));
        ahead.take_while(|&cell| self.is_inner(cell) && is_rock(cell)).collect()
    }

    /// Three tiles by three behind a door, if rock lies all around those.
    fn vault(&self, wall @ (cell, step): Wall) -> Option<Vec<usize>> {
        let at = |ahead: isize, side: isize| {
            cell.wrapping_add_signed(ahead * step + side * self.aside(step))
        };
        let block = |ahead: std::ops::RangeInclusive<isize>, half: isize| {
            Vec::from_iter(ahead.flat_map(|ahead| (-half..=half).map(move |side| at(ahead, side))))
        };
        let has_room = self.bore(wall).len() >= 5
            && block(1..=5, 2)
                .into_iter()
                .all(|cell| self.is_inner(cell) && !self.tiles[cell].is_open());
        has_room.then(|| [vec![at(1, 0)], block(2..=4, 1)].concat())
    }
}

fn is_floor(level: &Level, secrets: &BTreeSet<usize>, cell: usize) -> bool {
    matches!(level.tiles[cell], Tile::Room | Tile::Cave)
        && !secrets.contains(&cell)
        && level.things.iter().all(|thing| thing.cell != cell)
}

fn short_cut(level: &mut Level, walls: &[Wall], secrets: &BTreeSet<usize>) -> Option<Vec<usize>> {
    let locks = BTreeSet::from_iter(
        level.things.iter().filter(|thing| thing.kind == Kind::Lock).map(|thing| thing.cell),
    );
    let through = |&wall: &Wall| {
        let cells = level.bore(wall);
        let beyond = cells.last()?.wrapping_add_signed(wall.1);
        is_floor(level, secrets, beyond).then_some((wall.0, cells, beyond))
    };
    let spared = |(from, cells, to): (usize, Vec<usize>, usize)| {
        let steps = level.walk(&[from], |cell| !locks.contains(&cell))[to][0];
        (steps != UNREACHED && steps >= LEAST_SPARED + cells.len() as u32).then_some((steps, cells))
    };
    let (_, cells) = walls
        .iter()
        .filter_map(through)
        .take(MOST_TRIED)
        .filter_map(spared)
        .max_by_key(|(steps, _)| *steps)?;
    cells.iter().for_each(|&cell| level.tiles[cell] = Tile::Corridor);
    (level.tiles[cells[0]], level.tiles[cells[cells.len() - 1]]) = (Tile::Door, Tile::Door);
    Some(cells)
}

fn vault(level: &mut Level, walls: &[Wall]) -> Option<Vec<usize>> {
    let cells = walls.iter().find_map(|&wall| level.vault(wall))?;
    cells.iter().for_each(|&cell| level.tiles[cell] = Tile::Room);
    level.tiles[cells[0]] = Tile::Door;
    level.put(Kind::Treasure, cells[cells.len() - 2], None);
    Some(cells)
}

/// Digs up to so many on each floor, of which every third is a vault. Returns their tiles.
pub fn dig(level: &mut Level, count: usize, dice: &mut Dice) -> BTreeSet<usize> {
    let (area, row, mut secrets) =
        (level.shape.flat().count(), level.shape.0[0] as isize, BTreeSet::new());
    for first in (0..level.tiles.len()).step_by(area) {
        let floors = (first..first + area).filter(|&cell| is_floor(level, &secrets, cell));
        let mut walls =
            Vec::from_iter(floors.flat_map(|cell| [-1, 1, -row, row].map(|step| (cell, step))));
        walls.retain(|&(cell, step)| !level.tiles[cell.wrapping_add_signed(step)].is_open());
        for number in 0..count {
            dice.shuffle(&mut walls);
            let dug = if number % 3 == 1 { vault(level, &walls) } else { None };
            let dug = dug.or_else(|| short_cut(level, &walls, &secrets));
            secrets.extend(dug.into_iter().flatten());
        }
    }
    secrets
}
