//! Pictures of land and water.

mod fields;
mod globe;
mod layers;
mod light;
pub mod materials;
pub mod normals;
pub mod occlusion;
mod palette;
mod relief;
mod runs;
mod strokes;
mod traces;

pub use fields::{Landscape, cover, forest_share, survey};
pub use globe::on_ball;
pub use layers::{Layer, MOST_LAYERS, Materials, Texture};
pub use light::Sun;
pub use relief::Relief;
pub use strokes::STROKE_REACH;
