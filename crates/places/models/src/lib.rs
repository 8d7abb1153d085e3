//! Coloured triangles, and the L-systems that grow them. Axes are east, north and up, in metres.

pub mod ground;
pub mod lsystem;
mod model;
mod paint;
pub mod parts;

pub use model::{Model, bearing};
pub use paint::{Paint, Stuff, linear};
