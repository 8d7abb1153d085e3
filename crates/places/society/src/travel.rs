//! Least costs over the cells (Dijkstra 1959; Hart, Nilsson and Raphael 1968).

use crate::cells::{MOVES, NONE, SurveyCells};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The length of each of the moves.
pub const LENGTHS: [f32; 3] = [1.0, std::f32::consts::SQRT_2, 2.236_068];

pub fn length(direction: usize) -> f32 {
    LENGTHS[(direction / 4).min(2)]
}

/// The cost of a move from one cell to another in a direction, unless it is barred.
pub trait Step: Fn(usize, usize, usize) -> Option<f32> {}

impl<F: Fn(usize, usize, usize) -> Option<f32>> Step for F {}

/// The least first, and of equals the lowest number.
#[derive(Default)]
pub struct Queue(BinaryHeap<Reverse<u64>>);

impl Queue {
    /// `cost` is not negative.
    pub fn push(&mut self, cost: f32, number: usize) {
        self.0.push(Reverse(u64::from(cost.to_bits()) << 32 | number as u64));
    }

    pub fn pop(&mut self) -> Option<(f32, usize)> {
        self.0
            .pop()
            .map(|Reverse(entry)| (f32::from_bits((entry >> 32) as u32), entry as u32 as usize))
    }
}

/// For each cell, the source that reaches it most cheaply, and at what cost.
pub struct Spread {
    pub owners: Vec<u32>,
    pub costs: Vec<f32>,
}

/// Grows all the sources at once, by the first so many of the moves.
pub fn spread(cells: SurveyCells, sources: &[usize], moves: usize, step: impl Step) -> Spread {
    let (mut owners, mut costs) = (vec![NONE; cells.count()], vec![f32::INFINITY; cells.count()]);
    let mut queue = Queue::default();
    for (owner, &cell) in sources.iter().enumerate().rev() {
        (owners[cell], costs[cell]) = (owner as u32, 0.0);
        queue.push(0.0, cell);
    }
    while let Some((cost, cell)) = queue.pop() {
        let [x, y] = cells.place(cell);
        for (direction, [east, south]) in
            MOVES.into_iter().enumerate().take(if cost > costs[cell] { 0 } else { moves })
        {
            if let Some(next) = cells.at([x + east, y + south]).filter(|&next| costs[next] > cost)
                && let Some(total) = step(cell, next, direction)
                    .map(|step| cost + step)
                    .filter(|&total| total < costs[next])
            {
                (owners[next], costs[next]) = (owners[cell], total);
                queue.push(total, next);
            }
        }
    }
    Spread { owners, costs }
}

/// Finds one route after another, and clears only what each has touched.
pub struct Router {
    cells: SurveyCells,
    costs: Vec<f32>,
    previous: Vec<u32>,
    touched: Vec<usize>,
}

impl Router {
    pub fn new(cells: SurveyCells) -> Self {
        Self {
            cells,
            costs: vec![f32::INFINITY; cells.count()],
            previous: vec![NONE; cells.count()],
            touched: Vec::new(),
        }
    }

    /// The cells of the cheapest way, with both ends. No step costs less than `least` for each cell of its length.
    pub fn route(
        &mut self,
        [from, to]: [usize; 2],
        least: f32,
        step: impl Step,
    ) -> Option<Vec<usize>> {
        self.touched.drain(..).for_each(|cell| self.costs[cell] = f32::INFINITY);
        let (cells, mut queue) = (self.cells, Queue::default());
        let hope = |cell: usize, cost: f32| cost + least * cells.distance(cell, to);
        (self.costs[from], self.previous[from]) = (0.0, NONE);
        self.touched.push(from);
        queue.push(hope(from, 0.0), from);
        while let Some((hoped, cell)) = queue.pop() {
            if cell == to {
                let back = std::iter::successors(Some(to), |&cell| {
                    Some(self.previous[cell]).filter(|&cell| cell != NONE).map(|cell| cell as usize)
                });
                return Some(back.collect::<Vec<_>>().into_iter().rev().collect());
            }
            let (cost, [x, y]) = (self.costs[cell], cells.place(cell));
            for (direction, [east, south]) in MOVES
                .into_iter()
                .enumerate()
                .take(if hoped > hope(cell, cost) { 0 } else { MOVES.len() })
            {
                if let Some(next) =
                    cells.at([x + east, y + south]).filter(|&next| self.costs[next] > cost)
                    && let Some(total) = step(cell, next, direction)
                        .map(|step| cost + step)
                        .filter(|&total| total < self.costs[next])
                {
                    self.touched.push(next);
                    (self.costs[next], self.previous[next]) = (total, cell as u32);
                    queue.push(hope(next, total), next);
                }
            }
        }
        None
    }
}
