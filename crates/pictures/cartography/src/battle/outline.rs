//! The outline of convex shapes that overlap.

use glam::DVec2;
use landwright_core::edges;

/// A line runs this far into the shape that hides it, so that no sight slips through the joint.
const OVERLAP_M: f64 = 0.03;

/// The shares of the way along a line between which it lies inside a convex ring.
fn hidden([from, to]: [DVec2; 2], ring: &[DVec2]) -> Option<[f64; 2]> {
    let turn = (ring[1] - ring[0]).perp_dot(ring[2] - ring[1]).signum();
    let [mut first, mut last] = [0.0f64, 1.0];
    for [start, end] in edges(ring) {
        let inward = turn * (end - start).normalize_or_zero().perp();
        match [from, to].map(|at| inward.dot(at - start) - OVERLAP_M) {
            [..=0.0, ..=0.0] => return None,
            [before @ ..=0.0, after] => first = first.max(before / (before - after)),
            [before, after @ ..=0.0] => last = last.min(before / (before - after)),
            _ => {}
        }
    }
    (first < last).then_some([first, last])
}

/// The parts of the rings' edges that lie in none of them.
pub(super) fn outline(rings: &[Vec<DVec2>]) -> Vec<[DVec2; 2]> {
    let mut lines = Vec::new();
    for edge in rings.iter().flat_map(|ring| edges(ring)) {
        let mut spans = Vec::from_iter(rings.iter().filter_map(|ring| hidden(edge, ring)));
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut reached = 0.0f64;
        for [first, last] in spans.into_iter().chain([[1.0; 2]]) {
            if first > reached {
                lines.push([reached, first].map(|share| edge[0].lerp(edge[1], share)));
            }
            reached = reached.max(last);
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use landwright_towns::strip;

    #[test]
    fn two_walls_that_cross_have_the_outline_of_a_cross() {
        let mut rings =
            [DVec2::X, DVec2::Y].map(|way| strip([-5.0 * way, 5.0 * way], 1.0).to_vec());
        rings[1].reverse();
        let length_m: f64 = outline(&rings).iter().map(|[from, to]| from.distance(*to)).sum();
        assert!((length_m - 40.0 - 8.0 * OVERLAP_M).abs() < 1e-9, "{length_m}");
    }
}
