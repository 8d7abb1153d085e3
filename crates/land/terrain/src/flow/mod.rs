//! Where water goes: each cell's receiver, an order from sources to outlets, and what adds up.
//!
//! Only routing needs a lattice's neighbours. The rest works on any [`Network`].

mod basins;
mod flats;
mod horizon;
mod links;
mod order;
mod passes;
mod raster;
mod routing;
mod spill_tree;

pub(crate) use horizon::Extent;
pub use horizon::Horizon;
pub use links::Links;
pub(crate) use links::{filled_any, route_any};
pub use raster::{Receivers, STEPS};
pub use routing::{Channel, Inherited, Routing, Steering};

use basins::Basins;
use landwright_core::{Cpu, Raster};
use serde::{Deserialize, Serialize};
use std::ops::AddAssign;

/// Cells that each drain to one other.
pub trait Network {
    fn cells(&self) -> usize;

    /// The cell that this one drains to. An outlet drains to itself.
    fn receiver(&self, cell: usize) -> usize;

    /// The way to the receiver, in cell widths.
    fn run(&self, cell: usize) -> f32;
}

/// A network without hollows, in order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drainage<N = Receivers> {
    pub network: N,
    /// Every cell that is not an outlet, each before its receiver.
    pub order: Vec<u32>,
}

impl Drainage {
    /// Routes water over raw heights: down the steepest of eight directions, across flats, and out
    /// of each hollow by its lowest pass. The heights stay as they are.
    pub(crate) fn route(cpu: Cpu, heights: &Raster, routing: &Routing) -> Self {
        let mut network = Receivers::steepest(cpu, heights, routing);
        let pits = flats::drain(heights, &mut network);
        if !pits.is_empty() {
            Basins::new(&network, &pits).connect(cpu, heights, &pits, routing, &mut network);
        }
        Self { order: order::downstream(cpu, &network), network }
    }
}

/// [`Topology::filled`](crate::Topology::filled) for a raster.
pub(crate) fn filled_raster(cpu: Cpu, heights: &Raster) -> Raster {
    let mut network = Receivers::steepest(cpu, heights, &Routing::default());
    let pits = flats::drain(heights, &mut network);
    let basins = Basins::new(&network, &pits);
    drop(network);
    basins.flood(cpu, heights)
}

impl<N: Network> Drainage<N> {
    /// Each cell with its receiver, from the sources down. Reverse it to go upstream.
    pub fn links(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.order.iter().map(|&cell| (cell as usize, self.network.receiver(cell as usize)))
    }

    /// A cell, and each that its water passes.
    pub fn way(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(cell), |&cell| {
            Some(self.network.receiver(cell)).filter(|&next| next != cell)
        })
    }

    pub fn bytes(&self) -> usize {
        // The widest network holds 8 bytes a cell.
        8 * self.network.cells() + size_of_val(&self.order[..])
    }

    /// Adds to each cell's amount those of all the cells upstream.
    pub fn accumulate<T: Copy + AddAssign>(&self, mut amounts: Vec<T>) -> Vec<T> {
        for (cell, receiver) in self.links() {
            let amount = amounts[cell];
            amounts[receiver] += amount;
        }
        amounts
    }
}
