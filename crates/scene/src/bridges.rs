//! A deck with parapets wherever a road near the camera spans water.

use crate::props::View;
use glam::{DVec2, Vec2, Vec3};
use landwright_core::{Paths, Segment};
use landwright_models::{Model, Paint, Stuff};

/// Further ones would be a few pixels, on ground too coarse to show their water.
pub const REACH_M: f64 = 1500.0;

/// A road that stands this high over water, or over ground within so many metres of it, is a bridge. A lower one is a ford.
const CLEARANCE_M: f32 = 0.5;
const ABUTMENT_M: f32 = 4.0;

/// The thickness of a deck, and the width and height of a parapet.
const DECK_M: f32 = 0.6;
const PARAPET_M: [f32; 2] = [0.35, 0.9];

pub fn bridges(roads: &Paths, view: &View) -> Model {
    let (mut model, stone) = (Model::default(), Paint::new(Stuff::Stone, 0xa39a88));
    for Segment { from, to } in roads.0.iter().flat_map(|road| road.segments()) {
        let [start, end] = [from, to].map(|end| {
            (DVec2::from(end.position_m) - view.origin_m).as_vec2().extend(end.height_m)
        });
        let (ahead, length_m) = ((end - start).normalize_or_zero(), start.distance(end));
        if from.width_m <= 0.0
            || f64::from(start.truncate().length()) > REACH_M + f64::from(length_m)
        {
            continue;
        }
        let is_over_water = |along_m: f32| {
            let at = start + along_m * ahead;
            let top_m = view.terrain.top(at.truncate());
            view.terrain.patch(at.truncate()).depth_m > 0.13
                && top_m.is_some_and(|top_m| at.z - top_m > CLEARANCE_M)
        };
        let metres = -ABUTMENT_M as i32..=(length_m + ABUTMENT_M) as i32;
        let wet = Vec::from_iter(
            metres.map(|metre| metre as f32).filter(|&along_m| is_over_water(along_m)),
        );
        let (Some(first_m), Some(last_m)) = (wet.first(), wet.last()) else { continue };
        // Pieces overlap, so that a bend has no gap.
        let [near, far] =
            [(first_m - ABUTMENT_M).max(-0.2), (last_m + ABUTMENT_M).min(length_m + 0.2)]
                .map(|along_m| start + along_m * ahead);
        let (left, half_m) = (
            ahead.truncate().perp().normalize_or(Vec2::X).extend(0.0),
            0.5 * from.width_m + PARAPET_M[0],
        );
        let mut slab = |[right_m, left_m]: [f32; 2], [low_m, high_m]: [f32; 2]| {
            let ring = |up_m: f32| {
                [(near, right_m), (far, right_m), (far, left_m), (near, left_m)]
                    .map(|(at, aside_m)| at + aside_m * left + up_m * Vec3::Z)
            };
            let mut bottom = ring(low_m);
            model.block(bottom, ring(high_m), stone);
            bottom.reverse();
            model.face(&bottom, stone);
        };
        slab([-half_m, half_m], [-DECK_M, 0.03]);
        slab([-half_m, PARAPET_M[0] - half_m], [0.0, PARAPET_M[1]]);
        slab([half_m - PARAPET_M[0], half_m], [0.0, PARAPET_M[1]]);
    }
    model
}
