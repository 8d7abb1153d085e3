//! Triangles over a raster of heights, in chunks and levels of detail.
//!
//! A chunk's rim depends only on the samples along it, and every level keeps the whole rim. So any
//! level of a chunk meets any level of its neighbours without a crack.

mod adaptive;
mod delaunay;
mod regular;

use landwright_core::{Grid, Raster, Rect, Result};
use rayon::prelude::*;

/// A sample's column and row.
pub type Sample = [i32; 2];

/// One chunk at one level of detail.
/// Its corners are whole samples and no floats, so that neighbours match exactly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshPatch {
    pub samples: Vec<Sample>,
    /// Anticlockwise, seen from above.
    pub triangles: Vec<[u32; 3]>,
}

/// A rectangle of samples, which shares its rim with its neighbours.
pub struct Chunk {
    /// Its column and row among the chunks.
    pub place: [usize; 2],
    /// The finest comes first.
    pub levels: Vec<MeshPatch>,
}

/// How to cover heights with triangles.
#[derive(Clone, Copy, Debug)]
pub struct MeshPlan {
    /// How far the finest level may lie from any sample. Each next may lie twice as far.
    /// `None` is a regular grid, whose cells double instead.
    pub error_m: Option<f32>,
    /// Cells along a chunk's side.
    pub chunk: usize,
    pub levels: usize,
}

/// Heights, and the triangles that cover them.
pub struct TerrainMesh {
    pub grid: Grid,
    pub heights_m: Raster,
    pub plan: MeshPlan,
    pub chunks: Vec<Chunk>,
}

impl TerrainMesh {
    /// The most samples that one mesh may cover: 4097².
    pub const MOST_SAMPLES: usize = 4097 * 4097;

    /// What lies outside the data is as low as the lowest sample. `proceed` can stop the work.
    pub fn new(
        grid: Grid,
        mut heights_m: Raster,
        plan: MeshPlan,
        proceed: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<Self> {
        if heights_m.values.iter().any(|z| z.is_nan()) {
            let (lowest_m, _) = heights_m.range().unwrap_or_default();
            heights_m.values.iter_mut().filter(|z| z.is_nan()).for_each(|z| *z = lowest_m);
        }
        let spans = |count: usize| {
            let starts = (0..count - 1).step_by(plan.chunk);
            starts
                .map(move |start| {
                    start as i64
                        ..count.min(start.saturating_add(plan.chunk).saturating_add(1)) as i64
                })
                .enumerate()
        };
        let places = spans(heights_m.height).flat_map(|(y, rows)| {
            spans(heights_m.width)
                .map(move |(x, columns)| ([x, y], Rect::spanning(columns, rows.clone())))
        });
        let chunk = |(place, rect): ([usize; 2], Rect)| {
            let levels = match plan.error_m {
                Some(error_m) => adaptive::levels(&heights_m, rect, error_m, plan.levels, proceed)?,
                None => (0..plan.levels).map(|level| regular::patch(rect, 1 << level)).collect(),
            };
            proceed().map(|()| Chunk { place, levels })
        };
        let chunks =
            places.collect::<Vec<_>>().into_par_iter().map(chunk).collect::<Result<_>>()?;
        Ok(Self { grid, heights_m, plan, chunks })
    }

    /// A sample's x, y and height, in world metres.
    pub fn position_m(&self, [x, y]: Sample) -> [f64; 3] {
        let Rect { x: left, y: top, .. } = self.grid.rect;
        let [east, north] =
            self.grid.lattice.position([(left + i64::from(x)) as f64, (top + i64::from(y)) as f64]);
        [east, north, self.heights_m.at(x as usize, y as usize).into()]
    }

    pub fn triangle_count(&self, level: usize) -> usize {
        self.chunks.iter().map(|chunk| chunk.levels[level].triangles.len()).sum()
    }
}

/// A rectangle's corners, anticlockwise from the north-west.
fn corners(rect: Rect) -> [Sample; 4] {
    let (west, north) = (rect.x as i32, rect.y as i32);
    let (east, south) = (west + rect.width as i32 - 1, north + rect.height as i32 - 1);
    [[west, north], [west, south], [east, south], [east, north]]
}
