//! The narrow tiles that cut a level in two (Hopcroft and Tarjan 1973), and the regions between locks on them.

use crate::{Kind, Level, Tile};
use landwright_core::hash::Dice;
use std::collections::BTreeMap;
use std::ops::Range;

/// A region has at least so many tiles for things, besides those of its keys.
const LEAST_ROOM: usize = 6;

const MOST_TRIED: usize = 2000;

const UNSEEN: u32 = u32::MAX;

/// A tile that can take a door, and the ranks of itself and all that lies behind it.
#[derive(Clone)]
struct Gate {
    cell: usize,
    ranks: Range<usize>,
}

/// A depth-first walk from the entrance.
pub struct GateSurvey {
    /// The open tiles, by rank.
    pub order: Vec<u32>,
    ranks: Vec<u32>,
    /// The tiles before each rank that could take a thing.
    room: Vec<u32>,
    /// By rank.
    gates: Vec<Gate>,
}

/// Locks, by rank.
pub struct Regions<'a> {
    survey: &'a GateSurvey,
    locks: Vec<Gate>,
}

impl GateSurvey {
    pub fn new(level: &Level, entrance: usize) -> Self {
        let (flat, area) = (level.shape.flat(), level.shape.flat().count());
        let beyond = |kind: Kind, cell: usize| match kind {
            Kind::StairsDown => cell + area,
            Kind::StairsUp => cell - area,
            _ => cell,
        };
        let taken: BTreeMap<usize, usize> =
            level.things.iter().map(|thing| (thing.cell, beyond(thing.kind, thing.cell))).collect();
        let (mut order, mut ranks, mut gates) =
            (vec![entrance as u32], vec![UNSEEN; level.tiles.len()], Vec::new());
        ranks[entrance] = 0;
        // Each with its next way out, and the least rank that can be reached from behind it.
        let mut path = vec![(entrance as u32, 0_u8, 0_u32)];
        while let Some((cell, way, least)) = path.last_mut() {
            let (cell, least_behind) = (*cell as usize, *least);
            *way += 1;
            let next = flat
                .sides(cell)
                .nth(usize::from(*way) - 1)
                .or_else(|| taken.get(&cell).copied().filter(|_| *way == 5));
            match next {
                Some(next) if !level.tiles[next].is_open() => {}
                Some(next) if ranks[next] == UNSEEN => {
                    ranks[next] = order.len() as u32;
                    order.push(next as u32);
                    path.push((next as u32, 0, ranks[next]));
                }
                Some(next) => *least = least_behind.min(ranks[next]),
                None => {
                    path.pop();
                    let Some((before, _, least)) = path.last_mut() else { break };
                    let before = *before as usize;
                    *least = least_behind.min(*least);
                    if least_behind >= ranks[before]
                        && !taken.contains_key(&before)
                        && takes_door(level, before)
                    {
                        gates.push(Gate {
                            cell: before,
                            ranks: ranks[before] as usize..order.len(),
                        });
                    }
                }
            }
        }
        let is_room = |&cell: &u32| {
            level.roominess(cell as usize) > 0 && !taken.contains_key(&(cell as usize))
        };
        let sums = order.iter().scan(0, |sum, cell| {
            *sum += u32::from(is_room(cell));
            Some(*sum)
        });
        let room: Vec<u32> = [0].into_iter().chain(sums).collect();
        let mut survey = Self { order, ranks, room, gates: Vec::new() };
        gates.retain(|gate| Regions { survey: &survey, locks: vec![gate.clone()] }.have_room());
        gates.sort_by_key(|gate| gate.ranks.start);
        survey.gates = gates;
        survey
    }

    /// Whether a tile lies behind any gate.
    pub fn guarded(&self) -> impl Fn(usize) -> bool {
        let (mut is_behind, mut end) = (vec![false; self.order.len()], 0);
        for Gate { ranks, .. } in &self.gates {
            if ranks.end > end {
                is_behind[ranks.start + 1..ranks.end].fill(true);
                end = ranks.end;
            }
        }
        move |cell| is_behind.get(self.ranks[cell] as usize) == Some(&true)
    }

