//! Sets a sculpted root into the unsculpted one. The ladder is climbed from each, and the sculpted land shows only
//! around the strokes and along water that must flow otherwise. So all other land keeps its very bits.

use crate::root::SIMILAR;
use crate::{Blend, Plane, Root};
use landwright_core::maths::{max, smoothstep};
use landwright_core::{Grid, Path, Point, Raster, Vertex};
use landwright_sketch::sculpt::Traces;
use landwright_terrain::Topology;
use landwright_terrain::distance::to_marked;
use std::collections::{HashMap, HashSet};

/// A stroke's land fades out between these distances from its edge, in root cells. Interpolation adds up to 1½.
const FADE_CELLS: [f32; 2] = [0.5, 2.5];

/// The same from a cell that water has changed.
const WATER_FADE_CELLS: [f32; 2] = [1.0, 2.5];

/// Land has changed if it has moved by this share of a cell's width.
const MOVED: f32 = 0.01;

/// From 1 on the strokes to 0 away from them.
pub fn freedom(traces: &Traces, grid: &Grid) -> Plane {
    let cell_m = grid.spacing_m() as f32;
    let beyond_m = traces.beyond_m(grid, FADE_CELLS[1] * cell_m);
    let values =
        beyond_m.mapped(|metres| smoothstep(FADE_CELLS[1], FADE_CELLS[0], metres / cell_m)).values;
    Plane { rect: grid.rect, values }
}

type Place = [u64; 2];

fn place(at: Point) -> Place {
    at.map(f64::to_bits)
}

/// Each vertex of a river is known by its place and that of a neighbour, since rivers share their junctions.
fn key(line: &[Vertex], index: usize) -> [Place; 2] {
    [index, if index + 1 < line.len() { index + 1 } else { index - 1 }]
        .map(|index| place(line[index].position_m))
}

/// Gives the new rivers the old ones' widths and heads where they hardly differ, and says where the new land shows.
pub fn reconcile(
    grid: &Grid,
    freedom: &Plane,
    (old, old_rivers): (&Plane, &[Path]),
    new: &mut Root,
) -> Blend {
    let keyed = old_rivers.iter().flat_map(|river| {
        (0..river.vertices.len()).map(|index| (key(&river.vertices, index), river.vertices[index]))
    });
    let known: HashMap<_, _> = keyed.collect();
    let places: HashSet<Place> = known.keys().map(|[place, _]| *place).collect();
    let is_far = |vertex: &Vertex| freedom.values[grid.cell_at(vertex.position_m)] == 0.0;
    // A river that rises near a stroke needs the one that it joins.
    let is_new_head =
        |vertex: &Vertex| is_far(vertex) && !places.contains(&place(vertex.position_m));
    let mouths = new
        .rivers
        .0
        .iter()
        .filter_map(|river| river.vertices.last())
        .map(|mouth| place(mouth.position_m));
    let mouths: HashSet<Place> = mouths.collect();
    let (moved_m, mut is_changed) =
        (MOVED * grid.spacing_m() as f32, vec![false; grid.rect.area()]);
    for Path { vertices, .. } in &mut new.rivers.0 {
        let is_spare =
            |vertex: &&Vertex| is_new_head(vertex) && !mouths.contains(&place(vertex.position_m));
        let spare = vertices.iter().take_while(is_spare).count();
        // One that now leaves its old course is no spare head.
        if vertices.get(spare).is_some_and(|vertex| places.contains(&place(vertex.position_m))) {
            vertices.drain(..spare);
        }
        for index in (0..vertices.len()).filter(|_| vertices.len() > 1).collect::<Vec<_>>() {
            let (before, vertex) = (known.get(&key(vertices, index)), &mut vertices[index]);
            let ratio = before.map_or(f32::MAX, |old| {
                max(old.width_m / vertex.width_m, vertex.width_m / old.width_m)
            });
            match before.filter(|_| ratio * ratio < SIMILAR) {
                Some(old) => vertex.width_m = old.width_m,
                None if places.contains(&place(vertex.position_m)) => {}
                None => is_changed[grid.cell_at(vertex.position_m)] |= is_far(vertex),
            }
        }
    }
    new.rivers.0.retain(|river| river.vertices.len() > 1);

    let cells = grid.rect.rows().flat_map(|y| grid.rect.columns().map(move |x| [x, y]));
    for (cell, at) in cells.enumerate().filter(|(cell, _)| freedom.values[*cell] == 0.0) {
        let [old_m, new_m] =
            [old, &new.land.height_m].map(|z| z.index(at).map_or(0.0, |cell| z.values[cell]));
        is_changed[cell] |= max(old_m, new_m) > 0.0 && (new_m - old_m).abs() > moved_m;
    }
    let (width, height) = (grid.rect.width, grid.rect.height);
    let to_changed = to_marked(width, height, &is_changed);
    let share = Raster::from_fn(width, height, |x, y| {
        max(
            freedom.values[y * width + x],
            smoothstep(WATER_FADE_CELLS[1], WATER_FADE_CELLS[0], to_changed.at(x, y).min(1e6)),
        )
    });
    Blend::new(*grid, share)
}
