//! `mesh`: triangles over the samples of any window.

use super::*;
use crate::{Choice, params};
use landwright_core::Error;
use landwright_geometry::terrain_mesh::{MeshPlan, TerrainMesh};
use landwright_graph::check_room;
use landwright_models::ground::write_plain_mesh;

/// The memory for each sample under a mesh.
pub const MESH_BYTES: f64 = 128.0;

pub type Triangles = PerWindow<TerrainMesh>;

impl Kind for Triangles {
    const NAME: &str = "mesh";
    const FILES: Files<Self> = Files::written(&[Format::Glb], |triangles, order| {
        let mesh = triangles(order.grid, order.engine)?;
        order.stream(|out| write_plain_mesh(out, &mesh))
    });
    const VIEWS: Views<Self> = &[(View::Mesh, |triangles, &Look { grid, engine, .. }| {
        let mesh = triangles(grid, engine)?;
        let lines = mesh.chunks.iter().flat_map(|chunk| &chunk.levels[..1]).flat_map(|patch| {
            let corner = |index: u32| patch.samples[index as usize].map(|at| at as usize);
            patch.triangles.iter().map(move |&[a, b, c]| {
                [a, b, c, a].map(corner).map(|[x, y]| grid.position_of(x, y)).to_vec()
            })
        });
        Ok(json!([Look::shape(0, &[], lines.collect())]).into())
    })];
}

/// The usual error, as a share of a cell's width. It tilts no triangle by more than about 3°.
const USUAL_ERROR: f32 = 0.025;

/// Chunks at all levels. Importers slow to a crawl long before that.
const MOST_PATCHES: usize = 1 << 16;

params! {
    /// How heights become triangles.
    pub struct Meshing {
        /// `adaptive` spends triangles where the ground bends. `grid` joins every sample.
        method: Choice<Method> = "adaptive",
        /// How far an adaptive mesh may lie above or below any sample. Left out, it is a fortieth of a cell's width.
        error: Option<f32> => unit("m") usual(0.1, 20) hard(0, 1e6),
        /// Cells along the side of a chunk. Left out, there is one chunk.
        chunk: Option<usize> => usual(64, 512) hard(2, 1 << 17),
        /// Levels of detail. Each has twice the error of the last, or on a grid cells twice as wide.
        levels: usize = 1 => usual(1, 5) hard(1, 8),
    }
}

/// A way to place triangles.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    Adaptive,
    Grid,
}

/// Refuses samples that are too few or too many for a mesh.
pub fn check_mesh_size(grid: &Grid) -> Result<()> {
    let (width, height) = (grid.rect.width, grid.rect.height);
    let message = format!("a mesh cannot be {width} by {height} samples");
    if width.min(height) < 2 {
        let least = 2.max((2 * width).div_ceil(height));
        return Err(Error::input(
            message,
            format!("it needs 2 or more each way; make it {least} samples wide"),
        ));
    }
    if grid.rect.area() > TerrainMesh::MOST_SAMPLES {
        let most = (TerrainMesh::MOST_SAMPLES as u64 * width as u64 / height as u64).isqrt()
            - u64::from(width != height);
        return Err(Error::input(
            message,
            format!("make it {most} samples wide, or build windows that share a row and a column"),
        ));
    }
    let bytes = MESH_BYTES * grid.rect.area() as f64;
    check_room("a mesh of this size", bytes, "lower the size, or build it in windows")
}

impl Meshing {
    pub fn plan(&self, grid: &Grid) -> Result<MeshPlan> {
        check_mesh_size(grid)?;
        let cells = [grid.rect.width - 1, grid.rect.height - 1];
        let fits = |chunk: &usize| {
            self.levels * cells[0].div_ceil(*chunk) * cells[1].div_ceil(*chunk) <= MOST_PATCHES
        };
        let chunk = self.chunk.unwrap_or(cells[0].max(cells[1]));
        if let Some(least) = (chunk..).find(fits).filter(|&least| least > chunk) {
            let message = format!("chunks of {chunk} cells are too many at this size");
            return Err(Error::input(message, format!("set `chunk` to {least} or more")));
        }
        let error_m = self.error.unwrap_or(USUAL_ERROR * grid.spacing_m() as f32);
        Ok(MeshPlan {
            error_m: (self.method.0 == Method::Adaptive).then_some(error_m),
            chunk,
            levels: self.levels,
        })
    }

    /// `owner` is charged with the time.
    pub fn run(
        &self,
        height: &Field,
        grid: &Grid,
        engine: &Engine,
        owner: &str,
    ) -> Result<TerrainMesh> {
        let (plan, [heights_m]) = (self.plan(grid)?, engine.sample([height], grid)?);
        let proceed = || engine.report(owner, 0.0);
        engine.timed(owner, || {
            TerrainMesh::new(*grid, Arc::unwrap_or_clone(heights_m), plan, &proceed)
        })
    }
}
