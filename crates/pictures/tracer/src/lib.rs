//! A path tracer for landscapes. Axes are east, north and up, in metres from the eye's foot at sea level.
//!
//! Each sample is a function of its pixel and its number, so threads change no bit.

mod air;
mod camera;
mod film;
mod grain;
mod light;
mod solids;
mod surface;
mod terrain;
#[cfg(test)]
mod tests;
mod tree;
mod viewpoint;

pub use air::{Air, Weather};
pub use camera::Camera;
pub use film::Quality;
pub use solids::{Placement, Solid, Solids};
pub use terrain::{COVERS, GroundPatch, Ring, Samples, Terrain};
pub use viewpoint::{Overview, Subject};

use glam::Vec3;

pub struct Scene {
    pub camera: Camera,
    pub air: Air,
    pub terrain: Terrain,
    pub solids: Solids,
}

#[derive(Clone, Copy)]
struct Ray {
    from: Vec3,
    /// A unit vector.
    way: Vec3,
}

impl Ray {
    fn at(&self, far: f32) -> Vec3 {
        self.from + far * self.way
    }
}

fn exp(powers: Vec3) -> Vec3 {
    powers.map(libm::expf)
}
