//! `curvature`: how the ground bends (Zevenbergen and Thorne 1987).

use crate::prelude::*;
use landwright_landforms::filters::measure;

node! {
    /// How the ground bends: positive on ridges and negative in valleys.
    ///
    /// It sees the finest detail of the request. Blur the ground first to find larger forms.
    pub struct Curvature("curvature", Local) {
        /// The ground.
        height: Field => unit("m"),
        /// The second derivative along the fall line (`profile`), across it (`plan`), or their sum (`total`).
        kind: Choice<Direction> = "total",
    }
    outputs {
        /// Per metre.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.bends]
        op = "curvature"
        height = "hills"

        [outputs]
        curvature = "bends"
    "#)
}

impl Curvature {
    fn build(self, cx: &Context) -> Result<Field> {
        let direction = self.kind.0;
        Ok(measure(cx, self.height, move |patch| {
            let [along, across] = patch.curvatures();
            match direction {
                Direction::Total => along + across,
                Direction::Profile => along,
                Direction::Plan => across,
            }
        }))
    }
}

/// The direction in which a bend is measured.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Direction {
    Total,
    Profile,
    Plan,
}
