//! Tiles, and the things that stand on them.

use crate::Shape;
use crate::stock::Story;
use crate::themed::Theme;
use landwright_core::hash::{self, Dice};
use landwright_core::{Class, Error, Result};
use rayon::prelude::*;

/// In all the floors of a level.
pub const MOST_TILES: usize = 1 << 26;

/// All but rock can be walked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Tile {
    Rock,
    Cave,
    Room,
    Corridor,
    Door,
}

impl Tile {
    #[inline]
    pub fn is_open(self) -> bool {
        self != Self::Rock
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Entrance,
    Exit,
    StairsUp,
    StairsDown,
    Lock,
    Key,
    Treasure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thing {
    pub kind: Kind,
    pub cell: usize,
    /// From 1, for a lock and its key.
    pub number: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub shape: Shape,
    /// Whether its layers are one solid, and not floors that only stairs join.
    pub is_solid: bool,
    pub tiles: Vec<Tile>,
    /// For each tile, its place in the legend counted from 1, or 0. It is empty without a legend.
    pub classes: Vec<u8>,
    pub legend: Vec<Class>,
    pub things: Vec<Thing>,
    /// The names of rooms, each with one of its cells.
    pub names: Vec<(usize, String)>,
    pub title: Option<String>,
    /// What it was dug for.
    pub theme: Option<Theme>,
    /// The tiles where its layout has the way in and the way out.
    pub ends: [Option<usize>; 2],
    /// Once it is stocked, the number of each tile's room from 1, or 0.
    pub chambers: Vec<u32>,
    pub story: Option<Story>,
}

/// Is told the share that is done, and fails if the work is to stop.
pub type Progress<'a> = &'a (dyn Fn(f32) -> Result<()> + Sync);

/// What one method digs in.
pub struct Space<'a> {
    pub shape: Shape,
    pub tiles: &'a mut [Tile],
    /// Whether each may change. None of the outermost may.
    pub is_free: &'a [bool],
    pub dice: Dice,
    pub progress: Progress<'a>,
}

impl Level {
    /// Solid rock. It is refused if it has no inside, or is past the limit.
    pub fn new(shape: Shape, is_solid: bool) -> Result<Self> {
        if shape.0.iter().map(|&side| side as u128).product::<u128>() > MOST_TILES as u128 {
            return Err(Error::input(
                format!("a level of {shape} is too large"),
                format!("lower `tiles` under [world], to at most {MOST_TILES} on all floors"),
            ));
        }
        if shape.0[..2 + usize::from(is_solid)].iter().any(|&side| side < 3) {
            return Err(Error::input(
                format!("a level of {shape} is too small for anything but its outer walls"),
                "raise `tiles` under [world]",
            ));
        }
        let (tiles, title) = (vec![Tile::Rock; shape.count()], None);
        let (classes, legend, things, names, theme, ends, chambers, story) = Default::default();
        Ok(Self {
            shape,
            is_solid,
            tiles,
            classes,
            legend,
            things,
            names,
            title,
            theme,
            ends,
            chambers,
            story,
        })
    }

    /// That of each of its spaces.
    pub fn space_shape(&self) -> Shape {
        if self.is_solid { self.shape } else { self.shape.flat() }
    }

    /// The tiles of one floor, or of one layer.
    pub fn layer(&self, layer: usize) -> &[Tile] {
        let area = self.shape.flat().count();
        &self.tiles[layer * area..][..area]
    }

    /// Runs `work` on each space, which it may change where `is_free`. That has one item for each tile of a layer.
    pub fn dig<T: Send>(
        &mut self,
        (is_free, seed, progress): (&[bool], u64, Progress),
        work: impl Fn(usize, &mut Space) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let shape = self.space_shape();
        let is_free: Vec<bool> = (0..shape.count())
            .into_par_iter()
            .map(|cell| is_free[cell % is_free.len()] && shape.is_inner(cell))
            .collect();
        let one = |(floor, tiles): (usize, &mut [Tile])| {
            let dice = Dice(hash::derive(seed, floor as u64));
            let mut space = Space { shape, tiles, is_free: &is_free, dice, progress };
            let result = work(floor, &mut space);
            space.unhang_doors();
            result
        };
        // Collected in order, so that the first floor's error is the one that is told.
        let results: Vec<_> =
            self.tiles.par_chunks_mut(shape.count()).enumerate().map(one).collect();
        results.into_iter().collect()
    }

    /// A flat colour for a tile, by its class or its kind.
    pub fn colour(&self, cell: usize) -> [u8; 4] {
        match (self.classes.get(cell), self.tiles[cell]) {
            (Some(&class @ 1..), _) => self.legend[usize::from(class) - 1].colour,
            (_, Tile::Rock) => [42, 34, 27, 255],
            (_, Tile::Door) => [169, 119, 63, 255],
            (_, Tile::Room) => [240, 234, 220, 255],
            (_, Tile::Cave | Tile::Corridor) => [208, 196, 171, 255],
        }
    }

    /// Whether a way runs from west to east through this tile, if it is one tile wide and straight.
    pub fn narrows(&self, cell: usize) -> Option<bool> {
        narrows(self.shape, &self.tiles, cell)
    }
}

fn narrows(shape: Shape, tiles: &[Tile], cell: usize) -> Option<bool> {
    let row = shape.0[0];
    match [cell - 1, cell + 1, cell - row, cell + row].map(|side| tiles[side].is_open()) {
        [true, true, false, false] => Some(true),
        [false, false, true, true] => Some(false),
        _ => None,
    }
}

impl Space<'_> {
    /// Opens a tile, unless it is open already or may not change. Returns whether it did.
    #[inline]
    pub fn open(&mut self, cell: usize, tile: Tile) -> bool {
        let opens = self.is_free[cell] && !self.tiles[cell].is_open();
        if opens {
            self.tiles[cell] = tile;
        }
        opens
    }

    pub fn free_cells(&self) -> Vec<u32> {
        (0..).zip(self.is_free).filter(|&(_, &is_free)| is_free).map(|(cell, _)| cell).collect()
    }

    /// A door that has lost a wall beside it is no door.
    fn unhang_doors(&mut self) {
        for cell in 0..self.tiles.len() {
            if self.tiles[cell] == Tile::Door && narrows(self.shape, self.tiles, cell).is_none() {
                self.tiles[cell] = Tile::Corridor;
            }
        }
    }
}
