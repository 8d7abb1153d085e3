//! Mountain and hill agents, which raise a wedge as they walk, turn now and then, and throw out spurs.

use super::{Island, moved};
use landwright_core::hash::Dice;
use landwright_core::maths::{max, smoothstep};
use landwright_core::{Point, Raster};
use std::f64::consts::{FRAC_PI_2, TAU};

/// The places that an agent looks at for its start, of which it takes the furthest from the sea.
const STARTS: usize = 4;
/// Its turn at each step while the sea is near, in radians.
const SHYNESS: f64 = 0.22;

/// What an agent raises.
#[derive(Clone, Copy, Debug)]
pub struct RangeShape {
    pub height_m: f32,
    /// From the crest to the foot.
    pub reach: f64,
    /// The greatest turn from its first heading, in radians.
    pub turn: f64,
    /// The length of its foothills, in reaches.
    pub foothills: f64,
}

pub struct Uplands<'a> {
    island: &'a Island,
    raised_m: Vec<f32>,
}

impl<'a> Uplands<'a> {
    pub fn new(island: &'a Island) -> Self {
        Self { island, raised_m: vec![0.0; island.heights.values.len()] }
    }

    fn cone(&mut self, at: Point, height_m: f32, reach: f64) {
        for (cell, share) in self.island.disc(at, reach) {
            let rest = 1.0 - share;
            self.raised_m[cell] = max(self.raised_m[cell], height_m * rest * (0.35 + 0.65 * rest));
        }
    }

    fn spur(
        &mut self,
        (mut at, mut heading): (Point, f64),
        height_m: f32,
        relief: &RangeShape,
        dice: &mut Dice,
    ) {
        let steps = (relief.foothills * relief.reach * dice.within(0.6, 1.4)) as usize;
        for step in 0..steps {
            heading += dice.within(-0.2, 0.2);
            at = moved(at, heading, 1.0);
            let left = 1.0 - step as f64 / steps as f64;
            self.cone(at, height_m * (0.85 * left) as f32, relief.reach * (0.3 + 0.3 * left));
        }
    }

    /// Returns the crest. The agent turns away from the sea, and stops if it cannot.
    pub fn raise(&mut self, life: usize, relief: &RangeShape, dice: &mut Dice) -> Vec<Point> {
        let island = self.island;
        let inland = |at: Point| f64::from(island.inland.bilinear(at));
        let (mut at, mut course) = (island.point(island.any_land(STARTS, dice)), TAU * dice.roll());
        let (mut heading, mut veer, mut crest) = (course, 0.0, Vec::new());
        let leg = relief.reach.max(2.0) as usize;
        while crest.len() < life && inland(at) > 0.0 {
            crest.push(at);
            if crest.len() % leg == 0 {
                veer = relief.turn * dice.within(-1.0, 1.0);
            }
            let [left, ahead, right] =
                [-0.6, 0.0, 0.6].map(|by| inland(moved(at, heading + by, relief.reach)));
            if ahead < 0.7 * relief.reach.min(inland(at) + 1.0) {
                let away = if left > right { -SHYNESS } else { SHYNESS };
                (course, heading) = (course + away, heading + away);
            }
            heading += 0.25 * (course + veer - heading);
            at = moved(at, heading, 1.0);
        }
        let (mut stature, mut next_spur) = (dice.within(0.7, 1.0), 0);
        for (step, &at) in crest.iter().enumerate() {
            stature = (stature + dice.within(-0.06, 0.06)).clamp(0.6, 1.0);
            let from_end = step.min(crest.len() - 1 - step) as f32 / relief.reach as f32;
            let height_m = relief.height_m * stature as f32 * smoothstep(-2.0, 1.5, from_end);
            self.cone(at, height_m, relief.reach);
            if step >= next_spur && step > 0 {
                let [x, y] = super::between(crest[step - 1], at);
                let side = if dice.roll() < 0.5 { FRAC_PI_2 } else { -FRAC_PI_2 };
                self.spur(
                    (at, libm::atan2(y, x) + side + dice.within(-0.4, 0.4)),
                    height_m,
                    relief,
                    dice,
                );
                next_spur = step + (relief.reach * dice.within(0.2, 0.6)) as usize;
            }
        }
        crest
    }

    /// The uplands stand on the lowland, and spare the shore and the beaches.
    pub fn into_heights(self, noise: &Raster) -> Raster {
        let Island { heights, inland, beach, .. } = self.island;
        let shore = 0.03 * heights.width as f32;
        Raster::from_fn(heights.width, heights.height, |x, y| {
            let share = smoothstep(0.0, shore, inland.at(x, y)) * (1.0 - beach.at(x, y));
            let grain = max(1.0 + 0.2 * noise.at(x, y), 0.0);
            heights.at(x, y) + self.raised_m[y * heights.width + x] * share * grain
        })
    }
}
