//! Local erosion: stream power against uplift, with soil creep.
//!
//! A cell tends to the slope steepness / √(area + soak), with areas counted in cells. Water is
//! shared among lower neighbours by the fourth power of the slope (Holmgren 1994), and moves on by
//! one cell a step.

use crate::guard::Guard;
use crate::plane::{Plane, each};
use crate::vector::{NEARNESS, around, headroom, load, receiver, starts, store};
use fearless_simd::{dispatch, prelude::*};

/// The cells that one step reaches.
pub const STEP_REACH: usize = 2;

/// The terms of the law in each cell.
pub struct Erosion<'a> {
    pub guard: Guard,
    /// The share of its way to the steady slope that a hilltop goes in one step. 0 holds a cell.
    pub rate: &'a Plane,
    /// The rise in one step: the steepness, times the rate and the cell's width.
    pub uplift_m: &'a Plane,
    /// The area that gathers before water cuts.
    pub soak: &'a Plane,
    pub creep: &'a Plane,
    /// What a cell adds to the area.
    pub rain: &'a Plane,
    /// No cell is worn below this, and one that lies below it silts up.
    pub floor_m: &'a Plane,
}

/// What each cell knows of its way down.
struct Ways {
    /// Its area over the sum of its slopes' fourth powers.
    share: Plane,
    slope: Plane,
    receiver_m: Plane,
}

impl Ways {
    fn new(z: &Plane) -> Self {
        let [share, slope, receiver_m] = [(); 3].map(|()| Plane::filled(z.rect, 0.0));
        Self { share, slope, receiver_m }
    }
}

impl Erosion<'_> {
    /// `rim` cells around the planes are rubbish already, and no work is spent on their rows.
    pub fn run(&self, z: &mut Plane, area: &mut Plane, steps: usize, rim: usize) {
        let (mut ways, mut next) = (Ways::new(z), z.clone());
        for step in 0..steps {
            let (rim, guard) = (rim + STEP_REACH * step, &self.guard);
            dispatch!(guard.cpu.0, simd => survey(simd, guard, z, &area.values, rim + 1, &mut ways));
            dispatch!(guard.cpu.0, simd => self.step(simd, z, &ways, rim + 2, [&mut next.values, &mut area.values]));
            std::mem::swap(z, &mut next);
        }
    }

    /// Falls and rises take at most half of any drop, so that together they cannot close it.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, z: &Plane, ways: &Ways, rim: usize, out: [&mut [f32]; 2]) {
        let ([next, areas], width, z) = (out, z.rect.width, &z.values[..]);
        let (guard, zero) = (self.guard, S::f32s::splat(simd, 0.0));
        for at in starts::<S>(z.len(), width, rim) {
            let (here, heights) = (load(simd, z, at), around(simd, z, at, width));
            let shares = around(simd, &ways.share.values, at, width);
            let (mut inflow, mut rises) = ([zero; 2], [zero; 2]);
            for k in 0..8 {
                let rise = heights[k] - here;
                let square = rise.max(zero) * rise;
                inflow[k / 4] += shares[k] * (square * square);
                rises[k / 4] += rise;
            }
            let area = load(simd, &self.rain.values, at) + (inflow[0] + inflow[1] * 0.25);
            let laplacian = rises[0] * (2.0 / 3.0) + rises[1] * (1.0 / 6.0);
            let rate = load(simd, &self.rate.values, at);
            let power = rate * (area + load(simd, &self.soak.values, at)).sqrt();
            let uplift = load(simd, &self.uplift_m.values, at);
            let change = uplift - power * load(simd, &ways.slope.values, at)
                + laplacian * load(simd, &self.creep.values, at);

            let least = guard.least_drop::<S>(here);
            let drop = here - load(simd, &ways.receiver_m.values, at);
            let receivers = around(simd, &ways.receiver_m.values, at, width);
            let most_rise = ((headroom(simd, here, &heights, &receivers) - least) * 0.5).max(zero);
            let most_fall = ((least - drop) * 0.5).min(zero);
            let change =
                (change / (power * 2.0 + 1.0)).max(load(simd, &self.floor_m.values, at) - here);
            let change = change.max(most_fall).min(most_rise);
            store::<S>(drop.simd_gt(zero).select(here + change, here), next, at);
            store::<S>(area, areas, at);
        }
    }
}

/// Slopes are in metres for each cell.
#[inline(always)]
fn survey<S: Simd>(simd: S, guard: &Guard, z: &Plane, area: &[f32], rim: usize, ways: &mut Ways) {
    let (width, z, zero) = (z.rect.width, &z.values[..], S::f32s::splat(simd, 0.0));
    for at in starts::<S>(z.len(), width, rim) {
        let (here, heights) = (load(simd, z, at), around(simd, z, at, width));
        let (mut total, mut squares) = (zero, [zero; 8]);
        for k in 0..8 {
            let slope = ((here - heights[k]) * NEARNESS[k]).max(zero);
            squares[k] = slope * slope;
            total += squares[k] * squares[k];
        }
        let sides = squares[0].max(squares[1]) + squares[2].max(squares[3]);
        let corners = squares[4].max(squares[5]) + squares[6].max(squares[7]);
        let is_land = here.simd_gt(guard.sea_m);
        let share = load(simd, area, at) / total.max(1e-20);
        store::<S>(is_land.select(share, zero), &mut ways.share.values, at);
        store::<S>(sides.max(corners).sqrt(), &mut ways.slope.values, at);
        store::<S>(receiver::<S>(here, &heights).max(guard.sea_m), &mut ways.receiver_m.values, at);
    }
}

/// The slope down from each cell, as erosion measures it. Reaches 1.
pub fn downhill_slope(guard: &Guard, z: &Plane) -> Plane {
    let mut ways = Ways::new(z);
    dispatch!(guard.cpu.0, simd => survey(simd, guard, z, &z.values, 1, &mut ways));
    each([&ways.slope], |[drop]| drop / guard.cell_m)
}
