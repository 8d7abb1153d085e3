//! Perlin noise on an axis-aligned grid, where it separates.
//!
//! For a strip of columns, each lattice line is hashed and summed along x once. A sample then
//! costs four multiplies. The bits are those of `perlin`'s points.

use crate::gradient::Gradients;
use crate::perlin::{Perlin, Weights, along_last, along_x, along_z};
use fearless_simd::{dispatch, prelude::*};
use landwright_core::Cpu;
use std::ops::Range;

/// Vectors side by side in a strip. They share the loads of each row's weights, and their four
/// lines still fit in sixteen registers.
const STRIP: usize = 2;

/// Consecutive samples along y or z that lie in one cell.
struct Run {
    samples: Range<usize>,
    hashes: [u32; 2],
}

/// The cells and weights of every sample along y or z.
struct Track {
    runs: Vec<Run>,
    weights: Vec<[f32; 4]>,
}

impl Track {
    #[inline(always)]
    fn new<S: Simd, const N: usize>(
        simd: S,
        noise: &Perlin<N, false>,
        axis: usize,
        offsets_m: &[f32],
    ) -> Self {
        let count = offsets_m.len();
        let mut track =
            Self { runs: Vec::with_capacity(count), weights: Vec::with_capacity(count) };
        let mut last_cell = f32::NAN;
        for chunk in offsets_m.chunks(S::f32s::LEN) {
            let (cell, (hashes, Weights { plain, ramp })) =
                noise.locate(simd, axis, load(simd, chunk));
            for lane in 0..chunk.len() {
                let sample = track.weights.len();
                track.weights.push([plain[0][lane], plain[1][lane], ramp[0][lane], ramp[1][lane]]);
                match track.runs.last_mut() {
                    Some(run) if cell[lane] == last_cell => run.samples.end += 1,
                    _ => {
                        let hashes = [hashes[0][lane], hashes[1][lane]];
                        track.runs.push(Run { samples: sample..sample + 1, hashes });
                    }
                }
                last_cell = cell[lane];
            }
        }
        track
    }

