//! Dissects the narrow rungs into valleys and spurs, by rebuilding each slope from the channel at its foot.
//!
//! A cell moves toward the height at which it has the slope that its drained area calls for, while creep rounds the
//! crests. The contest of the two spaces the valleys evenly (Perron and others 2009). That slope is measured on the
//! parent, so lowland is dissected as finely as mountains are, and stays low.

use crate::erode::{Erosion, Law, Site, downhill_slope, floor, healing, weight};
use crate::fabric::Grain;
use crate::guard::Guard;
use crate::land::{LandPlanes, exposure};
use crate::planar::{Planar, each};
use crate::refine;
use crate::rung::Rung;
use landwright_core::maths;
use landwright_core::real::{Lanes, Real, Scalar, max, min, smoothstep};

/// On level ground of the usual rock, water runs about this far before it cuts. The finest rungs keep some rills.
pub const HILLSLOPE_M: f32 = 12.0;
const MOST_HILLSLOPE_CELLS: f32 = 10.0;

/// It runs further as the square of the gullying falls, down to this.
const LEAST_GULLYING: f32 = 0.18;

/// A cell that drains this many is half hillside and half channel, and a channel moves so much faster.
const CHANNEL: (f32, f32) = (25.0, 1.75);

/// A slope that is too gentle is mended more slowly than one that is too steep, or ridges would be knife edges.
const RISING: f32 = 0.73;

/// Ground without gullies still moves at this share of the rate, which keeps its crests sharp.
const DRY_RATE: f32 = 0.7;

/// Without freedom, this share of the gain is left, since ridges that rise cannot all be brought down again.
const HELD_GAIN: f32 = 0.15;

/// More creep than this in a step would be unstable.
const MOST_CREEP: f32 = 0.16;

/// Below this mean slope, and fully below that one, ground gets valley sides that are so much steeper than its mean.
const LOWLAND: ([f32; 2], f32) = ([0.4, 0.08], 0.22);

/// The slope that landslides allow to the softest rock, and what the hardest adds.
const THRESHOLD: (f32, f32) = (1.2, 0.7);

/// The deviation of the rock's strength from cell to cell, how much a joint weakens it, and how much a hard bed strengthens it.
const GRIT: f32 = 0.15;
const JOINT_WEAKNESS: f32 = 0.31;
const BED_STRENGTH: f32 = 1.2;

#[derive(Clone, Copy)]
struct Rebuilding;

impl Law for Rebuilding {
    /// The terms are the drop at the top of a slope, one over the area of a hillslope, the rate and the creep.
    #[inline(always)]
    fn change_m<T: Lanes>(self, site: Site<T>, terms: [Real<T>; 4]) -> Real<T> {
        let [top_m, density, rate, creep] = terms;
        let gap_m = top_m / (site.area * density + 1.0).sqrt() - site.drop_m;
        let pace = rate * (site.area * CHANNEL.1 + CHANNEL.0) / (site.area + CHANNEL.0);
        // Streams carry off the soil that creeps into a hollow.
        gap_m.min(gap_m * RISING) * pace + site.laplacian_m.min(0.0) * creep
    }
}

/// The area that gathers before water cuts, in cells of which a usual hillslope spans so many.
#[inline(always)]
fn hillslope<T: Scalar>([softness, gullying, slope]: [Real<T>; 3], cells: f32) -> Real<T> {
    let gullying = max(gullying, LEAST_GULLYING);
    let cells = softness * (1.0 + slope * slope) * cells / (gullying * gullying);
    cells * cells
}

