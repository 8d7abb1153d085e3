//! Local erosion, by any [`Law`], that keeps the rule of drainage.
//!
//! Water is shared among lower neighbours by the fourth power of the slope (Holmgren 1994), and moves on by
//! one cell a step.

use crate::descent::{NEARNESS, headroom, receiver};
use crate::guard::Guard;
use crate::planar::{Near, Planar, Stencil, each};
use landwright_core::maths;
use landwright_core::real::{Lanes, Real};

/// The cells that one step reaches.
pub const STEP_REACH: usize = 2;

/// What a law knows of a cell. Lengths are in metres for each cell.
pub struct Site<T> {
    /// In cells of the usual rain.
    pub area: Real<T>,
    pub drop_m: Real<T>,
    pub laplacian_m: Real<T>,
}

pub trait Law: Copy {
    /// The change of height in one step, given the law's own terms there.
    fn change_m<T: Lanes>(self, site: Site<T>, terms: [Real<T>; 4]) -> Real<T>;
}

/// A law with its terms in each cell.
pub struct Erosion<'a, P, L> {
    pub guard: Guard,
    pub law: L,
    pub terms: [&'a P; 4],
    /// What a cell adds to the area.
    pub rain: &'a P,
    /// No cell is worn below this, and one that lies below it silts up.
    pub floor_m: &'a P,
}

impl<P: Planar, L: Law> Erosion<'_, P, L> {
    /// `rim` cells around the planes are rubbish already, and no work is spent on their rows.
    pub fn run(&self, z: &mut P, area: &mut P, steps: usize, rim: usize) {
        let Self { guard, law, terms: [a, b, c, d], rain, floor_m } = *self;
        let (mut ways, mut next) = ([(); 3].map(|()| z.blank(z.rect(), 0.0)), z.clone());
        for step in 0..steps {
            let rim = rim + STEP_REACH * step;
            P::sweep(&WaysDown(guard), [z, area], rim + 1, ways.each_mut());
            let [share, slope, receiver_m] = &ways;
            let planes = [z, share, slope, receiver_m, rain, floor_m, a, b, c, d];
            P::sweep(&Step(guard, law), planes, rim + 2, [&mut next, area]);
            std::mem::swap(z, &mut next);
        }
    }
}

/// From the heights and the areas, what each cell knows of its way down: its area over the sum of its
/// slopes' fourth powers, its slope in metres for each cell, and its receiver's height.
struct WaysDown(Guard);

impl Stencil<2, 3> for WaysDown {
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
struct Step<L>(Guard, L);

impl<L: Law> Stencil<10, 2> for Step<L> {
    #[inline(always)]
    fn at<T: Lanes>(&self, planes: [impl Near<T>; 10]) -> [Real<T>; 2] {
        let [z, share, slope, receiver_m, rain, floor_m, a, b, c, d] = planes;
        let (here, heights, shares) = (z.here(), z.around(), share.around());
        let [mut inflow, mut rises] = [[here.like(0.0); 2]; 2];
        for k in 0..8 {
            let rise = heights[k] - here;
            let square = rise.max(0.0) * rise;
            inflow[k / 4] = inflow[k / 4] + shares[k] * (square * square);
            rises[k / 4] = rises[k / 4] + rise;
        }
        let area = rain.here() + (inflow[0] + inflow[1] * 0.25);
        let laplacian_m = rises[0] * (2.0 / 3.0) + rises[1] * (1.0 / 6.0);
        let site = Site { area, drop_m: slope.here(), laplacian_m };
        let change = self.1.change_m(site, [a.here(), b.here(), c.here(), d.here()]);

        let (least, drop) = (self.0.least_drop(here), here - receiver_m.here());
        let most_rise = ((headroom(here, &heights, &receiver_m.around()) - least) * 0.5).max(0.0);
        let most_fall = ((least - drop) * 0.5).min(0.0);
        let change = change.max(floor_m.here() - here);
        [drop.gt(0.0).select(here + change.max(most_fall).min(most_rise), here), area]
    }
}

/// The slope down from each cell, as erosion measures it. Reaches 1.
pub fn downhill_slope<P: Planar>(guard: &Guard, z: &P) -> P {
    let mut ways = [(); 3].map(|()| z.blank(z.rect(), 0.0));
    P::sweep(&WaysDown(*guard), [z, z], 1, ways.each_mut());
    each([&ways[1]], |[drop]| drop / guard.cell_m)
}

/// The plain is the floor, except under a river or held ground.
pub fn floor<P: Planar>(plain_m: &P, pinned: &P) -> P {
    each([plain_m, pinned], |[plain, pinned]| pinned.gt(0.0).select(f32::MIN, plain))
}

/// How much each cell counts in a mean of the slopes: little on the plain and under the sea.
pub fn weight<P: Planar>(guard: &Guard, rock_m: &P, plain_m: &P) -> P {
    each([rock_m, plain_m], |[rock, plain]| rock.gt(plain.max(guard.sea_m)).select(1.0, 0.05))
}

/// The creep that heals the lines drawn across a plain. On wide cells it would blur the plain's edge.
pub fn healing(cell_m: f32) -> f32 {
    maths::lerp(0.08, 0.02, maths::smoothstep(10.0, 30.0, cell_m))
}
