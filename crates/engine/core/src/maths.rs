//! Small functions with the same bits on every CPU. Transcendental ones come from `libm`.

/// The lesser value, or `a` if either is NaN. `f32::min` may return either of two signed zeros.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// The greater value, or `a` if either is NaN.
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// Keeps NaN, and does not panic on crossed bounds.
#[inline(always)]
pub fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}

#[inline(always)]
pub fn lerp(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// Eases from 0 at `from` to 1 at `to`.
#[inline(always)]
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = clamp((value - from) / (to - from), 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// As `f64::floor`, which is a call into the C library on a plain x86-64. Its zero is always positive.
#[inline(always)]
pub fn floor(value: f64) -> f64 {
    // Larger numbers are all whole.
    if value.abs() < (1u64 << 52) as f64 {
        let truncated = value as i64;
        (truncated - i64::from(truncated as f64 > value)) as f64
    } else {
        value
    }
}

/// As `value as u32`, for one from 0 to 2²². A cast must saturate, and so does not run on vectors.
#[inline(always)]
pub fn whole(value: f32) -> u32 {
    // From here on floats are whole, and count up in their lowest bits.
    const ROUNDER: f32 = (1 << 23) as f32;
    let rounded = value + ROUNDER;
    (rounded.to_bits() & 0x7f_ffff).wrapping_sub(u32::from(rounded - ROUNDER > value))
}

/// Added to a number, this rounds it, and leaves it in the lowest bits. A cast would not run on vectors.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// As `value as i32`, but on vectors.
#[inline(always)]
pub fn truncated(value: f32) -> i32 {
    let size = f64::from(min(max(0.0, value.abs()), -(i32::MIN as f32)));
    let rounded = size + ROUNDER;
    let size = (rounded.to_bits() as u32).wrapping_sub(u32::from(rounded - ROUNDER > size));
    (if value < 0.0 { size.wrapping_neg() } else { size.min(i32::MAX as u32) }) as i32
}

/// A share from 0 to 1 as a byte. NaN gives 0.
#[inline(always)]
pub fn byte(share: f32) -> u8 {
    whole(min(max(0.0, share), 1.0) * 255.0 + 0.5) as u8
}

/// Maps floats to integers in the same order, for exact sort keys. Both zeros map to one key.
#[inline(always)]
pub fn order_key(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    bits ^ (((bits as i32 >> 31) as u32) | 0x8000_0000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_floor_is_that_of_the_standard_library() {
        for value in [0.0, 0.3, 1.0, 7.999, 4.4e15 + 0.5, 9e15, 1e300, f64::INFINITY] {
            assert_eq!([floor(value), floor(-value)], [value.floor(), (-value).floor()]);
        }
        assert!(floor(f64::NAN).is_nan());
    }

    #[test]
    fn whole_numbers_are_those_of_a_cast() {
        for middle in (1..1024).chain([1 << 21, (1 << 22) - 1]).map(|at| 0.5 * at as f32) {
            for value in [middle.next_down(), middle, middle.next_up()] {
                assert_eq!(whole(value), value as u32);
                assert_eq!([value, -value].map(truncated), [value as i32, -value as i32]);
            }
        }
        for value in [f32::NAN, 0.0, 2.1e9, 2_147_483_648.0, 1e30, f32::INFINITY] {
            assert_eq!([value, -value].map(truncated), [value as i32, -value as i32]);
        }
        assert_eq!([f32::NAN, -3.0, 0.5, 1e30].map(byte), [0, 0, 128, 255]);
    }

    #[test]
    fn keys_keep_the_order_of_floats() {
        let values = [f32::NEG_INFINITY, -2.5, -1e-30, 0.0, 1e-30, 7.0, f32::INFINITY];
        assert!(values.windows(2).all(|pair| order_key(pair[0]) < order_key(pair[1])));
        assert_eq!(order_key(-0.0), order_key(0.0));
    }
}
