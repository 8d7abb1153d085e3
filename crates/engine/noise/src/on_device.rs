//! Perlin and simplex noise as parts of a compute shader. Each step is that of the vector kernels,
//! which pick gradients by a shuffle that a shader lacks.

use crate::axis::{MAGIC, STEPS};
use crate::gradient;
use landwright_core::real::{Bits, Real};
use landwright_device::{Index, Value};

/// Those of an [`Axis`](crate::axis::Axis) in a table.
pub const AXIS_WORDS: usize = 5;

pub struct Axis {
    frequency: Value,
    phase: Value,
    base: Index,
    seam: Value,
    jump: Index,
    step: u32,
}

impl Axis {
    /// From what [`Axis::words`](crate::axis::Axis::words) gave.
    pub fn new(index: usize, [frequency, phase, base, seam, jump]: [Value; AXIS_WORDS]) -> Self {
        Self { frequency, phase, base: base.bits(), seam, jump: jump.bits(), step: STEPS[index] }
    }

    /// Those of a cell and of the next.
    fn hashes(&self, cell: Value) -> [Index; 2] {
        [cell, cell + 1.0].map(|cell| {
            let linear = (cell + MAGIC).bits() * self.step + self.base;
            let linear =
                cell.ge(self.seam).select((linear + self.jump).real(), linear.real()).bits();
            let swapped = (linear << 24)
                + ((linear & 0xff00) << 8)
                + ((linear >> 8) & 0xff00)
                + (linear >> 24);
            swapped * linear
        })
    }
}

fn gradient(dimensions: usize, hash: Index) -> Vec<Value> {
    let entry = (hash >> 24) & 15;
    let component = |bytes: &[i8; 16]| {
        let words: [Value; 4] = std::array::from_fn(|word| {
            Bits::from(u32::from_le_bytes(std::array::from_fn(|at| bytes[4 * word + at] as u8)))
                .real()
        });
        let word = entry.lt(8).select(
            entry.lt(4).select(words[0], words[1]),
            entry.lt(12).select(words[2], words[3]),
        );
        (((word.bits() >> ((entry & 3) << 3)) << 24) + 0x01_01_01 * u32::from(bytes[0] as u8))
            .counted()
    };
    gradient::table(dimensions).iter().map(component).collect()
}

fn sum(values: impl IntoIterator<Item = Value>) -> Value {
    values.into_iter().reduce(|total, value| total + value).unwrap_or(Real::of(0.0))
}

pub fn perlin(axes: &[Axis], scale: Value, offsets_m: &[Value]) -> Value {
    // Each axis's two hashes, its plain weights, and its ramps.
    let ends = |axis: usize| {
        let position = offsets_m[axis] * axes[axis].frequency + axes[axis].phase;
        let (cell, scale) = (position.floor(), if axis == 1 { scale } else { Real::of(1.0) });
        let t = position - cell;
        let far = (t * t * t) * ((t * (scale * 6.0) - scale * 15.0) * t + scale * 10.0);
        (axes[axis].hashes(cell), [scale - far, far], [(scale - far) * t, far * (t - 1.0)])
    };
    let ends: Vec<_> = (0..axes.len()).map(ends).collect();
    let along_x = |line: Index| {
        let (hashes, plain, ramp) = ends[0];
        let [near, far] = hashes.map(|hash| gradient(axes.len(), hash * line));
        let part = |axis: usize| {
            let weights = if axis == 0 { ramp } else { plain };
            near[axis] * weights[0] + far[axis] * weights[1]
        };
        Vec::from_iter((0..axes.len()).map(part))
    };
    let along = |axis: usize, [near, far]: [[Value; 2]; 2]| {
        let (_, plain, ramp) = ends[axis];
        (near[0] * plain[0] + near[1] * ramp[0]) + (far[0] * plain[1] + far[1] * ramp[1])
    };
    let row = |hash: Index| match ends.get(2) {
        None => <[Value; 2]>::try_from(along_x(hash)).ok().expect("two dimensions"),
        Some(&(hashes, plain, _)) => {
            let [near, far] = hashes.map(|other| along_x(hash * other));
            [
                along(2, [[near[0], near[2]], [far[0], far[2]]]),
                near[1] * plain[0] + far[1] * plain[1],
            ]
        }
    };
    along(1, ends[1].0.map(row))
}

pub fn simplex(
    axes: &[Axis],
    [scale, skew, unskew, reach]: [Value; 4],
    offsets_m: &[Value],
) -> Value {
    let all = 0..axes.len();
    let scaled = Vec::from_iter(all.clone().map(|axis| offsets_m[axis] * axes[axis].frequency));
    let shift = sum(scaled.clone()) * skew;
    let place = |axis: usize| {
        let skewed = scaled[axis] + axes[axis].phase + shift;
        let cell = skewed.floor();
        (skewed - cell, axes[axis].hashes(cell))
    };
    let (t, hashes): (Vec<Value>, Vec<[Index; 2]>) = all.clone().map(place).unzip();
    let shift = sum(t.clone()) * unskew;
    let first = Vec::from_iter(t.iter().map(|&t| t - shift));
    // The largest fractions advance first.
    let wins = Vec::from_iter(all.clone().map(|axis| {
        let beats =
            |other: usize| if axis < other { t[axis].gt(t[other]) } else { t[other].le(t[axis]) };
        sum(all.clone().filter(|&other| other != axis).map(|other| beats(other).count()))
    }));
    let corner = |step: usize| {
        let stays = unskew * step as f32;
        let (mut hash, mut offset) = (Bits::from(1), first.clone());
        for axis in all.clone() {
            let has_advanced = wins[axis].ge((axes.len() - step) as f32);
            hash =
                hash * has_advanced.select(hashes[axis][1].real(), hashes[axis][0].real()).bits();
            offset[axis] = offset[axis] + has_advanced.select(stays - 1.0, stays);
        }
        let ramp =
            sum(gradient(axes.len(), hash).into_iter().zip(&offset).map(|(slope, &at)| slope * at));
        let falloff = offset.iter().fold(reach, |rest, &at| rest - at * at).max(0.0);
        let squared = falloff * falloff;
        squared * squared * ramp
    };
    sum((0..=axes.len()).map(corner)) * scale
}
