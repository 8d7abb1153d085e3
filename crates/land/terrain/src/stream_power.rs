//! Uplift against erosion by rivers: dz/dt = U − K·Aᵐ·Sⁿ, for drained area A and slope S.
//!
//! Each step routes the water and then solves implicitly from the outlets up, so that it is stable
//! at any time step (Braun and Willett 2013).

use crate::Topology;
use crate::fill::above;
use crate::flow::{Drainage, Network, Routing};
use crate::rock::Strata;
use landwright_core::maths::{max, min};
use landwright_core::{Cpu, Raster};

/// The slope that sediment leaves where it fills a hollow.
const LEAST_SLOPE: f32 = 1e-5;

/// The law and its coefficients, with one value of each slice for each cell.
pub struct StreamPower<'a> {
    pub uplift_m_per_year: &'a [f32],
    pub erodibility: &'a [f32],
    /// m
    pub area_exponent: f32,
    /// n
    pub slope_exponent: f32,
    /// Steeper ground collapses.
    pub greatest_slope: f32,
    /// Whether sediment fills each hollow at once. If not, its water shields its floor until its sill is cut.
    pub fills_hollows: bool,
    pub step_years: f32,
    pub strata: Option<&'a Strata>,
}

impl StreamPower<'_> {
    /// What [`Self::step`] adds to each cell: nothing at the edge of the data or in the sea.
    pub fn rises_m(&self, lattice: &impl Topology, z: &[f32], is_sea: &[bool]) -> Vec<f32> {
        let has_gaps = z.iter().any(|z| z.is_nan());
        let rise = |(cell, uplift): (usize, &f32)| {
            let is_fixed =
                is_sea[cell] || lattice.is_edge(cell) || has_gaps && lattice.is_outlet(z, cell);
            if is_fixed { 0.0 } else { uplift * self.step_years }
        };
        self.uplift_m_per_year.iter().enumerate().map(rise).collect()
    }

    /// One step. Outlets keep their heights. `powers` is room to work in, which steps can share.
    pub fn step<T: Topology>(
        &self,
        (lattice, cpu): (&T, Cpu),
        heights: &mut Raster,
        rises_m: &[f32],
        routing: &Routing,
        powers: &mut Vec<f32>,
    ) {
        heights.values.iter_mut().zip(rises_m).for_each(|(z, rise_m)| *z += rise_m);
        let drainage = lattice.route(cpu, heights, routing);
        let is_drowned = routing.sea.map_or_else(|| vec![false; lattice.cells()], Vec::from);
        let (z, scale) = (&mut heights.values, (lattice.spacing_m() as f32, is_drowned));
        *powers = self.powers((lattice, cpu), &drainage, z);
        match self.slope_exponent {
            1.0 => self.cut(&drainage, scale, z, |cell, rise_m, run_m| {
                rise_m * (run_m / (run_m + powers[cell]))
            }),
            n => self.cut(&drainage, scale, z, |cell, rise_m, run_m| {
                run_m * slope_after(rise_m / run_m, powers[cell] / run_m, n)
            }),
        }
    }

    /// K·Aᵐ·Δt for each cell, or 0 under standing water.
    fn powers<T: Topology>(
        &self,
        (lattice, cpu): (&T, Cpu),
        drainage: &Drainage<T::Network>,
        z: &[f32],
    ) -> Vec<f32> {
        let sums = drainage.accumulate(lattice.weights()).into_iter();
        let unit_m2 = lattice.unit_m2() as f32;
        let mut powers: Vec<f32> = match self.area_exponent {
            0.5 => sums.map(|sum| (sum as i32 as f32 * unit_m2).sqrt()).collect(),
            m => {
                // Nearly all cells drain few others.
                let flow = |sum: u32| libm::powf(sum as f32 * unit_m2, m);
                let flows: Vec<f32> = (0..1024).map(flow).collect();
                sums.map(|sum| flows.get(sum as usize).copied().unwrap_or_else(|| flow(sum)))
                    .collect()
            }
        };
        powers
            .iter_mut()
            .zip(self.erodibility)
            .for_each(|(power, k)| *power *= k * self.step_years);
        if let Some(strata) = self.strata {
            strata.weigh(cpu, z, &mut powers);
        }
        if !self.fills_hollows {
            for (cell, (power, own)) in powers.iter_mut().zip(z).enumerate() {
                *power *= f32::from(*own >= z[drainage.network.receiver(cell)]);
            }
        }
        powers
    }

    /// Goes upstream. `rise_after` is given a cell, its rise over its lowered receiver, and the run.
    /// `is_drowned` starts as the sea, and gains the land that has sunk into that.
    #[inline(never)]
    fn cut<N: Network>(
        &self,
        drainage: &Drainage<N>,
        (cell_size_m, mut is_drowned): (f32, Vec<bool>),
        z: &mut [f32],
        rise_after: impl Fn(usize, f32, f32) -> f32,
    ) {
        let Self { fills_hollows, greatest_slope, .. } = *self;
        for (cell, receiver) in drainage.links().rev() {
            // Where the data ends, the last cell is the outlet.
            if z[receiver].is_nan() {
                continue;
            }
            let (mut floor, run_m) = (z[receiver], drainage.network.run(cell) * cell_size_m);
            // Rivers cut down to the sea's level, not to its floor. A closed hollow has no such limit.
            if floor <= 0.0 && is_drowned[receiver] {
                (floor, is_drowned[cell]) = (0.0, z[cell] <= 0.0);
            }
            let rise_m = min(rise_after(cell, z[cell] - floor, run_m), greatest_slope * run_m);
            z[cell] = if fills_hollows {
                above(floor, max(rise_m, LEAST_SLOPE * run_m))
            } else {
                min(z[cell], above(floor, rise_m))
            };
        }
    }
}

