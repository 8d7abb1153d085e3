//! The plain: flood plains, terraces, fans and the scree at the foot of the rock.

use crate::WIDEST_M;
use crate::fabric::Grain;
use crate::land::LandPlanes;
use crate::planar::{Cell, Planar, each};
use crate::rung::Rung;
use landwright_core::maths;
use landwright_core::real::{clamp, max, min, smoothstep};

/// The height from one river terrace to the next, and the share of it that the riser takes.
const TERRACE_M: f32 = 5.0;
const RISER_SHARE: f32 = 0.6;
const MOST_TERRACES: f32 = 3.0;

/// The radius of the largest fan on a rung, in its cells.
const FAN_CELLS: f32 = 3.5;

/// The slope of a small fan. Large ones are gentler.
const FAN_SLOPE: f32 = 0.14;

/// The depth of the washes that run down a fan, in cells' drop. A close rung keeps that share of its hummocks.
const WASHES: f32 = 1.3;
const WASHED_HUMMOCKS: f32 = 0.5;

/// Wider cells get no deeper ones, which would show in the means of a stored world.
const WIDEST_WASH_M: f32 = 14.0;

/// The parent's plain on the cells of `terrace_m`, with new fans, washes and hummocks.
/// It reaches 5 parent cells, and as far as the grain.
pub fn refine<P: Planar>(
    rung: &Rung,
    parent: &LandPlanes<P>,
    terrace_m: &P,
    grain: &Grain<P>,
) -> P {
    let cell_m = rung.guard.cell_m;
    let (parent_m, slope) = (2.0 * cell_m, parent.height_m.slope(2.0 * cell_m));
    // Terraces are cut anew, so that their edges stay sharp.
    let parts = [
        &with_scree(parent_m, parent, &slope),
        &fans(parent_m, parent, &slope),
        &terraces(parent_m, &parent.terrace_m),
    ];
    let uncut = each(parts, |[plain, fan, cut]| plain + fan - cut).doubled(terrace_m.rect());
    let planes =
        [&uncut, &terraces(cell_m, terrace_m), &grain.lumps, &grain.ribs, &uncut.slope(cell_m)];
    let washes = WASHES * maths::smoothstep(0.0, 8.0, cell_m);
    let hummocks = if rung.scale.is_close { WASHED_HUMMOCKS } else { 1.0 };
    each(planes, |[plain, cut, lump, rib, slope]| {
        let hummock_m = cell_m.min(40.0) * (0.006 + 0.12 * min(slope, 0.3));
        let wash_m = washes * cell_m.min(WIDEST_WASH_M) * min(slope, 0.2);
        // Waves keep a beach smooth.
        plain
            + cut
            + (lump * hummock_m * hummocks + rib * wash_m) * smoothstep(0.5, 3.0, plain.abs())
    })
}

/// What terraces add to a plain that stands so high above its river. Reaches 1.
fn terraces<P: Planar>(cell_m: f32, terrace_m: &P) -> P {
    each([terrace_m, &terrace_m.slope(cell_m)], |[above, slope]| {
        // A riser is never steeper than a bank can be, nor narrower than cells can show.
        let riser = clamp(slope * maths::max(2.5 * cell_m / TERRACE_M, 4.0), 0.02, 1.0);
        let steps = clamp(above / TERRACE_M, 0.0, MOST_TERRACES);
        let within = steps - steps.ge(1.0).count() - steps.ge(2.0).count();
        let stair = smoothstep(0.5 - 0.5 * riser, 0.5 + 0.5 * riser, within);
        RISER_SHARE * TERRACE_M * (1.0 - riser) * (stair - within)
    })
}

/// The plain runs on under the rock that it meets, and climbs it as scree. Reaches 1.
fn with_scree<P: Planar>(
    cell_m: f32,
    LandPlanes { rock_m, plain_m, .. }: &LandPlanes<P>,
    slope: &P,
) -> P {
    let open = each([rock_m, plain_m], |[rock, plain]| rock.gt(plain).select(f32::MIN, plain));
    let beside = open.filtered(|[a, b, c]| max(b, max(a, c)));
    let climb_m = 0.5 * cell_m * maths::smoothstep(70.0, 25.0, cell_m);
    each([plain_m, rock_m, &beside, slope], |[plain, rock, beside, slope]| {
        max(plain, min(rock, beside + climb_m * min(slope, 1.0)))
    })
}

/// A cone of sediment wherever a gully of this scale opens onto the plain. Reaches 4.
fn fans<P: Planar>(cell_m: f32, land: &LandPlanes<P>, slope: &P) -> P {
    let rise_m = FAN_SLOPE * cell_m / (1.0 + cell_m / 100.0).sqrt()
        * maths::smoothstep(900.0, 300.0, cell_m);
    let planes = [&land.height_m, &land.plain_m, &land.area, slope, &land.ground.valley_floors];
    let apexes = each(planes, |[z, plain, area, slope, floors]| {
        // Larger gullies had their fans on the rung below.
        let size =
            smoothstep(8.0, 45.0, area) * smoothstep(200.0, 100.0, area) * min(2.0 * floors, 1.0);
        // The radius of a cone whose apex lies on the gully's floor.
        let fitting = (z - plain) / (rise_m + 1e-6);
        let radius = min(FAN_CELLS * size * smoothstep(0.03, 0.2, slope), fitting)
            * smoothstep(2.0 * FAN_CELLS, FAN_CELLS, fitting);
        (plain.gt(0.0) & radius.gt(0.0)).select(radius * (2.0 * FAN_CELLS - radius), 0.0)
    });
    // Steps of 1, 3 and 5 add up to the square of the distance, so the cones are round.
    let widen = |cones: P, step: f32| cones.filtered(|[a, b, c]| max(b, max(a, c) - step));
    let cones = [1.0, 3.0, 5.0].into_iter().fold(apexes, widen);
    each([&cones, &land.pinned.blurred(1)], |[cone, river]| {
        let cells = FAN_CELLS - max(FAN_CELLS * FAN_CELLS - cone, 0.0).sqrt();
        // Rivers carry off what reaches them.
        rise_m * cells * smoothstep(0.5, 0.1, river)
    })
}

/// Makes the rock and the plain agree with the surface, so that the next rung smooths what this one
/// left. Rock that has worn down to the plain goes under it.
pub fn settle<P: Planar>(cell_m: f32, land: &mut LandPlanes<P>) {
    let cell_m = cell_m.min(WIDEST_M);
    let planes = [&land.height_m, &land.rock_m, &land.plain_m, &land.pinned];
    let is_bare =
        |z: Cell<P>, rock: Cell<P>, plain: Cell<P>| rock.gt(plain) & z.gt(plain + 0.02 * cell_m);
    let rock_m = each(planes, |[z, rock, plain, _]| {
        is_bare(z, rock, plain).select(z, min(rock, z - 0.05 * cell_m))
    });
    land.plain_m = each(planes, |[z, rock, plain, pinned]| {
        (pinned.gt(0.0) | is_bare(z, rock, plain)).select(plain, z)
    });
    land.rock_m = rock_m;
}
