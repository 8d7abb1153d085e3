//! The scars of a river's old channels: low benches in its plain, each within a curved riser.

use super::section::{Section, chance};
use landwright_core::maths::{lerp, max, min, smoothstep};
use landwright_core::{Grid, Segment, Vertex, hash};

/// The radius of the least and of the greatest, in widths of the river. Its middle lies that share of it aside.
const RADII: [f32; 2] = [0.5, 1.5];
const ASIDE: f32 = 0.75;

/// It is this many times as long as it is wide, and its riser strays by that share of its radius.
const LENGTH: f32 = 1.7;
const RAGGEDNESS: f32 = 0.3;

/// The share of the places for one that have one.
const COMMONNESS: f64 = 0.55;

/// None reaches further than this many widths from the river.
pub(super) const REACH_WIDTHS: f32 = 4.0;

/// A river that is steeper than these has no plain to wander over.
const SLOPES: [f32; 2] = [0.025, 0.05];

/// The floor of the newest and of the oldest, over the height of the banks. It falls toward the river at that slope.
const FLOORS: [f32; 2] = [0.15, 0.7];
const FLOOR_SLOPE: f32 = 0.006;
const RISER_SLOPE: f32 = 0.45;

/// The height of a flood plain above its river.
pub fn bank_m(width_m: f32) -> f32 {
    0.3 + 0.25 * width_m.sqrt()
}

/// Cuts the scar of a piece of river, if it has one. That is where it crosses a line of a lattice a few times as wide as itself.
pub(super) fn cut(
    segment: &Segment,
    section: &Section,
    band: &Grid,
    ground: &[f32],
    beds: &mut [f32],
) {
    let Vertex { position_m, height_m, width_m } = segment.from;
    let step_m = f64::from(f32::from_bits((4.0 * width_m).to_bits() & 0x7f80_0000));
    let [from, to] = [segment.from, segment.to]
        .map(|end| end.position_m.map(|at| (at / step_m).floor() as i64 as u64));
    let share = section.detail
        * smoothstep(SLOPES[1], SLOPES[0], section.slope)
        * smoothstep(0.0, 2.0, height_m.abs());
    if from == to || share <= 0.0 {
        return;
    }
    let mut dice = hash::Dice(hash::derive(to[0], to[1]));
    if dice.roll() > COMMONNESS {
        return;
    }
    let radius_m = width_m
        * lerp(RADII[0], RADII[1], chance(position_m, 5.0 * width_m, 3) * dice.roll() as f32 * 1.5)
            .min(RADII[1]);
    // The river has come from the inner side of its bend.
    let side = if dice.roll() as f32 - 0.5 < 0.4 * section.bend { 1.0 } else { -1.0 };
    let left = [-section.heading[1], section.heading[0]];
    let middle_m =
        [0, 1].map(|axis| position_m[axis] + f64::from(side * ASIDE * radius_m * left[axis]));
    let floor_m = height_m + bank_m(width_m) * lerp(FLOORS[0], FLOORS[1], dice.roll() as f32);
    let (middle, riser_m) = (Vertex { position_m: middle_m, ..segment.from }, 0.4 * width_m);
    for (cell, centre_m) in
        (Segment { from: middle, to: middle }).cells(band, (LENGTH * (radius_m + riser_m)).into())
    {
        let [own, [x, y]] = [position_m, middle_m]
            .map(|from| [0, 1].map(|axis| (centre_m[axis] - from[axis]) as f32));
        let to_river_m = (own[0] * own[0] + own[1] * own[1]).sqrt();
        let (across, along) = (x * left[0] + y * left[1], (x * left[1] - y * left[0]) / LENGTH);
        let out_m = (across * across + along * along).sqrt();
        if out_m >= radius_m + riser_m {
            continue;
        }
        let out_m = out_m + RAGGEDNESS * radius_m * chance(centre_m, 1.5 * width_m, 5);
        let scar_m = floor_m + FLOOR_SLOPE * to_river_m + RISER_SLOPE * max(out_m - radius_m, 0.0);
        // It ends against the valley's side.
        let open = smoothstep(3.0, 1.2, (ground[cell] - floor_m) / bank_m(width_m))
            * smoothstep(riser_m, 0.6 * riser_m, out_m - radius_m);
        beds[cell] = min(beds[cell], lerp(ground[cell], scar_m, share * open));
    }
}
