//! Gullies. Where enough water gathers, it cuts through the soil and keeps its channel from creeping shut.

use super::{Cover, Scene, floors};
use crate::planar::{Planar, each};
use landwright_core::real::{clamp, max, min, smoothstep};

/// The area that starts a gully in the usual soil on a slope of 1 in 4 (Montgomery and Dietrich 1988), and in cells at least.
const HEAD_M2: f32 = 3200.0;
const HEAD_CELLS: f32 = 70.0;

/// It is these shares of those on the bare wall of a gully, in rock that gullies readily.
const RILLING: [f32; 2] = [0.01, 0.4];

/// Its root varies by this share from patch to patch, and dry land's is that share at least.
const TURF: f32 = 0.6;
const LEAST_ROOTS: f32 = 0.5;

/// A gully deepens between these shares of that area.
const DEEPENING: [f32; 2] = [0.6, 2.2];

/// A rung's cut over its cell's width: where the turf is thickest, and thinnest.
const DEPTH: [f32; 2] = [0.04, 0.2];

/// It is at most this many cells' drop, or a gentle channel would break up into pits.
const MOST_DROPS: f32 = 1.3;

/// The depth of the flutes in a broken wall, in cells' drop.
const FLUTES: f32 = 0.12;

/// A rung cuts no more than this share of the height above the river, plus that share of a cell, or rivers would be left on ridges.
const BASE_LEVEL: (f32, f32) = (0.3, 0.12);

/// This share of what is cut stays on the banks, so that the land does not sink from rung to rung.
const SPOIL: f32 = 0.7;

/// From 0 to 1 along their floors. Reaches 5.
pub(super) fn find<P: Planar>(scene: &Scene<P>, cover: &Cover<P>) -> P {
    let (ground, cell_m2) = (&scene.land.ground, scene.cell_m() * scene.cell_m());
    let planes = [
        &scene.land.area.blurred(1),
        &scene.gathered,
        &scene.slope,
        &ground.softness,
        &ground.gullying,
        &ground.rain,
        &cover.broken,
        &cover.patches,
    ];
    let lines = each(planes, |[near, gathered, slope, softness, gullying, rain, broken, patch]| {
        // Where little rain falls, few roots hold the soil.
        let (roots, weak) = (clamp(rain, LEAST_ROOTS, 1.0), max(gullying * gullying, 0.05));
        let turf = roots * clamp(1.0 + TURF * patch, 0.3, 3.0);
        let head_m2 =
            HEAD_M2 * softness.sqrt() * turf * turf / (weak * clamp(4.0 * slope, 0.3, 2.0));
        let rilled = smoothstep(0.3, 0.7, broken) * smoothstep(0.6, 1.6, weak / roots);
        let [metres, cells] = RILLING.map(|share| 1.0 - (1.0 - share) * rilled);
        // A blur leaves half of a line's area on that line.
        gathered
            * smoothstep(
                DEEPENING[0],
                DEEPENING[1],
                2.0 * near / max(head_m2 * metres / cell_m2, HEAD_CELLS * cells),
            )
    });
    // A line of single cells would show the grid's steps, as beads.
    each([&lines, &lines.blurred(1)], |[own, near]| min(own + 0.4 * near, 1.0))
}

/// The change of height along `lines`. Reaches 9.
pub(super) fn cut<P: Planar>(scene: &Scene<P>, lines: &P, cover: &mut Cover<P>) -> P {
    let (cell_m, land, fresh) = (scene.cell_m(), scene.land, scene.freshness());
    let vigour =
        each([lines, &cover.patches], |[line, patch]| line * smoothstep(-1.2, 1.0, -patch));
    let flutes_m = each(
        [&cover.broken, &land.height_m.slope(cell_m), &scene.grain.ribs],
        |[broken, slope, rib]| cell_m * FLUTES * rib * broken * clamp(slope - 0.15, 0.0, 1.0),
    );
    cover.broken = each([&cover.broken, &vigour.blurred(1)], |[broken, beside]| {
        max(broken, fresh * smoothstep(0.0, 0.2, beside))
    });
    let floors_m = floors::undercut(scene, cover).unwrap_or_else(|| lines.blank(lines.rect(), 0.0));
    let planes =
        [lines, &vigour, &scene.slope, &floors_m, &land.height_m, &land.plain_m, &land.terrace_m];
    let cut_m = each(planes, |[line, vigour, slope, floor, z, plain, terrace]| {
        let own = cell_m
            * min(DEPTH[0] * line + (DEPTH[1] - DEPTH[0]) * vigour, MOST_DROPS * slope * line);
        min(
            own + floor,
            BASE_LEVEL.0 * max(z - plain + max(terrace, 0.0), 0.0) + BASE_LEVEL.1 * cell_m.min(2.0),
        )
    });
    each([&cut_m, &cut_m.blurred(2), &flutes_m], |[cut, near, flute]| flute - cut + SPOIL * near)
}
