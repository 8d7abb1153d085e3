//! Turns a chain of cell centres into a smooth line.

use landwright_core::Vertex;
use landwright_core::maths::{clamp, lerp};

/// Irons out the steps of the grid. The ends stay where they are, and the
/// others within `play_m` along each axis, and so in their valley.
pub(super) fn relax(centres: &[[f64; 2]], play_m: f64) -> Vec<[f64; 2]> {
    let mut line = centres.to_vec();
    for _ in 0..4 {
        let before = line.clone();
        for (index, around) in before.windows(3).enumerate() {
            line[index + 1] = [0, 1].map(|axis| {
                let (mean, home) = (
                    0.25 * (around[0][axis] + around[2][axis]) + 0.5 * around[1][axis],
                    centres[index + 1][axis],
                );
                mean.clamp(home - play_m, home + play_m)
            });
        }
    }
    line
}

/// Adds a vertex between each pair, on the cubic through four (Dyn, Levin and Gregory 1987).
pub fn subdivide(line: &[Vertex]) -> Vec<Vertex> {
    let mut finer = vec![line[0]];
    for (index, pair) in line.windows(2).enumerate() {
        let (a, b) = (pair[0], pair[1]);
        let (before, after) =
            (line[index.saturating_sub(1)], line[(index + 2).min(line.len() - 1)]);
        let between = |axis: usize| {
            (9.0 * (a.position_m[axis] + b.position_m[axis])
                - before.position_m[axis]
                - after.position_m[axis])
                / 16.0
        };
        let height_m = clamp(lerp(a.height_m, b.height_m, 0.5), b.height_m, a.height_m);
        finer.extend([
            Vertex {
                position_m: [between(0), between(1)],
                height_m,
                width_m: lerp(a.width_m, b.width_m, 0.5),
            },
            b,
        ]);
    }
    finer
}
