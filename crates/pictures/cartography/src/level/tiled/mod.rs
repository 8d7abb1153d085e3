//! A level for the editor Tiled: its layers and its tiles' numbers, which both of its formats share.

mod tileset;
mod tmj;
mod tmx;

use super::FloorPlan;
use landwright_levels::{Kind, Thing, Tile};
use strum::VariantArray;

/// Pixels along a tile, and tiles along a row of the tileset.
const SIDE: usize = 32;
const COLUMNS: usize = 16;

const BACKGROUND: &str = "#1c1814";

/// The first tiles of the set. The things follow, and then the classes.
const FIXED: [&str; 8] = ["cave", "room", "corridor", "wall", "door", "door", "lock", "lock"];
const WALL: u16 = 4;
const DOOR: u16 = 5;
const LOCK: u16 = 7;

enum Content<'a> {
    Tiles(Vec<u16>),
    Things(Vec<&'a Thing>),
}

struct Layer<'a> {
    name: String,
    is_visible: bool,
    content: Content<'a>,
}

fn gid(kind: Kind) -> usize {
    FIXED.len() + 1 + kind as usize
}

impl FloorPlan<'_> {
    fn tile_names(&self) -> Vec<String> {
        let things = Kind::VARIANTS.iter().map(Kind::to_string);
        FIXED
            .map(String::from)
            .into_iter()
            .chain(things)
            .chain(self.level.legend.iter().map(|class| class.name.clone()))
            .collect()
    }

    fn tileset_size(&self) -> [usize; 2] {
        [COLUMNS, self.tile_names().len().div_ceil(COLUMNS)]
    }

    /// Those of each further floor are hidden, and have its number after their names.
    fn layers(&self) -> impl Iterator<Item = Layer<'_>> {
        let level = self.level;
        (0..self.floors()).flat_map(move |floor| {
            let tiles =
                |gid: &dyn Fn(usize) -> u16| Content::Tiles(self.cells(floor).map(gid).collect());
            let ground = tiles(&|cell| match level.tiles[cell] {
                Tile::Rock => 0,
                Tile::Cave => 1,
                Tile::Room => 2,
                Tile::Corridor | Tile::Door => 3,
            });
            let (own, area, row) =
                (level.layer(floor), level.shape.flat().count(), level.shape.0[0]);
            // The outermost tiles are rock, so a neighbour that wraps to the next row is rock too.
            let is_open = |cell: usize| own.get(cell).is_some_and(|tile| tile.is_open());
            let is_near_floor = |cell: usize| {
                [cell.wrapping_sub(row), cell, cell + row].into_iter().any(|at| {
                    is_open(at.wrapping_sub(1)) || is_open(at) || is_open(at.wrapping_add(1))
                })
            };
            let walls = tiles(&|cell| {
                WALL * u16::from(!level.tiles[cell].is_open() && is_near_floor(cell - floor * area))
            });
            let is_locked = |cell: usize| level.things.iter().any(|thing| thing.cell == cell);
            let doors = tiles(&|cell| match level.tiles[cell] {
                Tile::Door => {
                    u16::from(level.narrows(cell) == Some(true))
                        + if is_locked(cell) { LOCK } else { DOOR }
                }
                _ => 0,
            });
            let first = (FIXED.len() + Kind::VARIANTS.len()) as u16;
            let regions = level.legend.first().map(|_| {
                (
                    "regions",
                    tiles(&|cell| {
                        if level.classes[cell] == 0 {
                            0
                        } else {
                            first + u16::from(level.classes[cell])
                        }
                    }),
                )
            });
            let all = [("floor", ground), ("walls", walls)].into_iter().chain(regions).chain([
                ("doors", doors),
                ("things", Content::Things(self.things(floor).collect())),
            ]);
            all.map(move |(name, content)| Layer {
                name: if floor == 0 { name.into() } else { format!("{name}_{}", floor + 1) },
                is_visible: floor == 0,
                content,
            })
        })
    }

    fn rows(&self, gids: &[u16]) -> String {
        let mut text = String::with_capacity(2 * gids.len() + self.rect.height);
        for row in gids.chunks(self.rect.width) {
            text.push('\n');
            for &gid in row {
                match char::from_digit(gid.into(), 10) {
                    Some(digit) => text.push(digit),
                    None => text += &gid.to_string(),
                }
                text.push(',');
            }
        }
        text.pop();
        text + "\n"
    }

    /// A thing is a tile, which hangs from its lower left corner. A lock only marks the door that is drawn there.
    fn object(&self, thing: &Thing) -> (Option<usize>, [i64; 2]) {
        let [x, y] = self.place(thing.cell);
        let gid = Some(gid(thing.kind)).filter(|_| thing.kind != Kind::Lock);
        (gid, [x, y + i64::from(gid.is_some())].map(|at| at * SIDE as i64))
    }
}
