//! Orders cells from sources to outlets, by counting each one's donors down to zero (Kahn 1962).

use super::Network;
use super::raster::{OUTLET, Receivers, STEPS};
use fearless_simd::dispatch;
use landwright_core::Cpu;

/// Sources enter the queue this many rows at a time, so that the cells in it stay in cache.
const BAND_ROWS: usize = 16;

/// The count of a cell that has no donors at the start.
const SOURCE: u8 = 0x80;
/// The count of an outlet: more than it can have, so that it never enters the queue.
const NEVER: u8 = 0x40;

pub(super) fn downstream(cpu: Cpu, network: &Receivers) -> Vec<u32> {
    let (width, cells) = (network.width, network.cells());
    let mut donors = vec![NEVER; cells];
    for y in (1..network.height - 1).filter(|_| width > 2) {
        let codes = &network.codes[(y - 1) * width..];
        let counts = &mut donors[y * width + 1..][..width - 2];
        dispatch!(cpu.0, _ => count_donors(codes, width, counts));
    }
    // Each push writes first and counts after, which needs no branch but one spare place.
    let mut order = vec![0; cells + 1];
    let (mut head, mut tail) = (0, 0);
    for start in (0..cells).step_by(BAND_ROWS * width) {
        let end = (start + BAND_ROWS * width).min(cells);
        for (cell, &count) in (start as u32..).zip(&donors[start..end]) {
            order[tail] = cell;
            tail += usize::from(count == SOURCE);
        }
        while head < tail {
            let receiver = network.receiver(order[head] as usize);
            donors[receiver] -= 1;
            order[tail] = receiver as u32;
            tail += usize::from(donors[receiver] == 0);
            head += 1;
        }
    }
    order.truncate(tail);
    order
}

/// Counts for the inner cells of the second row of `codes`.
#[inline(always)]
fn count_donors(codes: &[u8], width: usize, counts: &mut [u8]) {
    let inner = counts.len();
    let own = &codes[width + 1..][..inner];
    let mut around = [own; 8];
    for (row, (east, south)) in around.iter_mut().zip(STEPS) {
        *row = &codes[(south + 1) as usize * width + (east + 1) as usize..][..inner];
    }
    for x in 0..inner {
        let mut count = 0u8;
        for (direction, row) in around.iter().enumerate() {
            count = count.wrapping_add(u8::from(row[x] == direction as u8 ^ 1));
        }
        let count = if count == 0 { SOURCE } else { count };
        counts[x] = if own[x] == OUTLET { NEVER } else { count };
    }
}
