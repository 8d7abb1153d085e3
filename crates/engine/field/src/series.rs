//! Sines, exponentials, logarithms and arctangents in additions, multiplications and divisions alone.
//!
//! They have no branches, so loops over them are vectorised, and a device gives the same bits. Each
//! narrows its argument (Cody and Waite 1980), then sums a Taylor series.

use landwright_core::real::{Real, Scalar, clamp};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LOG2_E, SQRT_2};

/// Constants in parts, of which the first have so few bits that their whole multiples are exact.
const QUARTER_TURN: [f32; 3] = [201.0 / 128.0, 2029.0 / 4_194_304.0, 7.549_79e-8];
const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];

/// Added to a small whole number, it leaves that in the lowest bits.
const SHIFTER: f32 = 12_582_912.0;

/// The terms are those of 1, x, x² and so on.
#[inline(always)]
fn polynomial<T: Scalar, const N: usize>(x: Real<T>, terms: [f32; N]) -> Real<T> {
    terms[..N - 1].iter().rfold(Real::of(terms[N - 1]), |sum, &term| sum * x + term)
}

/// The sine of `angle` plus a whole number of quarter turns.
#[inline(always)]
pub fn sine<T: Scalar>(angle: Real<T>, quarters: f32) -> Real<T> {
    let turns = (angle * FRAC_2_PI).round();
    // An angle too great to place within its turn still has a sine within ±1.
    let rest = clamp(QUARTER_TURN.iter().fold(angle, |rest, &part| rest - turns * part), -1.0, 1.0);
    let square = rest * rest;
    let odd = [-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0];
    let even = [1.0, -0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0];
    let (sine, cosine) = (rest + rest * square * polynomial(square, odd), polynomial(square, even));
    let quarter = (turns - (turns * 0.25).floor() * 4.0 + quarters + SHIFTER).bits();
    ((quarter & 1).lt(1).select(sine, cosine).bits() ^ ((quarter & 2) << 30)).real()
}

/// It is 0 below e⁻⁸⁷, and stops rising at e⁸⁸.
#[inline(always)]
pub fn exponential<T: Scalar>(power: Real<T>) -> Real<T> {
    let bounded = clamp(power, -87.0, 88.0);
    let doublings = (bounded * LOG2_E).round();
    let rest = bounded - doublings * LN_2[0] - doublings * LN_2[1];
    let terms = [1.0, 1.0, 0.5, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0];
    let scale = ((doublings + (SHIFTER + 127.0)).bits() << 23).real();
    power.lt(-87.0).select(0.0, polynomial(rest, terms) * scale)
}

/// It is 0 where it is undefined.
#[inline(always)]
pub fn logarithm<T: Scalar>(value: Real<T>) -> Real<T> {
    let bits = value.max(f32::MIN_POSITIVE).bits();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits()).halved(23);
    let fraction = (bits - (exponent << 23)).real();
    let (ratio, doublings) = ((fraction - 1.0) / (fraction + 1.0), exponent.counted());
    let rest = ratio * polynomial(ratio * ratio, [2.0, 2.0 / 3.0, 0.4, 2.0 / 7.0, 2.0 / 9.0]);
    value.gt(0.0).select(doublings * LN_2[0] + (rest + doublings * LN_2[1]), 0.0)
}

#[inline(always)]
pub fn arctangent<T: Scalar>(slope: Real<T>) -> Real<T> {
    let size = slope.abs();
    let (is_steep, is_middling) = (size.gt(SQRT_2 + 1.0), size.gt(SQRT_2 - 1.0));
    let rest = is_steep.select(-1.0, is_middling.select(size - 1.0, size))
        / is_steep.select(size, is_middling.select(size + 1.0, 1.0));
    let terms = [-3.0, 5.0, -7.0, 9.0, -11.0, 13.0, -15.0, 17.0].map(f32::recip);
    let angle = is_steep.select(FRAC_PI_2, is_middling.select(FRAC_PI_4, 0.0))
        + (rest + rest * (rest * rest) * polynomial(rest * rest, terms));
    slope.lt(0.0).select(-angle, angle)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The greatest error over evenly spread arguments, as a share of `scale(true value)`.
    fn worst(
        ours: fn(Real<f32>) -> Real<f32>,
        truth: fn(f64) -> f64,
        range: [f32; 2],
        scale: fn(f64) -> f64,
    ) -> f64 {
        let error = |step: u32| {
            let argument = range[0] + (range[1] - range[0]) * step as f32 / 20_011.0;
            let exact = truth(argument.into());
            (f64::from(ours(Real(argument)).0) - exact).abs() / scale(exact)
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
        let (zero, one) = (Real(0.0), Real(1.0));
        let values =
            [sine(zero, 0.0), sine(zero, 1.0), exponential(zero), logarithm(one), arctangent(zero)]
                .map(|value| value.0);
        assert_eq!(values, [0.0, 1.0, 1.0, 0.0, 0.0]);
        assert!([3e7, -7.7e11, 1e15].iter().all(|&angle| sine(Real(angle), 0.0).0.abs() <= 1.0));
        assert_eq!(exponential(Real(-1e15)).0, 0.0);
    }
}
