//! Local erosion: stream power against uplift, with soil creep.
//!
//! A cell tends to the slope steepness / √(area + soak), with areas counted in cells. Water is
//! shared among lower neighbours by the fourth power of the slope (Holmgren 1994), and moves on by
//! one cell a step.

use crate::descent::{NEARNESS, headroom, receiver};
use crate::guard::Guard;
use crate::planar::{Near, Planar, Stencil, each};
use landwright_core::real::{Lanes, Real};

/// The cells that one step reaches.
pub const STEP_REACH: usize = 2;

/// The terms of the law in each cell.
pub struct Erosion<'a, P> {
    pub guard: Guard,
    /// The share of its way to the steady slope that a hilltop goes in one step. 0 holds a cell.
    pub rate: &'a P,
    /// The rise in one step: the steepness, times the rate and the cell's width.
    pub uplift_m: &'a P,
    /// The area that gathers before water cuts.
    pub soak: &'a P,
    pub creep: &'a P,
    /// What a cell adds to the area.
    pub rain: &'a P,
    /// No cell is worn below this, and one that lies below it silts up.
    pub floor_m: &'a P,
}

impl<P: Planar> Erosion<'_, P> {
    /// `rim` cells around the planes are rubbish already, and no work is spent on their rows.
    pub fn run(&self, z: &mut P, area: &mut P, steps: usize, rim: usize) {
        let Self { guard, rate, uplift_m, soak, creep, rain, floor_m } = *self;
        let (mut ways, mut next) = ([(); 3].map(|()| z.blank(z.rect(), 0.0)), z.clone());
        for step in 0..steps {
            let rim = rim + STEP_REACH * step;
            P::sweep(&RootInputs(guard), [z, area], rim + 1, ways.each_mut());
            let [share, slope, receiver_m] = &ways;
            let planes = [z, share, slope, receiver_m, rate, uplift_m, soak, creep, rain, floor_m];
            P::sweep(&Step(guard), planes, rim + 2, [&mut next, area]);
            std::mem::swap(z, &mut next);
        }
    }
}

/// From the heights and the areas, what each cell knows of its way down: its area over the sum of its
/// slopes' fourth powers, its slope in metres for each cell, and its receiver's height.
struct RootInputs(Guard);

impl Stencil<2, 3> for RootInputs {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, area]: [impl Near<T>; 2]) -> [Real<T>; 3] {
        let (here, heights, sea_m) = (z.here(), z.around(), self.0.sea_m);
        let (mut total, mut squares) = (here.like(0.0), heights);
        for k in 0..8 {
            let slope = ((here - heights[k]) * NEARNESS[k]).max(0.0);
            squares[k] = slope * slope;
            total = total + squares[k] * squares[k];
        }
        let sides = squares[0].max(squares[1]) + squares[2].max(squares[3]);
        let corners = squares[4].max(squares[5]) + squares[6].max(squares[7]);
        let share = here.gt(sea_m).select(area.here() / total.max(1e-20), 0.0);
        [share, sides.max(corners).sqrt(), receiver(here, &heights).max(sea_m)]
    }
}

/// The next heights and areas. Falls and rises take at most half of any drop, so that together they cannot close it.
struct Step(Guard);

impl Stencil<10, 2> for Step {
    #[inline(always)]
    fn at<T: Lanes>(&self, planes: [impl Near<T>; 10]) -> [Real<T>; 2] {
        let [z, share, slope, receiver_m, rate, uplift_m, soak, creep, rain, floor_m] = planes;
        let (here, heights, shares) = (z.here(), z.around(), share.around());
        let [mut inflow, mut rises] = [[here.like(0.0); 2]; 2];
        for k in 0..8 {
            let rise = heights[k] - here;
            let square = rise.max(0.0) * rise;
            inflow[k / 4] = inflow[k / 4] + shares[k] * (square * square);
            rises[k / 4] = rises[k / 4] + rise;
        }
        let area = rain.here() + (inflow[0] + inflow[1] * 0.25);
        let laplacian = rises[0] * (2.0 / 3.0) + rises[1] * (1.0 / 6.0);
        let power = rate.here() * (area + soak.here()).sqrt();
        let change = uplift_m.here() - power * slope.here() + laplacian * creep.here();

        let (least, drop) = (self.0.least_drop(here), here - receiver_m.here());
        let most_rise = ((headroom(here, &heights, &receiver_m.around()) - least) * 0.5).max(0.0);
        let most_fall = ((least - drop) * 0.5).min(0.0);
        let change = (change / (power * 2.0 + 1.0)).max(floor_m.here() - here);
        [drop.gt(0.0).select(here + change.max(most_fall).min(most_rise), here), area]
    }
}

/// The slope down from each cell, as erosion measures it. Reaches 1.
pub fn downhill_slope<P: Planar>(guard: &Guard, z: &P) -> P {
    let mut ways = [(); 3].map(|()| z.blank(z.rect(), 0.0));
    P::sweep(&RootInputs(*guard), [z, z], 1, ways.each_mut());
    each([&ways[1]], |[drop]| drop / guard.cell_m)
}
