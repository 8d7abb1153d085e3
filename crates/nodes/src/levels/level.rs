//! `level`: a level from a field, or from two levels and a mask.

use super::{Canvas, over_half};
use crate::prelude::*;
use landwright_levels::Tile;

level_node! {
    /// Opens a level's tiles wherever a field passes a threshold, which turns noise into caverns, or mixes two levels.
    ///
    /// On each floor or layer, the formula's `z` is the height of that one: 0 for the first, and a tile less for
    /// each below it. So a noise with `z = "z"` gives caverns in 3D. See docs/levels.md.
    pub struct FromField("level") {
        canvas: Canvas,
        /// Tiles are open where this is over `threshold`, and rock elsewhere.
        open: Option<Field>,
        /// The value that `open` must pass.
        threshold: f32 = 0,
        /// A level of the same size to take the tiles from, in place of `open`.
        other: Option<Levels>,
        /// Only tiles where this is ½ or more may change.
        mask: Field = 1 => hard(0, 1),
    }
    example r#"
        [world]
        tiles = [48, 36]

        [nodes]
        lumps = { op = "simplex", wavelength = 22, octaves = 3 }
        cavern = { op = "level", open = "lumps" }

        [outputs]
        level = "cavern"
    "#
}

impl FromField {
    fn build(self, cx: &Context) -> Result<Levels> {
        let (mut level, tiles) = (self.canvas.open(cx)?, cx.frame.tiles());
        let source: Vec<Tile> = match (&self.open, &self.other) {
            (Some(_), Some(_)) => {
                let message = "the tiles can come from only one of `open` and `other`";
                return Err(cx.invalid("other", message, "remove one"));
            }
            (None, None) => level.tiles.clone(),
            (Some(open), None) => {
                let mut source = Vec::new();
                for layer in 0..level.shape.0[2] {
                    cx.progress(layer as f32 / level.shape.0[2] as f32)?;
                    let [values] = cx.engine.sample(
                        [&open.at_height(0.0 - (layer as f64 * tiles.spacing_m()) as f32)],
                        &tiles,
                    )?;
                    source.extend(values.values.iter().map(|&value| {
                        if value > self.threshold { Tile::Cave } else { Tile::Rock }
                    }));
                }
                source
            }
            (None, Some(other)) => match other.unlocked(cx.engine)? {
                other if (other.shape, other.is_solid) == (level.shape, level.is_solid) => {
                    other.tiles
                }
                _ => {
                    let message = "the two levels differ in their `floors` or `layers`";
                    return Err(cx.invalid("other", message, "give both the same"));
                }
            },
        };
        level.dig(
            (&over_half(&self.mask, &tiles, cx.engine)?, 0, &|_| Ok(())),
            |floor, space| {
                let own = space
                    .tiles
                    .iter_mut()
                    .zip(&source[floor * space.shape.count()..])
                    .zip(space.is_free);
                own.filter(|(_, is_free)| **is_free).for_each(|((tile, new), _)| *tile = *new);
                Ok(())
            },
        )?;
        Ok(Levels::of(level, cx))
    }
}
