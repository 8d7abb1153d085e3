//! Nodes for the weather, and for what lies and grows under it.

pub mod biomes;
pub mod paint;
pub mod snow;
pub mod weather;

use crate::prelude::*;
use landwright_climate::latitude;

params! {
    /// Where on its planet the land lies.
    pub struct Located {
        /// North is positive. Left out, it is a planet's or an import's own, or else 45° in the middle of the
        /// map and a degree more for each 111 km north.
        latitude: Option<Field> => unit("°") hard(-90, 90),
    }
}

impl Located {
    fn degrees(&self, cx: &Context) -> Field {
        self.latitude.clone().unwrap_or_else(|| latitude(cx.frame))
    }
}
