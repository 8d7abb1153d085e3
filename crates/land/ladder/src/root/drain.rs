//! Gives every cell of a root a lower receiver.

use super::RootInputs;
use crate::WIDEST_M;
use crate::guard::LEAST_SLOPE;
use crate::links::JITTER;
use crate::plane::Plane;
use crate::rung::{Draw, Rung};
use landwright_core::maths::{max, min};
use landwright_terrain::Topology;
use landwright_terrain::fill::above;
use landwright_terrain::flow::{Drainage, Horizon, Network, Routing};

/// A river cuts a gorge of this many cell widths' depth through a dam. Behind a higher one, the land silts up.
const GORGE_CELLS: f32 = 0.25;

/// A root's rivers keep at least this slope, which leaves a drop for every rung to divide.
const RIVER_SLOPE: f32 = 5.0 * LEAST_SLOPE;

impl RootInputs<'_> {
    /// Cuts through dams, and silts up the land behind high ones.
    pub(super) fn drain(&self, rung: &Rung, z: &mut Plane) -> Drainage {
        let routing = Routing {
            sea: self.is_sea.contains(&true).then_some(self.is_sea),
            deepest_hollow_m: Some(self.deepest_hollow_m),
            jitter: JITTER,
            seed: rung.seed(Draw::Ties),
            steering: self.steering,
            ..Routing::default()
        };
        if let Some(steering) = self.steering {
            steering.carve(&mut z.values, self.grid.spacing_m(), routing.sea);
        }
        let mut seen = z.clone().into_raster();
        if let Some(horizon) = self.horizon {
            horizon.close_wide_hollows(rung.guard.cpu, &mut seen, self.is_sea);
        }
        let mut drainage = self.grid.route(rung.guard.cpu, &seen, &routing);
        if let Some(steering) = self.steering {
            // Water was told that these lie high. Their true heights must not cut down their receivers.
            drainage
                .order
                .retain(|&cell| steering.shunned.binary_search(&(cell as usize)).is_err());
        }
        let (z, gorge_m) = (&mut z.values, GORGE_CELLS * self.cell_m());
        let mut spill_m = z.clone();
        for (cell, receiver) in drainage.links().rev() {
            spill_m[cell] = max(z[cell], spill_m[receiver]);
            if !self.is_held(cell) {
                z[cell] = max(z[cell], spill_m[cell] - gorge_m);
            }
        }
        if self.hold.is_some() {
            self.silt_behind_holds(z, &drainage);
        }
        // A river that leaves held ground must find its whole fall below it.
        let mut is_below_hold: Vec<bool> = (0..z.len()).map(|cell| self.is_held(cell)).collect();
        for (cell, receiver) in drainage.links().filter(|&(_, receiver)| !self.is_sea[receiver]) {
            let fall_m = if is_below_hold[cell] { self.least_fall_m(&drainage, cell) } else { 0.0 };
            z[receiver] = min(z[receiver], z[cell] - fall_m);
            is_below_hold[receiver] |= is_below_hold[cell];
        }
        self.tilt(z, &drainage);
        drainage
    }

    /// A river cuts its bed through held ground. Smaller streams cannot, so the land that it dams silts
    /// up until they run over it.
    fn silt_behind_holds(&self, z: &mut [f32], drainage: &Drainage) {
        let (cells, cell_m2) = (drainage.accumulate(vec![1u32; z.len()]), self.grid.unit_m2());
        let mut dam_m = vec![f32::MIN; z.len()];
        for (cell, receiver) in drainage.links().rev() {
            if !self.is_held(cell) {
                z[cell] = max(z[cell], dam_m[receiver]);
                dam_m[cell] = dam_m[receiver];
            } else if f64::from(cells[cell]) * cell_m2 < self.catchment_m2 {
                dam_m[cell] = z[cell];
            }
        }
    }

    /// Held ground is never raised, or its river would run above it.
    pub(super) fn is_held(&self, cell: usize) -> bool {
        self.hold.as_ref().is_some_and(|hold| hold.is_whole(cell))
    }

    /// Raises each cell above its receiver.
    pub(super) fn tilt(&self, z: &mut [f32], drainage: &Drainage) {
        for (cell, receiver) in drainage.links().rev() {
            let floor = if self.is_sea[receiver] { 0.0 } else { z[receiver] };
            z[cell] = max(z[cell], above(floor, self.least_fall_m(drainage, cell)));
        }
    }

    fn least_fall_m(&self, drainage: &Drainage, cell: usize) -> f32 {
        let slope = if self.is_held(cell) { 0.0 } else { RIVER_SLOPE };
        slope * min(self.cell_m(), WIDEST_M) * drainage.network.run(cell)
    }

    /// The drained area, in cells of the usual rain.
    pub(super) fn area(&self, drainage: &Drainage<impl Network>) -> Plane {
        // Whole numbers add up alike in any order, and so in any region.
        let drops = self.ground.rain.values.iter().map(|&rain| (rain * 1024.0) as i64).collect();
        let drops = Horizon::accumulate(self.horizon, drainage, drops);
        let values = drops.into_iter().map(|drops| drops as f32 / 1024.0);
        Plane { rect: self.grid.rect, values: values.collect() }
    }
}
