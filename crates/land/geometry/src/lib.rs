//! Geometry in world metres, as plain functions: Voronoi meshes, spheres, contours, outlines and terrain meshes.

pub mod contours;
pub mod line;
mod mesh;
pub mod rasterize;
pub mod roughen;
mod sphere;
pub mod terrain_mesh;
pub mod voronoi;

pub use mesh::Mesh;
pub use sphere::{Sphere, SphereValues};

use landwright_core::Point;

/// The most points that one set of outlines may have.
pub const MAX_POINTS: usize = 1 << 23;

/// Files hold millimetres. Points that are placed on them cross no differently there.
fn on_millimetres(point: Point) -> Point {
    point.map(|at| (at * 1000.0).round() / 1000.0)
}
