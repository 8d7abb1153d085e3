//! Gullies and brooks. Where enough water gathers, it cuts through the soil and keeps its channel from creeping shut.

use super::scree::spilled;
use super::{Cover, Scene};
use crate::planar::{Planar, each};
use crate::rung::Rung;
use landwright_core::maths;
use landwright_core::real::{clamp, lerp, max, min, smoothstep};

/// The area that starts a gully in the usual soil on a slope of 1 in 4 (Montgomery and Dietrich 1988), and in cells at least.
const HEAD_M2: f32 = 2200.0;
const HEAD_CELLS: f32 = 28.0;

/// The root of that area varies by this share from patch to patch.
const TURF: f32 = 0.6;

/// The depth of the flutes in a broken wall, in cells' drop.
const FLUTES: f32 = 0.28;

/// It is this share of that on the bare wall of a gully in rock that gullies readily.
const RILLING: f32 = 0.01;

/// A rung's cut over its cell's width: where the patches are least, and most.
const DEPTH: [f32; 2] = [0.04, 0.3];

/// How much a cell of a line counts, and a blur of them.
const SPREAD: [f32; 2] = [1.0, 0.4];

/// Rungs between these widths begin to leave their cuts fresh.
const FRESH_M: [f32; 2] = [14.0, 8.0];

/// A stream begins to widen its floor at the first of these areas, in cells, and has a whole cell on each side at the second.
const FLOOR_CELLS: [f32; 2] = [200.0, 600.0];

/// It makes none where it is steeper than these. A floor rises from it at that slope.
const FLOOR_SLOPES: [f32; 2] = [0.2, 0.55];
const FLOOR_RISE: f32 = 0.04;

/// A slope is cut back by at most this many cells of height.
const UNDERCUT: f32 = 0.5;

/// Finer rungs leave the floors as they are.
const FINEST_FLOOR_M: f32 = 1.2;

/// A brook starts where so much drains under the usual rain. Under less than the first of these shares of that rain,
/// its bed is a dry wash.
const BROOK_M2: f32 = 1.2e5;
const BROOK_RAIN: [f32; 2] = [0.5, 0.75];

/// The rung of these cells lays the brooks, which are about two of them wide.
const BROOK_CELLS_M: std::ops::Range<f32> = 0.8..2.5;

/// Its depth in the middle, and the value of [`Cover::brook`] at its edge.
const BROOK: (f32, f32) = (0.12, 0.25);

pub fn has_brooks(rung: &Rung) -> bool {
    rung.guard.cell_m < BROOK_CELLS_M.end
}

/// From a value of [`Cover::brook`].
pub fn brook_depth_m(brook: f32) -> f32 {
    BROOK.0 * maths::max(0.0, brook - BROOK.1) / (1.0 - BROOK.1)
}

pub(super) struct Gullies<P> {
    /// From 0 to 1 along their floors. Reaches 5.
    pub lines: P,
}

impl<P: Planar> Gullies<P> {
    pub fn find(scene: &Scene<P>, cover: &Cover<P>) -> Self {
        let (ground, cell_m2) = (&scene.land.ground, scene.cell_m() * scene.cell_m());
        let planes = [
            &scene.land.area,
            &scene.slope,
            &ground.softness,
            &ground.gullying,
            &ground.rain,
            &cover.broken,
            &cover.patches,
        ];
        let lines = each(planes, |[area, slope, softness, gullying, rain, broken, patch]| {
            // Where little rain falls, few roots hold the soil.
            let roots = min(rain * rain, 1.0);
            let turf = clamp(1.0 + TURF * patch, 0.3, 3.0);
            let weak = max(gullying * gullying, 0.05);
            let head_m2 = HEAD_M2 * softness.sqrt() * roots * turf * turf
                / (weak * clamp(4.0 * slope, 0.3, 2.0));
            let rilled = smoothstep(0.3, 0.7, broken) * smoothstep(0.6, 1.6, weak / roots.sqrt());
            let head = max(
                head_m2 * (1.0 - (1.0 - RILLING) * rilled) / cell_m2,
                HEAD_CELLS * (1.0 - 0.7 * rilled),
            );
            smoothstep(0.8, 1.5, area / head)
        });
        // A line of single cells would show the grid's steps, as beads.
        Self {
            lines: each([&lines, &lines.blurred(1)], |[own, near]| {
                min(own * SPREAD[0] + near * SPREAD[1], 1.0)
            }),
        }
    }

    /// The change of height. Reaches 7.
    pub fn cut(self, scene: &Scene<P>, cover: &mut Cover<P>) -> P {
        let (cell_m, land) = (scene.cell_m(), scene.land);
        let vigour = each([&self.lines, &cover.patches], |[line, patch]| {
            line * smoothstep(-1.2, 1.0, -patch)
        });
        let beside = vigour.blurred(1);
        // The widest rungs shape valleys, whose sides the soil rounds.
        let fresh = maths::smoothstep(FRESH_M[0], FRESH_M[1], cell_m);
        let walls = each([&cover.broken, &land.height_m.slope(cell_m)], |[broken, slope]| {
            broken * clamp(slope - 0.15, 0.0, 1.0)
        });
        cover.broken = each([&cover.broken, &beside], |[broken, beside]| {
            max(broken, fresh * smoothstep(0.0, 0.2, beside))
        });
        if BROOK_CELLS_M.contains(&cell_m) {
            let wet =
                each([&land.area, &land.ground.rain, &land.pinned], |[area, rain, pinned]| {
                    let flow = smoothstep(0.6, 1.4, area * (cell_m * cell_m / BROOK_M2));
                    pinned
                        .gt(0.0)
                        .select(0.0, flow * smoothstep(BROOK_RAIN[0], BROOK_RAIN[1], rain))
                });
            cover.brook = each([&wet, &wet.blurred(1)], |[own, near]| lerp(own, near, 0.5));
        }
        each([&self.lines, &vigour, &walls, &scene.grain.ribs], |[line, vigour, wall, rib]| {
            cell_m * FLUTES * wall * rib
                - cell_m * (DEPTH[0] * line + (DEPTH[1] - DEPTH[0]) * vigour)
        })
    }
}

/// The change of height by which streams undercut the slopes beside them, and so gain level floors. Reaches 7.
pub(super) fn floors<P: Planar>(scene: &Scene<P>, cover: &mut Cover<P>) -> Option<P> {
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
        let fresh = maths::smoothstep(14.0, 8.0, cell_m);
        cover.broken = each([&cover.broken, &share.blurred(1)], |[broken, near]| {
            max(broken, fresh * min(2.0 * near, 1.0))
        });
        let licence = scene.licence();
        each([&depth_m, &land.height_m, &share], |[depth, z, share]| {
            clamp(-depth - z, -UNDERCUT * cell_m, 0.0) * share * licence
        })
    })
}
