//! Erosion by the flux of water, as in Martin O'Leary's fantasy maps (2016): fill the hollows, route
//! the water, and lower each cell by a·√flux·slope + b·slope², up to a cap.

use crate::Topology;
use crate::fill::{above, planchon_darboux};
use crate::flow::{Network, Routing};
use crate::rock::{Strata, erodibility};
use landwright_core::maths::{max, min};
use landwright_core::{Cpu, Raster, hash};

/// The law and its coefficients, with one value of each slice for each cell.
pub struct FluxErosion<'a> {
    /// a, for a flux in km².
    pub river_rate_m: &'a [f32],
    /// b
    pub creep_rate_m: &'a [f32],
    pub cap_m: f32,
    /// The slope of a filled hollow.
    pub gradient: f32,
    pub strata: Option<&'a Strata>,
}

impl FluxErosion<'_> {
    /// Each cell's gradient varies by the routing's jitter, or rivers would cross fills in ruled lines.
    pub fn fill(&self, lattice: &impl Topology, z: &mut [f32], routing: &Routing) {
        let is_outlet =
            |cell| routing.sea.is_some_and(|is_sea| is_sea[cell]) || lattice.is_outlet(z, cell);
        let is_outlet: Vec<bool> = (0..z.len()).map(is_outlet).collect();
        let rise_m = self.gradient * lattice.spacing_m() as f32;
        planchon_darboux(lattice, z, &is_outlet, |cell| {
            rise_m
                * (1.0
                    + routing.jitter
                        * (2.0 * hash::unit(hash::derive(routing.seed, cell as u64)) - 1.0))
        });
    }

    /// Lowers filled ground. No cell sinks below its receiver, or into the sea.
    pub fn erode(
        &self,
        lattice: &impl Topology,
        cpu: Cpu,
        heights: &mut Raster,
        routing: &Routing,
    ) {
        let drainage = lattice.route(cpu, heights, routing);
        let (flux_m2, before) = (lattice.drained_m2(&drainage), heights.values.clone());
        let (z, spacing_m) = (&mut heights.values, lattice.spacing_m() as f32);
        let is_sea = |cell: usize| routing.sea.is_some_and(|is_sea| is_sea[cell]);
        for (cell, receiver) in
            drainage.links().rev().filter(|&(_, receiver)| !before[receiver].is_nan())
        {
            let run_m = spacing_m * drainage.network.run(cell);
            let [was_m, floor_m] =
                if is_sea(receiver) { [0.0; 2] } else { [before[receiver], z[receiver]] };
            let slope = max(0.0, (before[cell] - was_m) / run_m);
            let rate_m = self.river_rate_m[cell] * (1e-6 * flux_m2[cell]).sqrt() * slope
                + self.creep_rate_m[cell] * slope * slope;
            let softness =
                self.strata.map_or(1.0, |strata| erodibility(strata.hardness(cell, z[cell])));
            let lowered_m = z[cell] - min(self.cap_m, max(0.0, rate_m * softness));
            z[cell] = min(z[cell], max(lowered_m, above(floor_m, self.gradient * run_m)));
        }
        // The edge has nowhere to drain to. It sinks with the land inside it, or it would be left as a wall.
        for cell in (0..z.len()).filter(|&cell| lattice.is_edge(cell) && !is_sea(cell)) {
            let inside = lattice.neighbours(cell).filter(|&(other, _)| !lattice.is_edge(other));
            let (sum, count) = inside.fold((0.0, 0.0), |(sum, count), (other, _)| {
                (sum + max(0.0, before[other] - z[other]), count + 1.0)
            });
            let floor_m = if before[cell] > 0.0 { 0.5 * before[cell] } else { f32::MIN };
            z[cell] = max(z[cell] - sum / max(count, 1.0), floor_m);
        }
    }
}

/// Stretches the land from its lowest point, or from the sea, so that it is as high as `before`.
pub fn restore_range(after: &mut Raster, before: &Raster, has_sea: bool) {
    let (Some((low, high)), Some((_, wanted))) = (after.range(), before.range()) else { return };
    let base = if has_sea { 0.0 } else { low };
    if high > base && wanted > base {
        let land = after.values.iter_mut().filter(|z| **z > base);
        land.for_each(|z| *z = base + (*z - base) / (high - base) * (wanted - base));
    }
}
