//! Cuts paths to a window, so that they overlay its rasters and every river still ends somewhere.

use super::INTO;
use landwright_core::{Attribute, Grid, Path, Paths};
use std::collections::BTreeMap;

/// The parts of `paths` within `grid`.
///
/// A river that leaves flows into the `edge`. Where one enters more than once, the part furthest
/// downstream keeps the id, and each earlier part adds 2⁴⁰ to it.
pub fn clip(paths: &Paths, grid: &Grid) -> Paths {
    // A hair inside the window, so that rounding leaves no vertex outside it.
    let inset = 0.5 - (0.002 / grid.spacing_m()).clamp(0.001, 0.25);
    let (columns, rows) = (grid.rect.columns(), grid.rect.rows());
    let low = grid.lattice.position([columns.start as f64 - inset, (rows.end - 1) as f64 + inset]);
    let high = grid.lattice.position([(columns.end - 1) as f64 + inset, rows.start as f64 - inset]);

    // With the parts of each path, by its id.
    let (mut parts, mut spans): (Vec<Path>, BTreeMap<u64, Vec<usize>>) = Default::default();
    for path in &paths.0 {
        let (first, mut is_inside) = (parts.len(), false);
        for segment in path.segments() {
            let span = segment.within(low, high).filter(|[from, to]| from < to);
            if let Some([from, to]) = span {
                if !is_inside {
                    parts.push(Path {
                        id: path.id,
                        vertices: vec![segment.at(from)],
                        attributes: path.attributes.clone(),
                    });
                }
                parts.last_mut().into_iter().for_each(|part| part.vertices.push(segment.at(to)));
            }
            is_inside = span.is_some_and(|[_, to]| to == 1.0);
        }
        spans.entry(path.id).or_default().extend(first..parts.len());
        for (earlier, part) in (0..).zip(parts[first..].iter_mut().rev()) {
            part.id += earlier << 40;
            if earlier > 0 || !is_inside {
                part.set(INTO, Attribute::Text("edge".into()));
            }
        }
    }
    for index in 0..parts.len() {
        if let Some(&Attribute::Integer(id)) = parts[index].attribute(INTO) {
            let mouth = parts[index].vertices.last().map(|vertex| vertex.position_m);
            let mut own = spans.get(&(id as u64)).into_iter().flatten().map(|&part| &parts[part]);
            let joined = own
                .find(|part| part.vertices.iter().any(|vertex| Some(vertex.position_m) == mouth));
            let into = joined
                .map_or(Attribute::Text("edge".into()), |part| Attribute::Integer(part.id as i64));
            parts[index].set(INTO, into);
        }
    }
    Paths(parts)
}

/// Adds a copy of each river that runs past an end of a map `width_m` wide, at the other end.
pub fn wrap(paths: &mut Paths, width_m: f64) {
    const COPY: u64 = 1 << 39;
    let mut copies = Vec::new();
    for path in &paths.0 {
        let xs = path.vertices.iter().map(|vertex| vertex.position_m[0]);
        let Some(x) = xs.into_iter().find(|x| !(0.0..=width_m).contains(x)) else { continue };
        let mut copy = Path { id: path.id | COPY, ..path.clone() };
        copy.vertices.iter_mut().for_each(|vertex| vertex.position_m[0] -= width_m.copysign(x));
        if let Some(&Attribute::Integer(id)) = path.attribute(INTO) {
            copy.set(INTO, Attribute::Integer(id | COPY as i64));
        }
        copies.push(copy);
    }
    paths.0.extend(copies);
}
