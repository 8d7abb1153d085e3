//! Corridors that each close one loop.
//!
//! The cheapest way between two rooms mostly follows the corridors that join them already, and digs nothing.
//! So a loop is dug through rock alone, from a room to the nearest floor that is a long walk from it.

use crate::parts::{NONE, Parts};
use crate::rooms::Room;
use crate::{Space, Tile};
use landwright_core::Result;

/// For each round, the walk that a corridor must spare, and its greatest length beyond the rock between two rooms.
/// Short cuts that spare much come first, and others only when those run out.
const ROUNDS: [(usize, usize); 4] = [(24, 8), (12, 16), (4, 32), (0, 48)];

/// A lock needs a way that no loop leads round. So many rooms, and at most one in four, are left as dead ends
/// while the others have room for the loops.
const DEAD_ENDS: usize = 3;

/// A tile of rock that a corridor may take.
#[derive(Clone, Copy)]
struct Step {
    cell: usize,
    /// The side that leads on, in the order of `Shape::sides`.
    heading: usize,
    /// Among the steps.
    before: Option<usize>,
    length: usize,
}

struct Digger<'a, 'b> {
    space: &'a mut Space<'b>,
    /// The piece of floor that each tile was of at the start. To join two pieces closes no loop.
    /// A dead end that is spared is of none.
    pieces: Vec<u32>,
    /// The last search that met each tile.
    met: Vec<u32>,
    search: u32,
}

/// Returns how many of `count` there was room for. `gap` is the rock between two rooms.
pub(crate) fn dig(space: &mut Space, rooms: &[Room], count: usize, gap: usize) -> Result<usize> {
    if count == 0 {
        return Ok(0);
    }
    let pieces = Parts::new(space.shape, |cell| space.tiles[cell].is_open().then_some(())).of;
    let mut digger = Digger { met: vec![0; pieces.len()], pieces, space, search: 0 };
    let spared = digger.spare_dead_ends(rooms);
    let dug = digger.close_loops(rooms, count, gap)?;
    spared.into_iter().for_each(|(cell, piece)| digger.pieces[cell] = piece);
    Ok(dug + digger.close_loops(rooms, count - dug, gap)?)
}

impl Digger<'_, '_> {
    fn close_loops(&mut self, rooms: &[Room], count: usize, gap: usize) -> Result<usize> {
        let mut dug = 0;
        for (walk, length) in ROUNDS {
            if dug == count {
                break;
            }
            let mut hopeful: Vec<&Room> = rooms.iter().collect();
            self.space.dice.shuffle(&mut hopeful);
            while dug < count && !hopeful.is_empty() {
                let mut lucky = Vec::new();
                for room in hopeful {
                    if self.search.is_multiple_of(256) {
                        (self.space.progress)(1.0)?;
                    }
                    if dug + lucky.len() < count && self.close_loop(room, walk, gap + length) {
                        lucky.push(room);
                    }
                }
                (dug, hopeful) = (dug + lucky.len(), lucky);
            }
        }
        Ok(dug)
    }

    /// Takes rooms with one way in out of their pieces, each with its corridor. Returns their tiles, with those pieces.
    fn spare_dead_ends(&mut self, rooms: &[Room]) -> Vec<(usize, u32)> {
        let mut spared = Vec::new();
        for _ in 0..DEAD_ENDS.min(rooms.len() / 4) {
            let mut floors = rooms.iter().map(|room| self.floor(room));
            let Some(mut end) = floors.find(|floor| self.only_way_on(floor).is_some()) else {
                break;
            };
            loop {
                let next = self.only_way_on(&end);
                let pieces = &mut self.pieces;
                spared.extend(
                    end.iter().map(|&cell| (cell, std::mem::replace(&mut pieces[cell], NONE))),
                );
                let is_passage = |&cell: &usize| {
                    self.space.tiles[cell] == Tile::Corridor && self.only_way_on(&[cell]).is_some()
                };
                let Some(next) = next.filter(is_passage) else { break };
                end = vec![next];
            }
        }
        spared
    }

    /// The tile beside these, which are rising, if there is just one that is open and not spared.
    fn only_way_on(&self, cells: &[usize]) -> Option<usize> {
        let sides = cells.iter().flat_map(|&cell| self.space.shape.sides(cell));
        let mut ways =
            sides.filter(|side| self.pieces[*side] != NONE && cells.binary_search(side).is_err());
        ways.next().filter(|_| ways.next().is_none())
    }

