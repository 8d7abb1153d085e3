//! Brooks: the streams that are too small to be rivers, and that only fine cells show.

use super::{Cover, Scene};
use crate::planar::{Planar, each};
use crate::rung::Rung;
use landwright_core::maths;
use landwright_core::real::{lerp, smoothstep};

/// A brook starts where so much drains under the usual rain. Under less than the first of these shares of that rain,
/// its bed is a dry wash.
const BROOK_M2: f32 = 1.2e5;
const BROOK_RAIN: [f32; 2] = [0.5, 0.75];

/// The rungs of these cells lay the brooks, which are about two of them wide.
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

/// Marks them in `cover`. Reaches 4.
pub(super) fn lay<P: Planar>(scene: &Scene<P>, cover: &mut Cover<P>) {
    let (land, cell_m) = (scene.land, scene.cell_m());
    if !BROOK_CELLS_M.contains(&cell_m) {
        return;
    }
    let planes = [
        &land.area,
        &scene.gathered,
        &land.ground.rain,
        &land.pinned,
        &land.height_m,
        &scene.smooth_m,
    ];
    let wet = each(planes, |[area, gathered, rain, pinned, z, smooth]| {
        // Where the water spreads out, it soaks in.
        let flow = smoothstep(0.6, 1.4, area * (cell_m * cell_m / BROOK_M2)) * gathered;
        (z.lt(smooth) & pinned.le(0.0))
            .select(flow * smoothstep(BROOK_RAIN[0], BROOK_RAIN[1], rain), 0.0)
    });
    cover.brook = each([&wet, &wet.blurred(1)], |[own, near]| lerp(own, near, 0.5));
}
