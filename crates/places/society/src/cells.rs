//! The lattice that people live on: its ids, its neighbours and its connected parts.

use landwright_core::maths::floor;
use landwright_core::{Grid, Point, Raster};

/// The most cells along a side.
pub const MOST_CELLS: usize = 2048;

/// Every id of a settlement is less than this.
pub const ID_LIMIT: u64 = 100_000_000;

/// In place of a number, for a cell that belongs to nothing.
pub const NONE: u32 = u32::MAX;

const ROW: u64 = 10_000;

/// The four sides, the four corners, and the eight moves of a knight. Each is beside its opposite.
pub const MOVES: [[i32; 2]; 16] = [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
    [1, 1],
    [-1, -1],
    [1, -1],
    [-1, 1],
    [2, 1],
    [-2, -1],
    [2, -1],
    [-2, 1],
    [1, 2],
    [-1, -2],
    [1, -2],
    [-1, 2],
];

/// A whole world's grid, whose cells count in rows from the north-west.
#[derive(Clone, Copy)]
pub struct SurveyCells(pub Grid);

impl SurveyCells {
    pub fn count(&self) -> usize {
        self.0.rect.area()
    }

    pub fn spacing_m(&self) -> f64 {
        self.0.spacing_m()
    }

    #[inline]
    pub fn place(&self, cell: usize) -> [i32; 2] {
        let (cell, width) = (cell as u32, self.0.rect.width as u32);
        [(cell % width) as i32, (cell / width) as i32]
    }

    #[inline]
    pub fn at(&self, [x, y]: [i32; 2]) -> Option<usize> {
        let (x, y, rect) = (x as usize, y as usize, self.0.rect);
        (x < rect.width && y < rect.height).then(|| y * rect.width + x)
    }

    #[inline]
    pub fn moved(&self, cell: usize, [east, south]: [i32; 2]) -> Option<usize> {
        let [x, y] = self.place(cell);
        self.at([x + east, y + south])
    }

    pub fn sides(&self, cell: usize) -> impl Iterator<Item = usize> {
        MOVES[..4].iter().filter_map(move |&step| self.moved(cell, step))
    }

    /// Each cell within a radius, with its distance in cells.
    pub fn around(&self, cell: usize, radius: f32) -> impl Iterator<Item = (usize, f32)> {
        let ([x, y], reach, rect) = (self.place(cell), radius as i32, self.0.rect);
        let span =
            move |at: i32, count: usize| (at - reach).max(0)..(at + reach + 1).min(count as i32);
        let square = span(y, rect.height)
            .flat_map(move |row| span(x, rect.width).map(move |column| (column, row)));
        let measured = square.map(move |(column, row)| {
            (
                row as usize * rect.width + column as usize,
                (((column - x).pow(2) + (row - y).pow(2)) as f32).sqrt(),
            )
        });
        measured.filter(move |&(_, distance)| distance <= radius)
    }

    #[inline]
    pub fn distance(&self, from: usize, to: usize) -> f32 {
        let ([x, y], [column, row]) = (self.place(from), self.place(to));
        (((column - x).pow(2) + (row - y).pow(2)) as f32).sqrt()
    }

    pub fn position_m(&self, cell: usize) -> Point {
        self.0.lattice.position(self.place(cell).map(f64::from))
    }

    #[inline]
    pub fn under(&self, position_m: Point) -> Option<usize> {
        self.at(self.0.lattice.index(position_m).map(|at| floor(at + 0.5) as i32))
    }

    /// The row and the column from 1, as in 1230045.
    pub fn id(&self, cell: usize) -> u64 {
        let [x, y] = self.place(cell).map(|at| at as u64 + 1);
        y * ROW + x
    }

    pub fn of_id(&self, id: u64) -> Option<usize> {
        self.at([id % ROW, (id / ROW).min(ROW)].map(|at| at as i32 - 1))
    }

    /// The cell nearest to `cell` that `fits`.
    pub fn nearest(&self, cell: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
        let radii = (1..=MOST_CELLS.ilog2() + 1).map(|power| (1 << power) as f32);
        let mut found = radii.map(|radius| {
            self.around(cell, radius)
                .filter(|&(cell, _)| fits(cell))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        });
        found.find_map(|found| found).map(|(cell, _)| cell)
    }

    /// The sets of cells that belong and join by their sides, each rising, in the order of their first.
    pub fn parts(&self, belongs: impl Fn(usize) -> bool) -> Vec<Vec<u32>> {
        let (mut is_seen, mut parts) = (vec![false; self.count()], Vec::new());
        for first in 0..self.count() {
            if is_seen[first] || !belongs(first) {
                continue;
            }
            let (mut part, mut next) = (vec![first as u32], 0);
            is_seen[first] = true;
            while let Some(&cell) = part.get(next) {
                let new = self
                    .sides(cell as usize)
                    .filter(|&side| belongs(side) && !std::mem::replace(&mut is_seen[side], true));
                part.extend(new.map(|side| side as u32));
                next += 1;
            }
            part.sort_unstable();
            parts.push(part);
        }
        parts
    }

    pub fn raster(&self, value: impl Fn(usize) -> f32 + Sync) -> Raster {
        let width = self.0.rect.width;
        Raster::from_fn(width, self.0.rect.height, |x, y| value(y * width + x))
    }
}

/// The value that this share of them do not exceed, or 0 of none.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.filter(|value| !value.is_nan()).collect();
    let rank = ((values.len().max(1) - 1) as f32 * share) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(rank, f32::total_cmp).1 }
}
