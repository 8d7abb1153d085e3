//! Which slots of a floor hold rooms, and which of those are joined.

use super::Manner;
use landwright_core::Sets;
use landwright_core::hash::Dice;

const LEAST_LOOPS: usize = 2;

/// A lock needs a room with one way in. So many slots are tried as such, besides the goal.
const DEAD_ENDS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Rock,
    Crossing,
    Room,
    DeadEnd,
}

/// Slots count east, and then south.
pub struct Scheme {
    pub size: [usize; 2],
    pub slots: Vec<Slot>,
    /// The lesser slot first.
    pub links: Vec<[usize; 2]>,
    pub entry: usize,
    pub goal: usize,
    /// Two that are one hall.
    pub nave: Option<[usize; 2]>,
    is_mirrored: bool,
}

impl Scheme {
    pub fn draw(
        size @ [columns, rows]: [usize; 2],
        manner: Manner,
        loops: f64,
        dice: &mut Dice,
    ) -> Self {
        let (count, is_mirrored) = (columns * rows, manner.is_mirrored);
        let [door, far] = if is_mirrored || manner.has_nave {
            [columns / 2; 2]
        } else {
            [(); 2].map(|()| dice.below(columns))
        };
        let (entry, middle) = (count - columns + door, (rows - 1) / 2 * columns + columns / 2);
        let nave = (manner.has_nave && rows > 3).then_some([middle, middle + columns]);
        let mut scheme = Self {
            size,
            slots: vec![Slot::Room; count],
            links: Vec::new(),
            entry,
            goal: far,
            nave,
            is_mirrored,
        };
        let mut others = Vec::from_iter((0..count).filter(|slot| {
            ![entry, far].contains(slot) && !nave.is_some_and(|nave| nave.contains(slot))
        }));
        dice.shuffle(&mut others);
        scheme.turn(&[far], Slot::DeadEnd, 1);
        scheme.turn(&others, Slot::DeadEnd, DEAD_ENDS);
        scheme.turn(&others, Slot::Rock, (manner.empty * count as f64) as usize);
        scheme.turn(&others, Slot::Crossing, (manner.crossings * count as f64) as usize);
        scheme.join(LEAST_LOOPS.max((loops * count as f64) as usize), dice);
        for slot in 0..count {
            if scheme.slots[slot] == Slot::Crossing
                && scheme.links.iter().filter(|link| link.contains(&slot)).count() < 2
            {
                scheme.slots[slot] = Slot::Room;
            }
        }
        scheme
    }

    fn twin(&self, slot: usize) -> usize {
        let columns = self.size[0];
        if self.is_mirrored { slot - slot % columns + columns - 1 - slot % columns } else { slot }
    }

    /// Whether ways may run through it.
    fn is_open(&self, slot: usize) -> bool {
        matches!(self.slots[slot], Slot::Room | Slot::Crossing)
    }

    fn neighbours(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let (columns, count) = (self.size[0], self.slots.len());
        let east = (0..count)
            .filter(move |slot| slot % columns + 1 < columns)
            .map(|slot| [slot, slot + 1]);
        east.chain((columns..count).map(move |slot| [slot - columns, slot]))
    }

    /// The links that could be the one way into a dead end. On the axis, a way from one side would have its twin.
    fn ways_into(&self, slot: usize) -> Vec<[usize; 2]> {
        let leads = |&[a, b]: &[usize; 2]| {
            let is_single = !self.is_mirrored || self.twin(slot) != slot || b - a > 1;
            (a == slot && self.is_open(b) || b == slot && self.is_open(a)) && is_single
        };
        self.neighbours().filter(leads).collect()
    }

    fn open_links(&self) -> Vec<[usize; 2]> {
        self.neighbours().filter(|link| link.iter().all(|&slot| self.is_open(slot))).collect()
    }

    /// Whether all can still be joined, with loops to choose from.
    fn is_sound(&self) -> bool {
        let (links, count) = (self.open_links(), self.slots.len());
        let mut sets = Sets::new(count);
        let joins = links.iter().filter(|&&[a, b]| sets.join(a, b)).count();
        joins + 1 == (0..count).filter(|&slot| self.is_open(slot)).count()
            && links.len() >= joins + LEAST_LOOPS + usize::from(count > 12)
            && (0..count)
                .all(|slot| self.slots[slot] != Slot::DeadEnd || !self.ways_into(slot).is_empty())
    }

    /// Turns up to so many rooms, each with its twin, into something else.
    fn turn(&mut self, slots: &[usize], into: Slot, most: usize) {
        let mut turned = 0;
        for &slot in slots {
            if turned < most && self.slots[slot] == Slot::Room {
                let twin = self.twin(slot);
                (self.slots[slot], self.slots[twin]) = (into, into);
                match self.is_sound() {
                    true => turned += 1 + usize::from(twin != slot),
                    false => (self.slots[slot], self.slots[twin]) = (Slot::Room, Slot::Room),
                }
            }
        }
    }

    /// Adds a link and its twin.
    fn link(&mut self, link: [usize; 2]) {
        let [a, b] = link.map(|slot| self.twin(slot));
        for link in [link, [a.min(b), a.max(b)]] {
            if !self.links.contains(&link) {
                self.links.push(link);
            }
        }
    }

    /// Kruskal's spanning tree, and then further links until there are so many loops.
    fn join(&mut self, loops: usize, dice: &mut Dice) {
        let (mut all, mut sets) = (self.open_links(), Sets::new(self.slots.len()));
        dice.shuffle(&mut all);
        all.sort_by_key(|&link| Some(link) != self.nave);
        for &link @ [a, b] in &all {
            if sets.join(a, b) {
                sets.join(self.twin(a), self.twin(b));
                self.link(link);
            }
        }
        let open = (0..self.slots.len()).filter(|&slot| self.is_open(slot)).count();
        for link in all {
            if self.links.len() + 1 < open + loops {
                self.link(link);
            }
        }
        for slot in 0..self.slots.len() {
            if self.slots[slot] == Slot::DeadEnd && slot <= self.twin(slot) {
                let ways = self.ways_into(slot);
                self.link(ways[dice.below(ways.len())]);
            }
        }
    }
}
