//! Carries valleys and rivers that end by the world's edge on to the edge of the lattice, so that
//! neither the last cells nor a margin dams them.

use landwright_core::{Grid, Point};
use landwright_geometry::line::{distance, squared_distance};
use landwright_terrain::Topology;

/// An end within this share of the world's shorter side is meant to reach the edge.
const NEAR_SHARE: f64 = 0.05;

/// A line keeps its heading if the cosine between that and the way out is at least this.
const LEAST_OUTWARD: f64 = 0.5;

/// A heading is taken over this many cells, which evens out a ragged line.
const HEADING_CELLS: f64 = 4.0;

/// The world, and the lattice that covers it and its margin.
#[derive(Clone, Copy)]
pub struct DrawingArea<'a> {
    pub extent_m: [f64; 2],
    pub grid: &'a Grid,
}

impl DrawingArea<'_> {
    /// Whether a point lies in the lattice's outermost cells, or beyond them.
    pub(crate) fn is_on_edge(&self, point_m: Point) -> bool {
        self.grid.is_edge(self.grid.cell_at(point_m))
    }

    /// The place on the lattice's edge that `line` runs on to, if it ends near the world's edge or
    /// beyond that. A stroke is near as soon as its `radius_m` is. One that does not head for the edge
    /// must be twice as near.
    pub(crate) fn exit(&self, line: &[Point], radius_m: f64) -> Option<Point> {
        let (&end, cell_m) = (line.last()?, self.grid.spacing_m());
        let is_far = |&&at: &&Point| distance(at, end) >= HEADING_CELLS * cell_m;
        let from = *line.iter().rfind(is_far).unwrap_or(&line[0]);
        if squared_distance(from, end) == 0.0 {
            return None;
        }
        let heading = [0, 1].map(|axis| (end[axis] - from[axis]) / distance(from, end));
        let near_m = radius_m.max(NEAR_SHARE * self.extent_m[0].min(self.extent_m[1]));
        let bounds_m = self.grid.bounds_m();
        let ways = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter_map(|(axis, side)| {
            let (sign, edge_m) = [(-1.0, 0.0), (1.0, self.extent_m[axis])][side];
            let mut way = heading;
            let is_outward = sign * heading[axis] >= LEAST_OUTWARD;
            if !is_outward {
                (way[axis], way[1 - axis]) = (sign, 0.0);
            }
            let is_near =
                sign * (edge_m - end[axis]) <= near_m * if is_outward { 1.0 } else { 0.5 };
            is_near.then(|| ((bounds_m[side][axis] - end[axis]) / way[axis], way))
        });
        let (run_m, way) = ways.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (run_m > 0.0).then(|| [0, 1].map(|axis| end[axis] + run_m * way[axis]))
    }
}
