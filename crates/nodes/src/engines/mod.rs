//! Nodes that make what a game engine draws.

pub mod material;
pub mod mesh;
pub mod normals;
pub mod splat;
