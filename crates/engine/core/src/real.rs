//! Arithmetic that is written once, and runs on plain numbers, on vectors, and as a shader's text.
//!
//! A function of [`Real`]s has no branch on them: it works out both sides, and then selects.

use crate::maths;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Shl, Shr, Sub};

#[derive(Clone, Copy, Debug)]
pub enum One {
    Negate,
    Abs,
    Sqrt,
    Floor,
    /// To the even number, from a tie.
    Round,
}

#[derive(Clone, Copy, Debug)]
pub enum Two {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Less,
    AtMost,
    Equal,
}

/// On 32 bits, wrapping. `Min`, `Max` and `Halve` take them as signed.
#[derive(Clone, Copy, Debug)]
pub enum Whole {
    Add,
    Subtract,
    Multiply,
    Divide,
    And,
    Xor,
    Left,
    Right,
    Halve,
    Min,
    Max,
}

/// One number, or several that are treated alike.
pub trait Lanes: Copy {
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask>;

    /// A constant of the same kind.
    fn like(self, value: f32) -> Self;

    fn one(self, operation: One) -> Self;

    fn two(self, operation: Two, other: Self) -> Self;

    fn test(self, test: Test, other: Self) -> Self::Mask;

    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
}

/// One number, whose bits can also stand for a whole one.
pub trait Scalar: Lanes {
    fn of_bits(bits: u32) -> Self;

    fn whole(self, operation: Whole, other: Self) -> Self;

    fn is_below(self, signed: Self) -> Self::Mask;

    fn signed_to_real(self) -> Self;

    /// Toward 0.
    fn real_to_signed(self) -> Self;
}

#[derive(Clone, Copy)]
pub struct Real<T>(pub T);

#[derive(Clone, Copy)]
pub struct Bits<T>(pub T);

#[derive(Clone, Copy)]
pub struct Flag<T: Lanes>(T::Mask, T);

/// A [`Real`], or a constant.
pub trait Operand<T>: Copy {
    fn beside(self, other: T) -> T;
}

impl<T: Lanes> Operand<T> for f32 {
    #[inline(always)]
    fn beside(self, other: T) -> T {
        other.like(self)
    }
}

impl<T: Lanes> Operand<T> for Real<T> {
    #[inline(always)]
    fn beside(self, _: T) -> T {
        self.0
    }
}

macro_rules! methods {
    ($($one:ident $a:ident)*, $($two:ident $b:ident)*, $($test:ident $c:ident $is_swapped:literal)*) => {
        impl<T: Lanes> Real<T> {
            $(#[inline(always)] #[must_use] pub fn $one(self) -> Self {
                Self(self.0.one(One::$a))
            })*
            $(#[inline(always)] #[must_use] pub fn $two(self, other: impl Operand<T>) -> Self {
                Self(self.0.two(Two::$b, other.beside(self.0)))
            })*
            $(#[inline(always)] pub fn $test(self, other: impl Operand<T>) -> Flag<T> {
                let (own, other) = (self.0, other.beside(self.0));
                Flag(if $is_swapped { other.test(Test::$c, own) } else { own.test(Test::$c, other) }, own)
            })*
        }
    };
}

methods! {
    abs Abs sqrt Sqrt floor Floor round Round,
    min Min max Max,
    lt Less false le AtMost false gt Less true ge AtMost true is Equal false
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident $operation:ident)*) => {$(
        impl<T: Lanes, Other: Operand<T>> $trait<Other> for Real<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Other) -> Self {
                Self(self.0.two(Two::$operation, other.beside(self.0)))
            }
        }

        impl<T: Lanes> $trait<Real<T>> for f32 {
            type Output = Real<T>;
            #[inline(always)]
            fn $method(self, other: Real<T>) -> Real<T> {
                Real(other.0.like(self).two(Two::$operation, other.0))
            }
        }
    )*};
}

arithmetic! { Add add Add Sub sub Subtract Mul mul Multiply Div div Divide }

impl<T: Lanes> Neg for Real<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.one(One::Negate))
    }
}

impl<T: Lanes> Real<T> {
    /// A constant of the same kind.
    #[inline(always)]
    #[must_use]
    pub fn like(self, value: f32) -> Self {
        Self(self.0.like(value))
    }
}

impl<T: Lanes> Flag<T> {
    #[inline(always)]
    pub fn select(self, yes: impl Operand<T>, no: impl Operand<T>) -> Real<T> {
        Real(T::select(self.0, yes.beside(self.1), no.beside(self.1)))
    }

    /// 1 or 0.
    #[inline(always)]
    pub fn count(self) -> Real<T> {
        self.select(1.0, 0.0)
    }
}

impl<T: Lanes> BitAnd for Flag<T> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1)
    }
}

impl<T: Lanes> BitOr for Flag<T> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1)
    }
}

impl<T: Scalar> Real<T> {
    #[inline(always)]
    pub fn of(value: impl Operand<T>) -> Self {
        Self(value.beside(T::of_bits(0)))
    }

    #[inline(always)]
    pub fn bits(self) -> Bits<T> {
        Bits(self.0)
    }

    #[inline(always)]
    pub fn truncated(self) -> Bits<T> {
        Bits(self.0.real_to_signed())
    }

