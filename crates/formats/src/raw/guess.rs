//! Settles what a RAW file does not say from its samples. Ground is smooth, and a wrong reading of it is not.

use crate::ByteOrder;
use crate::sample::{SampleReader, SampleType};

/// The places that each measure is taken at.
const PROBES: usize = 20_000;

/// Another reading replaces the usual one only if it is this much smoother.
const DECISIVE: f64 = 0.6;

/// The shapes that are tried.
const NARROWEST: usize = 8;
const MOST_ASPECT: usize = 64;

/// Up to [`PROBES`] places in `0..count`, spread without a pattern.
fn probes(count: usize) -> impl Iterator<Item = usize> {
    let place = move |probe: usize| {
        if count <= PROBES {
            probe
        } else {
            (landwright_core::hash::mix(probe as u64) % count as u64) as usize
        }
    };
    (0..count.min(PROBES)).map(place)
}

/// The mean of the finite measures at places in `0..count`.
fn mean(count: usize, measure: impl Fn(usize) -> f64) -> f64 {
    let known = probes(count).map(measure).filter(|value| value.is_finite());
    let (sum, count) = known.fold((0.0, 0u32), |(sum, count), value| (sum + value, count + 1));
    sum / f64::from(count)
}

/// The mean step between two bytes of each group of four. It wraps, so that crossing 0 in signed samples is a small one.
fn step(bytes: &[u8], from: usize, to: usize) -> f64 {
    let step = |group: usize| {
        (bytes[4 * group + from].wrapping_sub(bytes[4 * group + to]) as i8).unsigned_abs().into()
    };
    mean((bytes.len() / 4).saturating_sub(1), step)
}

/// Grey levels read as floats have wild exponents, which heights do not.
fn looks_like_floats(bytes: &[u8], order: ByteOrder) -> bool {
    let reader = SampleReader { sample: SampleType::F32, order, nodata: None };
    let values = Vec::from_iter(
        probes(bytes.len() / 4).flat_map(|at| reader.read_all(&bytes[4 * at..][..4])),
    );
    let heights = values.iter().filter(|value| (1e-6..1e5).contains(&value.abs())).count();
    let blanks = values.iter().filter(|value| **value == 0.0 || value.is_nan()).count();
    heights > 9 * (values.len() - blanks - heights)
}

/// The type of a sample, and the bytes in each pixel. `fits` tells whether pixels of so many bytes make the stated
/// shape, or a square. If `must_fit`, no other will do.
pub fn pixel(bytes: &[u8], fits: impl Fn(usize) -> bool, must_fit: bool) -> (SampleType, usize) {
    let may_be = |size: usize| bytes.len().is_multiple_of(size) && (!must_fit || fits(size));
    let is_varied = |size: usize| bytes.chunks(size).any(|pixel| pixel[0] != bytes[0]);
    // Image editors save every channel of a grey picture, and its opacity.
    let is_grey = |size: usize| {
        let is_even = |pixel: &[u8]| match *pixel {
            [_, alpha] => alpha == u8::MAX,
            _ => {
                pixel[0] == pixel[1]
                    && pixel[1] == pixel[2]
                    && pixel.get(3) == bytes.get(3).filter(|_| size == 4)
            }
        };
        may_be(size) && bytes.chunks(size).all(is_even) && is_varied(size)
    };
    if let Some(size) = [4, 3, 2].into_iter().find(|&size| is_grey(size)) {
        return (SampleType::U8, size);
    }
    let are_floats = |order| {
        let exponent = if order == ByteOrder::Big { 0 } else { 3 };
        may_be(4)
            && looks_like_floats(bytes, order)
            && step(bytes, exponent, exponent + 4) < 0.1 * step(bytes, exponent, exponent ^ 2)
    };
    // Single bytes step alike within a pair and between pairs, and by less than to the next but one.
    let (within, between, further) =
        (step(bytes, 0, 1), step(bytes, 1, 2), step(bytes, 0, 2).min(step(bytes, 1, 3)));
    let are_bytes =
        may_be(1) && within.max(between) < (2.0 * within.min(between)).min(0.9 * further);
    if are_floats(ByteOrder::Little) || are_floats(ByteOrder::Big) {
        return (SampleType::F32, 4);
    }
    let are_pairs =
        may_be(2) && step(bytes, 0, 2).min(step(bytes, 1, 3)) < 0.5 * within.max(between);
    // Twice a square is never a square, so only 8-bit and float squares can have the same length.
    let sample = if are_bytes {
        SampleType::U8
    } else if are_pairs || fits(2) || !(fits(1) || fits(4)) {
        SampleType::U16
    } else if fits(4) && (!fits(1) || looks_like_floats(bytes, ByteOrder::Little)) {
        SampleType::F32
    } else {
        SampleType::U8
    };
    (sample, sample.bytes())
}

/// Whether the bytes that would be the highest jump about far more than the lowest.
pub fn is_big_endian(bytes: &[u8], sample: SampleType) -> bool {
    match sample.bytes() {
        2 => step(bytes, 1, 3) > 4.0 * step(bytes, 0, 2) + 2.0 && step(bytes, 0, 2) > 0.0,
        4 => {
            !looks_like_floats(bytes, ByteOrder::Little) && looks_like_floats(bytes, ByteOrder::Big)
        }
        _ => false,
    }
}

/// Whether 16-bit samples leap between black and white, as signed ones do at a shore, and lie near one or the other.
pub fn is_signed(bytes: &[u8], order: ByteOrder) -> bool {
    /// A little more than the deepest sea, in metres.
    const FURTHEST: u16 = 11_500;
    let number = |pair: &[u8; 2]| {
        if order == ByteOrder::Big { i16::from_be_bytes(*pair) } else { i16::from_le_bytes(*pair) }
    };
    let numbers = || bytes.as_chunks().0.iter().map(number).filter(|&number| number != i16::MIN);
    // A mask of black and white is 0 and -1.
    numbers().all(|number| number.unsigned_abs() < FURTHEST)
        && numbers().any(|number| number < -1)
        && numbers().any(|number| number > 0)
}

/// The width, if the samples are clearly not a square: that at which each lies nearest the mean of those above and below.
pub fn width(values: &[f32]) -> Option<usize> {
    let count = values.len();
    let bend = |lag: usize| {
        let at = |index: usize| f64::from(values[index]);
        mean(count.saturating_sub(2 * lag), |index| {
            (at(index) - 2.0 * at(index + lag) + at(index + 2 * lag)).abs()
        })
    };
    let sides = (NARROWEST..=count.isqrt())
        .filter(|side| count.is_multiple_of(*side) && count / side <= MOST_ASPECT * side);
    let widths = sides.flat_map(|side| [side, count / side]).filter(|width| width * width != count);
    let (least, width) =
        widths.map(|width| (bend(width), width)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    // With no square to compare, a row that is half as long again stands for any wrong one.
    let usual = if count.isqrt().pow(2) == count {
        bend(count.isqrt())
    } else {
        DECISIVE * bend(width + width / 2).min(bend(width + 3))
    };
    // A file that is cut within a row may divide by a width next to its own, which would shear it.
    let is_best = least < bend(width - 1).min(bend(width + 1));
    (least < DECISIVE * usual && is_best).then_some(width)
}
