//! Sets a world's ground, water, plants, town and rock before a camera, for the ray tracer.

use landwright_field::Field;
use landwright_flora::Plants;
use landwright_graph::Frame;
use landwright_shading::Materials;
use landwright_towns::Settled;
use landwright_voxels::Volume;
use landwright_water::{Lines, Water};
use std::sync::Arc;

mod bridges;
mod foreground;
mod ground;
mod props;
mod shot;

pub use shot::{Shot, growing, picture_bytes, portrait};

/// All that a picture may show.
pub struct SceneContents {
    pub frame: Frame,
    pub height: Field,
    pub water: Water,
    pub materials: Materials,
    pub plants: Option<Plants>,
    /// For their bridges.
    pub roads: Option<Lines>,
    pub town: Option<Settled>,
    pub volume: Option<Arc<Volume>>,
    pub seed: u64,
}
