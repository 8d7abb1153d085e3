//! Keeps water local in an endless world, so that regions agree wherever they overlap.
//!
//! A region sees only a margin around itself, and a basin may have no end. So two things are bounded,
//! each by a rule that any region works out alike: rain soaks away once it has run far from where it
//! fell, and water never fills a very wide hollow. Smaller basins are untouched.

use super::{Drainage, Network, STEPS, filled_raster};
use landwright_core::maths::order_key;
use landwright_core::{Cpu, Raster, Rect, Sets, hash};
use serde::{Deserialize, Serialize};

/// The rain on each square of this many cells soaks away together, so many cells beyond the square.
/// Their sum leaves a region's margin room for a lake, or for the reach of weathering.
const SQUARE_CELLS: usize = 16;
const RUN_CELLS: usize = 128;

/// No water stands across more cells. Two such hollows side by side fit in a region's margin.
const WIDEST_CELLS: u32 = 80;

/// Routing sees the floor of a closed hollow as this much lower, which is more than any hollow is deep.
const SHAFT_M: f32 = 4e6;

/// Routing sees level ground as this rough, so that it too has hollows.
const ROUGHNESS_M: f32 = 0.02;

const NONE: u32 = u32::MAX;

/// The cells of a raster that is a part of an endless lattice.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Horizon(pub Rect);

/// The least and the greatest column and row of some cells.
#[derive(Clone, Copy)]
pub(crate) struct Extent([[u32; 2]; 2]);

impl Default for Extent {
    fn default() -> Self {
        Self([[u32::MAX, 0]; 2])
    }
}

impl Extent {
    pub fn join(self, other: Self) -> Self {
        Self([0, 1].map(|axis| {
            let (own, other) = (self.0[axis], other.0[axis]);
            [own[0].min(other[0]), own[1].max(other[1])]
        }))
    }

    pub fn is_too_wide(self) -> bool {
        self.0.iter().any(|[low, high]| high.saturating_sub(*low) >= WIDEST_CELLS)
    }
}

impl Horizon {
    fn place(self, cell: usize) -> [u32; 2] {
        [cell as u32 % self.0.width as u32, cell as u32 / self.0.width as u32]
    }

    pub(crate) fn extent(self, cell: usize) -> Extent {
        Extent(self.place(cell).map(|at| [at; 2]))
    }

    /// As [`Drainage::accumulate`], less what has soaked away if there is a horizon.
    pub fn accumulate(
        horizon: Option<Self>,
        drainage: &Drainage<impl Network>,
        mut amounts: Vec<i64>,
    ) -> Vec<i64> {
        let ends = horizon.map(|horizon| horizon.ends(drainage)).unwrap_or_default();
        let lost = Vec::from_iter(ends.iter().map(|&[source, _]| amounts[source as usize]));
        ends.iter().zip(lost).for_each(|(&[_, end], lost)| amounts[end as usize] -= lost);
        drainage.accumulate(amounts)
    }

    /// Each cell whose rain soaks away, with the first cell that it does not reach.
    pub(crate) fn ends(self, drainage: &Drainage<impl Network>) -> Vec<[u32; 2]> {
        let (rect, network) = (self.0, &drainage.network);
        let mut steps = vec![0u32; rect.area()];
        drainage.links().rev().for_each(|(cell, receiver)| steps[cell] = steps[receiver] + 1);
        if steps.iter().all(|&steps| steps <= RUN_CELLS as u32) {
            return Vec::new();
        }
        let [west, north] = [rect.x, rect.y].map(|at| -at.rem_euclid(SQUARE_CELLS as i64));
        let own = Rect::sized(rect.width, rect.height);
        let squares = Rect::spanning(west..own.columns().end, north..own.rows().end);
        // For each cell, the last square whose rain has passed it, and where that ended.
        let (mut passed, mut way, mut ends) =
            (vec![(NONE, NONE); rect.area()], Vec::new(), Vec::new());
        for (number, square) in (0..).zip(squares.blocks(SQUARE_CELLS)) {
            let near =
                Rect { width: SQUARE_CELLS, height: SQUARE_CELLS, ..square }.padded(RUN_CELLS);
            let part = square.intersection(&own);
            let cells =
                part.rows().flat_map(|y| part.columns().map(move |x| y * rect.width as i64 + x));
            for source in cells.filter(|&cell| steps[cell as usize] > RUN_CELLS as u32) {
                let mut cell = source as usize;
                let end = loop {
                    let ([x, y], next) = (self.place(cell).map(i64::from), network.receiver(cell));
                    if passed[cell].0 == number {
                        break passed[cell].1;
                    } else if !near.columns().contains(&x) || !near.rows().contains(&y) {
                        break cell as u32;
                    } else if next == cell {
                        break NONE;
                    }
                    way.push(std::mem::replace(&mut cell, next));
                };
                way.drain(..).for_each(|cell| passed[cell] = (number, end));
                ends.extend((end != NONE).then_some([source as u32, end]));
            }
        }
        ends
    }

    /// Changes heights that are about to be routed, so that water ends in each hollow that is too wide.
    /// As the water rises, the first pool to grow that wide is closed at its lowest cell.
    pub fn close_wide_hollows(self, cpu: Cpu, heights: &mut Raster, is_sea: &[bool]) {
        self.roughen_flats(heights, is_sea);
        let mut land = heights.clone();
        for (z, _) in land.values.iter_mut().zip(is_sea).filter(|(_, is_sea)| **is_sea) {
            *z = f32::NAN;
        }
        let (filled, z) = (filled_raster(cpu, &land).values, &land.values);
        let mut cells = Vec::from_iter((0..z.len()).filter(|&cell| filled[cell] > z[cell]));
        cells.sort_unstable_by_key(|&cell| (order_key(z[cell]), cell));
        let (mut ranks, mut pools) = (vec![NONE; z.len()], Sets::new(cells.len()));
        // That of a closed pool is `None`.
        let mut extents = Vec::from_iter(cells.iter().map(|&cell| Some(self.extent(cell))));
        for (rank, &cell) in cells.iter().enumerate() {
            ranks[cell] = rank as u32;
            for (east, south) in STEPS {
                let other = ranks[cell.wrapping_add_signed(south * self.0.width as isize + east)];
                if other == NONE {
                    continue;
                }
                let [a, b] = [rank, other as usize].map(|rank| pools.root(rank));
                if pools.join(a, b) {
                    let (lowest, both) = (a.min(b), extents[a].zip(extents[b]));
                    let both = both.map(|(a, b)| a.join(b));
                    extents[lowest] = both.filter(|both| !both.is_too_wide());
                    if both.is_some_and(Extent::is_too_wide) {
                        heights.values[cells[lowest]] -= SHAFT_M;
                    }
                }
            }
        }
    }

    fn roughen_flats(self, heights: &mut Raster, is_sea: &[bool]) {
        let (width, z) = (heights.width, &mut heights.values);
        for cell in 0..z.len() - width {
            if z[cell] == z[cell + 1] && z[cell] == z[cell + width] && !is_sea[cell] {
                let [x, y] = self.place(cell).map(i64::from);
                let place = hash::derive((self.0.x + x) as u64, (self.0.y + y) as u64);
                z[cell] += ROUGHNESS_M * hash::unit(place);
            }
        }
    }
}
