//! Finds the passes between a raster's basins.

use super::basins::SETTLED;
use super::spill_tree::Pass;
use fearless_simd::dispatch;
use landwright_core::maths::{max, min, order_key};
use landwright_core::{Cpu, Raster};

/// The bits that say that a block's south and east sides are no passes.
const NOT_SOUTH: u8 = 4;
const NOT_EAST: u8 = 5;

/// Every pass by which a basin may spill, and some by which none does, from the lowest up.
pub(super) fn passes(cpu: Cpu, labels: &[u32], heights: &Raster) -> Vec<Pass> {
    let (width, z) = (heights.width, &heights.values[..]);
    let mut lowest = LowestPasses::new();
    // The marks of each block lie one place on, so that the first has a neighbour to its west.
    let (mut marks, mut marks_above) = (vec![0u8; width], vec![0u8; width]);
    let mut links = Vec::new();
    for start in (0..z.len() - width).step_by(width) {
        let rows = start..start + 2 * width;
        std::mem::swap(&mut marks, &mut marks_above);
        dispatch!(cpu.0, _ => mark_crossings(&labels[rows.clone()], &z[rows], &mut marks[1..]));
        let crossings = &mut marks_above[1..];
        for ((crossing, own), west) in crossings.iter_mut().zip(&marks[1..]).zip(&marks) {
            *crossing = own & 15 & !(*crossing >> NOT_SOUTH & 1) & !(west >> NOT_EAST << 1);
        }
        links.clear();
        for (first, blocks) in (start as u32..).step_by(16).zip(crossings.chunks(16)) {
            let mut bits = blocks.iter().rev().fold(0, |bits, &four| bits << 4 | u64::from(four));
            while bits != 0 {
                links.push((first << 2) + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
        for &link in &links {
            let [a, b] = cells_of(link, width);
            let (a, b) = (a as usize, b as usize);
            lowest.offer(Pass {
                rank: u64::from(order_key(max(z[a], z[b]))) << 32 | u64::from(link),
                basins: [labels[a] & !SETTLED, labels[b] & !SETTLED],
            });
        }
    }
    lowest.finish()
}

/// A link's number is that of its 2×2 block's first cell, then two bits for the pair within it:
/// the north side, the west side and the diagonals.
#[inline]
pub(super) fn cells_of(link: u32, width: usize) -> [u32; 2] {
    let (first, width) = (link >> 2, width as u32);
    let [a, b] = [[0, 1], [0, width], [0, width + 1], [1, width]][link as usize & 3];
    [first + a, first + b]
}

/// For each 2×2 block of two rows, sets a bit for each link between different basins, unless there
/// is a lower way round. So the block's highest side never counts, and a diagonal only at a saddle.
#[inline(always)]
fn mark_crossings(labels: &[u32], z: &[f32], marks: &mut [u8]) {
    let (blocks, width) = (marks.len(), marks.len() + 1);
    let nw = &labels[..blocks];
    let ne = &labels[1..][..blocks];
    let sw = &labels[width..][..blocks];
    let se = &labels[width + 1..][..blocks];
    let (a, b, c, d) =
        (&z[..blocks], &z[1..][..blocks], &z[width..][..blocks], &z[width + 1..][..blocks]);
    for x in 0..blocks {
        let side = |crosses: bool, a, b| if crosses { max(a, b) } else { f32::NEG_INFINITY };
        let (north, west) = (side(nw[x] != ne[x], a[x], b[x]), side(nw[x] != sw[x], a[x], c[x]));
        let (east, south) = (side(ne[x] != se[x], b[x], d[x]), side(sw[x] != se[x], c[x], d[x]));
        // Of equal sides, that with the greater number is the higher.
        let (first_two, last_two) = (max(north, west), max(east, south));
        let is_late = last_two >= first_two;
        let falling = (nw[x] != se[x]) & (max(a[x], d[x]) < min(b[x], c[x]));
        let rising = (ne[x] != sw[x]) & (max(b[x], c[x]) < min(a[x], d[x]));
        marks[x] = (u32::from((nw[x] != ne[x]) & (is_late | (west >= north)))
            | u32::from((nw[x] != sw[x]) & (is_late | (west < north))) << 1
            | u32::from(falling) << 2
            | u32::from(rising) << 3
            | u32::from(is_late & (south >= east)) << NOT_SOUTH
            | u32::from(is_late & (south < east)) << NOT_EAST) as u8;
    }
}

/// Keeps the lowest pass for each pair of basins met lately. The border of a pair spans few rows,
/// so a small table catches nearly all its passes; a pair that is pushed out is merely listed twice.
struct LowestPasses {
    recent: Vec<Pass>,
    done: Vec<Pass>,
}

impl LowestPasses {
    const SLOT_BITS: u32 = 14;
    const EMPTY: Pass = Pass { rank: u64::MAX, basins: [0, 0] };

    fn new() -> Self {
        Self { recent: vec![Self::EMPTY; 1 << Self::SLOT_BITS], done: Vec::new() }
    }

    #[inline]
    fn offer(&mut self, pass: Pass) {
        let pair = |[a, b]: [u32; 2]| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
        let key = pair(pass.basins);
        let slot = &mut self.recent
            [(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::SLOT_BITS)) as usize];
        if pair(slot.basins) == key {
            *slot = std::hint::select_unpredictable(pass.rank < slot.rank, pass, *slot);
        } else {
            let old = std::mem::replace(slot, pass);
            if old.rank != Self::EMPTY.rank {
                self.done.push(old);
            }
        }
    }

    fn finish(mut self) -> Vec<Pass> {
        self.done.extend(self.recent.iter().filter(|pass| pass.rank != Self::EMPTY.rank));
        self.done.sort_unstable_by_key(|pass| pass.rank);
        self.done
    }
}
