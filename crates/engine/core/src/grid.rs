//! Where samples lie.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// An unbounded lattice of square cells, sampled at their centres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lattice {
    /// The north-west corner of cell (0, 0).
    pub origin_m: [f64; 2],
    pub spacing_m: f64,
}

impl Lattice {
    /// The position of a fractional (column, row); whole numbers are cell centres.
    #[inline]
    pub fn position(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        let [west, north] = self.origin_m;
        [west + (column + 0.5) * self.spacing_m, north - (row + 0.5) * self.spacing_m]
    }

    /// The inverse of [`Self::position`].
    #[inline]
    pub fn index(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [west, north] = self.origin_m;
        [(x - west) / self.spacing_m - 0.5, (north - y) / self.spacing_m - 0.5]
    }

    /// The lattice with the same corner and cells `factor` times as wide.
    #[must_use]
    pub fn scaled(&self, factor: f64) -> Self {
        Self { spacing_m: self.spacing_m * factor, ..*self }
    }

    /// An exact identity, for use as a key.
    pub fn bits(&self) -> [u64; 3] {
        [self.origin_m[0], self.origin_m[1], self.spacing_m].map(f64::to_bits)
    }
}

/// A rectangle of sample indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rect {
    pub x: i64,
    pub y: i64,
    pub width: usize,
    pub height: usize,
}

impl Rect {
    /// The rectangle that starts at (0, 0).
    pub fn sized(width: usize, height: usize) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// The rectangle of these columns and rows; empty if either range is.
    pub fn spanning(columns: Range<i64>, rows: Range<i64>) -> Self {
        let length = |range: &Range<i64>| (range.end - range.start).max(0) as usize;
        Self { x: columns.start, y: rows.start, width: length(&columns), height: length(&rows) }
    }

    #[inline]
    pub fn columns(&self) -> Range<i64> {
        self.x..self.x + self.width as i64
    }

    #[inline]
    pub fn rows(&self) -> Range<i64> {
        self.y..self.y + self.height as i64
    }

    #[inline]
    pub fn area(&self) -> usize {
        self.width * self.height
    }

    /// Grown by `halo` samples on every side.
    #[must_use]
    pub fn padded(&self, halo: usize) -> Self {
        let (width, height) = (self.width + 2 * halo, self.height + 2 * halo);
        Self { x: self.x - halo as i64, y: self.y - halo as i64, width, height }
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let hull = |a: Range<i64>, b: Range<i64>| a.start.min(b.start)..a.end.max(b.end);
        Self::spanning(hull(self.columns(), other.columns()), hull(self.rows(), other.rows()))
    }

    /// The samples that both hold.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        let common = |a: Range<i64>, b: Range<i64>| a.start.max(b.start)..a.end.min(b.end);
        Self::spanning(common(self.columns(), other.columns()), common(self.rows(), other.rows()))
    }

    /// Its parts, row by row, with sides of at most `side`.
    pub fn blocks(&self, side: usize) -> Vec<Self> {
        let row = |y| {
            self.columns()
                .step_by(side)
                .map(move |x| Self { x, y, width: side, height: side }.intersection(self))
        };
        self.rows().step_by(side).flat_map(row).collect()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    /// The same samples, counted from the corner of `outer`.
    #[must_use]
    pub fn relative_to(&self, outer: &Self) -> Self {
        Self { x: self.x - outer.x, y: self.y - outer.y, ..*self }
    }
}

/// A rectangle of a lattice: what a request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    pub lattice: Lattice,
    pub rect: Rect,
}

impl Grid {
    /// The centre of a cell, by its column and row within this.
    #[inline]
    pub fn position_of(&self, x: usize, y: usize) -> [f64; 2] {
        self.lattice.position([(self.rect.x + x as i64) as f64, (self.rect.y + y as i64) as f64])
    }

    /// The same ground, with each cell cut into `factor` by `factor`.
    #[must_use]
    pub fn finer(&self, factor: usize) -> Self {
        let (Rect { x, y, width, height }, times) = (self.rect, factor as i64);
        let rect =
            Rect { x: times * x, y: times * y, width: factor * width, height: factor * height };
        Self { lattice: self.lattice.scaled(1.0 / factor as f64), rect }
    }

    /// A whole world of `extent_m`, `size` samples across.
    pub fn covering(extent_m: [f64; 2], size: usize) -> Self {
        let spacing_m = extent_m[0] / size as f64;
        let rows = (extent_m[1] / spacing_m).round().max(1.0) as usize;
        let lattice = Lattice { origin_m: [0.0, extent_m[1]], spacing_m };
        Self { lattice, rect: Rect::sized(size, rows) }
    }

    /// The cells of a lattice that touch what lies from a south-west to a north-east corner.
    pub fn around(lattice: Lattice, bounds_m: [[f64; 2]; 2]) -> Self {
        let [[west, south], [east, north]] =
            bounds_m.map(|corner| lattice.index(corner).map(|at| at.round() as i64));
        Self { lattice, rect: Rect::spanning(west..east + 1, north..south + 1) }
    }

    #[must_use]
    pub fn with_rect(&self, rect: Rect) -> Self {
        Self { rect, ..*self }
    }

    /// Grown by `halo` samples on every side.
    #[must_use]
    pub fn padded(&self, halo: usize) -> Self {
        self.with_rect(self.rect.padded(halo))
    }

    /// The south-west and north-east corners.
    pub fn bounds_m(&self) -> [[f64; 2]; 2] {
        let (columns, rows) = (self.rect.columns(), self.rect.rows());
        [[columns.start, rows.end], [columns.end, rows.start]]
            .map(|corner| self.lattice.position(corner.map(|at| at as f64 - 0.5)))
    }

    /// Its own cells that `window` touches. An edge that lies on a cell's, but for rounding, does not touch the next.
    pub fn under(&self, window: &Self) -> Rect {
        let [[west, south], [east, north]] =
            window.bounds_m().map(|corner| self.lattice.index(corner));
        let span = |from: f64, to: f64| (from + 0.501).floor() as i64..(to + 0.499).ceil() as i64;
        Rect::spanning(span(west, east), span(north, south)).intersection(&self.rect)
    }

    /// Whether a position lies in one of its cells.
    pub fn holds(&self, position_m: [f64; 2]) -> bool {
        let [x, y] = self.lattice.index(position_m).map(|at| at.round() as i64);
        self.rect.columns().contains(&x) && self.rect.rows().contains(&y)
    }

    pub fn centre_m(&self) -> [f64; 2] {
        let [low, high] = self.bounds_m();
        [0, 1].map(|axis| 0.5 * (low[axis] + high[axis]))
    }

    pub fn spacing_m(&self) -> f64 {
        self.lattice.spacing_m
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_sample_is_the_centre_of_the_north_west_cell() {
        let grid = Grid::covering([100.0, 50.0], 10);
        assert_eq!(grid.rect, Rect::sized(10, 5));
        assert_eq!(grid.lattice.position([0.0, 0.0]), [5.0, 45.0]);
        assert_eq!(grid.lattice.index([95.0, 5.0]), [9.0, 4.0]);
    }

    #[test]
    fn rectangles_join_and_meet() {
        let (a, b) = (Rect::spanning(-4..2, 0..3), Rect::spanning(0..9, -1..2));
        assert_eq!(a.union(&b), Rect::spanning(-4..9, -1..3));
        assert_eq!(a.intersection(&b), Rect::spanning(0..2, 0..2));
        assert_eq!(a.intersection(&Rect::spanning(5..6, 0..3)).area(), 0);
        assert!(a.padded(1).contains(&a) && !a.contains(&b));
    }
}
