//! A volume's surface as triangles, in chunks and levels of detail that all fit together.

mod cases;
mod cubes;
mod simplify;

pub use cubes::{MOST_CUBES, march};

use crate::forms::Form;
use crate::{Progress, Volume};
use glam::Vec3;
use landwright_core::{Rect, Result};
use rayon::prelude::*;
use simplify::Simplifier;

/// How far a mesh that is to stand beside a height map reaches past its caves and arches, in cells.
const SKIRT: f32 = 2.5;

/// Triangles run anticlockwise from the air if east, south and up are taken for a right-handed x, y and z.
/// It counts in a volume's cells, in which it is simplified before it becomes a file's `Part`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RockPatch {
    pub places: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl RockPatch {
    /// Some of its triangles, and only their vertices.
    fn keeping(&self, keeps: impl Fn([u32; 3]) -> bool) -> Self {
        let (mut kept, mut numbers) = (Self::default(), vec![None; self.places.len()]);
        for &triangle in self.triangles.iter().filter(|&&triangle| keeps(triangle)) {
            let corners = triangle.map(|corner| {
                *numbers[corner as usize].get_or_insert_with(|| {
                    kept.places.push(self.places[corner as usize]);
                    kept.normals.push(self.normals[corner as usize]);
                    kept.places.len() as u32 - 1
                })
            });
            kept.triangles.push(corners);
        }
        kept
    }
}

pub struct Chunk {
    /// In chunks, east, south and up.
    pub place: [usize; 3],
    /// From the finest.
    pub levels: Vec<RockPatch>,
}

#[derive(Clone, Copy)]
pub struct Meshing {
    /// Cells along a chunk's side, under [`MOST_CUBES`].
    pub chunk: usize,
    pub levels: usize,
    /// That of the second level, in cells. It doubles with each further one.
    pub error: f32,
    /// Whether it leaves out all that the height map shows.
    pub is_partial: bool,
}

impl Meshing {
    /// Each chunk that has a surface and touches some columns.
    pub fn chunks(&self, volume: &Volume, columns: Rect, progress: Progress) -> Result<Vec<Chunk>> {
        let (size, side) = (volume.tree.size, self.chunk);
        let columns = columns.intersection(&Rect::sized(size[0], size[1]));
        let [across, down] = [columns.columns(), columns.rows()]
            .map(|range| range.start as usize / side..(range.end as usize).div_ceil(side));
        let places: Vec<[usize; 3]> = (0..size[2].div_ceil(side))
            .flat_map(|z| down.clone().map(move |y| (y, z)))
            .flat_map(|(y, z)| across.clone().map(move |x| [x, y, z]))
            .filter(|_| columns.area() > 0)
            .collect();
        let mut chunks = Vec::new();
        for (done, batch) in places.chunks(64).enumerate() {
            progress((64 * done) as f32 / places.len() as f32)?;
            chunks.par_extend(
                batch
                    .par_iter()
                    .map_init(Vec::new, |block, &place| self.chunk(volume, place, block))
                    .flatten(),
            );
        }
        Ok(chunks)
    }

    fn chunk(&self, volume: &Volume, place: [usize; 3], block: &mut Vec<f32>) -> Option<Chunk> {
        // The first chunks start in the air outside, and the last end there, which closes the mesh.
        let low = place.map(|at| (at * self.chunk) as i32 - i32::from(at == 0));
        let high = [0, 1, 2]
            .map(|axis| ((place[axis] + 1) * self.chunk).min(volume.tree.size[axis]) as i32);
        if volume.tree.is_even(low, high) {
            return None;
        }
        let size = [0, 1, 2].map(|axis| (high[axis] - low[axis] + 3) as usize);
        block.resize(size.iter().product(), 0.0);
        for (row, out) in block.chunks_mut(size[0]).enumerate() {
            volume.tree.read_row(
                [
                    low[0] - 1,
                    low[1] - 1 + (row % size[1]) as i32,
                    low[2] - 1 + (row / size[1]) as i32,
                ],
                out,
            );
        }
        let mut patch = RockPatch::default();
        march(block, size, low, &mut patch);
        if self.is_partial {
            let bounds = [low, high].map(|corner| Vec3::from(corner.map(|at| at as f32)));
            let [passages, ribs] = [
                near(volume.caves.iter().flat_map(|cave| cave.passages()), bounds),
                near(volume.arches.iter().flat_map(|arch| arch.ribs()), bounds),
            ];
            patch = patch.keeping(|[corner, ..]| {
                passages
                    .iter()
                    .chain(&ribs)
                    .any(|form| form.is_near(patch.places[corner as usize], SKIRT))
            });
        }
        let mut levels = vec![Some(patch).filter(|patch| !patch.triangles.is_empty())?];
        if self.levels > 1 {
            let mut simplifier = Simplifier::new(levels[0].clone());
            levels.extend(
                (0..self.levels - 1)
                    .map(|level| simplifier.coarsen(self.error * (1 << level) as f32)),
            );
        }
        Some(Chunk { place, levels })
    }
}

fn near(
    forms: impl Iterator<Item = impl Form + 'static>,
    [low, high]: [Vec3; 2],
) -> Vec<Box<dyn Form>> {
    let touches = |form: &dyn Form| {
        form.bounds(SKIRT)[0].cmple(high).all() && form.bounds(SKIRT)[1].cmpge(low).all()
    };
    forms.filter(|form| touches(form)).map(|form| Box::new(form) as _).collect()
}
