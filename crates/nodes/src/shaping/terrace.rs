//! `terrace`: turns slopes into steps.

use crate::prelude::*;

node! {
    /// Turns slopes into treads and risers.
    pub struct Terrace("terrace", Point) {
        /// The field to step.
        input: Field,
        /// The height of each step.
        step: Field = 100 => unit("m") usual(10, 300) hard(1e-4, 1e9),
        /// 0 changes nothing, and 1 makes level treads between cliffs.
        sharpness: Field = 0.7 => hard(0, 1),
        /// Shifts the treads up. A node here tilts or folds them.
        offset: Field = 0 => unit("m"),
        masked: Masked,
    }
    outputs {
        /// The result.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.steps]
        op = "terrace"
        input = "hills"
        step = 120
        sharpness = 0.8

        [outputs]
        height = "steps"
    "#)
}

impl Terrace {
    fn build(self, _: &Context) -> Result<Field> {
        let level = (&self.input - &self.offset) / &self.step;
        let within = &level - level.unary(Unary::Floor);
        let half_riser = (&self.sharpness * -0.5 + 0.5).max(1e-4);
        let stepped = (&within - 0.5).smoothstep(&half_riser * -1.0, &half_riser);
        let terraced = &self.input + (stepped - within) * &self.step * &self.sharpness;
        Ok(self.masked.apply(&self.input, &terraced))
    }
}
