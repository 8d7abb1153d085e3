//! `colorize`: colours a field by a ramp.

use crate::prelude::*;
use landwright_field::Curve;

node! {
    /// Colours a field by a ramp.
    pub struct Colorize("colorize", Point) {
        /// The field to colour.
        input: Field,
        /// Pairs of a value and its colour, with the values rising. `#rrggbbaa` adds opacity.
        colors: Vec<(f64, [u8; 4])> = [[0, "#000000"], [1, "#ffffff"]],
        /// Multiplies the colours: a `hillshade`, for instance.
        shade: Field = 1 => hard(0, 10),
        /// Multiplies the opacity.
        mask: Field = 1 => hard(0, 1),
    }
    outputs {
        /// The picture.
        image: Image,
    }
    example on_hills!(4000 400 r##"
        [nodes.tints]
        op = "colorize"
        input = "hills"
        colors = [[-400, "#1c4a7a"], [0, "#9cd0d2"], [1, "#6f9a58"], [500, "#efe6d2"]]

        [outputs]
        tints = "tints"
    "##)
}

impl Colorize {
    fn build(self, cx: &Context) -> Result<Image> {
        let channel = |index: usize| {
            let points = self
                .colors
                .iter()
                .map(|(value, colour)| [*value as f32, f32::from(colour[index]) / 255.0]);
            let ramp = Curve::new(points.collect(), false).ok_or_else(|| {
                let help = "give two or more, each at a greater value than the last";
                cx.invalid("colors", "these colours do not make a ramp", help)
            })?;
            Ok(self.input.through(ramp) * if index == 3 { &self.mask } else { &self.shade })
        };
        Ok(Image([channel(0)?, channel(1)?, channel(2)?, channel(3)?]))
    }
}
