//! Perlin noise on an axis-aligned grid, where it separates.
//!
//! For a strip of columns, each lattice line is hashed and summed along x once. A sample then
//! costs four multiplies. The bits are those of `perlin`'s points.

use crate::gradient::Gradients;
use crate::perlin::{Perlin, Weights, along_last, along_x, along_z};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use landwright_core::{Aligned, Cpu};
use std::ops::Range;

/// Vectors side by side in a strip. They share the loads of each row's weights, and their four
/// lines still fit in sixteen registers.
const STRIP: usize = 2;

/// Rows or layers that are located at a time.
const BLOCK: usize = 64;

/// The cells and weights of up to [`BLOCK`] samples along y or z.
struct Track {
    /// Bit n is set if sample n is the last in its cell.
    ends: u64,
    hashes: [[u32; BLOCK]; 2],
    weights: [[f32; BLOCK]; 4],
}

impl Track {
    #[inline(always)]
    fn new<S: Simd, const N: usize>(
        simd: S,
        noise: &Perlin<N, false>,
        axis: usize,
        offsets_m: &[f32],
    ) -> Self {
        let (mut hashes, mut weights, mut cells) =
            ([[0; BLOCK]; 2], [[0.0; BLOCK]; 4], [0.0; BLOCK + 1]);
        let lanes = S::f32s::LEN;
        for at in (0..offsets_m.len()).step_by(lanes) {
            let (cell, (pair, Weights { plain, ramp })) =
                noise.locate(simd, axis, load(simd, &offsets_m[at..]));
            cell.store_slice(&mut cells[at..at + lanes]);
            for end in 0..2 {
                pair[end].store_slice(&mut hashes[end][at..at + lanes]);
                plain[end].store_slice(&mut weights[end][at..at + lanes]);
                ramp[end].store_slice(&mut weights[2 + end][at..at + lanes]);
            }
        }
        let mut ends = 0;
        for at in (0..offsets_m.len()).step_by(lanes) {
            let is_same = load(simd, &cells[at..]).simd_eq(load(simd, &cells[at + 1..]));
            ends |= (!is_same).to_bitmask() << at;
        }
        let last = 1 << (offsets_m.len() - 1);
        Self { ends: ends & (last - 1) | last, hashes, weights }
    }

    /// The samples of each cell in turn.
    #[inline(always)]
    fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let (mut ends, mut start) = (self.ends, 0);
        std::iter::from_fn(move || {
            let run = start..ends.trailing_zeros() as usize + 1;
            (ends, start) = (ends.checked_sub(1)? & ends, run.end);
            Some(run)
        })
    }

    /// The hashes of the lattice lines around the first sample of a run, less one that the run before had.
    #[inline(always)]
    fn new_lines(&self, first: usize) -> impl Iterator<Item = u32> {
        let is_shared = first > 0 && self.hashes[1][first - 1] == self.hashes[0][first];
        (usize::from(is_shared)..2).map(move |end| self.hashes[end][first])
    }

    #[inline(always)]
    fn weights<S: Simd>(&self, simd: S, sample: usize) -> Weights<S::f32s> {
        let [near, far, near_ramp, far_ramp] = &self.weights;
        let at = sample % BLOCK;
        Weights {
            plain: [S::f32s::splat(simd, near[at]), S::f32s::splat(simd, far[at])],
            ramp: [S::f32s::splat(simd, near_ramp[at]), S::f32s::splat(simd, far_ramp[at])],
        }
    }
}

/// Loads up to a vector's worth of values.
#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32]) -> S::f32s {
    if values.len() >= S::f32s::LEN {
        return S::f32s::from_slice(simd, &values[..S::f32s::LEN]);
    }
    let mut vector = S::f32s::splat(simd, 0.0);
    vector.as_mut_slice()[..values.len()].copy_from_slice(values);
    vector
}

/// A lattice line's value and slope along y, for each vector of a strip.
type Line<S> = [[<S as Simd>::f32s; 2]; STRIP];

/// Adds the rows between two lines to the strip with which `out` starts.
#[inline(always)]
fn add_rows<S: Simd>(
    simd: S,
    [near, far]: [Line<S>; 2],
    (y, rows): (&Track, Range<usize>),
    width: usize,
    out: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    for row in rows {
        let weights = y.weights(simd, row);
        let strip = &mut out[row * width..row * width + STRIP * lanes];
        for part in 0..STRIP {
            let sums = &mut strip[part * lanes..][..lanes];
            let value = along_last::<S>(near[part], far[part], &weights);
            (S::f32s::from_slice(simd, sums) + value).store_slice(sums);
        }
    }
}

/// Adds one octave at every (x, y) to `out`, whose rows are as long as `x`.
pub fn add_plane(cpu: Cpu, noise: Perlin<2, false>, [x, y]: [&[f32]; 2], out: &mut [f32]) {
    for (y, out) in y.chunks(BLOCK).zip(out.chunks_mut(BLOCK * x.len())) {
        dispatch!(cpu.0, simd => plane(simd, &noise, x, y, out));
    }
}

#[inline(always)]
fn plane<S: Simd>(simd: S, noise: &Perlin<2, false>, x: &[f32], y: &[f32], out: &mut [f32]) {
    let (lanes, width) = (S::f32s::LEN, x.len());
    let gradients = Gradients::<S, 2>::new(simd);
    let y = Track::new(simd, noise, 1, y);
    for column in (0..width).step_by(STRIP * lanes) {
        let left = noise.locate(simd, 0, load(simd, &x[column..])).1;
        let right = noise.locate(simd, 0, load(simd, &x[column + lanes..])).1;
        let mut lines = [[[S::f32s::splat(simd, 0.0); 2]; STRIP]; 2];
        for run in y.runs() {
            for hash in y.new_lines(run.start) {
                let hash = S::u32s::splat(simd, hash);
                lines = [
                    lines[1],
                    [
                        along_x(simd, &gradients, &left, hash),
                        along_x(simd, &gradients, &right, hash),
                    ],
                ];
            }
            add_rows(simd, lines, (&y, run), width, &mut out[column..]);
        }
    }
}

