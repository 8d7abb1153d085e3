//! Arithmetic on samples.
//!
//! Every operation gives a finite result from finite operands: it saturates, and gives 0 where it
//! is undefined. NaN, which marks what lies outside the data, passes through them all.

use crate::series;
use fearless_simd::dispatch;
use landwright_core::Cpu;
use landwright_core::limits::MAX_VALUE;
use landwright_core::maths::{clamp, max, min};

/// Declares operations, with a way to apply one to single values and a loop for each over arrays.
macro_rules! operations {
    ($(#[$doc:meta])* $name:ident $operands:tt { $($variant:ident => $formula:expr,)* }) => {
        operations!(@ $(#[$doc])* $name $operands $operands { $($variant => $formula,)* });
    };
    (@ $(#[$doc:meta])* $name:ident ($($operand:ident),+) $all:tt { $($variant:ident => $formula:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            /// The result before it is made finite.
            #[inline(always)]
            pub fn unguarded(self, $($operand: f32),+) -> f32 {
                match self { $(Self::$variant => $formula,)* }
            }

            #[inline(always)]
            pub fn apply(self, $($operand: f32),+) -> f32 {
                let value = self.unguarded($($operand),+);
                let value = if value.is_nan() || self.divides_by_zero($($operand),+) { 0.0 } else { value };
                if $($operand.is_nan())|+ { f32::NAN } else { clamp(value, -MAX_VALUE, MAX_VALUE) }
            }

            pub(crate) fn run(self, cpu: Cpu, $($operand: &[f32],)+ out: &mut [f32]) {
                $(let $operand = &$operand[..out.len()];)+
                match self {
                    $(Self::$variant => operations!(@each cpu, Self::$variant, $all, out),)*
                }
            }
        }
    };
    (@each $cpu:ident, $operation:expr, ($($operand:ident),+), $out:ident) => {
        dispatch!($cpu.0, _ => {
            $(let $operand = &$operand[..$out.len()];)+
            for index in 0..$out.len() {
                $out[index] = $operation.apply($($operand[index]),+);
            }
        })
    };
}

fn truth(is_true: bool) -> f32 {
    if is_true { 1.0 } else { 0.0 }
}

operations! {
    /// An operation on one value. Angles are radians.
    Unary (a) {
        Abs => a.abs(),
        Floor => a.floor(),
        Ceil => a.ceil(),
        Round => a.round_ties_even(),
        Sqrt => a.sqrt(),
        Exp => series::exponential(a),
        Ln => series::logarithm(a),
        Sin => series::sine(a, 0.0),
        Cos => series::sine(a, 1.0),
        Tan => libm::tanf(a),
        Asin => libm::asinf(a),
        Acos => libm::acosf(a),
        Atan => series::arctangent(a),
        Tanh => libm::tanhf(a),
    }
}

operations! {
    /// An operation on two values. Comparisons give 1 or 0.
    Binary (a, b) {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide => a / b,
        Modulo => a - b * (a / b).floor(),
        Power => libm::powf(a, b),
        Min => min(a, b),
        Max => max(a, b),
        Atan2 => libm::atan2f(a, b),
        Less => truth(a < b),
        LessOrEqual => truth(a <= b),
        Equal => truth(a == b),
    }
}

impl Unary {
    #[inline(always)]
    fn divides_by_zero(self, a: f32) -> bool {
        self == Self::Ln && a == 0.0
    }
}

impl Binary {
    #[inline(always)]
    fn divides_by_zero(self, a: f32, b: f32) -> bool {
        (self == Self::Divide && b == 0.0) || (self == Self::Power && a == 0.0 && b < 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_finite_unless_an_operand_lies_outside() {
        assert_eq!(Binary::Divide.apply(3.0, 0.0), 0.0);
        assert_eq!(Binary::Modulo.apply(-1.0, 4.0), 3.0);
        assert_eq!(Binary::Modulo.apply(1.0, 0.0), 0.0);
        assert_eq!(Binary::Power.apply(-10.0, 99.0), -MAX_VALUE);
        assert_eq!([Unary::Sqrt.apply(-1.0), Unary::Ln.apply(0.0)], [0.0; 2]);
        assert!(
            Binary::Max.apply(1.0, f32::NAN).is_nan() && Binary::Less.apply(f32::NAN, 1.0).is_nan()
        );
    }
}
