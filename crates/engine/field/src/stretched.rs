//! Samples whose columns and rows may lie at different spacings.

use crate::{Affine, Engine, Field, resample};
use landwright_core::{Grid, Lattice, Point, Raster, Rect, Result};
use std::sync::Arc;

/// Samples that count from (0, 0) in the north-west.
#[derive(Clone, Copy)]
pub struct StretchedGrid {
    /// Square cells of the wider spacing. Its first sample is this one's.
    grid: Grid,
    /// The spacings of columns and rows, in those cells.
    ratios: [f64; 2],
}

impl StretchedGrid {
    /// The centres of a grid's cells.
    pub fn of(grid: Grid) -> Self {
        Self { grid, ratios: [1.0; 2] }
    }

    /// The corners of so many cells, which span a south-west and a north-east corner.
    pub fn spanning([low, high]: [Point; 2], cells: [usize; 2]) -> Self {
        let steps_m = [0, 1].map(|axis| (high[axis] - low[axis]) / cells[axis] as f64);
        let spacing_m = steps_m[0].max(steps_m[1]);
        let lattice =
            Lattice { origin_m: [low[0] - 0.5 * spacing_m, high[1] + 0.5 * spacing_m], spacing_m };
        // Spacings that differ only by rounding are the same.
        let ratios = steps_m
            .map(|step_m| step_m / spacing_m)
            .map(|ratio| if ratio > 1.0 - 1e-9 { 1.0 } else { ratio });
        Self { grid: Grid { lattice, rect: Rect::sized(cells[0] + 1, cells[1] + 1) }, ratios }
    }

    pub fn rect(&self) -> Rect {
        Rect::sized(self.grid.rect.width, self.grid.rect.height)
    }

    pub fn steps_m(&self) -> [f64; 2] {
        self.ratios.map(|ratio| ratio * self.grid.spacing_m())
    }

    /// Of a fractional column and row.
    pub fn position_m(&self, [column, row]: [f64; 2]) -> Point {
        let Rect { x, y, .. } = self.grid.rect;
        self.grid
            .lattice
            .position([x as f64 + column * self.ratios[0], y as f64 + row * self.ratios[1]])
    }

    /// The inverse of [`Self::position_m`], kept within the samples.
    pub fn index(&self, position_m: Point) -> [f64; 2] {
        let Rect { x, y, width, height } = self.grid.rect;
        let at = self.grid.lattice.index(position_m);
        [(0, x, width), (1, y, height)].map(|(axis, first, count)| {
            ((at[axis] - first as f64) / self.ratios[axis]).clamp(0.0, (count - 1) as f64)
        })
    }

    /// The south-west and the north-east sample.
    pub fn corners_m(&self) -> [Point; 2] {
        let Rect { width, height, .. } = self.grid.rect;
        [[0, height - 1], [width - 1, 0]].map(|sample| self.position_m(sample.map(|at| at as f64)))
    }

    /// A sample does not depend on the rectangle that it is asked for in.
    pub fn sample(
        &self,
        fields: &[Field],
        rect: Rect,
        engine: &Engine,
    ) -> Result<Vec<Arc<Raster>>> {
        let grid = self.grid.with_rect(Rect {
            x: self.grid.rect.x + rect.x,
            y: self.grid.rect.y + rect.y,
            ..rect
        });
        if self.ratios == [1.0; 2] {
            return engine.sample_all(fields, &grid);
        }
        // A formula is read at the very place. What is simulated has square cells, and is read between them.
        let ([across, down], first_m) = (self.ratios, self.position_m([0.0; 2]));
        let squeeze = Affine::placing(first_m, first_m, [1.0 / across, 1.0 / down], 0.0);
        let (staged, plain): (Vec<Field>, Vec<Field>) =
            fields.iter().cloned().partition(Field::has_stage);
        let plain: Vec<Field> = plain.iter().map(|field| field.transformed(squeeze)).collect();
        let columns: Vec<f64> = rect.columns().map(|x| x as f64 * across).collect();
        let rows: Vec<f64> = rect.rows().map(|y| y as f64 * down).collect();
        let mut plain = engine.sample_all(&plain, &grid)?.into_iter();
        let mut staged =
            sample_between(&staged, self.grid.lattice, [&columns, &rows], engine)?.into_iter();
        Ok(fields
            .iter()
            .filter_map(|field| if field.has_stage() { staged.next() } else { plain.next() })
            .collect())
    }
}

/// Fields at rising, fractional columns and rows of a lattice.
pub fn sample_between(
    fields: &[Field],
    lattice: Lattice,
    [columns, rows]: [&[f64]; 2],
    engine: &Engine,
) -> Result<Vec<Arc<Raster>>> {
    let around =
        |places: &[f64]| places[0].floor() as i64 - 1..places[places.len() - 1].floor() as i64 + 3;
    let rect = Rect::spanning(around(columns), around(rows));
    let rasters = engine.sample_all(fields, &Grid { lattice, rect })?;
    Ok(rasters.iter().map(|raster| resample::between(raster, rect, columns, rows).into()).collect())
}