/// Sets `out` to the sum of the octaves at every (x, y, z), with x running fastest and z slowest.
pub fn fill_volume(
    cpu: Cpu,
    octaves: &[Perlin<3, false>],
    [x, y, z]: [&[f32]; 3],
    out: &mut [f32],
) {
    let area = x.len() * y.len();
    for (layer, z) in (0..).step_by(BLOCK).zip(z.chunks(BLOCK)) {
        for (row, y) in (0..).step_by(BLOCK).zip(y.chunks(BLOCK)) {
            let out = &mut out[layer * area + row * x.len()..];
            dispatch!(cpu.0, simd => volume(simd, octaves, [x, y, z], area, out));
        }
    }
}

/// One octave's way through a block of a volume.
struct Sweep<S: Simd> {
    y: Track,
    z: Track,
    /// The rows in each cell along y, and the lines that they are the first to need.
    runs: Vec<(Range<usize>, Range<usize>)>,
    line_hashes: Vec<u32>,
    /// Each strip's lines, in the lattice planes before and behind the current layer.
    planes: Vec<[[[S::f32s; 3]; STRIP]; 2]>,
}

impl<S: Simd> Sweep<S> {
    #[inline(always)]
    fn new(simd: S, noise: &Perlin<3, false>, [x, y, z]: [&[f32]; 3]) -> Self {
        let strips = x.len() / (STRIP * S::f32s::LEN);
        let (y, z) = (Track::new(simd, noise, 1, y), Track::new(simd, noise, 2, z));
        let (mut line_hashes, mut runs) = (Vec::new(), Vec::new());
        for run in y.runs() {
            let before = line_hashes.len();
            line_hashes.extend(y.new_lines(run.start));
            runs.push((run, before..line_hashes.len()));
        }
        let planes = vec![[[[S::f32s::splat(simd, 0.0); 3]; STRIP]; 2]; strips * line_hashes.len()];
        Self { y, z, runs, line_hashes, planes }
    }

    /// Adds a layer to the rows of one strip. A strip's layers must come in order.
    #[inline(always)]
    fn add_layer(
        &mut self,
        simd: S,
        noise: &Perlin<3, false>,
        (x, column, layer): (&[f32], usize, usize),
        sums: &mut [f32],
    ) {
        let (lanes, x) = (S::f32s::LEN, &x[column..]);
        let count = self.line_hashes.len();
        let planes = &mut self.planes[column / (STRIP * lanes) * count..][..count];
        if layer == 0 || self.z.ends >> (layer - 1) & 1 == 1 {
            let gradients = Gradients::<S, 3>::new(simd);
            let left = noise.locate(simd, 0, load(simd, x)).1;
            let right = noise.locate(simd, 0, load(simd, &x[lanes..])).1;
            for z_hash in self.z.new_lines(layer) {
                for (line, y_hash) in planes.iter_mut().zip(&self.line_hashes) {
                    let hash = S::u32s::splat(simd, y_hash.wrapping_mul(z_hash));
                    *line = [
                        line[1],
                        [
                            along_x(simd, &gradients, &left, hash),
                            along_x(simd, &gradients, &right, hash),
                        ],
                    ];
                }
            }
        }
        let weights = self.z.weights(simd, layer);
        let mut lines = [[[S::f32s::splat(simd, 0.0); 2]; STRIP]; 2];
        for (rows, new_lines) in &self.runs {
            for [near, far] in &planes[new_lines.clone()] {
                lines = [
                    lines[1],
                    [
                        along_z::<S>(&near[0], &far[0], &weights),
                        along_z::<S>(&near[1], &far[1], &weights),
                    ],
                ];
            }
            add_rows(simd, lines, (&self.y, rows.clone()), STRIP * lanes, sums);
        }
    }
}

/// All octaves are summed for one layer of a strip, which stays in the nearest cache.
/// `area` is the step from one layer of `out` to the next.
#[inline(always)]
fn volume<S: Simd>(
    simd: S,
    octaves: &[Perlin<3, false>],
    [x, y, z]: [&[f32]; 3],
    area: usize,
    out: &mut [f32],
) {
    let (strip, mut sweeps) = (STRIP * S::f32s::LEN, Vec::with_capacity(octaves.len()));
    for noise in octaves {
        sweeps.push(Sweep::new(simd, noise, [x, y, z]));
    }
    let (sums, size) = (&mut *Aligned::zeros(y.len() * x.len()), y.len() * strip);
    for layer in 0..z.len() {
        for (column, sums) in (0..).step_by(strip).zip(sums.chunks_exact_mut(size)) {
            sums.fill(0.0);
            for (sweep, noise) in sweeps.iter_mut().zip(octaves) {
                sweep.add_layer(simd, noise, (x, column, layer), sums);
            }
        }
        for (row, out) in out[layer * area..][..sums.len()].chunks_exact_mut(x.len()).enumerate() {
            for (part, out) in out.chunks_exact_mut(strip).enumerate() {
                out.copy_from_slice(&sums[part * size + row * strip..][..strip]);
            }
        }
    }
}