/// Erodes a refined rung. Of the parent, it reaches 5.
pub fn rung<P: Planar>(
    rung: &Rung,
    parent: &LandPlanes<P>,
    land: &mut LandPlanes<P>,
    grain: &Grain<P>,
) {
    let (scale, cell_m, rect) = (rung.scale, rung.guard.cell_m, land.rect());
    let [top_m, density] = steady_slopes(rung, parent).map(|plane| plane.doubled(rect));
    let LandPlanes { height_m, rock_m, plain_m, area, pinned, ground, .. } = land;
    let planes =
        [&top_m, &grain.lumps, &grain.joints, &grain.beds(height_m, ground), &ground.gullying];
    let top_m = each(planes, |[top, lump, joint, bed, gullying]| {
        top * max(
            0.2,
            1.0 + GRIT * lump * min(0.3 + 0.7 * gullying, 1.0) - JOINT_WEAKNESS * joint
                + BED_STRENGTH * bed,
        )
    });
    let rate =
        each([pinned, rock_m, plain_m, &ground.gullying], |[pinned, rock, plain, gullying]| {
            let share = exposure(gullying) * min(DRY_RATE + (1.0 - DRY_RATE) * gullying, 1.1);
            (pinned.le(0.0) & rock.gt(plain)).select(scale.rate * share, 0.0)
        });
    let healing = healing(cell_m);
    let creep = each(
        [pinned, &rate, &ground.softness, &ground.gullying],
        |[pinned, rate, softness, gullying]| {
            let creep = min(scale.creep * softness * min(gullying * gullying, 1.0), MOST_CREEP);
            pinned.gt(0.0).select(0.0, rate.gt(0.0).select(creep, healing))
        },
    );
    let (terms, floor_m) = ([&top_m, &density, &rate, &creep], &floor(plain_m, pinned));
    Erosion { guard: rung.guard, law: Rebuilding, terms, rain: &ground.rain, floor_m }.run(
        height_m,
        area,
        scale.steps,
        refine::reach(&rung.scale),
    );
}

/// On the parent's cells, the first two terms of the law: those that give its own mean slope back. Reaches 4.
fn steady_slopes<P: Planar>(rung: &Rung, parent: &LandPlanes<P>) -> [P; 2] {
    let (ground, cell_m) = (&parent.ground, rung.guard.cell_m);
    let freedom = maths::lerp(HELD_GAIN, 1.0, rung.style.freedom);
    let (gain, deepening) = (maths::lerp(1.0, rung.scale.gain, freedom), LOWLAND.1 * freedom);
    let cells = maths::min(HILLSLOPE_M / cell_m, MOST_HILLSLOPE_CELLS);
    let guard = Guard { cell_m: 2.0 * cell_m, ..rung.guard };
    let weight = weight(&guard, &parent.rock_m, &parent.plain_m);
    let slope = each([&downhill_slope(&guard, &parent.height_m)], |[slope]| min(slope, 2.0));
    let planes = [&parent.area, &weight, &ground.softness, &ground.gullying, &slope];
    let unit = each(planes, |[area, weight, rock @ ..]| {
        weight / (area / hillslope(rock, 0.5 * cells) + 1.0).sqrt()
    });
    let sum = each([&slope, &weight], |[slope, weight]| slope * weight).blurred(3);
    let [mean, top] =
        [weight, unit].map(|total| each([&sum, &total.blurred(3)], |[sum, total]| sum / total));

    // On ground near its threshold, more water must gather before the slope eases.
    let planes = [&top, &ground.hardness, &ground.softness, &ground.gullying, &mean];
    let density = each(planes, |[top, hardness, softness, gullying, mean]| {
        let own = hillslope([softness, gullying, mean], cells);
        let excess = gain * top / max(THRESHOLD.0 + THRESHOLD.1 * hardness, 1.15 * mean);
        let [hill, cliff] = [own + 1.0, own * excess * excess];
        1.0 / max((hill * hill + cliff * cliff).sqrt() - 1.0, own)
    });
    let planes = [&top, &density, &ground.steepness, &ground.softness, &ground.gullying, &mean];
    let top_m = each(planes, |[top, density, factor, softness, gullying, mean]| {
        let lowland = 1.0 + deepening * smoothstep(LOWLAND.0[0], LOWLAND.0[1], mean);
        // Streams steepen the foot of a slope. Without them a trough keeps its curve.
        let gain = 1.0 + (gain * lowland - 1.0) * min(gullying, 1.0);
        gain * cell_m
            * top
            * factor
            * (hillslope([softness, gullying, mean], cells) * density).sqrt()
    });
    [top_m, density]
}
