//! Scree: the cones that stones build below the chutes of a cliff, at their angle of rest.

use super::{Cover, Scene};
use crate::descent::NEARNESS;
use crate::planar::{Near, Planar, Stencil, each};
use landwright_core::real::{Lanes, Real, clamp, max, smoothstep};

/// The slope of a cone from each cell to the next: 34°, and then a steeper toe.
const SLOPES: [f32; 4] = [0.67, 0.67, 0.67, 1.0];

/// The cells that [`cones`] reaches: the smooth ground, the cone, and a blur.
pub const REACH: usize = 4 + SLOPES.len() + 1;

/// Finer rungs than this only keep the cones that they are given.
const FINEST_M: f32 = 3.0;

/// A chute drains at least this many cells, and a cone is at most so many thick.
const CHUTE_CELLS: f32 = 5.0;
const THICKEST: f32 = 0.8;

/// Stones lie wherever it is thicker than this many.
const THINNEST: f32 = 0.08;

/// The change of height.
pub(super) fn cones<P: Planar>(scene: &Scene<P>, bare: &P, cover: &mut Cover<P>) -> Option<P> {
    let (z, cell_m) = (&scene.land.height_m, scene.cell_m());
    (cell_m >= FINEST_M && bare.may_be_positive()).then(|| {
        let planes = [z, &scene.smooth_m, &scene.land.area, &bare.blurred(2), &scene.slope];
        let top_m = each(planes, |[z, smooth, area, cliff, slope]| {
            let is_foot = cliff.gt(0.25) & cliff.lt(0.85) & smooth.gt(z) & slope.gt(0.5);
            (is_foot & area.gt(CHUTE_CELLS)).select(smooth + 0.15 * cell_m, f32::MIN)
        });
        let top_m = spilled(top_m, &SLOPES.map(|slope| slope * cell_m));
        let planes = [&top_m, z, &scene.slope];
        let heap_m = each(planes, |[top, z, slope]| {
            // Nothing rests on the cliff itself.
            clamp(top - z, 0.0, THICKEST * cell_m) * smoothstep(1.15, 0.8, slope)
        })
        .blurred(1);
        cover.scree = each([&cover.scree, &heap_m], |[scree, heap]| {
            max(scree, smoothstep(0.0, 2.0 * THINNEST * cell_m, heap))
        });
        let licence = scene.licence();
        each([&heap_m], |[heap]| heap * licence)
    })
}

/// The cones around the cells of `top_m`, which spread by a cell with each of the drops.
pub(super) fn spilled<P: Planar>(mut top_m: P, drops_m: &[f32]) -> P {
    let mut next = top_m.clone();
    for &drop_m in drops_m {
        P::sweep(&Spill(drop_m), [&top_m], 1, [&mut next]);
        std::mem::swap(&mut top_m, &mut next);
    }
    top_m
}

struct Spill(f32);

impl Stencil<1, 1> for Spill {
    #[inline(always)]
    fn at<T: Lanes>(&self, [top]: [impl Near<T>; 1]) -> [Real<T>; 1] {
        let (mut highest, around) = (top.here(), top.around());
        for k in 0..8 {
            highest = highest.max(around[k] - self.0 / NEARNESS[k]);
        }
        [highest]
    }
}
