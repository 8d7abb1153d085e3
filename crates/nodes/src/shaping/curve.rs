//! `curve`: maps values through a curve.

use crate::prelude::*;

node! {
    /// Maps each value through a curve. Beyond its ends, the curve is level.
    pub struct Curve("curve", Point) {
        /// The field to map.
        input: Field,
        /// Pairs of a value and what it becomes, with the values rising.
        points: Vec<[f64; 2]>,
        /// Whether the curve bends smoothly through its points. It never overshoots them.
        smooth: bool = true,
        masked: Masked,
    }
    outputs {
        /// The result.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.plateaus]
        op = "curve"
        input = "hills"
        points = [[-600, 0], [0, 60], [120, 400], [600, 480]]

        [outputs]
        height = "plateaus"
    "#)
}

impl Curve {
    fn build(self, cx: &Context) -> Result<Field> {
        let points = self.points.iter().map(|point| point.map(|number| number as f32)).collect();
        let curve = landwright_field::Curve::new(points, self.smooth).ok_or_else(|| {
            let help = "give two points or more, each with a greater first number than the last";
            cx.invalid("points", "these points do not make a curve", help)
        })?;
        Ok(self.masked.apply(&self.input, &self.input.through(curve)))
    }
}
