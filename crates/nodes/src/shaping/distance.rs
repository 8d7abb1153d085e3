//! `distance`: the exact distance to a mask or to paths.

use crate::shared::Whole;
use landwright_core::maths::{clamp, max, min};
use landwright_core::{Grid, Paths, Raster, Result};
use landwright_field::{Field, Resampling};
use landwright_graph::{Build, Context, Lines, node};
use landwright_terrain::distance::to_marked;

node! {
    /// The distance to the nearest part of a mask, or to the nearest path.
    ///
    /// It is true to half a cell of this node's own lattice. With nothing to measure to, it is the
    /// world's diagonal.
    pub struct Distance("distance", Global("use `blur` on the mask, which fades with distance from it")) {
        /// Distance is measured to where this is ½ or more.
        input: Option<Field>,
        /// Distance is measured to these.
        paths: Option<Lines>,
        /// Makes it negative inside the mask, by the distance to the outside.
        signed: bool = false,
        whole: Whole,
    }
    outputs {
        /// Metres.
        value: Field,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 400

        [nodes.inland]
        op = "distance"
        input = "hills < 0"

        [outputs]
        inland = "inland"
    "#
}

impl Build for Distance {
    type Output = Field;

    fn build(self, cx: &Context) -> Result<Field> {
        if self.input.is_none() && self.paths.is_none() {
            return Err(cx.invalid(
                "input",
                "`distance` has nothing to measure to",
                "give it an `input`, `paths` or both",
            ));
        }
        let (grid, distances) = cx.shared(|| self.measure(cx))?;
        Ok(Field::layer(cx.layer(grid, distances, Resampling::Smooth)))
    }
}

impl Distance {
    fn measure(self, cx: &Context) -> Result<(Grid, Raster)> {
        let (grid, mask) = self.whole.sample(&self.input.unwrap_or(0.0.into()), cx)?;
        let (width, height, cell_m) = (mask.width, mask.height, grid.spacing_m() as f32);
        let is_inside: Vec<bool> = mask.values.iter().map(|&value| value >= 0.5).collect();
        let outside = to_marked(width, height, &is_inside);
        // A mask has no edge where its data ends.
        let is_outside = || Vec::from_iter(mask.values.iter().map(|&value| value < 0.5));
        let inside = self.signed.then(|| to_marked(width, height, &is_outside()));
        let paths = self.paths.map(|paths| paths.near(&grid, 0.0, cx.engine)).transpose()?;
        let to_paths = paths.map(|paths| to_marked(width, height, &cells_on(&paths, &grid)));
        let diagonal = libm::hypotf(width as f32, height as f32);
        // A mask's edge lies between two cells.
        let distances = Raster::from_fn(width, height, |x, y| {
            let to_mask = match &inside {
                Some(inside) if outside.at(x, y) == 0.0 => 0.5 - inside.at(x, y),
                _ => max(outside.at(x, y) - 0.5, 0.0),
            };
            let nearest =
                to_paths.as_ref().map_or(to_mask, |to_paths| min(to_mask, to_paths.at(x, y)));
            clamp(nearest, -diagonal, diagonal) * cell_m
        });
        Ok((grid, distances))
    }
}

/// Marks the cells whose centres lie within half a cell of a path.
fn cells_on(paths: &Paths, grid: &Grid) -> Vec<bool> {
    let (mut marks, half_cell_m) = (vec![false; grid.rect.area()], 0.501 * grid.spacing_m());
    for segment in paths.0.iter().flat_map(|path| path.segments()) {
        for (cell, centre_m) in segment.cells(grid, half_cell_m) {
            marks[cell] |= segment.nearest(centre_m).1 <= half_cell_m;
        }
    }
    marks
}