/// Lowers the edge of the data wherever the land within has worn away and left it as a wall. It then
/// stands no higher above that land than it did `before`. Where water leaves, it keeps its height.
pub fn lower_walls(lattice: &impl Topology, before: &[f32], z: &mut [f32], is_sea: &[bool]) {
    let has_gaps = z.iter().any(|z| z.is_nan());
    let is_land = |cell: usize| !is_sea[cell] && !before[cell].is_nan();
    let is_edge =
        |cell: usize| lattice.is_edge(cell) || has_gaps && lattice.is_outlet(before, cell);
    let mut is_done = Vec::from_iter((0..z.len()).map(|cell| is_land(cell) && !is_edge(cell)));
    let mut ring = Vec::from_iter((0..z.len()).filter(|&cell| is_land(cell) && !is_done[cell]));
    // A ragged edge has spurs that touch only the edge, and follow that.
    while !ring.is_empty() {
        ring.retain(|&cell| {
            let within = lattice.neighbours(cell).filter(|&(other, _)| is_done[other]);
            let top_m = within.map(|(other, _)| z[other] + max(0.0, before[cell] - before[other]));
            top_m.reduce(max).map(|top_m| z[cell] = min(z[cell], top_m)).is_some()
        });
        ring.iter().for_each(|&cell| is_done[cell] = true);
        let beside = ring.iter().flat_map(|&cell| lattice.neighbours(cell)).map(|(other, _)| other);
        ring = beside.filter(|&cell| is_land(cell) && !is_done[cell]).collect();
        ring.sort_unstable();
        ring.dedup();
    }
}

/// Solves s + f·sⁿ = `before` by Newton's method on ln s, where the left side is convex for any n.
fn slope_after(before: f32, f: f32, n: f32) -> f32 {
    if before <= 0.0 || f <= 0.0 {
        return before;
    }
    // Each term alone gives an upper bound, and the steps fall from there without overshooting.
    let mut slope = min(before, libm::powf(before / f, 1.0 / n));
    for _ in 0..12 {
        let erosion = f * libm::powf(slope, n);
        let excess = (slope + erosion - before) / (slope + n * erosion + f32::MIN_POSITIVE);
        if excess < 1e-5 {
            break;
        }
        slope *= libm::expf(-excess);
    }
    slope
}
