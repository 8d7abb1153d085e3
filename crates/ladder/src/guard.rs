//! Moves land toward a shape without making a hollow.
//!
//! In one pass cells only fall, and each stays above its lowest neighbour. In another they only
//! rise, and each stays below the cells that drain to it.

use crate::WIDEST_M;
use crate::plane::{Plane, each};
use crate::vector::{around, headroom, least, load, receiver, starts, store};
use fearless_simd::{dispatch, prelude::*};
use landwright_core::Cpu;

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
    pub fn least_drop<S: Simd>(&self, z: S::f32s) -> S::f32s {
        z.abs() * (4.0 * f32::EPSILON) + LEAST_SLOPE * self.cell_m.min(WIDEST_M)
    }

    /// Moves `z` toward `target`. The sea's floor goes there at once, but stays under water.
    pub fn approach(&self, z: &mut Plane, target: &Plane, rounds: usize) {
        let (mut lowered, mut receivers) = (z.clone(), z.clone());
        let (lowered, receivers) = (&mut lowered.values[..], &mut receivers.values[..]);
        let (width, target) = (z.rect.width, &target.values[..]);
        for _ in 0..rounds {
            dispatch!(self.cpu.0, simd => {
                self.lower(simd, width, &z.values, target, lowered);
                find_receivers(simd, width, lowered, receivers);
                self.raise(simd, width, [lowered, receivers, target], &mut z.values);
            });
        }
    }

    /// Brings each cell where `z` is infinite down to `target`, or to just above its lowest
    /// neighbour. Reaches `passes` cells, and fills gaps twice as wide.
    pub fn fill_between(&self, z: &mut Plane, target: &Plane, passes: usize) {
        let (drawn, mut next) = (z.clone(), z.clone());
        for _ in 0..passes {
            let planes = [&z.values[..], &drawn.values, &target.values];
            dispatch!(self.cpu.0, simd => self.descend(simd, z.rect.width, planes, &mut next.values));
            std::mem::swap(z, &mut next);
        }
        // The rim is rubbish, but must be finite.
        *z = each([z, target], |[z, target]| if z < f32::INFINITY { z } else { target });
    }

    #[inline(always)]
    fn descend<S: Simd>(&self, simd: S, width: usize, planes: [&[f32]; 3], out: &mut [f32]) {
        let [z, drawn, target] = planes;
        for at in starts::<S>(z.len(), width, 1) {
            let (low, drawn) = (least::<S>(&around(simd, z, at, width)), load(simd, drawn, at));
            let free = load(simd, target, at).max(low + self.least_drop::<S>(low) * 4.0);
            store::<S>(drawn.simd_lt(f32::INFINITY).select(drawn, free), out, at);
        }
    }

    #[inline(always)]
    fn lower<S: Simd>(&self, simd: S, width: usize, z: &[f32], target: &[f32], out: &mut [f32]) {
        for at in starts::<S>(z.len(), width, 1) {
            let (here, target) = (load(simd, z, at), load(simd, target, at));
            let spare = here - least::<S>(&around(simd, z, at, width)) - self.least_drop::<S>(here);
            let land = target.max(here - spare * GREED).min(here);
            store::<S>(here.simd_le(self.sea_m).select(target.min(here * 0.5), land), out, at);
        }
    }

    #[inline(always)]
    fn raise<S: Simd>(&self, simd: S, width: usize, planes: [&[f32]; 3], out: &mut [f32]) {
        let [z, receivers, target] = planes;
        for at in starts::<S>(z.len(), width, 1) {
            let here = load(simd, z, at);
            let (heights, receivers) =
                (around(simd, z, at, width), around(simd, receivers, at, width));
            let spare = headroom(simd, here, &heights, &receivers) - self.least_drop::<S>(here);
            let land = load(simd, target, at).min(here + spare * GREED).max(here);
            store::<S>(here.simd_le(self.sea_m).select(here, land), out, at);
        }
    }
}

#[inline(always)]
fn find_receivers<S: Simd>(simd: S, width: usize, z: &[f32], out: &mut [f32]) {
    for at in starts::<S>(z.len(), width, 1) {
        store::<S>(receiver::<S>(load(simd, z, at), &around(simd, z, at, width)), out, at);
    }
}
