//! The hatched rock around a level's walls: a few strokes side by side in each cell of a Voronoi diagram.

use super::FloorPlan;
use super::signs::TILE;
use crate::svg::Trace;
use landwright_core::Point;
use landwright_core::hash::{self, Dice};

/// Cells along a tile's side.
const CELLS: i64 = 2;

/// In tiles: between strokes, and how far from the floor they reach.
const PITCH: f64 = 0.125;
const REACH: [f64; 2] = [0.42, 0.78];

/// The middle of a cell in the whole level's tiles, and its further draws.
fn site([x, y]: [i64; 2], floor: usize) -> (Point, Dice) {
    let mut dice = Dice(hash::derive(hash::derive(x as u64, y as u64), floor as u64));
    ([x, y].map(|at| (at as f64 + dice.within(0.15, 0.85)) / CELLS as f64), dice)
}

pub fn strokes(plan: &FloorPlan, floor: usize) -> Trace {
    let (shape, near, mut trace) = (plan.level.shape, plan.rect.padded(1), Trace::default());
    let is_open = |[x, y]: [i64; 2]| {
        (x as usize) < shape.0[0]
            && (y as usize) < shape.0[1]
            && plan.level.tiles[shape.cell([x as usize, y as usize, floor])].is_open()
    };
    let around = |[x, y]: [i64; 2]| (0..9).map(move |step| [x + step % 3 - 1, y + step / 3 - 1]);
    let tiles = near.rows().flat_map(|y| near.columns().map(move |x| [x, y]));
    for tile in tiles.filter(|&tile| around(tile).any(is_open) && !around(tile).all(is_open)) {
        for cell in (0..CELLS * CELLS)
            .map(|step| [CELLS * tile[0] + step % CELLS, CELLS * tile[1] + step / CELLS])
        {
            let (middle, mut dice) = site(cell, floor);
            let outside = |open: [i64; 2]| {
                [0, 1].map(|axis| ((middle[axis] - open[axis] as f64 - 0.5).abs() - 0.5).max(0.0))
            };
            let reach = dice.within(REACH[0], REACH[1]);
            if !around(tile)
                .filter(|&tile| is_open(tile))
                .map(outside)
                .any(|[x, y]| x * x + y * y < reach * reach)
            {
                continue;
            }
            let (sin, cos) = libm::sincos(dice.within(0.0, std::f64::consts::PI));
            let others: Vec<Point> = around(cell)
                .filter(|&other| other != cell)
                .map(|other| site(other, floor).0)
                .map(|[x, y]| [x - middle[0], y - middle[1]])
                .collect();
            for aside in (-2..=2).map(|step| f64::from(step) * PITCH) {
                // Each neighbour cuts the stroke where it becomes the nearer.
                let [from, to] =
                    others.iter().fold([-0.45, 0.45], |[from, to]: [f64; 2], [x, y]| {
                        let along = x * cos + y * sin;
                        let room = 0.47 * (x * x + y * y) - aside * (y * cos - x * sin);
                        if along > 0.0 {
                            [from, to.min(room / along)]
                        } else {
                            [from.max(room / along.min(-1e-9)), to]
                        }
                    });
                let end = |along: f64| {
                    [
                        middle[0] + along * cos - aside * sin - plan.rect.x as f64,
                        middle[1] + along * sin + aside * cos - plan.rect.y as f64,
                    ]
                    .map(|at| at * TILE)
                };
                if to - from > 0.1 {
                    trace.line(&[end(from), end(to)]);
                }
            }
        }
    }
    trace
}
