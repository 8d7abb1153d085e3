//! Prepares a line that a user has drawn for the engineer.

use super::ground::Standard;
use landwright_core::{Grid, Point};
use landwright_geometry::line::{between, densified, distance, rounded};
use landwright_graph::Frame;

/// The ground is read this far around the line, on cells of that width, or wider ones if there would be more than so many.
const MARGIN_M: f64 = 800.0;
const CELL_M: f64 = 4.0;
const MOST_CELLS: f64 = 4e6;

/// A bend of the line is rounded off over this many least radii on each side.
const ROUNDING: f64 = 5.0;

/// The road passes through the line again after at least this length, wherever that has a point.
const LEG_M: f64 = 400.0;

/// The cells on which the ground around a line is read.
pub fn drawn_grid(line: &[Point], frame: &Frame) -> Grid {
    let [low, high] =
        [(f64::min as fn(f64, f64) -> f64, -MARGIN_M), (f64::max, MARGIN_M)].map(|(pick, by)| {
            [0, 1].map(|axis| line.iter().map(|point| point[axis]).fold(line[0][axis], pick) + by)
        });
    let cell_m = ((high[0] - low[0]) * (high[1] - low[1]) / MOST_CELLS).sqrt();
    let grid = Grid::around(frame.halved_to(CELL_M.max(2.0 * cell_m)), [low, high]);
    let world = Grid::around(grid.lattice, frame.bounds_m()).rect.intersection(&grid.rect);
    if frame.is_endless || world.area() == 0 { grid } else { grid.with_rect(world) }
}

/// The line with its corners rounded, in legs that end near its points, each with the road's width.
pub fn drawn_routes(line: &[Point], standard: &Standard) -> Vec<(Vec<Point>, f32)> {
    let mut line = line.to_vec();
    line.dedup();
    let smooth = |leg: &[Point]| {
        rounded(&rounded(&densified(leg, 2.0 * ROUNDING * standard.radius_m), false), false)
    };
    let (mut routes, mut leg, mut length_m) = (Vec::new(), vec![line[0]], 0.0);
    for (index, pair) in line.windows(2).enumerate() {
        let piece_m = distance(pair[0], pair[1]);
        // A leg ends on the straight just past a point, where the next can go on without a corner.
        if length_m >= LEG_M && index > 0 {
            let end = between(pair[0], pair[1], (ROUNDING * standard.radius_m / piece_m).min(0.5));
            leg.push(end);
            routes.push((smooth(&std::mem::replace(&mut leg, vec![end])), standard.width_m));
            length_m = 0.0;
        }
        leg.push(pair[1]);
        length_m += piece_m;
    }
    routes.push((smooth(&leg), standard.width_m));
    routes
}
