//! Makes a level a game: an entrance, stairs, doors, an exit, locks, keys and treasure.
//!
//! Each lock stands where all ways to what lies behind it meet, and its key lies in the region before it. So a player
//! holds a key for each lock that they can reach, whichever they opened first, even if any key opens any lock.

mod distances;
mod gates;
mod stairs;

use crate::parts::Parts;
use crate::{Kind, Level, Thing, Tile};
use distances::Distances;
use gates::GateSurvey;
use landwright_core::hash::Dice;
use landwright_core::{Error, Result};

/// Treasure is placed on the best of at most so many tiles.
const MOST_SPOTS: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Quest {
    pub locks: usize,
    pub treasure: usize,
    /// Between each floor and the next.
    pub stairs: usize,
    /// The share of the ways from corridors into rooms that have a door.
    pub doors: f64,
}

impl Level {
    /// One of its `ends`, if that is still vacant floor.
    fn end(&self, which: usize) -> Option<usize> {
        let is_vacant = |&cell: &usize| {
            ![Tile::Rock, Tile::Door].contains(&self.tiles[cell])
                && self.things.iter().all(|thing| thing.cell != cell)
        };
        self.ends[which].filter(is_vacant)
    }

    pub(crate) fn put(&mut self, kind: Kind, cell: usize, number: Option<usize>) {
        self.things.push(Thing { kind, cell, number });
    }

    /// How well a thing would stand on a tile: 2 clear of all walls, 1 in a room or a cave, and otherwise 0.
    fn roominess(&self, cell: usize) -> u8 {
        let is_room =
            matches!(self.tiles[cell], Tile::Room | Tile::Cave) && self.narrows(cell).is_none();
        let is_clear = || self.shape.flat().around(cell).all(|near| self.tiles[near].is_open());
        u8::from(is_room) + u8::from(is_room && is_clear())
    }

    /// Of the tiles that have no door and no thing, the roomiest and then the furthest.
    fn best_spot(&self, cells: impl Iterator<Item = usize>, away: &Distances) -> Option<usize> {
        let vacant = cells.filter(|&cell| {
            ![Tile::Rock, Tile::Door].contains(&self.tiles[cell]) && away.steps[cell] > 0
        });
        vacant.max_by_key(|&cell| {
            away.steps[cell].saturating_mul([1, 4, 6][usize::from(self.roominess(cell))])
        })
    }

    fn has_door_beside(&self, cell: usize) -> bool {
        self.shape.flat().sides(cell).any(|side| self.tiles[side] == Tile::Door)
    }
}

fn check(level: &Level) -> Result<()> {
    for floor in 0..level.shape.0[2] {
        let tiles = level.layer(floor);
        let sizes =
            Parts::new(level.shape.flat(), |cell| tiles[cell].is_open().then_some(())).sizes;
        if sizes.len() > 1 {
            return Err(Error::input(
                format!("floor {} is in {} pieces, so it cannot be won", floor + 1, sizes.len()),
                "put a `connect` before `locks`",
            ));
        }
        if tiles.iter().filter(|tile| ![Tile::Rock, Tile::Door].contains(tile)).count() < 3 {
            let message = format!("floor {} is too small for a way in and a way out", floor + 1);
            let help = "let the nodes before this one open more, or raise `tiles` under [world]";
            return Err(Error::input(message, help));
        }
    }
    Ok(())
}

impl Quest {
    /// The level must have floors, and no things. It gets fewer locks than were asked for if it has no place for more.
    pub fn set(&self, level: &mut Level, mut dice: Dice) -> Result<()> {
        check(level)?;
        let area = level.shape.flat().count();
        let open: Vec<usize> = (0..area).filter(|&cell| level.tiles[cell].is_open()).collect();
        let mut away = Distances::new(level);
        away.add(level, open[dice.below(open.len())]);
        let entrance = level
            .end(0)
            .or_else(|| level.best_spot(open.into_iter(), &away))
            .expect("a floor has three tiles");
        level.put(Kind::Entrance, entrance, None);
        stairs::build(level, self.stairs);
        self.hang_doors(level, &mut dice);

        let mut away = Distances::new(level);
        level.things.iter().for_each(|thing| away.add(level, thing.cell));
        let survey = GateSurvey::new(level, entrance);
        let last = || level.tiles.len() - area..level.tiles.len();
        let guarded = survey.guarded();
        let exit = level
            .end(1)
            .or_else(|| {
                level.best_spot(last().filter(|&cell| self.locks > 0 && guarded(cell)), &away)
            })
            .or_else(|| level.best_spot(last(), &away));
        let exit = exit.ok_or_else(|| {
            Error::input("the last floor has no room for an exit", "lower `stairs`")
        })?;
        let regions = survey.lock(level, exit, self.locks, &mut dice);
        level.put(Kind::Exit, exit, None);
        away.add(level, exit);
        for (number, gate) in (1..).zip(regions.gates()) {
            level.tiles[gate] = Tile::Door;
            level.put(Kind::Lock, gate, Some(number));
            away.add(level, gate);
        }
        let mut place =
            |level: &mut Level, kind, cells: &mut dyn Iterator<Item = usize>, number| {
                let spot = level.best_spot(cells, &away)?;
                level.put(kind, spot, number);
                away.add(level, spot);
                Some(spot)
            };
        for lock in 0..regions.gates().count() {
            place(level, Kind::Key, &mut regions.before(lock), Some(lock + 1))
                .expect("each region has room for its keys");
        }
        // A lock that is not on the way out must be worth opening.
        let sidetracks: Vec<usize> = regions.sidetracks(exit).take(self.treasure).collect();
        for &lock in &sidetracks {
            place(level, Kind::Treasure, &mut regions.behind(lock), None);
        }
        let spots = survey.order.iter().step_by(survey.order.len().div_ceil(MOST_SPOTS));
        for _ in sidetracks.len()..self.treasure {
            place(level, Kind::Treasure, &mut spots.clone().map(|&cell| cell as usize), None);
        }
        Ok(())
    }

    fn hang_doors(&self, level: &mut Level, dice: &mut Dice) {
        for cell in 0..level.tiles.len() {
            let is_doorway = level.tiles[cell] == Tile::Corridor
                && level.narrows(cell).is_some()
                && level.shape.flat().sides(cell).any(|side| level.tiles[side] == Tile::Room);
            if is_doorway
                && !level.has_door_beside(cell)
                && level.things.iter().all(|thing| thing.cell != cell)
                && dice.roll() < self.doors
            {
                level.tiles[cell] = Tile::Door;
            }
        }
    }
}
