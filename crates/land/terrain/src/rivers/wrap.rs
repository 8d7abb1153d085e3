//! Carries rivers across the date line.
//!
//! A line in a file cannot leave one end of the map and come back at the other. So the river has a part
//! on each side, and the first flows into the second.

use super::{DISCHARGE, INTO, RIVER, discharge_m3s};
use landwright_core::{Attribute, Grid, Path, Paths, Point, Segment, Vertex};
use std::collections::BTreeMap;

/// A part's id is its river's, plus its count from the mouth shifted by this. No sphere has so many cells.
const ID_SHIFT: u32 = 32;

/// Brings rivers that run past the ends of a map `width_m` wide onto it. Each must come before its tributaries.
pub fn wrap(rivers: &mut Paths, width_m: f64) {
    let key = |id: u64, vertex: &Vertex| (id, vertex.position_m.map(f64::to_bits));
    // For each vertex of a river that has parts, the id of the one that leaves it.
    let (mut all, mut parts_at) = (Vec::new(), BTreeMap::new());
    for river in &rivers.0 {
        let (lines, mut below) = (parts(river, width_m), None);
        let mouth = lines[lines.len() - 1][lines[lines.len() - 1].len() - 1];
        for (count, vertices) in (0..).zip(lines.iter().rev()) {
            let (id, attributes) = (river.id + (count << ID_SHIFT), river.attributes.clone());
            let mut part = Path { id, vertices: vertices.clone(), attributes };
            if let Some(below) = below.replace(id) {
                // Widths go by the root of the discharge.
                let narrowing = vertices[vertices.len() - 2].width_m / mouth.width_m.max(1e-6);
                let discharge_m3s = discharge_m3s(river) * narrowing * narrowing;
                part.set(DISCHARGE, Attribute::Number(discharge_m3s));
                part.set(INTO, Attribute::Integer(below as i64));
            } else if let Some(&Attribute::Integer(into)) = river.attribute(INTO)
                && let Some(&joined) = parts_at.get(&key(into as u64, &mouth))
            {
                part.set(INTO, Attribute::Integer(joined));
            }
            if lines.len() > 1 {
                part.attributes.push((RIVER, Attribute::Integer(river.id as i64)));
                parts_at.extend(vertices.iter().map(|vertex| (key(river.id, vertex), id as i64)));
            }
            all.push(part);
        }
    }
    rivers.0 = all;
}

/// The line on the map, cut wherever it passes an end.
fn parts(river: &Path, width_m: f64) -> Vec<Vec<Vertex>> {
    let turns = |vertex: &Vertex| (vertex.position_m[0] / width_m).floor();
    let at_x = |vertex: Vertex, x: f64| Vertex { position_m: [x, vertex.position_m[1]], ..vertex };
    let on_map = |vertex: Vertex| at_x(vertex, vertex.position_m[0] - turns(&vertex) * width_m);
    let (mut lines, mut line) = (Vec::new(), vec![on_map(river.vertices[0])]);
    for segment @ Segment { from, to } in river.segments() {
        if turns(&from) != turns(&to) {
            let [start, end] = [from, to].map(|vertex| vertex.position_m[0]);
            let seam = segment.at((turns(&from).max(turns(&to)) * width_m - start) / (end - start));
            let [leaves, enters] = if end > start { [width_m, 0.0] } else { [0.0, width_m] };
            line.push(at_x(seam, leaves));
            lines.push(std::mem::replace(&mut line, vec![at_x(seam, enters)]));
        }
        line.push(on_map(to));
    }
    lines.push(line);
    lines
}

/// The ids of each two parts of a river that meet at the date line, if `grid` shows both sides of that.
pub(super) fn seams(paths: &Paths, grid: &Grid) -> Vec<[u64; 2]> {
    let ([low, high], slack_m) = (grid.bounds_m(), 1e-6 * grid.spacing_m());
    let is_shown = |at: Point| {
        (0..2).all(|axis| (low[axis] - slack_m..=high[axis] + slack_m).contains(&at[axis]))
    };
    let parts = Vec::from_iter(paths.0.iter().filter(|path| path.attribute(RIVER).is_some()));
    let seam = |pair: &[&Path]| {
        let (after, before) = (pair[0], pair[1]);
        let is_seam = before.attribute(INTO) == Some(&Attribute::Integer(after.id as i64))
            && before.attribute(RIVER) == after.attribute(RIVER);
        let ends = [before.vertices.last()?, after.vertices.first()?];
        (is_seam && ends.iter().all(|end| is_shown(end.position_m)))
            .then_some([before.id, after.id])
    };
    parts.windows(2).filter_map(seam).collect()
}