    /// The tiles of a room, rising, unless it is spared.
    fn floor(&self, room: &Room) -> Vec<usize> {
        let is_floor =
            |&cell: &usize| self.space.tiles[cell] == Tile::Room && self.pieces[cell] != NONE;
        room.cells(self.space.shape).filter(is_floor).collect()
    }

    fn is_open(&self, cell: usize) -> bool {
        self.space.tiles[cell].is_open()
    }

    /// Whether this search meets a tile for the first time.
    fn meet(&mut self, cell: usize) -> bool {
        std::mem::replace(&mut self.met[cell], self.search) != self.search
    }

    /// Starts a search that meets `floor`, and all that `leads` on from it within so many `steps`. Returns those.
    fn flood(&mut self, floor: &[usize], steps: usize, leads: fn(Tile) -> bool) -> Vec<usize> {
        self.search += 1;
        let (shape, mut found, mut first) = (self.space.shape, floor.to_vec(), 0);
        floor.iter().for_each(|&cell| self.met[cell] = self.search);
        for _ in 0..steps {
            let front = std::mem::replace(&mut first, found.len())..found.len();
            if front.is_empty() {
                break;
            }
            for index in front {
                let sides = shape.sides(found[index]);
                found
                    .extend(sides.filter(|&side| leads(self.space.tiles[side]) && self.meet(side)));
            }
        }
        found
    }

    /// Whether a corridor that enters a tile by this heading has walls on its sides.
    fn is_walled(&self, cell: usize, heading: usize) -> bool {
        let beside = || self.space.shape.sides(cell).enumerate();
        self.space.is_free[cell]
            && !self.is_open(cell)
            && beside().filter(|(side, _)| side / 2 != heading / 2).all(|(_, at)| !self.is_open(at))
    }

    /// Digs the shortest corridor from a room that spares such a `walk`, unless it is longer than `longest`.
    fn close_loop(&mut self, room: &Room, walk: usize, longest: usize) -> bool {
        let (shape, mut floor) = (self.space.shape, self.floor(room));
        self.space.dice.shuffle(&mut floor);
        // A second way into one of the room's own corridors would be no loop of rooms.
        let own =
            self.flood(&floor, usize::MAX, |tile| matches!(tile, Tile::Corridor | Tile::Door));
        self.flood(&floor, walk, Tile::is_open);
        own.into_iter().for_each(|cell| self.met[cell] = self.search);
        let ways_out = floor.iter().flat_map(|&cell| shape.sides(cell).enumerate());
        let mut steps: Vec<Step> = ways_out
            .filter(|&(heading, cell)| self.is_walled(cell, heading))
            .map(|(heading, cell)| Step { cell, heading, before: None, length: 1 })
            .collect();
        let mut next = 0;
        while let Some(&Step { cell, heading, length, .. }) = steps.get(next) {
            let ahead = shape.sides(cell).nth(heading).expect("a heading is a side");
            let is_goal = self.met[ahead] != self.search
                && self.space.tiles[ahead] != Tile::Door
                && self.pieces[ahead] == self.pieces[floor[0]];
            if is_goal {
                for step in std::iter::successors(Some(next), |&step| steps[step].before) {
                    self.space.open(steps[step].cell, Tile::Corridor);
                    self.pieces[steps[step].cell] = self.pieces[ahead];
                }
                return true;
            }
            // It turns only where it touches no floor, even by a corner.
            let may_turn = shape.around(cell).all(|near| !self.is_open(near));
            if length < longest && (!may_turn || self.meet(cell)) {
                let turns = shape.sides(cell).enumerate().filter(|(way, _)| way / 2 != heading / 2);
                let ways = [(heading, ahead)].into_iter().chain(turns.filter(|_| may_turn));
                let open = ways.filter(|&(way, cell)| {
                    self.met[cell] != self.search && self.is_walled(cell, way)
                });
                let (before, length) = (Some(next), length + 1);
                steps.extend(open.map(|(heading, cell)| Step { cell, heading, before, length }));
            }
            next += 1;
        }
        false
    }
}
