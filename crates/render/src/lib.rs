//! Pictures of land and water.

mod light;
mod relief;
mod strokes;

pub use light::Sun;
pub use relief::Relief;
pub use strokes::STROKE_REACH;
