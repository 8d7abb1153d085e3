//! Sines, exponentials, logarithms and arctangents in additions, multiplications and divisions alone.
//!
//! They have no branches, so loops over them are vectorised, and any device that rounds those three
//! operations rightly gives the same bits. Each narrows its argument (Cody and Waite 1980), then sums
//! a Taylor series.

use landwright_core::maths::{clamp, max};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LOG2_E, SQRT_2};

/// Constants in parts, of which the first have so few bits that their whole multiples are exact.
const QUARTER_TURN: [f32; 3] = [201.0 / 128.0, 2029.0 / 4_194_304.0, 7.549_79e-8];
const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];

/// Added to a small whole number, it leaves that in the lowest bits.
const SHIFTER: f32 = 12_582_912.0;

/// The terms are those of 1, x, x² and so on.
#[inline(always)]
fn polynomial<const N: usize>(x: f32, terms: [f32; N]) -> f32 {
    terms[..N - 1].iter().rfold(terms[N - 1], |sum, term| sum * x + term)
}

/// The sine of `angle` plus a whole number of quarter turns.
#[inline(always)]
pub fn sine(angle: f32, quarters: f32) -> f32 {
    let turns = (angle * FRAC_2_PI).round_ties_even();
    // An angle too great to place within its turn still has a sine within ±1.
    let rest = clamp(QUARTER_TURN.iter().fold(angle, |rest, part| rest - turns * part), -1.0, 1.0);
    let square = rest * rest;
    let odd = [-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0];
    let even = [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0];
    let (sine, cosine) = (rest + rest * square * polynomial(square, odd), polynomial(square, even));
    let quarter = (turns - 4.0 * (0.25 * turns).floor() + quarters + SHIFTER).to_bits();
    let value = if quarter & 1 == 0 { sine } else { cosine };
    f32::from_bits(value.to_bits() ^ ((quarter & 2) << 30))
}

/// It is 0 below e⁻⁸⁷, and stops rising at e⁸⁸.
#[inline(always)]
pub fn exponential(power: f32) -> f32 {
    let bounded = clamp(power, -87.0, 88.0);
    let doublings = (bounded * LOG2_E).round_ties_even();
    let rest = bounded - doublings * LN_2[0] - doublings * LN_2[1];
    let terms = [1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0];
    let scale = f32::from_bits((doublings + (SHIFTER + 127.0)).to_bits() << 23);
    if power < -87.0 { 0.0 } else { polynomial(rest, terms) * scale }
}

#[inline(always)]
pub fn logarithm(value: f32) -> f32 {
    let bits = max(value, f32::MIN_POSITIVE).to_bits() as i32;
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let fraction = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32);
    let (ratio, doublings) = ((fraction - 1.0) / (fraction + 1.0), exponent as f32);
    let rest = ratio * polynomial(ratio * ratio, [2.0, 2.0 / 3.0, 0.4, 2.0 / 7.0, 2.0 / 9.0]);
    let undefined = if value == 0.0 { f32::NEG_INFINITY } else { f32::NAN };
    if value > 0.0 { doublings * LN_2[0] + (rest + doublings * LN_2[1]) } else { undefined }
}

#[inline(always)]
pub fn arctangent(slope: f32) -> f32 {
    let size = slope.abs();
    let pick = |steep, middling, gentle| {
        let other = if size > SQRT_2 - 1.0 { middling } else { gentle };
        if size > SQRT_2 + 1.0 { steep } else { other }
    };
    let rest = pick(-1.0, size - 1.0, size) / pick(size, size + 1.0, 1.0);
    let terms = [-3.0, 5.0, -7.0, 9.0, -11.0, 13.0, -15.0, 17.0].map(f32::recip);
    let angle = rest + rest * (rest * rest) * polynomial(rest * rest, terms);
    (pick(FRAC_PI_2, FRAC_PI_4, 0.0) + angle).copysign(slope)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The greatest error over evenly spread arguments, as a share of `scale(true value)`.
    fn worst(
        ours: fn(f32) -> f32,
        truth: fn(f64) -> f64,
        range: [f32; 2],
        scale: fn(f64) -> f64,
    ) -> f64 {
        let error = |step: u32| {
            let argument = range[0] + (range[1] - range[0]) * step as f32 / 20_011.0;
            let exact = truth(argument.into());
            (f64::from(ours(argument)) - exact).abs() / scale(exact)
        };
        (0..=20_011).map(error).fold(0.0, f64::max)
    }

    #[test]
    fn each_is_within_a_few_last_bits() {
        let errors = [
            worst(|a| sine(a, 0.0), libm::sin, [-9000.0, 9000.0], |_| 1.0),
            worst(|a| sine(a, 1.0), libm::cos, [-7.0, 7.0], |_| 1.0),
            worst(exponential, libm::exp, [-87.0, 88.0], f64::abs),
            worst(logarithm, libm::log, [1e-30, 3.0], f64::abs),
            worst(logarithm, libm::log, [3.0, 1e15], f64::abs),
            worst(arctangent, libm::atan, [-4.0, 4.1], f64::abs),
            worst(arctangent, libm::atan, [4.0, 1e15], f64::abs),
        ];
        assert!(errors.iter().all(|&error| error < 3e-7), "{errors:?}");
    }

    #[test]
    fn plain_arguments_give_plain_values() {
        let values =
            [sine(0.0, 0.0), sine(0.0, 1.0), exponential(0.0), logarithm(1.0), arctangent(0.0)];
        assert_eq!(values, [0.0, 1.0, 1.0, 0.0, 0.0]);
        assert!([3e7, -7.7e11, 1e15].iter().all(|&angle| sine(angle, 0.0).abs() <= 1.0));
        assert_eq!(exponential(-1e15), 0.0);
    }
}
