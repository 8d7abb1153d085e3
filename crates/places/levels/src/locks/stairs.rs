//! Stairs that stand at one place on two floors.

use super::distances::Distances;
use crate::{Kind, Level, Tile};

/// Each flight lies far from where one arrives, in a room on both floors if it can.
pub fn build(level: &mut Level, flights: usize) {
    let (area, mut away) = (level.shape.flat().count(), Distances::new(level));
    away.add(level, level.things[0].cell);
    for floor in 0..level.shape.0[2] - 1 {
        for flight in 0..flights {
            let cells = || floor * area..(floor + 1) * area;
            let lands = |cell: usize, least: u8| {
                ![Tile::Rock, Tile::Door].contains(&level.tiles[cell + area])
                    && level.roominess(cell + area) >= least
            };
            let over_floor = [2, 1, 0].into_iter().find_map(|least| {
                level.best_spot(
                    cells().filter(|&cell| lands(cell, least) && level.roominess(cell) >= least),
                    &away,
                )
            });
            // Only the first flight is worth digging for.
            let Some(top) =
                over_floor.or_else(|| level.best_spot(cells().filter(|_| flight == 0), &away))
            else {
                break;
            };
            dig_landing(level, top + area);
            for (kind, cell) in [(Kind::StairsDown, top), (Kind::StairsUp, top + area)] {
                level.put(kind, cell, None);
                away.add(level, cell);
            }
        }
    }
}

/// Opens a tile, and a corridor from it to the nearest floor.
fn dig_landing(level: &mut Level, landing: usize) {
    let (shape, area) = (level.shape, level.shape.flat().count());
    if level.tiles[landing] == Tile::Door {
        level.tiles[landing] = Tile::Corridor;
    }
    let mut place = shape.place(landing);
    let apart = |other: &[usize; 3]| other[0].abs_diff(place[0]) + other[1].abs_diff(place[1]);
    let floor =
        (place[2] * area..(place[2] + 1) * area).filter(|&cell| level.tiles[cell].is_open());
    let goal = floor.map(|cell| shape.place(cell)).min_by_key(apart).expect("each floor has tiles");
    while place != goal {
        let cell = shape.cell(place);
        level.tiles[cell] = Tile::Corridor;
        for side in shape.flat().sides(cell) {
            if level.tiles[side] == Tile::Door {
                level.tiles[side] = Tile::Corridor;
            }
        }
        let axis = usize::from(place[0] == goal[0]);
        place[axis] = if place[axis] < goal[axis] { place[axis] + 1 } else { place[axis] - 1 };
    }
}