    /// By its bits, since a shader's compiler may take it that there is no NaN.
    #[inline(always)]
    pub fn is_nan(self) -> Flag<T> {
        Bits::from(f32::INFINITY.to_bits()).lt(self.bits() & 0x7fff_ffff)
    }
}

impl<T: Scalar> From<u32> for Bits<T> {
    #[inline(always)]
    fn from(bits: u32) -> Self {
        Self(T::of_bits(bits))
    }
}

macro_rules! bitwise {
    ($($trait:ident $method:ident $operation:ident)*, $($own:ident $signed:ident)*) => {
        $(impl<T: Scalar, Other: Into<Self>> $trait<Other> for Bits<T> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Other) -> Self {
                Self(self.0.whole(Whole::$operation, other.into().0))
            }
        })*

        impl<T: Scalar> Bits<T> {
            $(#[inline(always)] #[must_use] pub fn $own(self, other: impl Into<Self>) -> Self {
                Self(self.0.whole(Whole::$signed, other.into().0))
            })*
        }
    };
}

bitwise! {
    Add add Add Sub sub Subtract Mul mul Multiply Div div Divide BitAnd bitand And BitXor bitxor Xor Shl shl Left Shr shr Right,
    halved Halve min Min max Max
}

impl<T: Scalar> Bits<T> {
    /// The number that has these bits.
    #[inline(always)]
    pub fn real(self) -> Real<T> {
        Real(self.0)
    }

    /// The number that they count, with a sign.
    #[inline(always)]
    pub fn counted(self) -> Real<T> {
        Real(self.0.signed_to_real())
    }

    #[inline(always)]
    pub fn lt(self, signed: impl Into<Self>) -> Flag<T> {
        Flag(self.0.is_below(signed.into().0), self.0)
    }

    /// A 32-bit mixer (the constants of Wellons' `lowbias32`).
    #[inline(always)]
    #[must_use]
    pub fn mixed(self) -> Self {
        let bits = (self ^ (self >> 16)) * 0x7feb_352d;
        let bits = (bits ^ (bits >> 15)) * 0x846c_a68b;
        bits ^ (bits >> 16)
    }
}

#[inline(always)]
pub fn min<T: Scalar>(a: impl Operand<T>, b: impl Operand<T>) -> Real<T> {
    Real::of(a).min(b)
}

#[inline(always)]
pub fn max<T: Scalar>(a: impl Operand<T>, b: impl Operand<T>) -> Real<T> {
    Real::of(a).max(b)
}

#[inline(always)]
pub fn clamp<T: Lanes>(value: Real<T>, low: f32, high: f32) -> Real<T> {
    value.max(low).min(high)
}

#[inline(always)]
pub fn lerp<T: Lanes>(a: Real<T>, b: Real<T>, t: impl Operand<T>) -> Real<T> {
    a + (b - a) * t
}

#[inline(always)]
pub fn smoothstep<T: Scalar>(
    from: impl Operand<T>,
    to: impl Operand<T>,
    value: Real<T>,
) -> Real<T> {
    let t = clamp((value - from) / (Real::of(to) - from), 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl Lanes for f32 {
    type Mask = bool;

    #[inline(always)]
    fn like(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn one(self, operation: One) -> Self {
        match operation {
            One::Negate => -self,
            One::Abs => self.abs(),
            One::Sqrt => self.sqrt(),
            One::Floor => self.floor(),
            One::Round => self.round_ties_even(),
        }
    }

    #[inline(always)]
    fn two(self, operation: Two, other: Self) -> Self {
        match operation {
            Two::Add => self + other,
            Two::Subtract => self - other,
            Two::Multiply => self * other,
            Two::Divide => self / other,
            Two::Min => maths::min(self, other),
            Two::Max => maths::max(self, other),
        }
    }

    #[inline(always)]
    fn test(self, test: Test, other: Self) -> bool {
        match test {
            Test::Less => self < other,
            Test::AtMost => self <= other,
            Test::Equal => self == other,
        }
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}

impl Scalar for f32 {
    #[inline(always)]
    fn of_bits(bits: u32) -> Self {
        Self::from_bits(bits)
    }

    #[inline(always)]
    fn whole(self, operation: Whole, other: Self) -> Self {
        let (a, b) = (self.to_bits(), other.to_bits());
        Self::from_bits(match operation {
            Whole::Add => a.wrapping_add(b),
            Whole::Subtract => a.wrapping_sub(b),
            Whole::Multiply => a.wrapping_mul(b),
            Whole::Divide => a / b,
            Whole::And => a & b,
            Whole::Xor => a ^ b,
            Whole::Left => a.wrapping_shl(b),
            Whole::Right => a.wrapping_shr(b),
            Whole::Halve => (a as i32).wrapping_shr(b) as u32,
            Whole::Min => (a as i32).min(b as i32) as u32,
            Whole::Max => (a as i32).max(b as i32) as u32,
        })
    }

    #[inline(always)]
    fn is_below(self, signed: Self) -> bool {
        (self.to_bits() as i32) < signed.to_bits() as i32
    }

    #[inline(always)]
    fn signed_to_real(self) -> Self {
        self.to_bits() as i32 as Self
    }

    #[inline(always)]
    fn real_to_signed(self) -> Self {
        Self::from_bits(crate::maths::truncated(self) as u32)
    }
}
