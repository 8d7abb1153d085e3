//! Labels each cell with the hollow that it drains to, and gives each hollow its way out.

use super::Network;
use super::passes::{cells_of, passes};
use super::raster::{OUTLET, Receivers, Routing};
use super::spill_tree::{Spill, sinks, spill_tree};
use landwright_core::maths::max;
use landwright_core::{Cpu, Raster};

/// Marks a label as a basin's number, where it would otherwise be a cell further downstream.
pub(super) const SETTLED: u32 = 1 << 31;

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
        spill_tree(self.count, passes(cpu, &self.labels, heights), |link| {
            cells_of(link, heights.width)
        })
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
        let (count, mut passes) = (self.count, passes(cpu, &self.labels, heights));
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
}
