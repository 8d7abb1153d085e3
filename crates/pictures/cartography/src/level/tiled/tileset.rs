//! The picture of the tiles that a Tiled map names.

use super::{COLUMNS, FIXED, FloorPlan, SIDE};
use crate::level::signs::{self, FLOOR, GRID, INK, TILE};
use crate::print::Picture;
use crate::svg::{add, hex};
use landwright_core::Result;
use landwright_levels::Kind;
use strum::VariantArray;

impl FloorPlan<'_> {
    /// The bytes of a PNG.
    pub fn tileset(&self) -> Result<Vec<u8>> {
        let mut out = format!("<defs>{}</defs>\n", signs::definitions());
        let things = FIXED.len() + Kind::VARIANTS.len();
        for (index, name) in self.tile_names().iter().enumerate() {
            let corner = [index % COLUMNS, index / COLUMNS].map(|at| at as f64);
            let [x, y] = corner.map(|at| at * TILE);
            let mut square = |paint: &str, inset: f64| {
                add!(
                    &mut out,
                    "<rect x=\"{}\" y=\"{}\" width=\"{2}\" height=\"{2}\" {paint}/>\n",
                    x + inset,
                    y + inset,
                    TILE - 2.0 * inset
                )
            };
            match index {
                0..4 => {
                    let [line, fill] = [
                        ["#c4b597", "#d9cbad"],
                        [GRID, FLOOR],
                        ["#b5ae9e", "#dfd8c6"],
                        [INK, "#5b4f42"],
                    ][index];
                    square(&format!(r#"fill="{line}""#), 0.0);
                    square(&format!(r#"fill="{fill}""#), 1.25);
                }
                _ if index >= things => square(
                    &format!(
                        r#"fill="{}" fill-opacity="0.7""#,
                        hex(self.level.legend[index - things].colour)
                    ),
                    0.0,
                ),
                _ => signs::place(
                    &mut out,
                    name,
                    corner.map(|at| at + 0.5),
                    index < FIXED.len() && index % 2 == 1,
                ),
            }
        }
        Picture::new(
            [0.0; 2],
            self.tileset_size().map(|side| side as f64 * TILE),
            [out, String::new()],
            &Self::fonts(),
        )
        .png(SIDE as f64 / TILE)
    }
}
