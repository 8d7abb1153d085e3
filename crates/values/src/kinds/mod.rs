//! The kinds of value. Each file starts with `use super::*`.

mod atlas;
mod documents;
mod field;
mod image;
mod land;
mod level;
mod map;
mod mesh;
mod model;
mod simulation;
mod tiles;
mod vectors;
mod volume;

pub use atlas::{Gazetteer, Hexes};
pub use documents::{Picture, RecipeText, Svg, Text};
pub use image::{Image, Materials};
pub use land::{GivenWater, Land};
pub use level::{Key, Levels};
pub use map::Map;
pub use mesh::{MESH_BYTES, Meshing, Triangles, check_mesh_size};
pub use model::ModelFile;
pub use tiles::Tiles;
pub use vectors::Points;
pub use volume::RockSurface;

use crate::kind::Fields;
use crate::views::Views;
use crate::{Files, Format, Kind, Look, Order, Shown, View};
use landwright_core::{Grid, Result};
use landwright_field::{Engine, Field, PerWindow};
use serde_json::json;
use std::sync::Arc;
