//! `blur`: Gaussian blur, in metres.

use crate::prelude::*;
use landwright_landforms::filters::blurred;

node! {
    /// Gaussian blur. A wide one costs no more than a narrow one.
    pub struct Blur("blur", Local) {
        /// The field to blur.
        input: Field,
        /// The Gaussian's standard deviation.
        radius: f64 = 100 => unit("m") usual(10, 3000) hard(0, 1e6),
        masked: Masked,
    }
    outputs {
        /// The result.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.soft]
        op = "blur"
        input = "hills"
        radius = 150

        [outputs]
        height = "soft"
    "#)
}

impl Blur {
    fn build(self, cx: &Context) -> Result<Field> {
        Ok(self.masked.apply(&self.input, &blurred(cx, self.input.clone(), self.radius)))
    }
}