    /// The hashes of the lattice lines in order, and for each run the index of its near line.
    fn lines(&self) -> (Vec<u32>, Vec<usize>) {
        let mut hashes = Vec::with_capacity(2 * self.runs.len());
        let near_lines = self.runs.iter().map(|run| {
            if hashes.last() != Some(&run.hashes[0]) {
                hashes.push(run.hashes[0]);
            }
            hashes.push(run.hashes[1]);
            hashes.len() - 2
        });
        let near_lines = near_lines.collect();
        (hashes, near_lines)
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

#[inline(always)]
fn splat<S: Simd>(simd: S, weights: &[f32; 4]) -> Weights<S::f32s> {
    Weights {
        plain: [S::f32s::splat(simd, weights[0]), S::f32s::splat(simd, weights[1])],
        ramp: [S::f32s::splat(simd, weights[2]), S::f32s::splat(simd, weights[3])],
    }
}

/// A lattice line's value and slope along y, for each vector of a strip.
type Line<S> = [[<S as Simd>::f32s; 2]; STRIP];

/// Adds the rows between two lines to the strip that starts at `column`.
#[inline(always)]
fn add_rows<S: Simd>(
    simd: S,
    [near, far]: [Line<S>; 2],
    weights: &[[f32; 4]],
    (column, width): (usize, usize),
    rows: &mut [f32],
) {
    let lanes = S::f32s::LEN;
    let rows = rows[..weights.len() * width].chunks_mut(width);
    for (row, weights) in rows.zip(weights) {
        let weights = splat(simd, weights);
        let strip = &mut row[column..][..STRIP * lanes];
        for part in 0..STRIP {
            let sums = &mut strip[part * lanes..][..lanes];
            let value = along_last::<S>(near[part], far[part], &weights);
            (S::f32s::from_slice(simd, sums) + value).store_slice(sums);
        }
    }
}

/// Adds one octave at every (x, y) to `out`, whose rows are as long as `x`.
pub fn add_plane(cpu: Cpu, noise: Perlin<2, false>, [x, y]: [&[f32]; 2], out: &mut [f32]) {
    dispatch!(cpu.0, simd => plane(simd, &noise, x, y, out));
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
        let mut far_hash = None;
        for run in &y.runs {
            let shared = usize::from(far_hash == Some(run.hashes[0]));
            for &hash in &run.hashes[shared..] {
                let hash = S::u32s::splat(simd, hash);
                lines[0] = lines[1];
                lines[1] = [
                    along_x(simd, &gradients, &left, hash),
                    along_x(simd, &gradients, &right, hash),
                ];
            }
            far_hash = Some(run.hashes[1]);
            let rows = &mut out[run.samples.start * width..];
            add_rows(simd, lines, &y.weights[run.samples.clone()], (column, width), rows);
        }
    }
}

/// Adds one octave at every (x, y, z) to `out`, with x running fastest and z slowest.
pub fn add_volume(cpu: Cpu, noise: Perlin<3, false>, axes: [&[f32]; 3], out: &mut [f32]) {
    dispatch!(cpu.0, simd => volume(simd, &noise, axes, out));
}

#[inline(always)]
fn volume<S: Simd>(simd: S, noise: &Perlin<3, false>, [x, y, z]: [&[f32]; 3], out: &mut [f32]) {
    let (lanes, width, area) = (S::f32s::LEN, x.len(), x.len() * y.len());
    let gradients = Gradients::<S, 3>::new(simd);
    let (y, z) = (Track::new(simd, noise, 1, y), Track::new(simd, noise, 2, z));
    let (line_hashes, near_lines) = y.lines();
    let mut columns = Vec::with_capacity(width / lanes);
    for chunk in x.chunks_exact(lanes) {
        columns.push(noise.locate(simd, 0, load(simd, chunk)).1);
    }
    // Every line of the lattice planes before and behind the current z, strip by strip.
    let zero = S::f32s::splat(simd, 0.0);
    let blank = vec![[[zero; 3]; STRIP]; line_hashes.len() * columns.len() / STRIP];
    let mut planes = [blank.clone(), blank];
    let mut lines = vec![[[zero; 2]; STRIP]; line_hashes.len()];
    let mut far_hash = None;
    for slab in &z.runs {
        for &z_hash in &slab.hashes[usize::from(far_hash == Some(slab.hashes[0]))..] {
            planes.swap(0, 1);
            for (strip, plane) in columns.chunks(STRIP).zip(planes[1].chunks_mut(lines.len())) {
                for (line, y_hash) in plane.iter_mut().zip(&line_hashes) {
                    let hash = S::u32s::splat(simd, y_hash.wrapping_mul(z_hash));
                    for part in 0..STRIP {
                        line[part] = along_x(simd, &gradients, &strip[part], hash);
                    }
                }
            }
        }
        far_hash = Some(slab.hashes[1]);
        for layer in slab.samples.clone() {
            let weights = splat(simd, &z.weights[layer]);
            let strips = planes[0].chunks(lines.len()).zip(planes[1].chunks(lines.len()));
            for (strip, (near, far)) in strips.enumerate() {
                for (line, (near, far)) in lines.iter_mut().zip(near.iter().zip(far)) {
                    for part in 0..STRIP {
                        line[part] = along_z::<S>(&near[part], &far[part], &weights);
                    }
                }
                for (run, &near) in y.runs.iter().zip(&near_lines) {
                    let rows = &mut out[layer * area + run.samples.start * width..];
                    let (ends, place) =
                        ([lines[near], lines[near + 1]], (strip * STRIP * lanes, width));
                    add_rows(simd, ends, &y.weights[run.samples.clone()], place, rows);
                }
            }
        }
    }
}
