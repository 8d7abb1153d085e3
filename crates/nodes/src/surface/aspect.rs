//! `aspect`: the way that the ground faces.

use crate::prelude::*;
use landwright_landforms::filters::measure;

node! {
    /// The compass direction that the ground faces.
    pub struct Aspect("aspect", Local) {
        /// The ground.
        height: Field => unit("m"),
    }
    outputs {
        /// Degrees clockwise from north, or −1 on level ground.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.facing]
        op = "aspect"
        height = "hills"

        [outputs]
        aspect = "facing"
    "#)
}

impl Aspect {
    fn build(self, cx: &Context) -> Result<Field> {
        Ok(measure(cx, self.height, |patch| patch.aspect_degrees()))
    }
}
