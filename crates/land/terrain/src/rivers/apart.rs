//! Undoes the smoothing of lines wherever it has brought two together.

use super::chord;
use landwright_core::{Path, Point};
use landwright_geometry::line::{Pieces, gap};
use std::collections::BTreeMap;

/// Lines keep this share of a cell between them, so that no rounding makes them cross.
const LEAST_GAP: f64 = 0.02;

/// A vertex that goes back can crowd its neighbour, which then goes back too.
const ROUNDS: usize = 8;

/// Moves the vertices of crowded pieces back to their `homes`. Returns the pairs that cross even so,
/// each as the numbers of a river and of its piece.
pub(super) fn keep_apart(
    rivers: &mut [Path],
    homes: &[Vec<Point>],
    spacing_m: f64,
) -> Vec<[(usize, usize); 2]> {
    let numbers =
        |(river, line): (usize, &Vec<Point>)| (0..line.len() - 1).map(move |at| (river, at));
    let numbers = Vec::from_iter(homes.iter().enumerate().flat_map(numbers));
    let (least_m, key) = (LEAST_GAP * spacing_m, |at: Point| at.map(f64::to_bits));
    let mut crossings = Vec::new();
    for _ in 0..ROUNDS {
        let chords = Vec::from_iter(rivers.iter().flat_map(Path::segments).map(chord));
        let (all, mut moves) = (Pieces::new(chords.iter().copied()), BTreeMap::new());
        crossings.clear();
        for (own, &piece) in chords.iter().enumerate() {
            for other in all.around(piece, least_m).filter(|&other| other > own) {
                let (gap_m, pair) = (gap(piece, chords[other]), [own, other].map(|at| numbers[at]));
                crossings.extend((gap_m == 0.0).then_some(pair));
                for (river, first) in pair.into_iter().filter(|_| gap_m < least_m) {
                    let ends = [first, first + 1]
                        .map(|at| (rivers[river].vertices[at].position_m, homes[river][at]));
                    moves.extend(
                        ends.into_iter()
                            .filter(|(at, home)| at != home)
                            .map(|(at, home)| (key(at), home)),
                    );
                }
            }
        }
        if moves.is_empty() {
            break;
        }
        // By place, so that a tributary's mouth moves with its river.
        for vertex in rivers.iter_mut().flat_map(|river| &mut river.vertices) {
            vertex.position_m =
                moves.get(&key(vertex.position_m)).copied().unwrap_or(vertex.position_m);
        }
    }
    crossings.sort_unstable();
    crossings
}
