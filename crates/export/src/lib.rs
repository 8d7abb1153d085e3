//! Worlds as the files of game engines, modellers and printers.
//!
//! An [`Export`] is planned first, which settles its sizes or refuses them. It then samples the
//! [`Exportable`] on the target's own lattice, and gives its files to a [`Store`].

mod battlefield;
mod blocks;
mod chunk;
mod heights;
mod importers;
mod land;
mod located;
mod manifest;
mod opening;
mod plants;
mod prepare;
mod session;
mod shapes;
mod solids;
mod targets;
mod texels;
mod textures;
mod tile_map;
mod tiling;
mod water;

pub use chunk::{Chunk, ChunkParts, ChunkSource, Plant};
pub use land::{Exportable, Sources};
pub use manifest::MANIFEST;
pub use plants::standing_model;
pub use prepare::{Prepared, prepare};
pub use session::Store;
pub use targets::{Export, Target, Written};
pub use textures::material_textures;
