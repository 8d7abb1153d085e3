//! The functions and operators of formulas.

use landwright_field::{Binary, Field, Unary};
use std::ops::RangeInclusive;

pub(crate) type Apply = fn(&[Field]) -> Field;

/// A function that formulas can call.
pub struct Function {
    pub name: &'static str,
    /// Its arguments, as the reference shows them. `...` stands for more of the same.
    pub arguments: &'static str,
    pub(crate) apply: Apply,
}

impl Function {
    pub(crate) fn counts(&self) -> RangeInclusive<usize> {
        let listed = self.arguments.split(',').count();
        if self.arguments.ends_with("...") { listed - 1..=usize::MAX } else { listed..=listed }
    }
}

const fn function(name: &'static str, arguments: &'static str, apply: Apply) -> Function {
    Function { name, arguments, apply }
}

fn fold(values: &[Field], operation: Binary) -> Field {
    values[1..].iter().fold(values[0].clone(), |so_far, value| so_far.binary(operation, value))
}

/// Every function that formulas can call.
pub const FUNCTIONS: &[Function] = &[
    function("abs", "a", |v| v[0].unary(Unary::Abs)),
    function("floor", "a", |v| v[0].unary(Unary::Floor)),
    function("ceil", "a", |v| v[0].unary(Unary::Ceil)),
    function("round", "a", |v| v[0].unary(Unary::Round)),
    function("fract", "a", |v| &v[0] - v[0].unary(Unary::Floor)),
    function("sqrt", "a", |v| v[0].unary(Unary::Sqrt)),
    function("exp", "a", |v| v[0].unary(Unary::Exp)),
    function("log", "a", |v| v[0].unary(Unary::Ln)),
    function("log10", "a", |v| v[0].unary(Unary::Ln) * std::f32::consts::LOG10_E),
    function("pow", "a, b", |v| fold(v, Binary::Power)),
    function("sin", "a", |v| v[0].unary(Unary::Sin)),
    function("cos", "a", |v| v[0].unary(Unary::Cos)),
    function("tan", "a", |v| v[0].unary(Unary::Tan)),
    function("asin", "a", |v| v[0].unary(Unary::Asin)),
    function("acos", "a", |v| v[0].unary(Unary::Acos)),
    function("atan", "a", |v| v[0].unary(Unary::Atan)),
    function("atan2", "y, x", |v| fold(v, Binary::Atan2)),
    function("tanh", "a", |v| v[0].unary(Unary::Tanh)),
    function("hypot", "a, b", |v| v[0].hypot(&v[1])),
    function("min", "a, b, ...", |v| fold(v, Binary::Min)),
    function("max", "a, b, ...", |v| fold(v, Binary::Max)),
    function("clamp", "a, low, high", |v| v[0].clamp(&v[1], &v[2])),
    function("mix", "a, b, share", |v| v[0].mix(&v[1], &v[2])),
    function("smoothstep", "from, to, a", |v| v[2].smoothstep(&v[0], &v[1])),
    function("if", "test, yes, no", |v| v[0].select(&v[1], &v[2])),
];

/// Operators with how tightly each binds. Longer ones come before those that they start with.
pub(super) const OPERATORS: &[(&str, u8, Apply)] = &[
    ("<=", 1, |v| fold(v, Binary::LessOrEqual)),
    (">=", 1, |v| v[1].binary(Binary::LessOrEqual, &v[0])),
    ("==", 1, |v| fold(v, Binary::Equal)),
    ("!=", 1, |v| Field::from(1.0) - fold(v, Binary::Equal)),
    ("<", 1, |v| fold(v, Binary::Less)),
    (">", 1, |v| v[1].binary(Binary::Less, &v[0])),
    ("+", 2, |v| fold(v, Binary::Add)),
    ("-", 2, |v| fold(v, Binary::Subtract)),
    ("**", POWER, |v| fold(v, Binary::Power)),
    ("^", POWER, |v| fold(v, Binary::Power)),
    ("*", 3, |v| fold(v, Binary::Multiply)),
    ("/", 3, |v| fold(v, Binary::Divide)),
    ("%", 3, |v| fold(v, Binary::Modulo)),
];

/// Powers bind most tightly, more so than a sign, and group from the right.
pub(super) const POWER: u8 = 4;
