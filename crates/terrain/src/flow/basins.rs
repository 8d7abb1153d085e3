//! Labels each cell with the hollow that it drains to, and finds the passes between hollows.

use super::Network;
use super::raster::{OUTLET, Receivers, Routing};
use super::spill_tree::{Pass, Spill, sinks, spill_tree};
use fearless_simd::dispatch;
use landwright_core::maths::{max, min, order_key};
use landwright_core::{Cpu, Raster};

/// Marks a label as a basin's number, where it would otherwise be a cell further downstream.
const SETTLED: u32 = 1 << 31;

/// A hollow may lie this far below the sea and still drain to it: elevation data is that noisy.
const BELOW_SEA_M: f32 = 8.0;

/// The basin of each cell. Basin 0 is all that drains to an outlet.
pub(crate) struct Basins {
    labels: Vec<u32>,
    count: usize,
}

impl Basins {
    /// Labels by pointer jumping. Sweeps alternate in direction, so each carries labels along
    /// whole slopes, and they have no branch to mispredict.
    pub(super) fn new(network: &Receivers, floors: &[u32]) -> Self {
        let codes = network.codes.iter().enumerate();
        let first =
            |(cell, &code)| if code == OUTLET { SETTLED } else { network.receiver(cell) as u32 };
        let mut labels: Vec<u32> = codes.map(first).collect();
        for (basin, &cell) in (1..).zip(floors) {
            labels[cell as usize] = SETTLED | basin;
        }
        const BLOCK: usize = 64;
        let mut open: Vec<usize> = (0..labels.len()).step_by(BLOCK).collect();
        let mut is_forward = true;
        while !open.is_empty() {
            open.retain(|&start| {
                let cells = start..(start + BLOCK).min(labels.len());
                let jump = |all: u32, cell: usize| {
                    let label = labels[cell];
                    let from =
                        std::hint::select_unpredictable(label >= SETTLED, cell, label as usize);
                    labels[cell] = labels[from];
                    all & labels[cell]
                };
                let all = if is_forward {
                    cells.fold(SETTLED, jump)
                } else {
                    cells.rev().fold(SETTLED, jump)
                };
                all == 0
            });
            open.reverse();
            is_forward = !is_forward;
        }
        Self { labels, count: floors.len() + 1 }
    }

    /// How each hollow spills, every one after the hollow that it spills into.
    pub(crate) fn spills(&self, cpu: Cpu, heights: &Raster) -> Vec<Spill> {
        spill_tree(self.count, self.passes(cpu, heights), |link| cells_of(link, heights.width))
    }

    /// Gives each hollow its way out in `network`, or makes its floor an outlet if it is closed.
    pub(super) fn connect(
        self,
        cpu: Cpu,
        heights: &Raster,
        floors: &[u32],
        routing: &Routing,
        network: &mut Receivers,
    ) {
        let (count, mut passes) = (self.count, self.passes(cpu, heights));
        drop(self);
        let (z, cells) = (&heights.values, |link| cells_of(link, heights.width));
        if let Some(deepest_m) = routing.deepest_hollow_m {
            let floors_m: Vec<f32> =
                [&0].into_iter().chain(floors).map(|&cell| z[cell as usize]).collect();
            let is_sink = sinks(&floors_m, &passes, |floor_m, pass| {
                let [a, b] = cells(pass.rank as u32).map(|cell| z[cell as usize]);
                let is_under_sea =
                    routing.sea.is_some() && floor_m < -BELOW_SEA_M && max(a, b) > 0.0;
                is_under_sea || max(a, b) - floor_m > deepest_m
            });
            for (&cell, _) in floors.iter().zip(&is_sink[1..]).filter(|(_, is_sink)| **is_sink) {
                network.codes[cell as usize] = OUTLET;
            }
            for pass in &mut passes {
                pass.basins =
                    pass.basins.map(|basin| if is_sink[basin as usize] { 0 } else { basin });
            }
        }
        for spill in spill_tree(count, passes, cells) {
            network.turn_back(spill.inside as usize, spill.outside as usize);
        }
    }

    /// Raises each cell to at least its basin's level.
    pub(crate) fn flood(self, heights: &Raster, levels: &[f32]) -> Raster {
        let raise = |(label, &z): (u32, &f32)| max(z, levels[(label & !SETTLED) as usize]);
        let values = self.labels.into_iter().zip(&heights.values).map(raise).collect();
        Raster::new(heights.width, heights.height, values)
    }

    /// The lowest pass between each pair of basins, and a few that are not, from the lowest up.
    fn passes(&self, cpu: Cpu, heights: &Raster) -> Vec<Pass> {
        let (width, z, labels) = (heights.width, &heights.values[..], &self.labels[..]);
        let mut lowest = LowestPasses::new();
        let (mut crossings, mut found) = (vec![0u8; width - 1], vec![0u32; width]);
        for start in (0..z.len() - width).step_by(width) {
            let rows = start..start + 2 * width;
            dispatch!(cpu.0, _ => mark_crossings(&labels[rows.clone()], &z[rows], &mut crossings));
            let mut count = 0;
            for (x, &crossing) in (0..).zip(&crossings) {
                found[count] = x;
                count += usize::from(crossing != 0);
            }
            for &x in &found[..count] {
                let (block, mut crossing) = (start + x as usize, crossings[x as usize]);
                while crossing != 0 {
                    let link = crossing.trailing_zeros() & 3;
                    crossing &= crossing - 1;
                    let link = (block as u32) << 2 | link;
                    let [a, b] = cells_of(link, width).map(|cell| cell as usize);
                    lowest.offer(Pass {
                        rank: u64::from(order_key(max(z[a], z[b]))) << 32 | u64::from(link),
                        basins: [labels[a] & !SETTLED, labels[b] & !SETTLED],
                    });
                }
            }
        }
        lowest.finish()
    }
}

/// A link's number is that of its 2×2 block's first cell, then two bits for the pair within it.
#[inline]
fn cells_of(link: u32, width: usize) -> [u32; 2] {
    let width = width as u32;
    [[0, 1], [0, width], [0, width + 1], [1, width]][link as usize & 3]
        .map(|step| (link >> 2) + step)
}

/// For each 2×2 block of two rows, sets a bit for each link between different basins. A diagonal
/// counts only at a saddle: elsewhere, the way round by a side is no higher.
#[inline(always)]
fn mark_crossings(labels: &[u32], z: &[f32], crossings: &mut [u8]) {
    let (blocks, width) = (crossings.len(), crossings.len() + 1);
    let (nw, ne, sw, se) = (
        &labels[..blocks],
        &labels[1..][..blocks],
        &labels[width..][..blocks],
        &labels[width + 1..][..blocks],
    );
    let (a, b, c, d) =
        (&z[..blocks], &z[1..][..blocks], &z[width..][..blocks], &z[width + 1..][..blocks]);
    for x in 0..blocks {
        let falling = (nw[x] != se[x]) & (max(a[x], d[x]) < min(b[x], c[x]));
        let rising = (ne[x] != sw[x]) & (max(b[x], c[x]) < min(a[x], d[x]));
        let sides = u32::from(nw[x] != ne[x]) | u32::from(nw[x] != sw[x]) << 1;
        crossings[x] = (sides | u32::from(falling) << 2 | u32::from(rising) << 3) as u8;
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
