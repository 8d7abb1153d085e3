//! Uplift against erosion by rivers: dz/dt = U − K·Aᵐ·Sⁿ, for drained area A and slope S.
//!
//! Each step routes the water and then solves implicitly from the outlets up, so that it is stable
//! at any time step (Braun and Willett 2013).

use crate::fill::above;
use crate::flow::{Drainage, Network, Routing};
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
    /// Whether sediment fills each hollow at once. If not, a hollow only rises until its sill is cut.
    pub fills_hollows: bool,
    pub step_years: f32,
    pub cell_size_m: f32,
}

impl StreamPower<'_> {
    /// One step. Outlets keep their heights.
    pub fn step(&self, cpu: Cpu, heights: &mut Raster, routing: &Routing) {
        let drainage = Drainage::route(cpu, heights, routing);
        // Rivers cut down to the sea's level, not to its floor.
        let base_level_m = if routing.sea.is_some() { 0.0 } else { f32::NEG_INFINITY };
        self.solve(&drainage, &drainage.cell_counts(), base_level_m, &mut heights.values);
    }

    fn solve<N: Network>(
        &self,
        drainage: &Drainage<N>,
        counts: &[u32],
        base_level_m: f32,
        z: &mut [f32],
    ) {
        let cell_area_m2 = self.cell_size_m * self.cell_size_m;
        let flow_of = |count: u32| match count as i32 as f32 * cell_area_m2 {
            area_m2 if self.area_exponent == 0.5 => area_m2.sqrt(),
            area_m2 => libm::powf(area_m2, self.area_exponent),
        };
        // Nearly all cells drain few others.
        let flows: Vec<f32> = (0..1024).map(flow_of).collect();
        for (cell, receiver) in drainage.links().rev() {
            // Where the data ends, the last cell is the outlet.
            if z[receiver].is_nan() {
                continue;
            }
            let (floor, run_m) =
                (max(z[receiver], base_level_m), drainage.network.run(cell) * self.cell_size_m);
            let flow =
                flows.get(counts[cell] as usize).copied().unwrap_or_else(|| flow_of(counts[cell]));
            let power = self.erodibility[cell] * self.step_years * flow;
            let rise_m = z[cell] + self.uplift_m_per_year[cell] * self.step_years - floor;
            if rise_m <= 0.0 && !self.fills_hollows {
                z[cell] = floor + rise_m;
                continue;
            }
            let rise_m = if self.slope_exponent == 1.0 {
                rise_m * (run_m / (run_m + power))
            } else {
                run_m * slope_after(rise_m / run_m, power / run_m, self.slope_exponent)
            };
            z[cell] =
                above(floor, max(LEAST_SLOPE * run_m, min(rise_m, self.greatest_slope * run_m)));
        }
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
