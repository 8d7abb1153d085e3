//! Finds the bends that would take a river into another.
//!
//! Reaches split from the longest down, which is the order in which ever finer cells show them. One whose bend
//! would cross or crowd a neighbour splits on its chord instead, which changes no line. So no detail has a crossing.
//! Only reaches that lie near another river are followed, and that leaves a few around each confluence.

use super::{Knot, LONGEST_CELLS, Reach, knot};
use crate::FINEST_M;
use landwright_core::limits::MAX_OFFSET;
use landwright_core::{Paths, Point};
use landwright_geometry::line::{Pieces, distance, distance_from, gap};
use std::collections::BinaryHeap;

/// All the bends of a reach keep within this share of its length from its chord.
const STRAY: f64 = 0.7;

/// A bend crowds a neighbour if it leaves less than the first share of the gap, and less than the second of its own
/// length. Splitting on the chord leaves more than the first, even at a confluence.
const CROWDING: [f64; 2] = [0.25, 0.1];

/// Reaches of one river that lie so few apart flow on from each other, and do not come back.
const ONWARD: usize = 2;

struct Piece {
    ends: [Knot; 2],
    chord: [Point; 2],
    length_m: f64,
    /// The pieces that it could meet.
    near: Vec<usize>,
}

impl Piece {
    fn new(ends: [Knot; 2]) -> Self {
        let chord = ends.map(|end| end.vertex.position_m);
        Self { ends, chord, length_m: distance(chord[0], chord[1]), near: Vec::new() }
    }

    fn may_meet(&self, other: &Self) -> bool {
        let reach_m = STRAY * (self.length_m + other.length_m);
        let is_near =
            |a: &Self, b: &Self| a.chord.iter().any(|&end| distance_from(end, b.chord) < reach_m);
        is_near(self, other) || is_near(other, self)
    }

    /// Whether any window shows it split. Far from the origin, no window has fine cells.
    fn may_split(&self) -> bool {
        let far_m = self.chord[0][0].abs().max(self.chord[0][1].abs());
        self.length_m > LONGEST_CELLS * FINEST_M.max(0.5 * far_m / MAX_OFFSET as f64)
    }

    /// Ties go by place, so that regions agree.
    fn rank(&self) -> (u64, [[u64; 2]; 2]) {
        (self.length_m.to_bits(), self.chord.map(|end| end.map(f64::to_bits)))
    }
}

fn link(pieces: &mut [Piece], own: usize, other: usize) {
    if pieces[own].may_meet(&pieces[other]) {
        pieces[own].near.push(other);
        pieces[other].near.push(own);
    }
}

/// The rivers' own reaches, each with its neighbours.
fn reaches(rivers: &Paths) -> Vec<Piece> {
    let (mut pieces, mut places) = (Vec::new(), Vec::new());
    for (river, line) in rivers.0.iter().map(|river| &river.vertices).enumerate() {
        pieces.extend((1..line.len()).map(|at| Piece::new([knot(line, at - 1), knot(line, at)])));
        places.extend((1..line.len()).map(|at| (river, at)));
    }
    let all = Pieces::new(pieces.iter().map(|piece| piece.chord));
    for own in 0..pieces.len() {
        // The longer of two looks for the shorter.
        for other in all.around(pieces[own].chord, 2.0 * STRAY * pieces[own].length_m) {
            let is_onward = places[own].0 == places[other].0
                && places[own].1.abs_diff(places[other].1) <= ONWARD;
            if !is_onward && pieces[other].rank() < pieces[own].rank() {
                link(&mut pieces, own, other);
            }
        }
    }
    pieces
}

/// The hashes of the reaches that must not bend, in order.
pub(super) fn unbent(rivers: &Paths, seed: u64) -> Vec<u64> {
    let (mut pieces, mut hashes) = (reaches(rivers), Vec::new());
    let entry = |index: usize, piece: &Piece| {
        (!piece.near.is_empty() && piece.may_split()).then(|| (piece.rank(), index))
    };
    let mut waiting = BinaryHeap::from_iter(
        pieces.iter().enumerate().filter_map(|(index, piece)| entry(index, piece)),
    );
    while let Some((_, own)) = waiting.pop() {
        let near = std::mem::take(&mut pieces[own].near);
        let Piece { ends, chord, length_m, .. } = &pieces[own];
        let (reach, [from, to]) = (Reach::new(*ends, seed), *ends);
        let mut middle = reach.bent();
        let is_crowded = |&other: &usize| {
            let (at, other) = (middle.vertex.position_m, pieces[other].chord);
            let left_m = gap([chord[0], at], other).min(gap([at, chord[1]], other));
            left_m < CROWDING[1] * length_m && left_m < CROWDING[0] * gap(*chord, other)
        };
        if near.iter().any(is_crowded) {
            middle = reach.unbent();
            hashes.push(reach.hash);
        }
        near.iter().for_each(|&other| pieces[other].near.retain(|&index| index != own));
        for ends in [[from, middle], [middle, to]] {
            let half = pieces.len();
            pieces.push(Piece::new(ends));
            near.iter().for_each(|&other| link(&mut pieces, half, other));
            waiting.extend(entry(half, &pieces[half]));
        }
    }
    hashes.sort_unstable();
    hashes
}
