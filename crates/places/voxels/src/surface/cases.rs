//! The triangles of each way in which a cube's corners can be rock.
//!
//! They are worked out from one rule for a face, which parts two corners of rock that lie across it. Neighbours see a
//! face alike, and no other edge of a triangle lies in one, so every edge of a mesh has exactly two triangles.

use std::sync::LazyLock;

/// The lesser of its corners, whose bits are x, y and z, and the axis that it runs along.
pub type Edge = (u8, u8);

/// By a bit for each corner of rock. Triangles run anticlockwise from the air, if x, y and z are right-handed.
pub static CASES: LazyLock<Vec<Vec<[Edge; 3]>>> = LazyLock::new(|| (0..=255).map(case).collect());

fn case(rock: u8) -> Vec<[Edge; 3]> {
    let is_rock = |corner: u8| rock >> corner & 1 == 1;
    let mut cuts: Vec<[Edge; 2]> = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        let [u, v] = [2 - side, 1 + side].map(|step| 1 << ((axis + step) % 3));
        let corner = |index: usize| -> u8 { side << axis | [0, u, u | v, v][index % 4] };
        let after = |index: usize| {
            (
                corner(index) & corner(index + 1),
                (corner(index) ^ corner(index + 1)).trailing_zeros() as u8,
            )
        };
        for enter in (0..4).filter(|&index| !is_rock(corner(index)) && is_rock(corner(index + 1))) {
            cuts.extend(
                (enter + 1..)
                    .find(|&index| !is_rock(corner(index + 1)))
                    .map(|leave| [after(enter), after(leave)]),
            );
        }
    }
    let mut triangles = Vec::new();
    while let Some([first, mut next]) = cuts.pop() {
        let mut ring = vec![first];
        while let Some(found) = cuts.iter().position(|cut| cut[0] == next) {
            ring.push(next);
            next = cuts.swap_remove(found)[1];
        }
        triangles.extend(filled(&ring).expect("each ring can be filled from within the cube").1);
    }
    triangles
}

/// The triangles with the shortest chords between the ends of a chain, and the sum of those chords' squares.
fn filled(chain: &[Edge]) -> Option<(u8, Vec<[Edge; 3]>)> {
    let middle =
        |(corner, along): Edge, axis: u8| if axis == along { 1 } else { 2 * (corner >> axis & 1) };
    let part = |part: &[Edge]| {
        let (from, to) = (part[0], part[part.len() - 1]);
        if part.len() == 2 {
            return Some((0, Vec::new()));
        }
        let is_in_face =
            (0..3).any(|axis| middle(from, axis) != 1 && middle(from, axis) == middle(to, axis));
        let (length, triangles) = filled(part).filter(|_| !is_in_face)?;
        Some((
            length
                + (0..3)
                    .map(|axis| middle(from, axis).abs_diff(middle(to, axis)).pow(2))
                    .sum::<u8>(),
            triangles,
        ))
    };
    let ways = (1..chain.len() - 1).filter_map(|apex| {
        let ((left, before), (right, after)) = (part(&chain[..=apex])?, part(&chain[apex..])?);
        Some((
            left + right,
            [before, vec![[chain[0], chain[apex], chain[chain.len() - 1]]], after].concat(),
        ))
    });
    ways.min_by_key(|&(length, _)| length)
}
