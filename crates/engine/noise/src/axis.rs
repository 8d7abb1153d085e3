//! One axis of one octave's lattice, as seen from an anchor: cells, fractions and their hashes.
//!
//! Each axis hashes its own cell number, and a corner's hash is the product of its axes' hashes,
//! so the corners of a cell share most of the work.

use crate::on_device::AXIS_WORDS;
use fearless_simd::prelude::*;
use landwright_core::hash;

/// Added to a whole number below 2²², this leaves the number in the float's low bits.
pub const MAGIC: f32 = 12_582_912.0;

/// Multipliers for each axis, near the fractions of √2, √3, √5 and √7, which spread runs evenly.
/// Each is twice an odd number, so that an odd salt keeps every sum odd.
pub const STEPS: [u32; 4] = [0x6a09_e666, 0xbb67_ae86, 0x3c6e_f372, 0xa54f_f53a];

#[derive(Clone, Copy)]
enum Wrap {
    Open,
    /// Sums repeat after 2³¹ cells, so each stretch of that many has its own salt. A new stretch
    /// starts at this cell.
    Seam {
        at: f32,
        jump: u32,
    },
    /// Cells repeat after `cells`; the anchor is in cell `first` of them.
    Period {
        cells: f32,
        first: f32,
    },
}

#[derive(Clone, Copy)]
pub struct Axis {
    /// Cells in a metre.
    pub frequency: f32,
    /// The anchor's place within its cell.
    pub phase: f32,
    step: u32,
    base: u32,
    wrap: Wrap,
}

impl Axis {
    /// `anchor` is in cells. With a `period`, hashes repeat after that many cells.
    pub fn new(seed: u64, index: usize, frequency: f64, anchor: f64, period: Option<f64>) -> Self {
        let whole = anchor.floor();
        let (cell, step) = (whole as i64, STEPS[index]);
        let salt =
            |stretch: i64| hash::derive(seed, (stretch * 4 + index as i64) as u64) as u32 | 1;
        let (base, wrap) = if let Some(cells) = period {
            (salt(0), Wrap::Period { cells: cells as f32, first: whole.rem_euclid(cells) as f32 })
        } else {
            // Seams lie halfway between multiples of 2³¹, as far from the origin as can be.
            let before = cell >> 31;
            let to_seam = (1 << 30) - (cell & 0x7fff_ffff);
            let start = (cell as u32).wrapping_mul(step);
            if to_seam.abs() < 1 << 22 {
                let jump = salt(before + 1).wrapping_sub(salt(before));
                (start.wrapping_add(salt(before)), Wrap::Seam { at: to_seam as f32, jump })
            } else {
                (start.wrapping_add(salt(before + i64::from(to_seam < 0))), Wrap::Open)
            }
        };
        let base = base.wrapping_sub(MAGIC.to_bits().wrapping_mul(step));
        Self { frequency: frequency as f32, phase: (anchor - whole) as f32, step, base, wrap }
    }

    /// Whether hashes need no wrapping, so that kernels can take their short way.
    pub fn is_open(&self) -> bool {
        matches!(self.wrap, Wrap::Open)
    }

    /// For a shader's table. It must have no period.
    pub fn words(&self) -> [f32; AXIS_WORDS] {
        let (seam, jump) =
            if let Wrap::Seam { at, jump } = self.wrap { (at, jump) } else { (0.0, 0) };
        [self.frequency, self.phase, f32::from_bits(self.base), seam, f32::from_bits(jump)]
    }

    /// The cell, counted from the anchor's, and the fraction within it.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, offset_m: S::f32s) -> (S::f32s, S::f32s) {
        let position = offset_m * self.frequency + self.phase;
        let cell = position.floor();
        (cell, position - cell)
    }

    #[inline(always)]
    fn linear<S: Simd>(&self, cell: S::f32s) -> S::u32s {
        (cell + MAGIC).to_bits() * self.step + self.base
    }

    /// The hash of a cell.
    #[inline(always)]
    pub fn hash<S: Simd>(&self, cell: S::f32s) -> S::u32s {
        let linear = match self.wrap {
            Wrap::Open => self.linear::<S>(cell),
            Wrap::Seam { at, jump } => {
                let linear = self.linear::<S>(cell);
                cell.simd_ge(at).select(linear + jump, linear)
            }
            Wrap::Period { cells, first } => {
                let cell = cell + first;
                self.linear::<S>(cell - (cell / cells).floor() * cells)
            }
        };
        fold::<S>(linear)
    }

    /// The hashes of a cell and of the next. `OPEN` promises [`Self::is_open`].
    #[inline(always)]
    pub fn hash_pair<S: Simd, const OPEN: bool>(&self, cell: S::f32s) -> [S::u32s; 2] {
        if OPEN {
            let linear = self.linear::<S>(cell);
            [fold::<S>(linear), fold::<S>(linear + self.step)]
        } else {
            [self.hash::<S>(cell), self.hash::<S>(cell + 1.0)]
        }
    }
}

/// The cell and the fraction along every axis.
#[inline(always)]
pub fn locate_all<S: Simd, const N: usize>(
    axes: &[Axis; N],
    offsets_m: [S::f32s; N],
) -> [(S::f32s, S::f32s); N] {
    let mut placed = [(offsets_m[0], offsets_m[0]); N];
    for axis in 0..N {
        placed[axis] = axes[axis].locate::<S>(offsets_m[axis]);
    }
    placed
}

/// Swapping bytes brings a sum's well-mixed high bits down. Without the product, the step from
/// one cell's hash to another's would take only a few values, and rows would echo each other.
#[inline(always)]
fn fold<S: Simd>(linear: S::u32s) -> S::u32s {
    linear.swap_bytes() * linear
}

/// Mixes a corner's hash fully, for noises that use all its bits.
#[inline(always)]
pub fn scramble<S: Simd>(hash: S::u32s) -> S::u32s {
    let hash = (hash ^ (hash >> 16)) * 0x7feb_352d;
    (hash ^ (hash >> 15)) * 0x846c_a68b
}

/// A hash as a number in ±1.
#[inline(always)]
pub fn signed_unit<S: Simd>(hash: S::u32s) -> S::f32s {
    hash.cast_signed().to_float::<S::f32s>() * (1.0 / (1u32 << 31) as f32)
}
