//! Reads users' rooms, as text or as a Tiled map. Each connected floor is one room.

mod blueprint;
mod text;
mod tiled;

pub use blueprint::{Blueprint, Doorway};

use landwright_core::{Error, Location, Result};
use std::collections::{BTreeMap, BTreeSet};

const MOST_ROOMS: usize = 1000;
const MOST_TILES: usize = 1 << 20;

const SIDES: [[i32; 2]; 4] = [[0, 1], [0, -1], [1, 0], [-1, 0]];

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Wall,
    Floor,
    Door(u8),
}

/// Tiles by their row and column, and the titles by the rows that they stand over.
struct Sheet<'a> {
    marks: BTreeMap<[i32; 2], Mark>,
    titles: BTreeMap<i32, String>,
    /// Whether whatever is not marked counts as wall.
    is_solid: bool,
    locate: Box<dyn Fn([i32; 2]) -> Location + 'a>,
}

fn moved([row, column]: [i32; 2], [down, across]: [i32; 2]) -> [i32; 2] {
    [row + down, column + across]
}

fn too_many_tiles() -> Error {
    let help = "use fewer or smaller ones";
    Error::input(format!("these rooms have more than {MOST_TILES} tiles"), help)
}

/// The end of `name` tells a Tiled map from text.
pub fn read_blueprints(name: &str, text: &str) -> Result<Vec<Blueprint>> {
    let sheet = match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
        "tmj" | "json" => tiled::from_json(name, text),
        "tmx" | "xml" => tiled::from_xml(name, text),
        _ => text::read(name, text),
    };
    sheet.and_then(|sheet| sheet.cut()).map_err(|error| error.at(Location::named(name)))
}

impl Sheet<'_> {
    fn is_floor(&self, at: [i32; 2]) -> bool {
        self.marks.get(&at) == Some(&Mark::Floor)
    }

    fn refuse<T>(&self, at: [i32; 2], message: &str, help: &str) -> Result<T> {
        Err(Error::input(message, help).at((self.locate)(at)))
    }

    fn cut(&self) -> Result<Vec<Blueprint>> {
        let (mut seen, mut rooms) = (BTreeSet::new(), Vec::new());
        for (&at, &mark) in &self.marks {
            if matches!(mark, Mark::Door(_))
                && !SIDES.iter().any(|&side| self.is_floor(moved(at, side)))
            {
                return self.refuse(
                    at,
                    "this door has no floor beside it",
                    "put it in a straight wall, next to a tile of floor",
                );
            }
            if mark == Mark::Floor && seen.insert(at) {
                if rooms.len() == MOST_ROOMS {
                    return self.refuse(
                        at,
                        &format!("there are more than {MOST_ROOMS} rooms"),
                        "use fewer",
                    );
                }
                rooms.push(self.room(at, &mut seen)?);
            }
        }
        if rooms.is_empty() {
            let help = "write `.` for each tile of floor; in Tiled, paint a layer called `floor`";
            return Err(Error::input("there is no room here", help));
        }
        Ok(rooms)
    }

    fn room(&self, first: [i32; 2], seen: &mut BTreeSet<[i32; 2]>) -> Result<Blueprint> {
        let name = self.titles.range(..=first[0]).next_back().map(|(_, title)| title.clone());
        let mut room =
            Blueprint { name, floor: Vec::new(), inner_doors: Vec::new(), doors: Vec::new() };
        let own = |[row, column]: [i32; 2]| [column - first[1], row - first[0]];
        let mut pending = vec![first];
        while let Some(at) = pending.pop() {
            room.floor.push(own(at));
            for side in SIDES {
                let next = moved(at, side);
                match self.marks.get(&next) {
                    Some(Mark::Floor) => pending.extend(seen.insert(next).then_some(next)),
                    Some(&Mark::Door(kind)) => {
                        if [[side[1], side[0]], [-side[1], -side[0]]].iter().any(|&flank| self.is_floor(moved(next, flank))) {
                            return self.refuse(next, "this door has floor at its side", "put it in a straight wall");
                        }
                        let beyond = moved(next, side);
                        if !self.is_floor(beyond) {
                            room.doors.push(Doorway { at: own(next), facing: [side[1], side[0]], kind });
                        } else if seen.insert(next) {
                            room.inner_doors.push(own(next));
                            pending.extend(seen.insert(beyond).then_some(beyond));
                        }
                    }
                    None if !self.is_solid => return self.refuse(at, "this floor has no wall beside it", "close each room with `#`, write `.` for all its floor, and put no spaces between tiles"),
                    _ => {}
                }
            }
        }
        if room.doors.is_empty() {
            return self.refuse(
                first,
                "this room has no door to the outside",
                "write `+` in its wall; in Tiled, paint one on a layer called `doors`",
            );
        }
        Ok(room)
    }
}