    /// Locks the way to the exit first, at doors where it can, and then side rooms.
    pub fn lock(&self, level: &Level, exit: usize, count: usize, dice: &mut Dice) -> Regions<'_> {
        let mut gates: Vec<&Gate> = self.gates.iter().filter(|gate| gate.cell != exit).collect();
        dice.shuffle(&mut gates);
        gates.sort_by_key(|gate| {
            (
                !gate.ranks.contains(&(self.ranks[exit] as usize)),
                level.tiles[gate.cell] != Tile::Door,
            )
        });
        let mut regions = Regions { survey: self, locks: Vec::new() };
        for gate in gates.into_iter().take(MOST_TRIED) {
            let is_beside =
                |lock: &Gate| level.shape.flat().sides(lock.cell).any(|side| side == gate.cell);
            if regions.locks.len() < count && !regions.locks.iter().any(is_beside) {
                let at = regions.locks.partition_point(|lock| lock.ranks.start < gate.ranks.start);
                regions.locks.insert(at, gate.clone());
                if !regions.have_room() {
                    regions.locks.remove(at);
                }
            }
        }
        regions
    }
}

/// A door, or the end of a passage that has none near.
fn takes_door(level: &Level, cell: usize) -> bool {
    let opens_out = |side: usize| level.tiles[side].is_open() && level.roominess(side) > 0;
    level.tiles[cell] == Tile::Door
        || (level.narrows(cell).is_some()
            && level.shape.flat().sides(cell).any(opens_out)
            && !level.has_door_beside(cell))
}

impl Regions<'_> {
    pub fn gates(&self) -> impl Iterator<Item = usize> {
        self.locks.iter().map(|lock| lock.cell)
    }

    /// The innermost lock that a rank lies behind.
    fn owner(&self, rank: usize) -> Option<usize> {
        self.locks.iter().rposition(|lock| lock.ranks.start < rank && rank < lock.ranks.end)
    }

    /// The ranks of the region behind a lock, or before all.
    fn spans(&self, owner: Option<usize>) -> Vec<Range<usize>> {
        let whole = owner.map_or(0..self.survey.order.len(), |lock| self.locks[lock].ranks.clone());
        let (mut spans, mut start) = (Vec::new(), whole.start);
        for inner in self.locks.iter().filter(|lock| self.owner(lock.ranks.start) == owner) {
            spans.push(start..inner.ranks.start);
            start = inner.ranks.end;
        }
        spans.push(start..whole.end);
        spans
    }

    fn have_room(&self) -> bool {
        (0..self.locks.len()).map(Some).chain([None]).all(|owner| {
            let (spans, room) = (self.spans(owner), &self.survey.room);
            spans.iter().map(|span| (room[span.end] - room[span.start]) as usize).sum::<usize>()
                >= LEAST_ROOM + spans.len()
        })
    }

    fn cells(&self, owner: Option<usize>) -> impl Iterator<Item = usize> {
        self.spans(owner)
            .into_iter()
            .flat_map(|span| &self.survey.order[span])
            .map(|&cell| cell as usize)
    }

    pub fn before(&self, lock: usize) -> impl Iterator<Item = usize> {
        self.cells(self.owner(self.locks[lock].ranks.start))
    }

    pub fn behind(&self, lock: usize) -> impl Iterator<Item = usize> {
        self.cells(Some(lock))
    }

    /// The locks that do not guard `exit`.
    pub fn sidetracks(&self, exit: usize) -> impl Iterator<Item = usize> {
        (0..self.locks.len()).filter(move |&lock| {
            !self.locks[lock].ranks.contains(&(self.survey.ranks[exit] as usize))
        })
    }
}
