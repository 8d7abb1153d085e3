//! `blend`: combines two fields.

use crate::prelude::*;

node! {
    /// Combines two fields.
    pub struct Blend("blend", Point) {
        /// The first field, which stays wherever the mask is 0.
        a: Field,
        /// The second field.
        b: Field,
        /// How they combine. `mix` is their mean, or with a mask, a fade from `a` to `b`.
        mode: Choice<Mode> = "mix",
        /// For `smooth_min` and `smooth_max`: values nearer than this are rounded together.
        smoothness: Field = 100 => usual(10, 500) hard(1e-6, 1e9),
        /// Where the node acts: 0 gives `a`, and 1 the full effect. Left out, it is 1, or ½ for `mix`.
        mask: Option<Field> => hard(0, 1),
    }
    outputs {
        /// The result.
        value: Field,
    }
    example on_hills!(4000 400 r#"
        [nodes.joined]
        op = "blend"
        a = "hills"
        b = "700 - hypot(x - 4096, y - 4096) * 0.35"
        mode = "smooth_max"
        smoothness = 150

        [outputs]
        height = "joined"
    "#)
}

impl Blend {
    fn build(self, _: &Context) -> Result<Field> {
        let Self { a, b, mode: Choice(mode), smoothness, mask } = self;
        // The quadratic fillet between two surfaces where they cross.
        let overlap = (&smoothness - (&a - &b).unary(Unary::Abs)).max(0.0);
        let fillet = &overlap * &overlap / &smoothness * 0.25;
        let combined = match mode {
            Mode::Mix => b,
            Mode::Add => &a + b,
            Mode::Subtract => &a - b,
            Mode::Multiply => &a * b,
            Mode::Min => a.min(b),
            Mode::Max => a.max(b),
            Mode::SmoothMin => a.min(b) - fillet,
            Mode::SmoothMax => a.max(b) + fillet,
        };
        Ok(a.mix(&combined, &mask.unwrap_or(if mode == Mode::Mix { 0.5 } else { 1.0 }.into())))
    }
}

/// A way to combine two fields.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Mode {
    Mix,
    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    SmoothMin,
    SmoothMax,
}
