//! A level as floors and walls that face into it, so that one sees in from outside.

use super::FloorPlan;
use landwright_core::{Error, Result};
use landwright_formats::model::Part;
use landwright_levels::{Kind, Level};
use landwright_models::linear;

const MOST_TILES: usize = 1 << 22;

/// In tiles: the height of a floor's walls, and from one floor to the next.
const WALL: f32 = 2.0;
const STOREY: f32 = 3.0;

const STONE: [u8; 4] = [140, 128, 112, 255];

fn colour(level: &Level, cell: usize) -> [u8; 4] {
    match level.things.iter().find(|thing| thing.cell == cell).map(|thing| thing.kind) {
        Some(Kind::Entrance) => [63, 122, 74, 255],
        Some(Kind::Exit | Kind::StairsUp | Kind::StairsDown) => [53, 96, 143, 255],
        Some(Kind::Lock) => [168, 50, 31, 255],
        Some(Kind::Key | Kind::Treasure) => [226, 174, 58, 255],
        None => level.colour(cell),
    }
}

/// A part for each floor, in metres around the middle of the first, with x east, y up and z south.
pub fn parts(plan: &FloorPlan) -> Result<Vec<Part>> {
    let (level, tile_m) = (plan.level, plan.tile_m as f32);
    if plan.rect.area() * plan.floors() > MOST_TILES {
        let help = format!("ask for a --window of at most {MOST_TILES} tiles on all floors");
        return Err(Error::input("this level is too large for a model", help));
    }
    let mut parts: Vec<Part> = Vec::new();
    for floor in 0..plan.floors() {
        if floor == 0 || !level.is_solid {
            parts.push(Part { name: format!("floor_{}", floor + 1), ..Part::default() });
        }
        let part = parts.last_mut().expect("there is one");
        let (size, drop) =
            if level.is_solid { ([1.0; 3], 1.0) } else { ([1.0, WALL, 1.0], STOREY) };
        for cell in plan.cells(floor).filter(|&cell| level.tiles[cell].is_open()) {
            let [x, y] = plan.place(cell).map(|at| at as f32);
            let low = [
                x - 0.5 * plan.rect.width as f32,
                -drop * floor as f32,
                y - 0.5 * plan.rect.height as f32,
            ];
            // By the order of a tile's sides: each one's axis, and whether it lies at the far end of that.
            let faces = [(0, false), (0, true), (2, false), (2, true), (1, true), (1, false)];
            let walled = level
                .space_shape()
                .sides(cell)
                .zip(faces)
                .filter(|&(side, _)| !level.tiles[side].is_open())
                .map(|(_, face)| face);
            for (axis, is_far) in walled.chain((!level.is_solid).then_some(faces[5])) {
                let [u, v] = if is_far { [2, 1] } else { [1, 2] }.map(|step| (axis + step) % 3);
                let first = part.positions.len() as u32;
                for [along, up] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
                    let (mut corner, mut normal) = ([0.0; 3], [0.0; 3]);
                    (corner[axis], corner[u], corner[v], normal[axis]) =
                        (f32::from(is_far), along, up, if is_far { -1.0 } else { 1.0 });
                    part.positions.push(
                        [0, 1, 2].map(|axis| (low[axis] + corner[axis] * size[axis]) * tile_m),
                    );
                    part.normals.push(normal);
                }
                let [red, green, blue, _] =
                    if (axis, is_far) == faces[5] { colour(level, cell) } else { STONE }
                        .map(|channel| f32::from(channel) / 255.0);
                part.colours.extend([linear([red, green, blue]); 4]);
                part.triangles.extend(
                    [[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)),
                );
            }
        }
    }
    Ok(parts)
}
