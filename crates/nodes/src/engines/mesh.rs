//! `mesh`: triangles over the samples of a request.

use crate::memory::MESH_BYTES;
use landwright_core::{Error, Grid, Result};
use landwright_field::{Engine, Field};
use landwright_geometry::terrain_mesh::{Plan, TerrainMesh};
use landwright_graph::{Build, Choice, Context, Triangles, check_room, node, params};
use std::sync::Arc;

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
    pub fn plan(&self, grid: &Grid) -> Result<Plan> {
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
        Ok(Plan {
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

node! {
    /// A mesh of the ground: a regular grid, or as few triangles as keep it within an error at every sample.
    ///
    /// As an output it is a plain `.glb` over the request's own samples, with a scene for each level of
    /// detail. No chunk cracks against another, at any two levels. For texture and water, use
    /// `--export gltf`, which takes the same settings. See docs/exports.md.
    pub struct Mesh("mesh", Local) {
        /// The ground.
        height: Field => unit("m"),
        meshing: Meshing,
    }
    outputs {
        /// The triangles.
        mesh: Triangles,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 4000
        amplitude = 400

        [nodes.triangles]
        op = "mesh"
        height = "hills"
        error = 15
        chunk = 128
        levels = 3

        [outputs]
        terrain = "triangles"
        height = "hills"
    "#
}

impl Build for Mesh {
    type Output = Triangles;

    fn build(self, cx: &Context) -> Result<Triangles> {
        let name = cx.name();
        Ok(Arc::new(move |grid, engine| self.meshing.run(&self.height, grid, engine, &name)))
    }
}
