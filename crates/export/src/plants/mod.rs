//! Plants and buildings, each standing on the ground that is exported with it.

mod engine;
mod model;

pub use engine::{LIST, standing_files, write_standing};
pub use model::{Planted, standing_model};

pub const NOTE: &str = "If there are plants, each row of plants.csv has a model in plants/ (with _lod1 and _lod2 for the distance), its place in these axes, its yaw in degrees and \
    its scale, and if it leans, the way that is up for it. A density map there has north at the top. Place town.glb, if there is one, at 0, 0, 0.";
