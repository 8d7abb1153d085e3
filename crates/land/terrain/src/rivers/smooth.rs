//! Turns a chain of cell centres into a smooth line.

use super::apart::keep_apart;
use super::{STEP_M, ends_in_standing_water};
use crate::Topology;
use landwright_core::maths::{clamp, lerp};
use landwright_core::{Path, Paths, Segment, Vertex};
use landwright_geometry::line::between;

/// Irons out the steps of the grid. The ends stay where they are, and the
/// others within `play_m` along each axis, and so in their valley.
pub(super) fn relax(centres: &[[f64; 2]], play_m: f64) -> Vec<[f64; 2]> {
    let mut line = centres.to_vec();
    for _ in 0..4 {
        let before = line.clone();
        for (index, around) in before.windows(3).enumerate() {
            line[index + 1] = [0, 1].map(|axis| {
                let mean = 0.25 * (around[0][axis] + around[2][axis]) + 0.5 * around[1][axis];
                let home = centres[index + 1][axis];
                mean.clamp(home - play_m, home + play_m)
            });
        }
    }
    line
}

/// Rounds rivers that were traced over `z`, and brings each down to the sea or its lake by the shore.
pub fn round(rivers: &mut Paths, lattice: &impl Topology, z: &[f32]) {
    let unrounded = |river: &Path| {
        let halves = river.segments().map(|Segment { from, to }| {
            [between(from.position_m, to.position_m, 0.5), to.position_m]
        });
        [river.vertices[0].position_m].into_iter().chain(halves.flatten()).collect()
    };
    let straight = Vec::from_iter(rivers.0.iter().map(unrounded));
    rivers.0.iter_mut().for_each(|river| river.vertices = subdivide(&river.vertices));
    keep_apart(&mut rivers.0, &straight, lattice.spacing_m());
    for river in rivers.0.iter_mut().filter(|river| ends_in_standing_water(river)) {
        meet_shore(&mut river.vertices, |vertex| z[lattice.cell_at(vertex.position_m)]);
    }
}

/// The shore lies between the last two cells, and so between the ends of the last two pieces.
fn meet_shore(line: &mut Vec<Vertex>, ground_m: impl Fn(&Vertex) -> f32) {
    let middle = line.len() - 2;
    let (ashore, mouth) = (line[middle - 1], line[middle + 1]);
    let shore = (ground_m(&ashore) - mouth.height_m) / (ground_m(&ashore) - ground_m(&mouth));
    if shore > 0.0 && (ashore.height_m - mouth.height_m) * (1.0 - shore) > 0.5 * STEP_M {
        let share = clamp(0.5 / shore, 0.0, 1.0);
        line[middle].height_m =
            clamp(lerp(ashore.height_m, mouth.height_m, share), mouth.height_m, ashore.height_m);
        let piece = middle - usize::from(shore < 0.5);
        let along = f64::from(2.0 * shore).fract().clamp(0.05, 0.95);
        let vertex = Segment { from: line[piece], to: line[piece + 1] }.at(along);
        line.insert(piece + 1, Vertex { height_m: mouth.height_m, ..vertex });
    }
}

/// Adds a vertex between each pair, on the cubic through four (Dyn, Levin and Gregory 1987).
fn subdivide(line: &[Vertex]) -> Vec<Vertex> {
    let mut finer = vec![line[0]];
    for (index, pair) in line.windows(2).enumerate() {
        let (a, b) = (pair[0], pair[1]);
        let before = line[index.saturating_sub(1)];
        let after = line[(index + 2).min(line.len() - 1)];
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
