//! `transform`: moves, turns and scales a field.

use crate::prelude::*;

node! {
    /// Scales a field, turns it, and then moves it. Its values stay as they are.
    pub struct Transform("transform", Point) {
        /// The field to place.
        input: Field,
        /// How many times larger it becomes, east and north. A negative number mirrors it.
        scale: [f64; 2] = 1 => usual(0.25, 4) hard(-1e4, 1e4),
        /// The turn, anticlockwise.
        rotate: f64 = 0 => unit("°") hard(-360, 360),
        /// The move, east and north.
        translate: [f64; 2] = 0 => unit("m") hard(-1e13, 1e13),
        /// The point that it is scaled and turned about. Left out, it is the middle of the world.
        center: Option<[f64; 2]> => unit("m") hard(-1e13, 1e13),
        masked: Masked,
    }
    outputs {
        /// The result.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.grain]
        op = "transform"
        input = "hills"
        scale = [2, 0.7]
        rotate = 30

        [outputs]
        height = "grain"
    "#)
}

impl Transform {
    fn build(self, cx: &Context) -> Result<Field> {
        if self.scale.iter().any(|scale| scale.abs() < 1e-4) {
            let help = "use 0.0001 or more; 1 keeps the size";
            return Err(cx.invalid("scale", "a scale this near 0 leaves nothing", help));
        }
        let from_m = self.center.unwrap_or(cx.frame.centre_m());
        let to_m = [0, 1].map(|axis| from_m[axis] + self.translate[axis]);
        let placed = self.input.transformed(Affine::placing(from_m, to_m, self.scale, self.rotate));
        Ok(self.masked.apply(&self.input, &placed))
    }
}
