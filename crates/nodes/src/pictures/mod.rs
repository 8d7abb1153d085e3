//! Nodes that make pictures.

pub mod colorize;
pub mod globe;
pub mod hillshade;
pub mod relief;
pub mod render;
pub mod scenery;
pub mod svg;

use crate::prelude::*;
use landwright_shading::Sun;

params! {
    /// The light on a picture.
    pub struct Light {
        /// Where the light comes from, clockwise from north.
        azimuth: f32 = 315 => unit("°") hard(0, 360),
        /// The light's height above the horizon.
        altitude: f32 = 45 => unit("°") usual(25, 60) hard(1, 90),
    }
}

impl Light {
    fn sun(&self) -> Sun {
        Sun::new(self.azimuth, self.altitude)
    }
}
