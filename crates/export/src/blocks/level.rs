//! A level as voxels: one for each tile of a solid level, and a storey of them for each of a floor.

use super::{Limits, Placing, filled, kinds};
use crate::session::Session;
use landwright_cartography::level::FloorPlan;
use landwright_core::{Grid, Result};
use landwright_formats::voxels::{Block, Voxels};
use landwright_levels::{Kind, Tile};
use std::collections::BTreeMap;

/// A slab, which is the roof of the floor below, and the air over it.
const STOREY: usize = 4;

/// Each one's name, colour and block. The classes follow them.
const FIXED: [(&str, u32, &str); 14] = [
    ("wall", 0x6e655b, "stone"),
    ("cave", 0xb3a488, "cobblestone"),
    ("room", 0xddd6c4, "polished_andesite"),
    ("corridor", 0xbdb5a2, "stone_bricks"),
    ("entrance", 0x3f7a4a, "emerald_block"),
    ("exit", 0x35608f, "lapis_block"),
    ("lock", 0xa8321f, "red_concrete"),
    ("key", 0xe2ae3a, "gold_block"),
    ("treasure", 0xc98f2a, "chest"),
    ("stairs", 0xc9b067, "scaffolding[distance=0]"),
    ("door_south", 0xa9773f, "oak_door[facing=south,half=lower]"),
    ("door_south_top", 0xa9773f, "oak_door[facing=south,half=upper]"),
    ("door_east", 0xa9773f, "oak_door[facing=east,half=lower]"),
    ("door_east_top", 0xa9773f, "oak_door[facing=east,half=upper]"),
];

const WALL: u8 = 1;
const TREASURE: u8 = 9;
const STAIRS: u8 = 10;
const DOOR: u8 = 11;

pub fn of_level(session: &Session, view: &Grid, limits: &Limits) -> Result<(Voxels, Placing)> {
    let (level, tiles) = session.land.level()?;
    let plan = FloorPlan::new(&level, &tiles, view)?;
    let storey = if level.is_solid { 1 } else { STOREY };
    let size = [plan.rect.width, plan.rect.height, storey * plan.floors()];
    limits.check(size)?;
    let things: BTreeMap<usize, Kind> =
        level.things.iter().map(|thing| (thing.cell, thing.kind)).collect();
    let cells = filled(size, |[x, y, z]| {
        let cell = level.shape.cell([
            plan.rect.x as usize + x,
            plan.rect.y as usize + y,
            plan.floors() - 1 - z / storey,
        ]);
        let up = z % storey;
        let class = level
            .classes
            .get(cell)
            .filter(|&&class| class > 0)
            .map(|class| FIXED.len() as u8 + class);
        match (level.tiles[cell], things.get(&cell), up) {
            (Tile::Rock, ..) => class.unwrap_or(WALL),
            _ if level.is_solid => 0,
            (_, Some(Kind::StairsDown), 0) | (_, Some(Kind::StairsUp), 1..) => STAIRS,
            (_, Some(Kind::Treasure), 1) => TREASURE,
            (Tile::Door, _, 1 | 2) => {
                DOOR + 2 * u8::from(level.narrows(cell) == Some(true)) + up as u8 - 1
            }
            (Tile::Door, _, 3) => WALL,
            (.., 1..) => 0,
            (_, Some(Kind::Entrance), _) => 5,
            (_, Some(Kind::Exit), _) => 6,
            (_, Some(Kind::Lock), _) => 7,
            (_, Some(Kind::Key), _) => 8,
            (Tile::Cave, ..) => class.unwrap_or(2),
            (Tile::Room, ..) => class.unwrap_or(3),
            _ => class.unwrap_or(4),
        }
    });
    let fixed = FIXED.map(|(name, rgb, state)| Block {
        name: name.into(),
        colour: kinds::opaque(rgb),
        state: format!("minecraft:{state}"),
    });
    let blocks = fixed
        .into_iter()
        .chain(level.legend.iter().map(|class| kinds::block(&class.name, class.colour)))
        .collect();
    Ok((Voxels { size, blocks, cells }, Placing { voxel_m: [plan.tile_m; 2], sea_level: None }))
}
