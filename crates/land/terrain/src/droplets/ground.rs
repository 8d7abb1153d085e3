//! The ground under the droplets: read before each round, and changed after it.

use super::Droplets;
use crate::rock::{Strata, erodibility};
use fearless_simd::dispatch;
use landwright_core::maths::{max, min};
use landwright_core::{Cpu, Raster};
use rayon::prelude::*;

/// Unknown cells around the data, so that a droplet that steps out of it needs no test of its place.
const BORDER: usize = 2;

/// Rows that one thread works on at a time.
const BAND_ROWS: usize = 32;

/// The share of its drop to a neighbour that ground loses, for each cell width that it has just gained, or lost.
const SLUMPING: [f32; 2] = [3.0, 0.5];
const LOOSEST: f32 = 0.18;

pub(super) struct Ground {
    /// With the border, as all here is.
    pub width: usize,
    pub z: Vec<f32>,
    /// What the last round added, and room for the next heights.
    change: Vec<f32>,
    next: Vec<f32>,
    /// The rise east and south, the erodibility, and 1 on land or 0 at sea.
    pub nodes: Vec<[f32; 4]>,
}

impl Ground {
    pub fn new(heights: &Raster) -> Self {
        let width = heights.width + 2 * BORDER;
        let mut z = vec![f32::NAN; width * (heights.height + 2 * BORDER)];
        for (row, values) in
            z.chunks_mut(width).skip(BORDER).zip(heights.values.chunks(heights.width))
        {
            row[BORDER..][..values.len()].copy_from_slice(values);
        }
        Self {
            width,
            nodes: vec![[f32::NAN; 4]; z.len()],
            change: vec![0.0; z.len()],
            next: z.clone(),
            z,
        }
    }

    pub fn cells(&self) -> usize {
        self.z.len()
    }

    pub fn index(&self, [x, y]: [usize; 2]) -> usize {
        (y + BORDER) * self.width + x + BORDER
    }

    /// The value of each cell within the border.
    pub fn cropped(&self, value: impl Fn(usize) -> f32 + Sync) -> Raster {
        let [width, height] = [self.width, self.cells() / self.width].map(|side| side - 2 * BORDER);
        Raster::from_fn(width, height, |x, y| value(self.index([x, y])))
    }

    /// Works out the nodes.
    pub fn survey(&mut self, cpu: Cpu, droplets: &Droplets, strata: Option<&Strata>) {
        let (width, z, inner) = (self.width, &self.z, self.width - 2 * BORDER);
        let (scale, sea_m) = (0.5 / droplets.cell_m, droplets.sea_m);
        let rows = self.nodes[BORDER * width..z.len() - BORDER * width].par_chunks_mut(width);
        rows.enumerate().with_min_len(BAND_ROWS).for_each(|(y, row)| {
            let (first, nodes) = ((y + BORDER) * width + BORDER, &mut row[BORDER..][..inner]);
            dispatch!(cpu.0, _ => {
                let row = |start: usize| &z[start..][..nodes.len()];
                let (own, west, east) = (row(first), row(first - 1), row(first + 1));
                let (north, south) = (row(first - width), row(first + width));
                for x in 0..nodes.len() {
                    let above = |other: f32| if other.is_nan() { own[x] } else { other } - own[x];
                    let rise = |from: f32, to: f32| (above(to) - above(from)) * scale;
                    nodes[x] = [rise(west[x], east[x]), rise(north[x], south[x]), 1.0, if own[x] > sea_m { 1.0 } else { 0.0 }];
                }
            });
            let Some(strata) = strata else { return };
            for (x, node) in nodes.iter_mut().enumerate() {
                node[2] = erodibility(strata.hardness(y * inner + x, z[first + x]));
            }
        });
    }

    /// Spreads what was moved over each cell's neighbours, and clears the sums.
    pub fn settle(&mut self, cpu: Cpu, sums: &mut [Vec<i32>], unit_m: f32) {
        let (width, rows) = (self.width, self.cells() / self.width);
        let (total, others) = sums.split_first_mut().expect("there is a thread");
        for other in others {
            let parts = total
                .par_chunks_mut(BAND_ROWS * width)
                .zip(other.par_chunks_mut(BAND_ROWS * width));
            parts.for_each(|(total, other)| {
                total
                    .iter_mut()
                    .zip(other)
                    .for_each(|(sum, part)| *sum = sum.wrapping_add(std::mem::take(part)));
            });
        }
        let (nodes, sums) = (&self.nodes, &*total);
        let bands = self.change[width..(rows - 1) * width].par_chunks_mut(BAND_ROWS * width);
        bands.enumerate().for_each(|(band, out)| {
            let (mut moved, mut spread_rows) = (vec![0.0; width], [(); 3].map(|()| vec![0.0; width - 2]));
            dispatch!(cpu.0, _ => for row in 0..out.len() / width + 2 {
                let first = (band * BAND_ROWS + row) * width;
                for ((moved, &sum), node) in moved.iter_mut().zip(&sums[first..]).zip(&nodes[first..]) {
                    *moved = if node[0].is_nan() { f32::NAN } else { sum as f32 };
                }
                spread_rows.rotate_left(1);
                for (out, around) in spread_rows[2].iter_mut().zip(moved.windows(3)) {
                    *out = spread([around[0], around[1], around[2]]);
                }
                if row >= 2 {
                    let [north, own, south] = &spread_rows;
                    for (((out, &north), &own), &south) in out[(row - 2) * width + 1..].iter_mut().zip(north).zip(own).zip(south) {
                        *out = spread([north, own, south]) * unit_m;
                    }
                }
            });
        });
        total.fill(0);
    }

    /// Adds the change, and evens out the ground by how much that was. The droplets of a round cannot
    /// see each other's work, so without this they overfill a hollow and leave a heap.
    pub fn slump(&mut self, cpu: Cpu, cell_m: f32) {
        let (width, z, change) = (self.width, &self.z, &self.change);
        let [fresh, worn] = SLUMPING.map(|share| share / cell_m);
        let bands = self.next[width + 1..z.len() - width - 1].par_chunks_mut(BAND_ROWS * width);
        bands.enumerate().for_each(|(band, next)| dispatch!(cpu.0, _ => {
            let (first, length) = ((band * BAND_ROWS + 1) * width + 1, next.len());
            let rows = [first, first - 1, first + 1, first - width, first + width].map(|start| (&z[start..][..length], &change[start..][..length]));
            let [own, west, east, north, south] = rows;
            for x in 0..length {
                let state = |(z, change): (&[f32], &[f32])| (z[x] + change[x], max(change[x] * fresh, -change[x] * worn));
                let (here, looseness) = state(own);
                let gain = |(there, other): (f32, f32)| {
                    let gain = (there - here) * min(looseness + other, LOOSEST);
                    if gain.is_nan() { 0.0 } else { gain }
                };
                next[x] = here + ((gain(state(west)) + gain(state(east))) + (gain(state(north)) + gain(state(south))));
            }
        }));
        std::mem::swap(&mut self.z, &mut self.next);
    }
}

/// A cell trades a quarter with each known neighbour, which keeps the sum.
#[inline(always)]
fn spread([before, own, after]: [f32; 3]) -> f32 {
    let gain = |other: f32| if other.is_nan() { 0.0 } else { other - own };
    own + 0.25 * (gain(before) + gain(after))
}
