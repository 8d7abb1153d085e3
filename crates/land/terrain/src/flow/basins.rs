//! Labels each cell with the hollow that it drains to, and gives each hollow its way out.

use super::passes::{cells_of, passes};
use super::raster::{OUTLET, Receivers};
use super::spill_tree::{flood_levels, spill_tree, ways_out};
use super::{Network, Routing};
use landwright_core::maths::max;
use landwright_core::{Cpu, Raster};

/// Marks a label as a basin's number, where it would otherwise be a cell further downstream.
pub(super) const SETTLED: u32 = 1 << 31;

/// The basin of each cell. Basin 0 is all that drains to an outlet.
pub(super) struct Basins {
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

    /// Gives each hollow its way out in `network`, or makes its floor an outlet if it is closed.
    pub(super) fn connect(
        self,
        cpu: Cpu,
        heights: &Raster,
        floors: &[u32],
        routing: &Routing,
        network: &mut Receivers,
    ) {
        let passes = passes(cpu, &self.labels, heights);
        drop(self);
        let cells = |link| cells_of(link, heights.width);
        let (sinks, spills) = ways_out(&heights.values, floors, passes, cells, routing);
        sinks.into_iter().for_each(|cell| network.codes[cell as usize] = OUTLET);
        for spill in spills {
            network.turn_back(spill.inside as usize, spill.outside as usize);
        }
    }

    /// Raises each cell to at least the level at which its basin spills.
    pub(super) fn flood(self, cpu: Cpu, heights: &Raster) -> Raster {
        let passes = passes(cpu, &self.labels, heights);
        let spills = spill_tree(self.count, passes, |link| cells_of(link, heights.width));
        let levels = flood_levels(&heights.values, &spills);
        let raise = |(label, &z): (u32, &f32)| max(z, levels[(label & !SETTLED) as usize]);
        let values = self.labels.into_iter().zip(&heights.values).map(raise).collect();
        Raster::new(heights.width, heights.height, values)
    }
}
