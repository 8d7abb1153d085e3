//! What `roads` and `road` share: the limits of a road, and the ground graded under it.

use crate::prelude::*;
use landwright_core::Segment;
use landwright_society::roads::{Earthworks, Standard};

params! {
    /// What a road must be like.
    pub struct Carriageway {
        /// The greatest rise for each metre. Where the ground is steeper, a road traverses it and turns in hairpins.
        max_grade: f32 = 0.12 => usual(0.06, 0.3) hard(0.01, 1),
        /// The radius of the tightest bend.
        min_radius: f64 = 10 => unit("m") usual(3, 30) hard(1, 500),
        /// The steepest slope of a cutting or a bank. Low ones are gentler.
        cut_angle: f32 = 56 => unit("°") usual(45, 75) hard(20, 85),
    }
}

impl Carriageway {
    pub fn standard(&self, width_m: f32) -> Standard {
        Standard { max_grade: self.max_grade, radius_m: self.min_radius, width_m }
    }

    /// The ground with the cuttings and banks of some pieces of road.
    pub fn graded(
        &self,
        (height, water): (&Field, &Water),
        pieces: impl Iterator<Item = Segment>,
        cx: &Context,
    ) -> Field {
        let works = Earthworks::new(pieces, self.cut_angle, self.max_grade);
        let [height] = cx.reaching(
            [height.clone(), water.depth().clone()],
            Earthworks::reach,
            move |grid, [ground, water], _| Ok([works.graded(grid, ground, water)]),
        );
        height
    }
}
