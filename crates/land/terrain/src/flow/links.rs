//! Receivers on any lattice, by its lists of neighbours. A raster has a faster way of its own.

use super::spill_tree::{Pass, flood_levels, spill_tree, ways_out};
use super::{Drainage, Network, Routing};
use crate::Topology;
use landwright_core::hash;
use landwright_core::maths::{max, order_key};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// The receiver of a cell with no lower neighbour, until it is given a way out.
const PIT: u32 = u32::MAX;

/// Each cell's receiver, and the way to it in spacings.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Links(Vec<(u32, f32)>);

impl Network for Links {
    fn cells(&self) -> usize {
        self.0.len()
    }

    #[inline]
    fn receiver(&self, cell: usize) -> usize {
        self.0[cell].0 as usize
    }

    #[inline]
    fn run(&self, cell: usize) -> f32 {
        self.0[cell].1
    }
}

pub(crate) fn route_any(lattice: &impl Topology, z: &[f32], routing: &Routing) -> Drainage<Links> {
    let mut network = Links::downhill(lattice, z, routing);
    let (floors, labels) = network.basins();
    let (passes, pairs) = passes(lattice, z, &labels);
    let (sinks, spills) = ways_out(z, &floors, passes, |link| pairs[link as usize], routing);
    for cell in sinks {
        network.0[cell as usize].0 = cell;
    }
    for spill in spills {
        // Reverses the way from the pass down to the floor.
        let (mut cell, mut receiver) = (spill.inside, spill.outside);
        while cell != PIT {
            let next = network.0[cell as usize].0;
            network.join(lattice, cell as usize, receiver as usize);
            (cell, receiver) = (next, cell);
        }
    }
    Drainage { order: network.order(), network }
}

pub(crate) fn filled_any(lattice: &impl Topology, z: &[f32]) -> Vec<f32> {
    let (floors, labels) = Links::downhill(lattice, z, &Routing::default()).basins();
    let (passes, pairs) = passes(lattice, z, &labels);
    let levels =
        flood_levels(z, &spill_tree(floors.len() + 1, passes, |link| pairs[link as usize]));
    z.iter().zip(labels).map(|(&z, label)| max(z, levels[label as usize])).collect()
}

impl Links {
    /// Sends each cell down its steepest slope, or across its flat. That leaves the pits.
    fn downhill(lattice: &impl Topology, z: &[f32], routing: &Routing) -> Self {
        let steepest = |cell: usize| {
            let is_sea = routing.sea.is_some_and(|is_sea| is_sea[cell]);
            if is_sea
                || z[cell].is_nan()
                || lattice.is_edge(cell)
                || lattice.neighbours(cell).next().is_none()
            {
                return (cell as u32, 1.0);
            }
            let (salt, mut steepest, mut link) =
                (hash::derive(routing.seed, cell as u64), 0.0, (PIT, 1.0));
            for (other, run) in lattice.neighbours(cell) {
                let factor =
                    1.0 + routing.jitter * (2.0 * hash::unit(hash::mix(salt ^ other as u64)) - 1.0);
                let slope =
                    if z[other].is_nan() { f32::MAX } else { (z[cell] - z[other]) / run * factor };
                if slope > steepest {
                    (steepest, link) = (slope, (other as u32, run));
                }
            }
            link
        };
        let mut network = Self((0..z.len()).into_par_iter().map(steepest).collect());
        if (0..z.len()).all(|cell| network.receiver(cell) != cell) {
            let lowest = (0..z.len()).min_by_key(|&cell| order_key(z[cell])).unwrap_or(0);
            network.0[lowest].0 = lowest as u32;
        }
        for [cell, next] in routing.forced_links() {
            if network.receiver(cell) != cell {
                network.join(lattice, cell, next);
            }
        }
        let level_with =
            |cell: usize| lattice.neighbours(cell).filter(move |&(other, _)| z[other] == z[cell]);
        let pits = (0..z.len()).filter(|&cell| network.0[cell].0 == PIT);
        let mut queue: VecDeque<usize> = pits
            .flat_map(level_with)
            .map(|(other, _)| other)
            .filter(|&other| network.0[other].0 != PIT)
            .collect();
        while let Some(cell) = queue.pop_front() {
            for (other, run) in level_with(cell) {
                if network.0[other].0 == PIT {
                    network.0[other] = (cell as u32, run);
                    queue.push_back(other);
                }
            }
        }
        network
    }

    pub(crate) fn copy_of(network: &impl Network) -> Self {
        Self(
            (0..network.cells())
                .map(|cell| (network.receiver(cell) as u32, network.run(cell)))
                .collect(),
        )
    }

    pub(crate) fn join(&mut self, lattice: &impl Topology, cell: usize, receiver: usize) {
        let run = lattice
            .neighbours(cell)
            .find(|&(other, _)| other == receiver)
            .map_or(1.0, |(_, run)| run);
        self.0[cell] = (receiver as u32, run);
    }

    /// The pits, and each cell's basin: 0 if it drains to an outlet, or else its pit's number from 1.
    fn basins(&self) -> (Vec<u32>, Vec<u32>) {
        const UNKNOWN: u32 = u32::MAX;
        let (mut floors, mut labels, mut way) =
            (Vec::new(), vec![UNKNOWN; self.0.len()], Vec::new());
        for mut cell in 0..labels.len() {
            while labels[cell] == UNKNOWN {
                match self.0[cell].0 {
                    PIT => {
                        floors.push(cell as u32);
                        labels[cell] = floors.len() as u32;
                    }
                    next if next as usize == cell => labels[cell] = 0,
                    next => way.push(std::mem::replace(&mut cell, next as usize)),
                }
            }
            let label = labels[cell];
            way.drain(..).for_each(|cell| labels[cell] = label);
        }
        (floors, labels)
    }

    pub(crate) fn order(&self) -> Vec<u32> {
        let drains = |cell: &usize| self.receiver(*cell) != *cell;
        let (mut donors, mut order) = (vec![0u32; self.0.len()], Vec::with_capacity(self.0.len()));
        (0..self.0.len()).for_each(|cell| donors[self.receiver(cell)] += 1);
        let sources: Vec<usize> = (0..self.0.len()).filter(|&cell| donors[cell] == 0).collect();
        for mut cell in sources {
            while donors[cell] == 0 && drains(&cell) {
                order.push(cell as u32);
                cell = self.receiver(cell);
                donors[cell] -= 1;
            }
        }
        order
    }
}

/// Every link between two basins, from the lowest up, and the cells of each by its number.
fn passes(lattice: &impl Topology, z: &[f32], labels: &[u32]) -> (Vec<Pass>, Vec<[u32; 2]>) {
    let (mut passes, mut pairs) = (Vec::new(), Vec::new());
    for cell in (0..z.len()).filter(|&cell| labels[cell] != 0) {
        for (other, _) in
            lattice.neighbours(cell).filter(|&(other, _)| labels[other] < labels[cell])
        {
            let rank = u64::from(order_key(max(z[cell], z[other]))) << 32 | pairs.len() as u64;
            passes.push(Pass { rank, basins: [labels[cell], labels[other]] });
            pairs.push([cell as u32, other as u32]);
        }
    }
    passes.par_sort_unstable_by_key(|pass| pass.rank);
    (passes, pairs)
}
