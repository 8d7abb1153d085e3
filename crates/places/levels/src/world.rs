//! Ties a level's tiles to a world's fields.

use crate::{Level, Shape, Tile};
use landwright_core::{Grid, Result};
use landwright_field::{Engine, Field};

pub fn blank(tiles: &Grid, depth: usize, is_solid: bool) -> Result<Level> {
    Level::new(Shape([tiles.rect.width, tiles.rect.height, depth]), is_solid)
}

/// For each tile of a layer, whether `field` is ½ or more.
pub fn over_half(field: &Field, tiles: &Grid, engine: &Engine) -> Result<Vec<bool>> {
    match field.as_constant() {
        Some(value) => Ok(vec![value >= 0.5; tiles.rect.area()]),
        None => {
            Ok(engine.sample([field], tiles)?[0].values.iter().map(|&value| value >= 0.5).collect())
        }
    }
}

/// One floor that is open where `field` is ½ or more.
pub fn open_where(field: &Field, tiles: &Grid, engine: &Engine) -> Result<Level> {
    let mut level = blank(tiles, 1, false)?;
    level.dig((&over_half(field, tiles, engine)?, 0, &|_| Ok(())), |_, space| {
        (0..space.tiles.len()).for_each(|cell| _ = space.open(cell, Tile::Cave));
        Ok(())
    })?;
    Ok(level)
}
