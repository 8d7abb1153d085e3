//! The land beside a rough route, and about what it costs to reach the route's end from each part of it.

use super::ground::RoadGround;
use crate::cells::MOVES;
use crate::travel::{Queue, length};
use landwright_core::maths::max;
use landwright_core::{Lattice, Point};
use landwright_geometry::line::densified;

/// Cells are kept in squares of this many a side, so that a long route holds only those that it passes.
const SQUARE: i64 = 8;

const NOWHERE: u32 = u32::MAX;

/// What a metre costs on a slope of 1, and in a lake, besides its own length.
const SIDE_SLOPE: f32 = 2.5;
const WATER: f32 = 60.0;

/// The cost of a metre of road that keeps to the ground, from the slope and the wetness.
#[inline]
pub fn metre_cost([slope, wet]: [f32; 2]) -> f32 {
    1.0 + SIDE_SLOPE * slope * slope + WATER * wet
}

pub struct Corridor {
    lattice: Lattice,
    /// The first square, and how many there are in a row.
    corner: [i64; 2],
    across: i64,
    /// For each square, its place among those that are kept.
    numbers: Vec<u32>,
    squares: Vec<[i64; 2]>,
    /// For each cell: the cost of a metre, and the least cost from there on.
    costs: Vec<[f32; 2]>,
}

impl Corridor {
    /// The land within `half_m` of `route`. `hindrance` multiplies costs.
    pub fn new(
        ground: &RoadGround,
        route: &[Point],
        (cell_m, half_m): (f64, f64),
        max_grade: f32,
        hindrance: &dyn Fn(Point) -> f32,
    ) -> Self {
        let lattice = ground.grid.lattice.scaled(cell_m / ground.grid.spacing_m());
        let side_m = cell_m * SQUARE as f64;
        let square =
            |at: Point| lattice.index(at).map(|at| ((at + 0.5).floor() as i64).div_euclid(SQUARE));
        let reach = (half_m / side_m).ceil() as i64;
        let mut squares = Vec::new();
        for [x, y] in densified(route, 0.5 * side_m).into_iter().map(square) {
            squares.extend(
                (-reach..=reach)
                    .flat_map(|south| (-reach..=reach).map(move |east| [x + east, y + south])),
            );
        }
        squares.sort_unstable();
        squares.dedup();
        let [corner, last] = [i64::min, i64::max].map(|pick| {
            squares.iter().fold(squares[0], |end, own| [pick(end[0], own[0]), pick(end[1], own[1])])
        });
        let across = last[0] - corner[0] + 1;
        let mut numbers = vec![NOWHERE; (across * (last[1] - corner[1] + 1)) as usize];
        for (number, [x, y]) in (0..).zip(&squares) {
            numbers[((y - corner[1]) * across + x - corner[0]) as usize] = number;
        }
        let mut corridor = Self { lattice, corner, across, numbers, squares, costs: Vec::new() };
        let places = Vec::from_iter(
            (0..corridor.cells())
                .map(|cell| lattice.position(corridor.place(cell).map(|at| at as f64))),
        );
        let own = |&at: &Point| {
            if ground.grid.holds(at) {
                metre_cost(ground.footing(at)) * hindrance(at)
            } else {
                2.0 * WATER
            }
        };
        corridor.costs = places.iter().map(|at| [own(at), f32::INFINITY]).collect();
        let heights_m = Vec::from_iter(places.iter().map(|&at| ground.height_m(at)));
        corridor.spread(route[route.len() - 1], &heights_m, max_grade);
        corridor
    }

    pub fn cells(&self) -> usize {
        self.squares.len() * (SQUARE * SQUARE) as usize
    }

    fn place(&self, cell: usize) -> [i64; 2] {
        let (square, within) =
            (self.squares[cell / (SQUARE * SQUARE) as usize], cell as i64 % (SQUARE * SQUARE));
        [square[0] * SQUARE + within % SQUARE, square[1] * SQUARE + within / SQUARE]
    }

    #[inline]
    fn at(&self, place: [i64; 2]) -> Option<usize> {
        let [x, y] = [0, 1].map(|axis| place[axis].div_euclid(SQUARE) - self.corner[axis]);
        let number = *self
            .numbers
            .get((y * self.across + x) as usize)
            .filter(|_| (0..self.across).contains(&x))?;
        let [x, y] = place.map(|at| at.rem_euclid(SQUARE));
        (number != NOWHERE).then(|| ((i64::from(number) * SQUARE + y) * SQUARE + x) as usize)
    }

    /// The cell under a place, the cost of a metre there, and that from there on.
    #[inline]
    pub fn under(&self, position_m: Point) -> Option<(usize, [f32; 2])> {
        let cell = self.at(self.lattice.index(position_m).map(|at| (at + 0.5).floor() as i64))?;
        Some((cell, self.costs[cell]))
    }

    /// A step up a slope counts as long as the traverses that it takes.
    fn spread(&mut self, end_m: Point, heights_m: &[f32], max_grade: f32) {
        let (mut queue, cell_m) = (Queue::default(), self.lattice.spacing_m as f32);
        if let Some((end, _)) = self.under(end_m) {
            self.costs[end][1] = 0.0;
            queue.push(0.0, end);
        }
        while let Some((cost, cell)) = queue.pop() {
            let [x, y] = self.place(cell);
            for (direction, [east, south]) in
                MOVES.into_iter().enumerate().take(if cost > self.costs[cell][1] { 0 } else { 8 })
            {
                let Some(next) = self.at([x + i64::from(east), y + i64::from(south)]) else {
                    continue;
                };
                let run_m = max(
                    length(direction) * cell_m,
                    (heights_m[next] - heights_m[cell]).abs() / max_grade,
                );
                let total = cost + run_m * 0.5 * (self.costs[cell][0] + self.costs[next][0]);
                if total < self.costs[next][1] {
                    self.costs[next][1] = total;
                    queue.push(total, next);
                }
            }
        }
    }
}
