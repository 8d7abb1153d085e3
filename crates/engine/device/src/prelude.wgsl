// The operations of `real.rs`, on the bits of their numbers, each rounded as IEEE 754 asks.

@group(0) @binding(0) var<storage, read> constants: array<u32>;

// The compiler cannot know that this is 0. A result that passes through it is therefore rounded
// where it stands, and not fused or reordered with the next.
var<private> zero: u32;

const SIGN = 0x80000000u;

fn real(a: u32) -> f32 { return bitcast<f32>(a); }
fn rounded(a: f32) -> u32 { return bitcast<u32>(a) ^ zero; }
fn exponent(a: u32) -> i32 { return i32((a >> 23u) & 255u); }
fn mantissa(a: u32) -> u32 { return (a & 0x7fffffu) | 0x800000u; }
fn is_normal(biased: i32) -> bool { return u32(biased - 1) < 254u; }

fn RealNegate(a: u32) -> u32 { return a ^ SIGN; }
fn RealAbs(a: u32) -> u32 { return a & ~SIGN; }
fn RealFloor(a: u32) -> u32 { return rounded(floor(real(a))); }
fn RealRound(a: u32) -> u32 { return rounded(round(real(a))); }
fn RealAdd(a: u32, b: u32) -> u32 { return rounded(real(a) + real(b)); }
fn RealSubtract(a: u32, b: u32) -> u32 { return rounded(real(a) - real(b)); }
fn RealMultiply(a: u32, b: u32) -> u32 { return rounded(real(a) * real(b)); }
fn RealMin(a: u32, b: u32) -> u32 { return select(a, b, real(b) < real(a)); }
fn RealMax(a: u32, b: u32) -> u32 { return select(a, b, real(a) < real(b)); }
fn RealLess(a: u32, b: u32) -> u32 { return u32(real(a) < real(b)); }
fn RealAtMost(a: u32, b: u32) -> u32 { return u32(real(a) <= real(b)); }
fn RealEqual(a: u32, b: u32) -> u32 { return u32(real(a) == real(b)); }

// A device may miss a quotient or a root by a few last bits. The remainder, which is small enough
// to be exact in wrapping whole numbers, says by how many.
fn RealDivide(a: u32, b: u32) -> u32 {
    let above = mantissa(a);
    let below = mantissa(b);
    let shift = 23u + u32(above < below);
    let guess = u32(f32(above) / f32(below) * f32(1u << shift));
    let rest = (above << shift) - guess * below;
    let digits = guess + (2u * rest + 33u * below) / (2u * below) - 16u;
    let biased = exponent(a) - exponent(b) + 150 - i32(shift);
    let exact = ((a ^ b) & SIGN) | ((u32(biased - 1) << 23u) + digits);
    let is_usual = is_normal(exponent(a)) && is_normal(exponent(b)) && is_normal(biased);
    return select(rounded(real(a) / real(b)), exact, is_usual);
}

fn RealSqrt(a: u32) -> u32 {
    let shift = 24u - u32(exponent(a) & 1);
    let guess = u32(sqrt(f32(mantissa(a)) * f32(1u << shift)));
    let square = mantissa(a) << shift;
    let near = guess + u32(i32(floor(f32(i32(square - guess * guess)) / f32(2u * guess) + 0.5)));
    let rest = i32(square - near * near);
    let digits = near + u32(rest > i32(near)) - u32(rest <= -i32(near));
    let exact = (u32((exponent(a) + 125) >> 1u) << 23u) + digits;
    return select(rounded(sqrt(real(a))), exact, a < SIGN && is_normal(exponent(a)));
}

fn Select(mask: u32, yes: u32, no: u32) -> u32 { return select(no, yes, mask != 0u); }
fn SignedToReal(a: u32) -> u32 { return rounded(f32(i32(a))); }
fn RealToSigned(a: u32) -> u32 { return u32(i32(real(a))); }

fn WholeAdd(a: u32, b: u32) -> u32 { return a + b; }
fn WholeSubtract(a: u32, b: u32) -> u32 { return a - b; }
fn WholeMultiply(a: u32, b: u32) -> u32 { return a * b; }
fn WholeDivide(a: u32, b: u32) -> u32 { return a / b; }
fn WholeAnd(a: u32, b: u32) -> u32 { return a & b; }
fn WholeXor(a: u32, b: u32) -> u32 { return a ^ b; }
fn WholeLeft(a: u32, b: u32) -> u32 { return a << b; }
fn WholeRight(a: u32, b: u32) -> u32 { return a >> b; }
fn WholeHalve(a: u32, b: u32) -> u32 { return u32(i32(a) >> b); }
fn WholeMin(a: u32, b: u32) -> u32 { return u32(min(i32(a), i32(b))); }
fn WholeMax(a: u32, b: u32) -> u32 { return u32(max(i32(a), i32(b))); }
fn WholeLess(a: u32, b: u32) -> u32 { return u32(i32(a) < i32(b)); }
