//! The level floors of small valleys, which their streams win by undercutting the slopes beside them.

use super::scree::spilled;
use super::{Cover, Scene};
use crate::planar::{Planar, each};
use landwright_core::real::{clamp, max, min, smoothstep};

/// A stream begins to widen its floor at the first of these areas, in cells, and has a whole cell on each side at the second.
const FLOOR_CELLS: [f32; 2] = [200.0, 600.0];

/// It makes none where it is steeper than these. A floor rises from it at that slope.
const FLOOR_SLOPES: [f32; 2] = [0.35, 0.8];
const FLOOR_RISE: f32 = 0.04;

/// A slope is cut back by at most this many cells of height.
const UNDERCUT: f32 = 0.5;

/// Finer rungs leave the floors as they are.
const FINEST_FLOOR_M: f32 = 1.2;

/// How far the ground is lowered. Reaches 7.
pub(super) fn undercut<P: Planar>(scene: &Scene<P>, cover: &mut Cover<P>) -> Option<P> {
    let (land, cell_m) = (scene.land, scene.cell_m());
    (cell_m >= FINEST_FLOOR_M).then(|| {
        let planes = [&land.area, &scene.slope, &cover.patches, &scene.grain.lumps, &land.pinned];
        let power = each(planes, |[area, slope, patch, lump, pinned]| {
            let power = smoothstep(FLOOR_CELLS[0], FLOOR_CELLS[1], area)
                * smoothstep(FLOOR_SLOPES[1], FLOOR_SLOPES[0], slope)
                * smoothstep(1.6, -0.2, patch + 0.4 * lump);
            pinned.gt(0.0).select(0.0, power)
        });
        let depth_m =
            each([&land.height_m, &power], |[z, power]| power.gt(0.0).select(-z, f32::MIN));
        let depth_m = spilled(depth_m, &[FLOOR_RISE * cell_m; 2]);
        let share = each([&power.blurred(2)], |[near]| smoothstep(0.02, 0.25, near));
        let fresh = scene.freshness();
        cover.broken = each([&cover.broken, &share.blurred(1)], |[broken, near]| {
            max(broken, fresh * min(2.0 * near, 1.0))
        });
        let licence = scene.licence();
        each([&depth_m, &land.height_m, &share], |[depth, z, share]| {
            clamp(z + depth, 0.0, UNDERCUT * cell_m) * share * licence
        })
    })
}
