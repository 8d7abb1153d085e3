//! Sharpens rims, ledges and the feet of walls, which doubling the cells has blunted.
//!
//! This is a shock filter (Osher and Rudin 1990) on the ground less its broad slope: a convex cell moves toward its
//! highest neighbour, and a concave one toward its lowest.

use super::Scene;
use crate::descent::NEARNESS;
use crate::planar::{Near, Planar, Stencil, each};
use crate::ribs::combed;
use landwright_core::real::{Lanes, Real, clamp, max, smoothstep};
use landwright_terrain::flow::STEPS;

/// The share of the way that rock moves, and broken soil.
const STRENGTH: [f32; 2] = [0.8, 0.9];

/// Their walls grow no steeper than this against the broad slope.
const STEEPEST: [f32; 2] = [2.5, 1.0];

/// The share of the broad slope that is taken away. With less, rock would stand in level ledges like contour lines.
const DETRENDING: f32 = 0.9;

/// A cell moves the whole way once it stands out of a blur by its neighbours' span over this.
const DECISION: f32 = 5.0;

/// The change of height. Reaches 4.
pub(super) fn sharpen<P: Planar>(scene: &Scene<P>, bare: &P, broken: &P) -> P {
    let (z, cell_m) = (&scene.land.height_m, scene.cell_m());
    let [mut up_m, mut down_m] = [(); 2].map(|()| z.blank(z.rect(), 0.0));
    P::sweep(&Extremes, [z, &scene.rise_m[0], &scene.rise_m[1]], 1, [&mut up_m, &mut down_m]);
    each(
        [z, &scene.smooth_m, &up_m, &down_m, bare, broken],
        |[z, smooth, up, down, bare, broken]| {
            let convex = clamp(DECISION * (z - smooth) / (up + down + 1e-6), -1.0, 1.0);
            let steepest = STEEPEST[1] + (STEEPEST[0] - STEEPEST[1]) * bare;
            let strength = max(STRENGTH[0] * bare, STRENGTH[1] * broken)
                * smoothstep(2.0, 0.8, (up + down) / (steepest * cell_m));
            strength * convex * convex.gt(0.0).select(up, down)
        },
    )
}

/// How far the highest neighbour stands above the broad slope through a cell, and the lowest below it.
struct Extremes;

impl Stencil<3, 2> for Extremes {
    #[inline(always)]
    fn at<T: Lanes>(&self, [z, east, south]: [impl Near<T>; 3]) -> [Real<T>; 2] {
        let (here, around) = (z.here(), z.around());
        let (east, south) = (east.here() * DETRENDING, south.here() * DETRENDING);
        let [mut up, mut down] = [here.like(0.0); 2];
        for k in 0..8 {
            let expected = east * STEPS[k].0 as f32 + south * STEPS[k].1 as f32;
            let above = (around[k] - here - expected) * NEARNESS[k];
            (up, down) = (up.max(above), down.max(-above));
        }
        [up, down]
    }
}

/// The passes that smooth broken soil along its edges, and the share of them that counts.
const PASSES: usize = 3;
const STREAMLINING: f32 = 0.7;

/// On finer cells, edges stay ragged.
const FINEST_STREAMLINED_M: f32 = 1.25;

/// The change of height that draws gullies and scars out along their length (Weickert 1999). Reaches 9.
pub(super) fn streamline<P: Planar>(scene: &Scene<P>, broken: &P, gullies: &P) -> Option<P> {
    (scene.cell_m() >= FINEST_STREAMLINED_M).then(|| {
        let z = &scene.land.height_m;
        let relief = each([&z.blurred(1), &scene.smooth_m], |[z, smooth]| z - smooth);
        let [east, south] = [0, 1].map(|axis| relief.along(axis, |[a, _, c]| c - a));
        // The doubled angle of the way across, which is the same on both walls.
        let cosine = each([&east, &south], |[x, y]| x * x - y * y).blurred(2);
        let sine = each([&east, &south], |[x, y]| 2.0 * x * y).blurred(2);
        let heading = [(&cosine, 0.5), (&sine, 0.0)].map(|(part, middle)| {
            each([part, &cosine, &sine], |[part, a, b]| {
                middle - 0.5 * part / ((a * a + b * b).sqrt() + 1e-12)
            })
        });
        each(
            [&combed(z.clone(), &heading, PASSES), z, broken, gullies],
            |[combed, z, broken, gully]| (combed - z) * max(broken, gully) * STREAMLINING,
        )
    })
}
