//! Arithmetic on samples.
//!
//! Every operation gives a finite result from finite operands: it saturates, and gives 0 where it
//! is undefined. NaN, which marks what lies outside the data, passes through them all.

use crate::series;
use fearless_simd::dispatch;
use landwright_core::Cpu;
use landwright_core::limits::MAX_VALUE;
use landwright_core::real::{Real, Scalar, clamp};

/// Declares operations, with a way to apply one to single values and a loop for each over arrays.
/// Those of the second list call `libm`, and so have no kernel for a device.
macro_rules! operations {
    ($(#[$doc:meta])* $name:ident $operands:tt $portable:tt $called:tt) => {
        operations!(@ $(#[$doc])* $name $operands $operands $portable $called);
    };
    (@ $(#[$doc:meta])* $name:ident ($($operand:ident),+) $all:tt
        { $($variant:ident => $formula:expr,)* } { $($other:ident => $call:expr,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant,)* $($other),* }

        impl $name {
            pub(crate) fn has_kernel(self) -> bool {
                matches!(self, $(Self::$variant)|*)
            }

            #[inline(always)]
            pub(crate) fn of<T: Scalar>(self, $($operand: Real<T>),+) -> Real<T> {
                let value = match self {
                    $(Self::$variant => $formula,)*
                    _ => unreachable!("it has no kernel"),
                };
                ($($operand.is_nan())|+).select(f32::NAN, finite(value))
            }

            #[inline(always)]
            pub fn apply(self, $($operand: f32),+) -> f32 {
                let value = match self {
                    $(Self::$other => $call,)*
                    _ => return self.of($(Real($operand)),+).0,
                };
                if $($operand.is_nan())|+ { f32::NAN } else { finite(Real(value)).0 }
            }

            pub(crate) fn run(self, cpu: Cpu, $($operand: &[f32],)+ out: &mut [f32]) {
                $(let $operand = &$operand[..out.len()];)+
                match self {
                    $(Self::$variant => operations!(@each cpu, Self::$variant, $all, out),)*
                    _ => (0..out.len()).for_each(|index| out[index] = self.apply($($operand[index]),+)),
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

/// What is undefined becomes 0, as does what is so small that a device might lose it.
#[inline(always)]
fn finite<T: Scalar>(value: Real<T>) -> Real<T> {
    value.abs().ge(f32::MIN_POSITIVE).select(clamp(value, -MAX_VALUE, MAX_VALUE), 0.0)
}

operations! {
    /// An operation on one value. Angles are radians.
    Unary (a) {
        Abs => a.abs(),
        Floor => a.floor(),
        Ceil => -(-a).floor(),
        Round => a.round(),
        Sqrt => a.max(0.0).sqrt(),
        Exp => series::exponential(a),
        Ln => series::logarithm(a),
        Sin => series::sine(a, 0.0),
        Cos => series::sine(a, 1.0),
        Atan => series::arctangent(a),
    } {
        Tan => libm::tanf(a),
        Asin => libm::asinf(a),
        Acos => libm::acosf(a),
        Tanh => libm::tanhf(a),
    }
}

operations! {
    /// An operation on two values. Comparisons give 1 or 0.
    Binary (a, b) {
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        Divide => b.is(0.0).select(0.0, a / b),
        Modulo => b.is(0.0).select(0.0, a - b * (a / b).floor()),
        Min => a.min(b),
        Max => a.max(b),
        Less => a.lt(b).count(),
        LessOrEqual => a.le(b).count(),
        Equal => a.is(b).count(),
    } {
        Power => if a == 0.0 && b < 0.0 { 0.0 } else { libm::powf(a, b) },
        Atan2 => libm::atan2f(a, b),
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
