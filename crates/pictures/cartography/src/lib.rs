//! For the printed page and the table: maps, hex maps, gazetteers, plans of levels and plots.
//!
//! Each picture is drawn once as SVG, from which its PNG and its PDF are made.

pub mod arena;
pub mod arms;
pub mod battle;
pub mod contact;
pub mod figure;
pub mod finds;
mod fonts;
pub mod gazetteer;
pub mod hexes;
pub mod level;
mod lines;
pub mod map;
mod overlay;
pub mod plot;
mod print;
mod svg;
mod symbols;
mod tiled;
pub mod town;
mod uvtt;

pub use fonts::{Fonts, OwnFont};
pub use overlay::Inks;
pub use print::{MOST_PIXELS, Picture};
pub use svg::escaped;
