//! Rooms dug from solid rock, and corridors that would rather join an older one than dig their own.

use crate::rooms::{Room, Works, too_small};
use crate::{Space, loops};
use landwright_core::{Result, Sets};
use rstar::RTree;
use rstar::primitives::GeomWithData;

/// Each room is offered a corridor to so many of the nearest.
const NEAREST: usize = 5;

/// Places that are tried for each room that could fit.
const TRIES: usize = 12;

#[derive(Clone, Copy)]
pub struct Tunnels {
    /// Without it, rooms are added until they have `cover`.
    pub count: Option<usize>,
    pub cover: f64,
    /// The least and greatest side of a room.
    pub sides: [usize; 2],
    /// The rock between two rooms.
    pub gap: usize,
    /// For each room. One corridor closes each.
    pub loops: f64,
    pub works: Works,
}

/// What was dug.
pub struct Dug {
    pub rooms: Vec<Room>,
    /// Those that were asked for, and those that there was room for.
    pub loops: [usize; 2],
}

impl Tunnels {
    pub fn dig(&self, space: &mut Space) -> Result<Dug> {
        let ([least, most], wanted) = (self.sides, self.count.unwrap_or(1));
        let mut rooms = Vec::new();
        // Where they do not fit, they are tried smaller and closer.
        for (most, gap) in [(most, self.gap), (least.midpoint(most), self.gap), (least, 1)] {
            rooms = self.place(space, most, gap);
            if rooms.len() >= wanted {
                self.works.dig(space, &rooms, &Self::pair(&rooms))?;
                let asked = (self.loops * rooms.len() as f64).round() as usize;
                let closed = loops::dig(space, &rooms, asked, gap)?;
                return Ok(Dug { rooms, loops: [asked, closed] });
            }
        }
        Err(too_small(space.shape, rooms.len(), self.count, "lower `rooms` or `room_size`"))
    }

    fn place(&self, space: &mut Space, most: usize, gap: usize) -> Vec<Room> {
        let (shape, axes, least) = (space.shape, space.shape.axes(), self.sides[0]);
        let spare = |cell: usize| space.is_free[cell] && !space.tiles[cell].is_open();
        let mut is_spare: Vec<bool> = (0..shape.count()).map(spare).collect();
        let mut to_cover = (self.cover * is_spare.iter().filter(|&&is| is).count() as f64) as usize;
        let smallest = [0, 1, 2].map(|axis| if axis < axes { least } else { 1 });
        let dice = &mut space.dice;
        let mut thrown = || {
            let size = [0, 1, 2].map(|axis| match axis < axes {
                true => {
                    least + dice.below(if axis < 2 { most - least } else { (most - least) / 3 } + 1)
                }
                false => 1,
            });
            Room { low: shape.0.map(|side| dice.below(side)), size }
        };
        let throws = TRIES * shape.count() / smallest.iter().product::<usize>();
        // A number that was asked for is worth a search of every place.
        let swept = (0..shape.count()).map(|cell| Room { low: shape.place(cell), size: smallest });
        let mut rooms = Vec::new();
        for (tried, room) in (0..throws).map(|_| thrown()).chain(swept).enumerate() {
            let has_enough = !rooms.is_empty() && (to_cover == 0 || tried >= throws);
            if self.count.map_or(has_enough, |count| rooms.len() >= count) {
                break;
            }
            let far = [0, 1, 2].map(|axis| room.low[axis] + room.size[axis] - 1);
            let fits = (0..3).all(|axis| far[axis] < shape.0[axis])
                && is_spare[shape.cell(far)]
                && room.cells(shape).all(|cell| is_spare[cell])
                && room.padded(1, shape).cells(shape).all(|cell| !space.tiles[cell].is_open());
            if fits {
                room.padded(gap, shape).cells(shape).for_each(|cell| is_spare[cell] = false);
                to_cover = to_cover.saturating_sub(room.size.iter().product());
                rooms.push(room);
            }
        }
        rooms
    }

    /// Kruskal's spanning tree.
    fn pair(rooms: &[Room]) -> Vec<[usize; 2]> {
        let middles: Vec<[i64; 3]> =
            rooms.iter().map(|room| room.middle().map(|at| at as i64)).collect();
        let tree = RTree::bulk_load(
            middles.iter().zip(0..).map(|(&at, room)| GeomWithData::new(at, room)).collect(),
        );
        let mut links: Vec<(i64, [usize; 2])> = Vec::new();
        for (room, middle) in middles.iter().enumerate() {
            let near = tree.nearest_neighbor_iter_with_distance_2(middle).skip(1).take(NEAREST);
            links.extend(
                near.map(|(other, far)| (far, [room.min(other.data), room.max(other.data)])),
            );
        }
        links.sort_unstable();
        links.dedup();
        let mut sets = Sets::new(rooms.len());
        let mut pairs: Vec<_> =
            links.into_iter().map(|(_, pair)| pair).filter(|&[a, b]| sets.join(a, b)).collect();
        // Clusters that lie far apart.
        pairs.extend(
            (1..rooms.len()).map(|room| [room - 1, room]).filter(|&[a, b]| sets.join(a, b)),
        );
        pairs
    }
}
