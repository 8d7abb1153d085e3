//! Ends each tributary where it first meets its river. Lines that bend may cross just above their confluence.

use super::INTO;
use landwright_core::maths::max;
use landwright_core::{Attribute, Path, Paths, Segment, Vertex};
use landwright_geometry::line::Pieces;
use std::collections::BTreeMap;

pub(super) fn untangled(rivers: &Paths) -> Paths {
    let mut paths = rivers.0.clone();
    let places: BTreeMap<u64, usize> =
        paths.iter().enumerate().rev().map(|(index, path)| (path.id, index)).collect();
    for index in 0..paths.len() {
        let Some(&Attribute::Integer(into)) = paths[index].attribute(INTO) else { continue };
        let Some(&main) = places.get(&(into as u64)) else { continue };
        let Some((own, other, joint)) = first_crossing(&paths[index], &paths[main]) else {
            continue;
        };
        let is_joined = |vertex: &Vertex| {
            paths.iter().any(|path| {
                path.vertices.last().is_some_and(|mouth| mouth.position_m == vertex.position_m)
            })
        };
        let line = &paths[index].vertices;
        if line[own + 1..line.len() - 1].iter().any(is_joined) {
            continue;
        }
        paths[main].vertices.insert(other + 1, joint);
        let line = &mut paths[index].vertices;
        line.truncate(own + 1);
        line.iter_mut().for_each(|vertex| vertex.height_m = max(vertex.height_m, joint.height_m));
        line.push(Vertex { width_m: line[own].width_m, ..joint });
    }
    Paths(paths)
}

/// The number of the piece in each line, and the river's vertex there.
fn first_crossing(tributary: &Path, river: &Path) -> Option<(usize, usize, Vertex)> {
    let ends = |part: Segment| [part.from.position_m, part.to.position_m];
    let pieces = Pieces::new(tributary.segments().map(ends));
    let crossings = river.segments().enumerate().flat_map(|(other, part)| {
        let within = pieces.crossings(ends(part)).filter(|&(_, along)| along > 0.0 && along < 1.0);
        within.map(move |(own, along)| (own, other, part.at(along)))
    });
    crossings.min_by_key(|&(own, other, _)| (own, other))
}
