//! Dungeons and caverns on tiles, in two and three dimensions.
//!
//! Each method digs in a [`Space`], which is one floor of a [`Level`] or the whole of a solid one.
//! The outermost tiles are always rock, so the neighbours of any other need no check.

pub mod ant;
pub mod areas;
pub mod automaton;
pub mod bsp;
pub mod connect;
pub mod dilate;
pub mod drunkard;
pub mod legend;
mod level;
pub mod locks;
mod loops;
pub mod outline;
mod parts;
pub mod pieces;
pub mod regions;
pub mod rooms;
pub mod route;
mod shape;
pub mod stock;
pub mod themed;
pub mod tunnels;
pub mod world;

pub use level::{Kind, Level, MOST_TILES, Progress, Space, Thing, Tile};
pub use shape::Shape;
