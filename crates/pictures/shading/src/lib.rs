//! Pictures of land and water.

mod fields;
mod globe;
mod light;
pub mod materials;
pub mod normals;
pub mod occlusion;
mod relief;
mod strokes;

pub use fields::{Landscape, cover, forest_share, survey};
pub use globe::on_ball;
pub use light::Sun;
pub use relief::Relief;
pub use strokes::STROKE_REACH;
