//! Receivers on a raster: one byte a cell, found by a vectorised pass (D8: O'Callaghan and Mark 1984).

use super::{Network, Routing};
use fearless_simd::{dispatch, prelude::*};
use landwright_core::{Cpu, Raster, hash};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

/// The step (east, south) of each direction. Sides come before corners, and `d ^ 1` is opposite `d`.
pub const STEPS: [(isize, isize); 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1)];

/// The code of a cell where water leaves: on the edge, outside the data, in the sea or in a sink.
pub const OUTLET: u8 = 8;
/// The code of a cell with no lower neighbour, until it is given a way out.
pub const PIT: u8 = 9;
/// The code of the one pit that stands for the floor of a hollow.
pub const FLOOR: u8 = 10;

/// The direction in which each cell of a raster drains.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receivers {
    pub width: usize,
    pub height: usize,
    pub(super) codes: Vec<u8>,
    /// The change of index for each code.
    offsets: [isize; 16],
}

impl Network for Receivers {
    fn cells(&self) -> usize {
        self.codes.len()
    }

    #[inline]
    fn receiver(&self, cell: usize) -> usize {
        self.neighbour(cell, self.codes[cell])
    }

    #[inline]
    fn run(&self, cell: usize) -> f32 {
        [1.0, SQRT_2][usize::from(self.codes[cell] >> 2 & 1)]
    }
}

impl Receivers {
    /// Sends each cell down its steepest slope, and marks outlets and pits.
    pub(super) fn steepest(cpu: Cpu, heights: &Raster, routing: &Routing) -> Self {
        let (width, height) = (heights.width, heights.height);
        let mut codes = vec![OUTLET; width * height];
        let rows = codes.par_chunks_mut(width).enumerate().with_min_len(32);
        rows.filter(|(y, _)| width > 2 && (1..height - 1).contains(y)).for_each(|(y, codes)| {
            let around = [y - 1, y, y + 1].map(|y| heights.row(y));
            let [west, north] = routing.corner;
            let row = hash::derive(routing.seed, (north + y as i64) as u64);
            let salt = (row as u32).wrapping_add(west as u32);
            if routing.jitter > 0.0 {
                dispatch!(cpu.0, simd => route_row::<_, true>(simd, around, routing.jitter, salt, codes));
            } else {
                dispatch!(cpu.0, simd => route_row::<_, false>(simd, around, 0.0, salt, codes));
            }
            if let Some(is_sea) = routing.sea {
                for (code, &is_outlet) in codes.iter_mut().zip(&is_sea[y * width..]) {
                    *code = if is_outlet { OUTLET } else { *code };
                }
            }
        });
        let mut offsets = [0; 16];
        for (offset, (east, south)) in offsets.iter_mut().zip(STEPS) {
            *offset = south * width as isize + east;
        }
        let mut network = Self { width, height, codes, offsets };
        for [cell, next] in routing.forced_links() {
            if let Some(direction) =
                network.direction(cell, next).filter(|_| network.codes[cell] != OUTLET)
            {
                network.codes[cell] = direction;
            }
        }
        network
    }

    fn direction(&self, from: usize, to: usize) -> Option<u8> {
        (0..8).find(|&direction| self.neighbour(from, direction) == to)
    }

    #[inline]
    pub(super) fn neighbour(&self, cell: usize, direction: u8) -> usize {
        cell.wrapping_add_signed(self.offsets[usize::from(direction & 15)])
    }

    /// Reverses the way from `inside` down to its hollow's floor, and leads it to `outside`.
    pub(super) fn turn_back(&mut self, inside: usize, outside: usize) {
        let mut direction = self.direction(inside, outside);
        let mut cell = inside;
        while let Some(new) = direction {
            let old = std::mem::replace(&mut self.codes[cell], new);
            cell = self.neighbour(cell, old);
            direction = (old < OUTLET).then_some(old ^ 1);
        }
    }
}

/// Plain loops, which the compiler vectorises for each instruction set.
#[inline(always)]
fn route_row<S: Simd, const JITTER: bool>(
    _: S,
    rows: [&[f32]; 3],
    jitter: f32,
    salt: u32,
    codes: &mut [u8],
) {
    let inner = codes.len() - 2;
    let centre = &rows[1][1..][..inner];
    let mut around = [centre; 8];
    for (row, (east, south)) in around.iter_mut().zip(STEPS) {
        *row = &rows[(south + 1) as usize][(east + 1) as usize..][..inner];
    }
    let codes = &mut codes[1..][..inner];
    for x in 0..inner {
        let draws = if JITTER { hash::mix32(salt.wrapping_add(x as u32)) } else { 0 };
        let (mut steepest, mut code) = (0.0, u32::from(PIT));
        for (direction, row) in around.iter().enumerate() {
            // Water that reaches the end of the data leaves there.
            let neighbour = if row[x].is_nan() { -1e30 } else { row[x] };
            let mut slope =
                (centre[x] - neighbour) * if direction < 4 { 1.0 } else { FRAC_1_SQRT_2 };
            if JITTER {
                let draw = (draws >> (4 * direction) & 15) as i32 as f32;
                slope *= draw * (jitter / 7.5) + (1.0 - jitter);
            }
            code = if slope > steepest { direction as u32 } else { code };
            steepest = if slope > steepest { slope } else { steepest };
        }
        codes[x] = if centre[x].is_nan() { OUTLET } else { code as u8 };
    }
}
