//! `mask`: 1 inside a shape or a range of values, and 0 outside.

use crate::prelude::*;

node! {
    /// 1 inside an island's shape, or where a field lies in a range, and 0 elsewhere.
    ///
    /// With both a `shape` and an `input`, it is 1 where both hold. With neither, it is a circle.
    /// Pass a shape through `warp` for a natural coast.
    pub struct Mask("mask", Point) {
        /// The outline.
        shape: Option<Choice<Shape>>,
        /// The middle of the shape. Left out, it is that of the world.
        center: Option<[f64; 2]> => unit("m") hard(-1e13, 1e13),
        /// Where the shape reaches 0, east and north of its middle. Left out, it is at the world's edge.
        radius: Option<[f64; 2]> => unit("m") hard(1e-3, 1e9),
        /// Turns the shape anticlockwise.
        rotate: f64 = 0 => unit("°") hard(-360, 360),
        /// The share of the radius over which the shape fades.
        falloff: Field = 0.5 => hard(0, 1),
        /// The field whose range is wanted.
        input: Option<Field>,
        /// The least value that is inside.
        low: Option<Field>,
        /// The greatest value that is inside.
        high: Option<Field>,
        /// The width of the fade around `low` and `high`, in the input's units.
        feather: Field = 0 => hard(0, 1e15),
        /// Swaps inside and outside.
        invert: bool = false,
    }
    outputs {
        /// From 0 to 1.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.island]
        op = "mask"
        shape = "circle"
        falloff = 0.8

        [nodes.uplands]
        op = "mask"
        input = "hills"
        low = 100
        feather = 80

        [nodes.land]
        op = "expr"
        expr = "(hills + 700) * island - 200"

        [outputs]
        height = "land"
        uplands = "uplands"
    "#)
}

impl Mask {
    fn build(self, cx: &Context) -> Result<Field> {
        let has_bounds = self.low.is_some() || self.high.is_some();
        let range = match &self.input {
            Some(input) if has_bounds => self.range(input),
            None if !has_bounds => 1.0.into(),
            _ => {
                let help = "give an `input`, with `low`, `high` or both";
                return Err(cx.invalid("input", "this mask has half of a range", help));
            }
        };
        let is_placed = self.center.is_some() || self.radius.is_some();
        let shape =
            self.shape.map(|shape| shape.0).or((!has_bounds || is_placed).then_some(Shape::Circle));
        let inside = shape.map_or(range.clone(), |shape| self.outline(shape, cx) * range);
        Ok(if self.invert { Field::from(1.0) - inside } else { inside })
    }
}

/// An outline, within the unit square.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Shape {
    Circle,
    Square,
    Diamond,
    Ring,
}

/// Rises from 0 to 1 over `width` around `depth` = 0, or at once if that is 0.
fn edge(depth: &Field, width: &Field) -> Field {
    let half = width * 0.5;
    width.select(
        &depth.smoothstep(&half * -1.0, &half),
        &Field::from(0.0).binary(Binary::LessOrEqual, depth),
    )
}

impl Mask {
    fn range(&self, input: &Field) -> Field {
        let depths =
            self.low.iter().map(|low| input - low).chain(self.high.iter().map(|high| high - input));
        depths.fold(1.0.into(), |inside, depth| edge(&depth, &self.feather) * inside)
    }

    fn outline(&self, shape: Shape, cx: &Context) -> Field {
        let middle_m = cx.frame.centre_m();
        let map = Affine::placing(
            [0.0; 2],
            self.center.unwrap_or(middle_m),
            self.radius.unwrap_or(middle_m),
            self.rotate,
        );
        let [x, y] = [0, 1].map(|axis| Field::position(axis).unary(Unary::Abs));
        let outward = match shape {
            Shape::Circle => x.hypot(&y),
            Shape::Square => x.max(y),
            Shape::Diamond => x + y,
            Shape::Ring => (x.hypot(&y) * 4.0 - 3.0).unary(Unary::Abs),
        };
        edge(&(&self.falloff * -0.5 + 1.0 - outward.transformed(map)), &self.falloff)
    }
}
