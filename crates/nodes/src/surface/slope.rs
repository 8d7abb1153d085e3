//! `slope`: the steepness of the ground (Horn 1981).

use crate::prelude::*;
use landwright_landforms::filters::measure;

node! {
    /// The steepness of the ground, between neighbouring samples of the request.
    pub struct Slope("slope", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// `degrees` from level, or the `ratio` of rise to run.
        unit: Choice<Unit> = "degrees",
    }
    outputs {
        /// The slope.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.steepness]
        op = "slope"
        height = "hills"

        [outputs]
        slope = "steepness"
    "#)
}

impl Slope {
    fn build(self, cx: &Context) -> Result<Field> {
        Ok(match self.unit.0 {
            Unit::Degrees => {
                measure(cx, self.height, |patch| libm::atanf(patch.slope()).to_degrees())
            }
            Unit::Ratio => measure(cx, self.height, |patch| patch.slope()),
        })
    }
}

/// A unit of slope.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Unit {
    Degrees,
    Ratio,
}
