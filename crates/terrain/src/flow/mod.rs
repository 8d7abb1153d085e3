//! Where water goes: each cell's receiver, an order from sources to outlets, and what adds up.
//!
//! Only routing needs a lattice's neighbours. The rest works on any [`Network`].

mod basins;
mod flats;
mod order;
mod passes;
mod raster;
mod spill_tree;

pub(crate) use basins::Basins;
pub use raster::{Receivers, Routing, STEPS};

use landwright_core::{Cpu, Raster};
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
#[derive(Clone, Debug)]
pub struct Drainage<N = Receivers> {
    pub network: N,
    /// Every cell that is not an outlet, each before its receiver.
    pub order: Vec<u32>,
}

impl Drainage {
    /// Routes water over raw heights: down the steepest of eight directions, across flats, and out
    /// of each hollow by its lowest pass. The heights stay as they are.
    pub fn route(cpu: Cpu, heights: &Raster, routing: &Routing) -> Self {
        let mut network = Receivers::steepest(cpu, heights, routing);
        let pits = flats::drain(heights, &mut network);
        if !pits.is_empty() {
            Basins::new(&network, &pits).connect(cpu, heights, &pits, routing, &mut network);
        }
        Self { order: order::downstream(cpu, &network), network }
    }

    /// The hollows of `heights`, whose water leaves only at the edge.
    pub(crate) fn basins(cpu: Cpu, heights: &Raster) -> Basins {
        let mut network = Receivers::steepest(cpu, heights, &Routing::default());
        let pits = flats::drain(heights, &mut network);
        Basins::new(&network, &pits)
    }

    /// The area that drains through each cell, in square metres.
    pub fn area(&self, cell_size_m: f64) -> Raster {
        let cell_area_m2 = (cell_size_m * cell_size_m) as f32;
        let areas = self.cell_counts().into_iter().map(|count| count as i32 as f32 * cell_area_m2);
        Raster::new(self.network.width, self.network.height, areas.collect())
    }

    pub fn bytes(&self) -> usize {
        self.network.cells() + size_of_val(&self.order[..])
    }
}

impl<N: Network> Drainage<N> {
    /// Each cell with its receiver, from the sources down. Reverse it to go upstream.
    pub fn links(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.order.iter().map(|&cell| (cell as usize, self.network.receiver(cell as usize)))
    }

    /// How many cells drain through each cell, itself included.
    pub fn cell_counts(&self) -> Vec<u32> {
        self.accumulate(vec![1; self.network.cells()])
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
