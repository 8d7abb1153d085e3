//! Walks, against relaxing every step until nothing changes.

use crate::seeds;
use landwright_core::hash::Dice;
use landwright_search::walk::{Floor, STEP, UNREACHED};

const SIDE: usize = 19;

fn floor(seed: u64) -> Floor {
    let mut dice = Dice(seed);
    let is_inner =
        |cell: usize| [cell % SIDE, cell / SIDE].iter().all(|at| (1..SIDE - 1).contains(at));
    Floor {
        width: SIDE,
        is_open: (0..SIDE * SIDE).map(|cell| is_inner(cell) && dice.roll() < 0.7).collect(),
    }
}

fn relaxed(from: usize, step: impl Fn([usize; 2], [usize; 2]) -> Option<f64>) -> Vec<f64> {
    let (mut costs, place) =
        (vec![f64::INFINITY; SIDE * SIDE], |cell: usize| [cell % SIDE, cell / SIDE]);
    costs[from] = 0.0;
    for _ in 0..60 {
        for (a, b) in (0..SIDE * SIDE).flat_map(|a| (0..SIDE * SIDE).map(move |b| (a, b))) {
            if (0..2).all(|axis| place(a)[axis].abs_diff(place(b)[axis]) <= 1) {
                costs[b] =
                    costs[b].min(costs[a] + step(place(a), place(b)).unwrap_or(f64::INFINITY));
            }
        }
    }
    costs
}

#[test]
fn walks_are_the_shortest_and_cross_the_fewest_obstacles() {
    for seed in seeds() {
        let (floor, largest) = (floor(seed), floor(seed).largest());
        let from = largest.is_open.iter().position(|&is| is).unwrap();
        let is_open = |[x, y]: [usize; 2]| floor.is_open[y * SIDE + x];
        let lengths = relaxed(from, |a, b| {
            let length = if a[0] == b[0] || a[1] == b[1] { 1.0 } else { 2f64.sqrt() };
            [b, [a[0], b[1]], [b[0], a[1]]].into_iter().all(is_open).then_some(length)
        });
        let tolls =
            relaxed(from, |a, b| (a[0] == b[0] || a[1] == b[1]).then(|| f64::from(!is_open(b))));
        let (distances, obstacles) = (floor.distances(from), floor.obstacles(from));
        for cell in 0..SIDE * SIDE {
            assert_eq!(
                [distances[cell] != UNREACHED, largest.is_open[cell]],
                [lengths[cell].is_finite(); 2]
            );
            assert!(
                distances[cell] == UNREACHED
                    || (f64::from(distances[cell]) / f64::from(STEP) - lengths[cell]).abs() < 1e-4
            );
            assert_eq!(f64::from(obstacles[cell]), tolls[cell]);
        }
    }
}
