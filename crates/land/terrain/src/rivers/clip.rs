//! Cuts paths to a window, so that they overlay its rasters and every river still ends somewhere.

use super::INTO;
use super::wrap::seams;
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
    for [before, after] in seams(paths, grid) {
        if let (Some(&end), Some(&start)) = (spans[&before].last(), spans[&after].first()) {
            let into = Attribute::Integer(parts[start].id as i64);
            parts[end].set(INTO, into);
        }
    }
    Paths(parts)
}
