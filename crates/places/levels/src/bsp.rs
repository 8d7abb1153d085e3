//! Rooms in the leaves of a binary space partition (Fuchs, Kedem and Naylor 1980).

use crate::Space;
use crate::rooms::{Room, Works, too_small};
use landwright_core::Result;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A room of 3 and its two walls.
pub const LEAST_PART: usize = 5;

/// A part's side where nothing else stops the splitting.
const USUAL_PART: usize = 9;

/// Splitting stops at whichever limit comes first.
#[derive(Clone, Copy)]
pub struct Bsp {
    pub depth: Option<usize>,
    pub count: Option<usize>,
    pub least: Option<usize>,
    /// The least and greatest share of its part that a room spans.
    pub fill: [f64; 2],
    pub works: Works,
}

struct Part {
    bounds: Room,
    depth: usize,
    /// The first of its two halves, and the axis that they lie along.
    halves: Option<(usize, usize)>,
    room: Option<usize>,
    has_rooms: bool,
}

impl Part {
    fn new(bounds: Room, depth: usize) -> Self {
        Self { bounds, depth, halves: None, room: None, has_rooms: false }
    }
}

impl Bsp {
    /// Returns the rooms.
    pub fn dig(&self, space: &mut Space) -> Result<Vec<Room>> {
        let is_limited = self.depth.is_some() || self.count.is_some();
        let least = self.least.unwrap_or(if is_limited { LEAST_PART } else { USUAL_PART });
        let (shape, mend) = (space.shape, "lower `rooms` or `least_size`");
        if shape.0[..shape.axes()].iter().any(|&side| side < least) {
            return Err(too_small(shape, 0, None, mend));
        }
        let (mut parts, mut rooms) = (self.split(space, least), Vec::new());
        let leaves = parts.len().div_ceil(2);
        if self.depth.is_none() && self.least.is_none() && Some(leaves) < self.count {
            return Err(too_small(shape, leaves, self.count, mend));
        }
        let mut pairs = Vec::new();
        // Halves come after their whole, so this joins near rooms before far ones.
        for index in (0..parts.len()).rev() {
            let Some((first, axis)) = parts[index].halves else {
                let room = self.room_in(parts[index].bounds, space);
                if room.cells(shape).all(|cell| space.is_free[cell]) {
                    (parts[index].room, parts[index].has_rooms) = (Some(rooms.len()), true);
                    rooms.push(room);
                }
                continue;
            };
            parts[index].has_rooms = parts[first].has_rooms || parts[first + 1].has_rooms;
            let Room { low, size } = parts[first + 1].bounds;
            let mut gate = [0, 1, 2].map(|axis| low[axis] + space.dice.below(size[axis]));
            gate[axis] = low[axis];
            if let [Some(a), Some(b)] = [first, first + 1].map(|half| room_near(&parts, half, gate))
            {
                pairs.push([a, b]);
            }
        }
        if rooms.is_empty() {
            return Err(too_small(shape, 0, None, mend));
        }
        self.works.dig(space, &rooms, &pairs).map(|()| rooms)
    }

    /// The largest part is split first, across its longest side.
    fn split(&self, space: &mut Space, least: usize) -> Vec<Part> {
        let mut parts = vec![Part::new(Room { low: [0; 3], size: space.shape.0 }, 0)];
        let mut queue = BinaryHeap::from([(0, Reverse(0))]);
        while let Some((_, Reverse(index))) = queue.pop() {
            if self.count.is_some_and(|count| parts.len().div_ceil(2) >= count) {
                break;
            }
            let Part { bounds, depth, .. } = parts[index];
            let axis = (0..space.shape.axes()).max_by_key(|&axis| bounds.size[axis]).unwrap_or(0);
            let side = bounds.size[axis];
            if side < 2 * least || self.depth.is_some_and(|most| depth >= most) {
                continue;
            }
            let cut = (side as f64 * space.dice.within(0.35, 0.65)).round() as usize;
            let (cut, mut halves) = (cut.clamp(least, side - least), [bounds; 2]);
            (halves[0].size[axis], halves[1].size[axis]) = (cut, side - cut);
            halves[1].low[axis] += cut;
            parts[index].halves = Some((parts.len(), axis));
            for half in halves {
                queue.push((half.size.iter().product::<usize>(), Reverse(parts.len())));
                parts.push(Part::new(half, depth + 1));
            }
        }
        parts
    }

    fn room_in(&self, mut room: Room, space: &mut Space) -> Room {
        for axis in 0..space.shape.axes() {
            let inside = room.size[axis] - 2;
            let wish = inside as f64 * space.dice.within(self.fill[0], self.fill[1]);
            room.size[axis] = (wish.round() as usize).clamp(LEAST_PART - 2, inside);
            room.low[axis] += 1 + space.dice.below(inside - room.size[axis] + 1);
        }
        room
    }
}

/// The room of a part's leaf that lies toward `gate`.
fn room_near(parts: &[Part], mut index: usize, gate: [usize; 3]) -> Option<usize> {
    while let Some((first, axis)) = parts[index].halves {
        let near = usize::from(gate[axis] >= parts[first + 1].bounds.low[axis]);
        index = first + if parts[first + near].has_rooms { near } else { 1 - near };
    }
    parts[index].room
}
