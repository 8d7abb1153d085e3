//! Wears the root and the wide rungs, by stream power against uplift, with soil creep.
//!
//! A cell tends to the slope steepness / √(area + soak), with areas counted in cells. The steepness is measured, not given: it is that at which the land would on average neither
//! rise nor wear. So any root brings its own, and plains stay plains beside crags.

use crate::erode::{Erosion, Law, Site, downhill_slope, floor, healing, weight};
use crate::guard::Guard;
use crate::land::LandPlanes;
use crate::planar::{Planar, each};
use crate::refine;
use crate::rung::{Draw, Rung};
use crate::scale::Scale;
use landwright_core::maths;
use landwright_core::real::{Lanes, Real, Scalar, clamp, max, min};

/// On ground of the usual softness, water runs about this far before it cuts.
const HILLSLOPE_M: f32 = 33.0;

/// Weathering aims just below the measured steepness.
const ROOT_GAIN: f32 = 0.94;

/// The deviation of the noise in a rung's steepness.
const PATCHINESS: f32 = 0.17;

/// The least width of a root's cells in metres, then the rate, the creep and the patchiness of its weathering.
const WEATHERING: [(f32, [f32; 3]); 6] = [
    (170.0, [0.085, 0.03, 0.17]),
    (85.0, [0.07, 0.035, 0.17]),
    (42.0, [0.04, 0.015, 0.13]),
    (21.0, [0.028, 0.009, 0.13]),
    (5.0, [0.022, 0.03, 0.09]),
    (0.0, [0.012, 0.08, 0.09]),
];

/// Above this steepness the rate falls, or long even slopes would be cut into slots.
const BRISKEST: f32 = 1.6;

/// A river wears the ground beside it out to √area over this.
const WIDENING: f32 = 15.0;

#[derive(Clone, Copy)]
struct StreamPower;

impl Law for StreamPower {
    #[inline(always)]
    fn change_m<T: Lanes>(self, site: Site<T>, terms: [Real<T>; 4]) -> Real<T> {
        let [rate, uplift_m, soak, creep] = terms;
        let power = rate * (site.area + soak).sqrt();
        (uplift_m - power * site.drop_m + site.laplacian_m * creep) / (power * 2.0 + 1.0)
    }
}

/// Erodes a refined rung. Of the parent, it reaches 5.
pub fn rung<P: Planar>(rung: &Rung, parent: &LandPlanes<P>, land: &mut LandPlanes<P>) {
    let below = Guard { cell_m: 2.0 * rung.guard.cell_m, ..rung.guard };
    let measured = measure_steepness(&below, parent).doubled(land.rect());
    // Areas in cells are four times as great here.
    let steepness = each([&measured], |[steepness]| 2.0 * steepness);
    let Scale { steps, rate, gain, creep, .. } = rung.scale;
    erode(
        rung,
        land,
        &steepness,
        [gain, rate, creep, PATCHINESS],
        (steps, refine::reach(&rung.scale)),
    );
}

/// The cells that [`root`] reaches, besides those of its steps.
pub const ROOT_REACH: usize = 4;

/// Erodes a root on its own cells.
pub fn root<P: Planar>(rung: &Rung, land: &mut LandPlanes<P>, steps: usize) {
    let row = WEATHERING.iter().take_while(|row| rung.guard.cell_m < row.0).count();
    let [rate, creep, patchiness] = WEATHERING[row].1;
    let steepness = measure_steepness(&rung.guard, land);
    erode(rung, land, &steepness, [ROOT_GAIN, rate, creep, patchiness], (steps, ROOT_REACH));
}

fn erode<P: Planar>(
    rung: &Rung,
    land: &mut LandPlanes<P>,
    steepness: &P,
    [gain, rate, creep, patchiness]: [f32; 4],
    (steps, rim): (usize, usize),
) {
    let cell_m = rung.guard.cell_m;
    let LandPlanes { height_m, rock_m, plain_m, area, pinned, ground, .. } = land;
    let noise = height_m.noise(rung.seed(Draw::Steepness), 1);
    let steepness =
        each([steepness, &noise], |[mean, noise]| mean * max(0.2, 1.0 + patchiness * noise));
    let planes =
        [&steepness, &ground.softness, &ground.hardness, &widening(area, &ground.valley_floors)];
    let soak = each(planes, |[steepness, softness, hardness, widening]| {
        let cliff = steepness / steepest_slope(hardness);
        hillslope(softness, cell_m) + cliff * cliff + widening
    });
    // A hillslope of many cells has a high steepness at any slope.
    let briskest = BRISKEST * maths::max(1.0, 0.7 * hillslope(Real(1.0), cell_m).0.sqrt());
    let planes = [&*pinned, rock_m, plain_m, &steepness, &ground.gullying];
    let rate = each(planes, |[pinned, rock, plain, steepness, gullying]| {
        let rate = rate * min(gullying, 1.0) / max(1.0, steepness / briskest);
        (pinned.le(0.0) & rock.gt(plain)).select(rate, 0.0)
    });
    let healing = healing(cell_m);
    let creep = each([pinned, &rate, &ground.softness], |[pinned, rate, softness]| {
        pinned.gt(0.0).select(0.0, rate.gt(0.0).select(min(creep * softness, 0.2), healing))
    });
    let uplift_m = each([&steepness, &rate, &ground.steepness], |[steepness, rate, factor]| {
        gain * factor * cell_m * steepness * rate
    });
    let (terms, floor_m) = ([&rate, &uplift_m, &soak, &creep], &floor(plain_m, pinned));
    Erosion { guard: rung.guard, law: StreamPower, terms, rain: &ground.rain, floor_m }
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
    let weight = weight(guard, &land.rock_m, &land.plain_m);
    let unbounded = each([&slope, &ground.hardness, &weight], |[slope, hardness, weight]| {
        let share = clamp(slope / steepest_slope(hardness), 0.0, 0.9);
        weight * min(slope, 2.0) / (1.0 - share * share).sqrt()
    });
    let unit = each([&land.area, &ground.softness, &weight], |[area, softness, weight]| {
        weight / (area + hillslope(softness, guard.cell_m) + 0.01).sqrt()
    });
    each([&unbounded.blurred(3), &unit.blurred(3)], |[slope, unit]| slope / unit)
}
