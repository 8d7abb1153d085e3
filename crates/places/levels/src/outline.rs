//! The walls of a floor as rings: square around masonry, and rounded around caves.

use landwright_core::{Point, Rect, hash};

/// How far a cave's wall strays, in tiles. It leaves the middle of every tile on its own side.
const STRAY: f64 = 0.13;

/// A ring is the same in any rectangle, but for so many tiles at that one's edge.
pub const HALO: usize = 3;

/// East, south, west and north.
const HEADINGS: [[i64; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// From a tile to the corner at which its edge with each heading starts, going clockwise.
const STARTS: [[i64; 2]; 4] = [[0, 0], [1, 0], [1, 1], [0, 1]];

/// One side of a tile.
#[derive(Clone, Copy)]
struct Edge {
    start: [i64; 2],
    heading: usize,
    is_natural: bool,
}

fn moved([x, y]: [i64; 2], [east, south]: [i64; 2]) -> [i64; 2] {
    [x + east, y + south]
}

/// In tiles east and south. `inside` tells, of a tile of `rect` that lies within the walls, whether it is natural.
/// Tiles that touch only at a corner have a wall between them.
pub fn rings(rect: Rect, inside: impl Fn([usize; 2]) -> Option<bool>) -> Vec<Vec<Point>> {
    let at = |[x, y]: [i64; 2]| {
        (rect.columns().contains(&x) && rect.rows().contains(&y))
            .then(|| inside([x as usize, y as usize]))
            .flatten()
    };
    let index = |[x, y]: [i64; 2]| (y - rect.y) as usize * rect.width + (x - rect.x) as usize;
    let (mut has_north, mut rings) = (vec![false; rect.area()], Vec::new());
    for first in rect.rows().flat_map(|y| rect.columns().map(move |x| [x, y])) {
        if has_north[index(first)] || at(first).is_none() || at(moved(first, HEADINGS[3])).is_some()
        {
            continue;
        }
        let (mut tile, mut heading, mut edges) = (first, 0, Vec::new());
        while edges.is_empty() || (tile, heading) != (first, 0) {
            has_north[index(tile)] |= heading == 0;
            edges.push(Edge {
                start: moved(tile, STARTS[heading]),
                heading,
                is_natural: at(tile) == Some(true),
            });
            let (ahead, left) = (moved(tile, HEADINGS[heading]), (heading + 3) % 4);
            (tile, heading) = match (at(ahead), at(moved(ahead, HEADINGS[left]))) {
                (None, _) => (tile, (heading + 1) % 4),
                (Some(_), None) => (ahead, heading),
                (Some(_), Some(_)) => (moved(ahead, HEADINGS[left]), left),
            };
        }
        rings.push(shaped(&edges));
    }
    rings
}

impl Edge {
    fn corner(&self) -> Point {
        self.start.map(|at| at as f64)
    }

    fn middle(&self) -> Point {
        [0, 1].map(|axis| self.start[axis] as f64 + 0.5 * HEADINGS[self.heading][axis] as f64)
    }
}

fn shaped(edges: &[Edge]) -> Vec<Point> {
    let edge = |index: usize| edges[index % edges.len()];
    // Middles are drawn toward their neighbours', which takes the steps out of a slanting wall.
    let knot = |index: usize| {
        let [before, own, after] = [index + edges.len() - 1, index, index + 1].map(edge);
        let place = hash::derive(
            hash::derive(own.start[0] as u64, own.start[1] as u64),
            own.heading as u64,
        );
        let pull = if before.is_natural && after.is_natural { 0.14 } else { 0.0 };
        [0, 1].map(|axis| {
            let stray = STRAY * f64::from(2.0 * hash::unit(hash::derive(place, axis as u64)) - 1.0);
            let bend = before.middle()[axis] + after.middle()[axis] - 2.0 * own.middle()[axis];
            own.middle()[axis] + pull * bend + stray
        })
    };
    let mut ring = Vec::new();
    for index in 0..edges.len() {
        let (before, own) = (edge(index), edge(index + 1));
        if before.is_natural && own.is_natural {
            let [from, to] = [index, index + 1].map(knot);
            ring.extend(
                [0.25, 0.75]
                    .map(|share| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))),
            );
        } else if before.heading != own.heading || before.is_natural != own.is_natural {
            ring.push(own.corner());
        }
    }
    ring
}
