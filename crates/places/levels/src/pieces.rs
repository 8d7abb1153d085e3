//! Levels put together from given rooms, door to door.

use crate::rooms::too_small;
use crate::{Space, Tile};
use landwright_core::Result;
use landwright_formats::{Blueprint, Doorway};
use std::collections::{BTreeMap, VecDeque};

/// Fresh starts, where one jams before it has its rooms.
const ATTEMPTS: usize = 24;

/// Ways to set a piece that are tried at one door.
const MOST_FITTINGS: usize = 96;

type Spot = [i32; 2];

pub struct Pieces {
    /// Each blueprint's number, and each way to lay it.
    layings: Vec<(usize, Blueprint)>,
    count: Option<usize>,
}

/// Tiles and rooms that are not yet dug.
#[derive(Default)]
struct Layout {
    tiles: Vec<Tile>,
    /// Each one's blueprint, and a cell of it.
    rooms: Vec<(usize, usize)>,
    /// Doors that lead nowhere yet.
    spare: BTreeMap<Spot, Doorway>,
    pending: VecDeque<Spot>,
}

fn sum([x, y]: Spot, [east, south]: Spot) -> Spot {
    [x + east, y + south]
}

fn laid(blueprint: &Blueprint, way: usize) -> Blueprint {
    let turned =
        |[x, y]: Spot| (0..way % 4).fold([if way < 4 { x } else { -x }, y], |[x, y], _| [-y, x]);
    let door =
        |door: &Doorway| Doorway { at: turned(door.at), facing: turned(door.facing), ..*door };
    Blueprint {
        name: None,
        floor: blueprint.floor.iter().copied().map(turned).collect(),
        inner_doors: blueprint.inner_doors.iter().copied().map(turned).collect(),
        doors: blueprint.doors.iter().map(door).collect(),
    }
}

impl Pieces {
    /// Without a `count`, as many are laid as fit.
    pub fn new(blueprints: &[Blueprint], may_turn: bool, count: Option<usize>) -> Self {
        let ways = if may_turn { 8 } else { 1 };
        let layings = blueprints.iter().enumerate().flat_map(|(number, blueprint)| {
            (0..ways).map(move |way| (number, laid(blueprint, way)))
        });
        Self { layings: layings.collect(), count }
    }

    /// Returns the blueprint of each room, and one of its cells.
    pub fn dig(&self, space: &mut Space) -> Result<Vec<(usize, usize)>> {
        let mut best = Layout::default();
        for attempt in 0..ATTEMPTS {
            (space.progress)(attempt as f32 / ATTEMPTS as f32)?;
            let layout = self.attempt(space, attempt == 0);
            if layout.rooms.len() > best.rooms.len() {
                best = layout;
            }
            let is_well_filled =
                || 5 * best.tiles.iter().filter(|tile| tile.is_open()).count() > space.tiles.len();
            if self.count.map_or_else(is_well_filled, |count| best.rooms.len() == count) {
                break;
            }
        }
        if best.rooms.len() < self.count.unwrap_or(1) {
            return Err(too_small(
                space.shape,
                best.rooms.len(),
                self.count,
                "lower `rooms`, or give the pieces more doors that match",
            ));
        }
        space.tiles.copy_from_slice(&best.tiles);
        Ok(best.rooms)
    }

    fn attempt(&self, space: &mut Space, is_centred: bool) -> Layout {
        let mut layout = Layout { tiles: space.tiles.to_vec(), ..Layout::default() };
        for tried in 0..MOST_FITTINGS {
            let (number, piece) = &self.layings[space.dice.below(self.layings.len())];
            let [x, y, _] = space.shape.0.map(|side| if is_centred && tried == 0 { side / 2 } else { space.dice.below(side) } as i32);
            if layout.lay(space, (*number, piece), sum([x, y], piece.floor[0].map(|at| -at))) {
                break;
            }
        }
        // The doors of the pieces, by their kind and the way that they face.
        let mut fittings: BTreeMap<(u8, Spot), Vec<(usize, Spot)>> = BTreeMap::new();
        for (laying, (_, piece)) in self.layings.iter().enumerate() {
            piece.doors.iter().for_each(|door| {
                fittings.entry((door.kind, door.facing)).or_default().push((laying, door.at))
            });
        }
        while let Some(at) =
            layout.pending.pop_front().filter(|_| Some(layout.rooms.len()) != self.count)
        {
            let Some(door) = layout.spare.get(&at) else { continue };
            let Some(choices) = fittings.get_mut(&(door.kind, door.facing.map(|part| -part)))
            else {
                continue;
            };
            for tried in 0..choices.len().min(MOST_FITTINGS) {
                let drawn = tried + space.dice.below(choices.len() - tried);
                choices.swap(tried, drawn);
                let (laying, own) = choices[tried];
                let (number, piece) = &self.layings[laying];
                if layout.lay(space, (*number, piece), sum(at, own.map(|part| -part))) {
                    break;
                }
            }
        }
        layout
    }
}

impl Layout {
    /// Lays a piece if it has a wall all round, and opens each of its doors that meets its match.
    fn lay(&mut self, space: &Space, (number, piece): (usize, &Blueprint), origin: Spot) -> bool {
        let shape = space.shape;
        let cell = |at: Spot| {
            let [x, y] = sum(origin, at).map(|at| at as usize);
            (x < shape.0[0] && y < shape.0[1])
                .then(|| shape.cell([x, y, 0]))
                .filter(|&cell| space.is_free[cell])
        };
        let is_walled =
            |cell: usize| shape.around(cell).chain([cell]).all(|near| !self.tiles[near].is_open());
        if !piece.floor.iter().chain(&piece.inner_doors).all(|&at| cell(at).is_some_and(is_walled))
        {
            return false;
        }
        let matches = |door: &&Doorway| {
            self.spare.get(&sum(origin, door.at)).is_some_and(|other| {
                other.kind == door.kind && sum(other.facing, door.facing) == [0, 0]
            })
        };
        let usable = piece.doors.iter().filter(|door| cell(door.at).is_some());
        let (joined, loose): (Vec<&Doorway>, Vec<_>) = usable.partition(matches);
        for door in &joined {
            self.spare.remove(&sum(origin, door.at));
        }
        for door in loose {
            self.spare.insert(sum(origin, door.at), *door);
            self.pending.push_back(sum(origin, door.at));
        }
        let doors = joined.iter().map(|door| &door.at).chain(&piece.inner_doors);
        doors.filter_map(|&at| cell(at)).for_each(|cell| self.tiles[cell] = Tile::Door);
        piece
            .floor
            .iter()
            .filter_map(|&at| cell(at))
            .for_each(|cell| self.tiles[cell] = Tile::Room);
        self.rooms.extend(cell(piece.floor[0]).map(|cell| (number, cell)));
        true
    }
}
