//! Scatters the sites of a mesh, and evens them out by moving each to its cell's centroid (Lloyd 1982).

use crate::Mesh;
use crate::line::area_and_centroid;
use landwright_core::{Point, hash};
use rayon::prelude::*;

/// Inner sites start this many spacings from the edge, so that only the rim's cells touch it.
const INSET: f64 = 0.55;

/// `count` sites: an even rim along the edge, and the rest at random. They come in rows from the
/// north, of [`Mesh::columns`] each. There are none if the rim alone would take them all.
pub fn scatter(extent_m: [f64; 2], count: usize, seed: u64) -> Option<Vec<Point>> {
    let ([width, height], spacing_m) = (extent_m, Mesh::spacing_of(extent_m, count));
    let [across, down] = extent_m.map(|side| (side / spacing_m).ceil() as usize);
    if 2 * (across + down) >= count || width.min(height) < 2.0 * spacing_m {
        return None;
    }
    let mut sites = Vec::with_capacity(count);
    for x in (0..=across).map(|step| width * (step as f64 / across as f64)) {
        sites.extend([[x, 0.0], [x, height]]);
    }
    for y in (1..down).map(|step| height * (step as f64 / down as f64)) {
        sites.extend([[0.0, y], [width, y]]);
    }
    let (inset_m, seed) = (INSET * spacing_m, hash::derive(seed, 0));
    sites.extend((sites.len() as u64..count as u64).map(|index| {
        let bits = hash::derive(seed, index);
        let shares =
            [bits as u32, (bits >> 32) as u32].map(|half| f64::from(half) / f64::from(u32::MAX));
        [0, 1].map(|axis| inset_m + shares[axis] * (extent_m[axis] - 2.0 * inset_m))
    }));
    // No coordinate is negative, so their bits sort as they do.
    sites.par_sort_unstable_by_key(|[x, y]| (!y.to_bits(), x.to_bits()));
    let rows = sites.par_chunks_mut(Mesh::columns_of(extent_m, count));
    rows.for_each(|row| row.sort_unstable_by_key(|at| at.map(f64::to_bits)));
    Some(sites)
}

/// The mesh after one of Lloyd's steps. The rim stays.
pub fn relaxed(mesh: &Mesh) -> Mesh {
    let (extent_m, inset_m) = (mesh.extent_m(), INSET * mesh.spacing_m());
    let centroid = |outline: &mut Vec<Point>, cell: usize| {
        if mesh.is_edge(cell) {
            return mesh.site(cell);
        }
        mesh.outline(cell, outline);
        let (_, centroid) = area_and_centroid(outline);
        [0, 1].map(|axis| centroid[axis].clamp(inset_m, extent_m[axis] - inset_m))
    };
    Mesh::new(extent_m, (0..mesh.cells()).into_par_iter().map_init(Vec::new, centroid).collect())
}
