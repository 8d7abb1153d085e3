//! Sets the terms of the erosion law from the land itself.
//!
//! The steepness is measured, not given: it is that at which the land would on average neither
//! rise nor wear. So any root brings its own, and plains stay plains beside crags.

use crate::erode::{Erosion, downhill_slope};
use crate::guard::Guard;
use crate::land::LandPlanes;
use crate::planar::{Planar, each};
use crate::refine;
use crate::rung::{Draw, Rung};
use landwright_core::maths;
use landwright_core::real::{Real, Scalar, clamp, max, min};

/// On ground of the usual softness, water runs about this far before it cuts.
const HILLSLOPE_M: f32 = 33.0;

/// A rung aims above the measured steepness, which makes slopes convex and valleys sharp.
/// Weathering aims just below it.
const RUNG_GAIN: f32 = 1.2;
const ROOT_GAIN: f32 = 0.94;

/// Above this steepness the rate falls, or long even slopes would be cut into slots.
const BRISKEST: f32 = 1.6;

/// A river wears the ground beside it out to √area over this.
const WIDENING: f32 = 15.0;

/// Erodes a refined rung. Of the parent, it reaches 5.
pub fn rung<P: Planar>(rung: &Rung, parent: &LandPlanes<P>, land: &mut LandPlanes<P>) {
    let below = Guard { cell_m: 2.0 * rung.guard.cell_m, ..rung.guard };
    let measured = measure_steepness(&below, parent).doubled(land.rect());
    // Areas in cells are four times as great here.
    let steepness = each([&measured], |[steepness]| 2.0 * steepness);
    erode(rung, land, (&steepness, RUNG_GAIN), rung.scale.steps, refine::REACH);
}

/// The cells that [`root`] reaches, besides those of its steps.
pub const ROOT_REACH: usize = 4;

/// Erodes a root on its own cells.
pub fn root<P: Planar>(rung: &Rung, land: &mut LandPlanes<P>, steps: usize) {
    erode(rung, land, (&measure_steepness(&rung.guard, land), ROOT_GAIN), steps, ROOT_REACH);
}

fn erode<P: Planar>(
    rung: &Rung,
    land: &mut LandPlanes<P>,
    (steepness, gain): (&P, f32),
    steps: usize,
    rim: usize,
) {
    let (scale, cell_m) = (rung.scale, rung.guard.cell_m);
    let LandPlanes { height_m, rock_m, plain_m, area, pinned, ground, .. } = land;
    let noise = height_m.noise(rung.seed(Draw::Steepness), 1);
    let steepness =
        each([steepness, &noise], |[mean, noise]| mean * max(0.2, 1.0 + scale.patchiness * noise));
    let planes =
        [&steepness, &ground.softness, &ground.hardness, &widening(area, &ground.valley_floors)];
    let soak = each(planes, |[steepness, softness, hardness, widening]| {
        let cliff = steepness / steepest_slope(hardness);
        hillslope(softness, cell_m) + cliff * cliff + widening
    });
    // A hillslope of many cells has a high steepness at any slope.
    let briskest = BRISKEST * maths::max(1.0, 0.7 * hillslope(Real(1.0), cell_m).0.sqrt());
    let rate = each([pinned, rock_m, plain_m, &steepness], |[pinned, rock, plain, steepness]| {
        let rate = scale.rate / max(1.0, steepness / briskest);
        (pinned.le(0.0) & rock.gt(plain)).select(rate, 0.0)
    });
    // Creep heals the lines drawn across a plain. On wide cells it would blur the plain's edge.
    let healing = maths::lerp(0.08, 0.02, maths::smoothstep(10.0, 30.0, cell_m));
    let creep = each([pinned, &rate, &ground.softness], |[pinned, rate, softness]| {
        pinned.gt(0.0).select(0.0, rate.gt(0.0).select(min(scale.creep * softness, 0.2), healing))
    });
    let floor_m = each([plain_m, pinned], |[plain, pinned]| pinned.gt(0.0).select(f32::MIN, plain));
    let uplift_m = each([&steepness, &rate, &ground.steepness], |[steepness, rate, factor]| {
        gain * factor * cell_m * steepness * rate
    });
    let (guard, rain) = (rung.guard, &ground.rain);
    Erosion {
        guard,
        rate: &rate,
        uplift_m: &uplift_m,
        soak: &soak,
        creep: &creep,
        rain,
        floor_m: &floor_m,
    }
    .run(height_m, area, steps, rim);
}

/// The area that a large river lends to the cells beside it, since it wanders over them. Reaches 2.
fn widening<P: Planar>(area: &P, valley_floors: &P) -> P {
    let spread = |cells: &P| cells.filtered(|[a, b, c]| max(b, max(a, c) - 1.0));
    let cells = each([area, valley_floors], |[area, floors]| area.sqrt() * floors / WIDENING);
    each([&spread(&spread(&cells)), valley_floors, area], |[cells, floors, own]| {
        let root = cells * WIDENING / (floors + 0.01);
        max(0.0, root * root - own)
    })
}

/// The slope that rock of this hardness tends to where nothing drains through it.
#[inline]
fn steepest_slope<T: Scalar>(hardness: Real<T>) -> Real<T> {
    0.8 + 0.8 * hardness
}

/// The area, in cells, that gathers before water cuts. Fine rungs keep some rills.
#[inline]
pub fn hillslope<T: Scalar>(softness: Real<T>, cell_m: f32) -> Real<T> {
    let cells = softness * maths::min(HILLSLOPE_M / cell_m, 10.0);
    cells * cells
}

/// The local mean slope, over the mean that a steepness of 1 would give. Reaches 4.
fn measure_steepness<P: Planar>(guard: &Guard, land: &LandPlanes<P>) -> P {
    let (ground, slope) = (&land.ground, downhill_slope(guard, &land.height_m));
    let weight = each([&land.rock_m, &land.plain_m], |[rock, plain]| {
        rock.gt(max(plain, guard.sea_m)).select(1.0, 0.05)
    });
    let unbounded = each([&slope, &ground.hardness, &weight], |[slope, hardness, weight]| {
        let share = clamp(slope / steepest_slope(hardness), 0.0, 0.9);
        weight * min(slope, 2.0) / (1.0 - share * share).sqrt()
    });
    let unit = each([&land.area, &ground.softness, &weight], |[area, softness, weight]| {
        weight / (area + hillslope(softness, guard.cell_m) + 0.01).sqrt()
    });
    each([&unbounded.blurred(3), &unit.blurred(3)], |[slope, unit]| slope / unit)
}
