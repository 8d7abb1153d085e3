//! The one rule that tells the sea from other water.

use landwright_field::{Binary, Field};
use landwright_graph::Frame;

/// The sea's surface lies between these heights. A wide cell's mean ground can put it a little low.
const SEA_LEVEL_M: [f32; 2] = [-0.5, 0.02];

/// The water on some ground. What is neither sea nor lake is river.
#[derive(Clone)]
pub struct Water(
    /// The depth of all of it, then the sea, and then the depth of lakes.
    pub [Field; 3],
);

impl Water {
    /// `seaside` is 1 wherever the sea can reach.
    pub fn new(height: &Field, depth: Field, lake_depth: Field, seaside: &Field) -> Self {
        let is_above = |field: &Field, least: f32| Field::from(least).binary(Binary::Less, field);
        let level = height + &depth;
        let is_level =
            is_above(&level, SEA_LEVEL_M[0]) * level.binary(Binary::Less, SEA_LEVEL_M[1]);
        let sea = is_above(&depth, 0.0)
            * is_level
            * lake_depth.binary(Binary::LessOrEqual, 0.0)
            * is_above(seaside, 0.0);
        Self([depth, sea, lake_depth])
    }

    /// Where only a depth is known, all that stands at the sea's level is sea. Without even that, so is all ground below 0.
    pub fn of_depth(height: &Field, depth: Option<Field>, frame: &Frame) -> Self {
        let seaside = Field::from(f32::from(frame.has_sea));
        match depth {
            Some(depth) => Self::new(height, depth, 0.0.into(), &seaside),
            None => Self([
                (height * if frame.has_sea { -1.0 } else { 0.0 }).max(0.0),
                height.binary(Binary::LessOrEqual, 0.0) * seaside,
                0.0.into(),
            ]),
        }
    }

    pub fn depth(&self) -> &Field {
        &self.0[0]
    }

    /// 1 on the sea, and 0 elsewhere. It stays so between the samples of a planet.
    pub fn sea(&self) -> Field {
        Field::from(0.5).binary(Binary::Less, &self.0[1])
    }

    pub fn lake_depth(&self) -> &Field {
        &self.0[2]
    }
}
