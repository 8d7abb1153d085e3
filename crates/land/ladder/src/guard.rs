//! Moves land toward a shape without making a hollow.
//!
//! In one pass cells only fall, and each stays above its lowest neighbour. In another they only
//! rise, and each stays below the cells that drain to it.

use crate::WIDEST_M;
use crate::descent::{headroom, least, receiver};
use crate::planar::{Near, Planar, Stencil, each};
use landwright_core::Cpu;
use landwright_core::real::{Lanes, Real};
use std::f32::consts::SQRT_2;

/// The cells that one round of [`Guard::approach`] reaches.
pub const ROUND_REACH: usize = 3;

/// The share of a drop that one pass may take away. Taking all would leave flat reaches in streams.
const GREED: f32 = 0.7;

/// The slope that no step flattens further.
pub const LEAST_SLOPE: f32 = 4e-5;

/// What the rule of drainage means on one rung.
#[derive(Clone, Copy)]
pub struct Guard {
    pub cpu: Cpu,
    pub cell_m: f32,
    /// Ground at or below this stays as it is: 0, or minus infinity without a sea.
    pub sea_m: f32,
}

impl Guard {
    /// The drop that a cell at this height must keep, so that rounding cannot close it.
    #[inline(always)]
    pub fn least_drop<T: Lanes>(&self, z: Real<T>) -> Real<T> {
        z.abs() * (4.0 * f32::EPSILON) + LEAST_SLOPE * self.cell_m.min(WIDEST_M)
    }

    /// Whether no cell is land, so that work on its drainage can be left out.
    pub fn is_all_sea<P: Planar>(&self, z: &P) -> bool {
        self.sea_m == 0.0 && !z.may_be_positive()
    }

    /// Moves `z` toward `target`. The sea's floor goes there at once, but stays under water.
    pub fn approach<P: Planar>(&self, z: &mut P, target: &P, rounds: usize) {
        self.rounds(&FindReceivers, z, target, rounds);
    }

    /// The same, but water goes round the cells that are to rise most, so that a boulder can stand in its way.
    pub fn heap<P: Planar>(&self, z: &mut P, target: &P, rounds: usize) {
        self.rounds(&FindWaysRound(*self), z, target, rounds);
    }

    fn rounds<P: Planar>(&self, ways: &impl Stencil<2, 1>, z: &mut P, target: &P, rounds: usize) {
        if self.is_all_sea(z) {
            return (0..rounds).for_each(|_| *z = each([z, target], |[z, target]| sunk(z, target)));
        }
        let (mut lowered, mut receivers) = (z.clone(), z.clone());
        for _ in 0..rounds {
            P::sweep(&Lower(*self), [z, target], 1, [&mut lowered]);
            P::sweep(ways, [&lowered, target], 1, [&mut receivers]);
            P::sweep(&Raise(*self), [&lowered, &receivers, target], 1, [z]);
        }
    }

    /// Lowers each cell that stands more than `most_m` above a neighbour. Reaches `passes` cells.
    pub fn slump<P: Planar>(&self, z: &mut P, most_m: &P, passes: usize) {
        let mut next = z.clone();
        for _ in 0..passes {
            P::sweep(&Slump(*self), [z, most_m], 1, [&mut next]);
            std::mem::swap(z, &mut next);
        }
    }

    /// Brings each cell where `z` is infinite down to `target`, or to just above its lowest
    /// neighbour. Reaches `passes` cells, and fills gaps twice as wide.
    pub fn fill_between<P: Planar>(&self, z: &mut P, target: &P, passes: usize) {
        let (drawn, mut next) = (z.clone(), z.clone());
        for _ in 0..passes {
            P::sweep(&Descend(*self), [z, &drawn, target], 1, [&mut next]);
            std::mem::swap(z, &mut next);
        }
        // The rim is rubbish, but must be finite.
        *z = each([z, target], |[z, target]| z.lt(f32::INFINITY).select(z, target));
    }
}

/// The sea's floor after one round.
#[inline(always)]
fn sunk<T: Lanes>(z: Real<T>, target: Real<T>) -> Real<T> {
    target.min(z * 0.5)
}

struct Descend(Guard);

impl Stencil<3, 1> for Descend {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, drawn, target]: [impl Near<T>; 3]) -> [Real<T>; 1] {
        let (low, drawn) = (least(&z.around()), drawn.here());
        [drawn
            .lt(f32::INFINITY)
            .select(drawn, target.here().max(low + self.0.least_drop(low) * 4.0))]
    }
}

struct Slump(Guard);

impl Stencil<2, 1> for Slump {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, most]: [impl Near<T>; 2]) -> [Real<T>; 1] {
        let (here, around) = (z.here(), z.around());
        let side = least(&around[..4]).max(self.0.sea_m);
        let corner = least(&around[4..]).max(self.0.sea_m);
        let most = most.here() + self.0.least_drop(here);
        [here.min((side + most).min(corner + most * SQRT_2))]
    }
}

struct Lower(Guard);

impl Stencil<2, 1> for Lower {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, target]: [impl Near<T>; 2]) -> [Real<T>; 1] {
        let (here, target) = (z.here(), target.here());
        let spare = here - least(&z.around()) - self.0.least_drop(here);
        let land = target.max(here - spare * GREED).min(here);
        [here.le(self.0.sea_m).select(sunk(here, target), land)]
    }
}

struct FindReceivers;

impl Stencil<2, 1> for FindReceivers {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, _]: [impl Near<T>; 2]) -> [Real<T>; 1] {
        [receiver(z.here(), &z.around())]
    }
}

/// Of each cell's lower neighbours, the height of the one whose target is lowest.
struct FindWaysRound(Guard);

impl Stencil<2, 1> for FindWaysRound {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, target]: [impl Near<T>; 2]) -> [Real<T>; 1] {
        let (here, heights, targets) = (z.here(), z.around(), target.around());
        let limit = here - self.0.least_drop(here);
        let (mut chosen, mut lowest) = (receiver(here, &heights), here.like(f32::MAX));
        for k in 0..8 {
            let is_better = heights[k].lt(limit) & targets[k].lt(lowest);
            chosen = is_better.select(heights[k], chosen);
            lowest = is_better.select(targets[k], lowest);
        }
        [chosen]
    }
}

struct Raise(Guard);

impl Stencil<3, 1> for Raise {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, receivers, target]: [impl Near<T>; 3]) -> [Real<T>; 1] {
        let here = z.here();
        let spare = headroom(here, &z.around(), &receivers.around()) - self.0.least_drop(here);
        [here.le(self.0.sea_m).select(here, target.here().min(here + spare * GREED).max(here))]
    }
}
