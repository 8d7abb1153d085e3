//! Rivers whose mouths deltas have changed. Above those they are their source's, in any detail.

use crate::{Lines, PathSource};
use landwright_core::{Attribute, Grid, Path, Paths, Point, Result, Segment, Vertex};
use landwright_field::Engine;
use landwright_geometry::line::distance;
use landwright_terrain::rivers::{Descent, chord, ends_in_standing_water};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Lines are looked at on cells down to this share of the distance that matters. Finer bends are lost in a river's width.
const DETAIL: f64 = 1.0 / 512.0;

/// A line's end lies within this many cells of where it is in full detail.
const END_CELLS: f64 = 2.0;

/// The root of a ladder is at most this many times as coarse as the lattice of a node that reads it.
const COARSEST: f64 = 64.0;

pub struct Estuaries {
    source: Lines,
    /// How many rivers that has.
    count: usize,
    /// By the id of each river that reaches the sea or a lake.
    ends: BTreeMap<u64, End>,
    distributaries: Vec<Path>,
}

struct End {
    /// Its mouth in full detail, and any vertex that it runs on to.
    vertices: Vec<Vertex>,
    attributes: Vec<(&'static str, Attribute)>,
}

/// The square within `reach_m` of a point, on cells `spacing_m` wide.
fn window(grid: &Grid, (centre_m, reach_m): (Point, f64), spacing_m: f64) -> Grid {
    let bounds_m = [-reach_m, reach_m].map(|by| centre_m.map(|at| at + by));
    Grid::around(grid.lattice.scaled(spacing_m / grid.spacing_m()), bounds_m)
}

impl Estuaries {
    /// `rivers` are those of `source` on `grid`. Their mouths move to where they are in full detail.
    pub fn new(source: Lines, rivers: &mut Paths, grid: &Grid, engine: &Engine) -> Result<Self> {
        let mut ends = BTreeMap::new();
        for river in rivers.0.iter_mut().filter(|river| ends_in_standing_water(river)) {
            let Some(mouth) = river.vertices.last_mut() else { continue };
            let reach_m = END_CELLS * grid.spacing_m();
            let fine = window(grid, (mouth.position_m, reach_m), 8.0 * DETAIL * reach_m);
            let near = source.near(&fine, 0.0, engine)?;
            let own = near.0.iter().find(|own| own.id == river.id);
            *mouth = own.and_then(|own| own.vertices.last()).copied().unwrap_or(*mouth);
            ends.insert(
                river.id,
                End { vertices: vec![*mouth], attributes: river.attributes.clone() },
            );
        }
        Ok(Self { source, count: rivers.0.len(), ends, distributaries: Vec::new() })
    }

    /// The pieces within a distance of a point, as cells of each width show them.
    pub fn in_every_detail(
        &self,
        grid: &Grid,
        (centre_m, reach_m): (Point, f64),
        engine: &Engine,
    ) -> Result<Vec<[Point; 2]>> {
        let halved = |spacing_m: &f64| {
            Some(0.5 * spacing_m).filter(|&half| half > DETAIL * reach_m.max(1.0))
        };
        let mut chords = Vec::new();
        for spacing_m in std::iter::successors(Some(COARSEST * grid.spacing_m()), halved) {
            let near = self.near(&window(grid, (centre_m, reach_m), spacing_m), 0.0, engine)?;
            let is_near = |part: &Segment| part.nearest(centre_m).1 <= reach_m;
            chords.extend(near.0.iter().flat_map(Path::segments).filter(is_near).map(chord));
        }
        let key = |chord: &[Point; 2]| chord.map(|end| end.map(f64::to_bits));
        chords.sort_unstable_by_key(key);
        chords.dedup();
        Ok(chords)
    }

    /// `rivers` are those that it was made with, once deltas have led them on and added to them.
    pub fn take_changes(&mut self, mut rivers: Paths) {
        self.distributaries = rivers.0.split_off(self.count);
        for Path { id, vertices, attributes } in rivers.0 {
            if let Some(end) = self.ends.get_mut(&id) {
                let mouth = end.vertices[0];
                end.vertices.extend(vertices.last().filter(|&last| *last != mouth));
                end.attributes = attributes;
            }
        }
    }
}

impl PathSource for Estuaries {
    fn near(&self, grid: &Grid, margin_m: f64, engine: &Engine) -> Result<Arc<Paths>> {
        // A river that runs on may reach the window with its new piece alone.
        let run_m = |end: &End| {
            distance(end.vertices[0].position_m, end.vertices[end.vertices.len() - 1].position_m)
        };
        let margin_m = margin_m + self.ends.values().map(run_m).fold(0.0, f64::max);
        let mut rivers = Arc::unwrap_or_clone(self.source.near(grid, margin_m, engine)?);
        for river in &mut rivers.0 {
            if let Some(end) = self.ends.get(&river.id) {
                river.vertices.pop();
                river.vertices.extend(&end.vertices);
                river.attributes.clone_from(&end.attributes);
            }
        }
        rivers.0.extend_from_slice(&self.distributaries);
        Ok(Arc::new(rivers))
    }

    fn descent(&self, grid: &Grid) -> Descent {
        self.source.descent(grid)
    }
}
