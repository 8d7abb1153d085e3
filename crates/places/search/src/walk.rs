//! Where one can walk on a raster, and how far that is.

use landwright_core::{Raster, Sets};
use std::collections::VecDeque;

/// The cost of a step along an axis, and of one across a corner.
pub const STEP: u32 = 985;
const DIAGONAL: u32 = 1393;
pub const UNREACHED: u32 = u32::MAX;

/// The rise for each metre, from the samples on either side, or on one side at an edge.
pub fn slopes(heights: &Raster, cell_m: f64) -> Vec<f32> {
    let Raster { width, height, .. } = *heights;
    let around = |at: usize, count: usize| {
        let (before, after) = (at.saturating_sub(1), (at + 1).min(count - 1));
        (before, after, ((after - before).max(1) as f32 * cell_m as f32).recip())
    };
    let mut slopes = Vec::with_capacity(width * height);
    for y in 0..height {
        let (north, south, down) = around(y, height);
        let [north, row, south] = [north, y, south].map(|y| heights.row(y));
        slopes.extend((0..width).map(|x| {
            let (west, east, across) = around(x, width);
            let rise = [(row[east] - row[west]) * across, (south[x] - north[x]) * down];
            (rise[0] * rise[0] + rise[1] * rise[1]).sqrt()
        }));
    }
    slopes
}

/// The rise for each metre at an angle.
pub fn rise_at(degrees: f64) -> f32 {
    libm::tan(degrees.to_radians()) as f32
}

pub fn degrees_at(rise: f32) -> f64 {
    libm::atan(rise.into()).to_degrees()
}

/// Cells in rows, of which some can be walked.
#[derive(Clone, Debug, PartialEq)]
pub struct Floor {
    pub width: usize,
    pub is_open: Vec<bool>,
}

impl Floor {
    pub fn height(&self) -> usize {
        self.is_open.len() / self.width
    }

    pub fn share(&self) -> f64 {
        self.is_open.iter().filter(|&&is_open| is_open).count() as f64 / self.is_open.len() as f64
    }

    /// 1 where it is open.
    pub fn mask(&self) -> Raster {
        Raster::new(self.width, self.height(), self.is_open.iter().map(|&is| is.into()).collect())
    }

    /// Each pair of cells that share a side.
    fn sides(&self) -> impl Iterator<Item = [usize; 2]> {
        let (width, count) = (self.width, self.is_open.len());
        let rows = (0..count).step_by(width);
        let across = rows.flat_map(move |row| (row + 1..row + width).map(|cell| [cell - 1, cell]));
        across.chain((width..count).map(move |cell| [cell - width, cell]))
    }

    /// The length of the edges of obstacles, in cells. A staircase is 4/π times its line on average.
    pub fn edge_length(&self) -> f64 {
        let count = self.sides().filter(|&[a, b]| self.is_open[a] != self.is_open[b]).count();
        count as f64 * std::f64::consts::FRAC_PI_4
    }

    /// The share of the square around a cell that is closed.
    pub fn clutter(&self, cell: usize, reach: usize) -> f64 {
        let (reach, width) = (reach as isize, self.width as isize);
        let square = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| y * width + x));
        let is_open = |by| self.is_open.get(cell.wrapping_add_signed(by)) == Some(&true);
        square.clone().filter(|&by| !is_open(by)).count() as f64 / square.count() as f64
    }

    /// Without the ways that are one cell wide.
    #[must_use]
    pub fn roomy(&self) -> Self {
        let (width, mut is_open) = (self.width, vec![false; self.is_open.len()]);
        for row in (width..is_open.len()).step_by(width) {
            for cell in row + 1..row + width {
                let block = [cell, cell - 1, cell - width, cell - width - 1];
                if block.iter().all(|&cell| self.is_open[cell]) {
                    block.iter().for_each(|&cell| is_open[cell] = true);
                }
            }
        }
        Self { width, is_open }
    }

    /// Only its largest part that is joined by sides.
    #[must_use]
    pub fn largest(&self) -> Self {
        let count = self.is_open.len();
        let (mut sets, mut sizes) = (Sets::new(count), vec![0u32; count]);
        for [a, b] in self.sides().filter(|pair| pair.iter().all(|&cell| self.is_open[cell])) {
            sets.join(a, b);
        }
        let roots: Vec<usize> = (0..count).map(|cell| sets.root(cell)).collect();
        roots.iter().zip(&self.is_open).for_each(|(&root, &is)| sizes[root] += u32::from(is));
        let largest = (0..count).max_by_key(|&root| sizes[root]);
        let is_open =
            roots.iter().zip(&self.is_open).map(|(&root, &is)| is && Some(root) == largest);
        Self { width: self.width, is_open: is_open.collect() }
    }

    /// The length of the shortest walk to each cell, in eight directions and cutting no corner.
    /// The outermost cells must be closed.
    pub fn distances(&self, from: usize) -> Vec<u32> {
        let mut costs = vec![UNREACHED; self.is_open.len()];
        // With one queue for each length of step, both stay in order, and no heap is needed.
        let mut queues = [VecDeque::from([(0, from)]), VecDeque::new()];
        costs[from] = 0;
        let width = self.width as isize;
        loop {
            let heads =
                queues.each_ref().map(|queue| queue.front().map_or(UNREACHED, |head| head.0));
            let Some((cost, cell)) = queues[usize::from(heads[1] < heads[0])].pop_front() else {
                return costs;
            };
            if cost > costs[cell] {
                continue;
            }
            let is_open = |by: isize| self.is_open[cell.wrapping_add_signed(by)];
            let mut reach = |by: isize, queue: usize, cost: u32| {
                let next = cell.wrapping_add_signed(by);
                if cost < costs[next] {
                    costs[next] = cost;
                    queues[queue].push_back((cost, next));
                }
            };
            for [way, side] in [[1, width], [width, -1], [-1, -width], [-width, 1]] {
                if is_open(way) {
                    reach(way, 0, cost + STEP);
                    if is_open(side) && is_open(way + side) {
                        reach(way + side, 1, cost + DIAGONAL);
                    }
                }
            }
        }
    }

    /// The fewest closed cells on a way by sides to each cell, its ends included.
    pub fn obstacles(&self, from: usize) -> Vec<u32> {
        let toll = |cell: usize| u32::from(!self.is_open[cell]);
        let (mut counts, mut queue) = (vec![UNREACHED; self.is_open.len()], VecDeque::from([from]));
        counts[from] = toll(from);
        while let Some(cell) = queue.pop_front() {
            for next in beside(cell, self.width, counts.len()) {
                if counts[cell] + toll(next) < counts[next] {
                    counts[next] = counts[cell] + toll(next);
                    if self.is_open[next] { queue.push_front(next) } else { queue.push_back(next) }
                }
            }
        }
        counts
    }
}

/// The cells that share a side with one of `count` in rows.
pub(crate) fn beside(cell: usize, width: usize, count: usize) -> impl Iterator<Item = usize> {
    let x = cell % width;
    let sides =
        [(x > 0, -1), (x + 1 < width, 1), (true, -(width as isize)), (true, width as isize)];
    sides
        .into_iter()
        .filter_map(move |(is_there, by)| cell.checked_add_signed(by).filter(|_| is_there))
        .filter(move |&next| next < count)
}
