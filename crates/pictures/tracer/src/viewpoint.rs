//! Chooses where to stand, by scoring small sketches of many views.

use crate::{Camera, Ray, Terrain};
use glam::{Vec2, Vec3};
use landwright_core::hash::{self, Dice};
use landwright_core::maths::smoothstep;
use landwright_models::bearing;
use rayon::prelude::*;
use std::f32::consts::TAU;

const TRIES: u64 = 1500;
const SKETCH: [usize; 2] = [24, 14];

/// Shallower water does not show as such.
const WET_M: f32 = 0.2;
/// The share of the world by which its edge is read further in, clear of the coarse cells that straddle it.
const EDGE_INSET: f32 = 0.02;

/// What the picture is of.
#[derive(Clone, Copy)]
pub enum Subject {
    /// Land within a south-west and a north-east corner, seen from about so high over the ground.
    Country([Vec2; 2], f32),
    /// Something of a radius.
    Place(Vec2, f32),
}

/// A coarse terrain around a subject.
pub struct Overview<'a> {
    pub terrain: &'a Terrain,
    /// The south-west and north-east corners of the world. Sea is drawn beyond them.
    pub bounds: [Vec2; 2],
    pub subject: Subject,
    pub degrees: f32,
}

impl Overview<'_> {
    fn top(&self, at: Vec2) -> f32 {
        self.terrain.top(at).unwrap_or(0.0)
    }

    /// Whether a place lies beyond an edge where the land is cut off.
    fn is_void(&self, at: Vec2) -> bool {
        let [low, high] = self.bounds;
        let inset = EDGE_INSET * (high - low);
        at.clamp(low, high) != at
            && self.terrain.patch(at.clamp(low + inset, high - inset)).depth_m <= WET_M
    }

    fn candidate(&self, dice: &mut Dice) -> Camera {
        let mut roll = || dice.roll() as f32;
        let way = bearing(TAU * roll());
        let (eye, pitch) = match self.subject {
            Subject::Country([low, high], height_m) => {
                let at = low + (high - low) * Vec2::new(roll(), roll());
                (at.extend(self.top(at) + height_m * (0.7 + 0.8 * roll())), 0.08 - 0.26 * roll())
            }
            Subject::Place(middle, radius_m) => {
                let far_m = (1.1 + 0.4 * roll()) * radius_m
                    / libm::tanf(0.5 * self.degrees.to_radians())
                    * 0.62;
                let (at, slope) = (middle - far_m * way, 0.2 + 0.12 * roll());
                let eye = at.extend((self.top(middle) + slope * far_m).max(self.top(at) + 45.0));
                (eye, (self.top(middle) - eye.z) / far_m + 0.07)
            }
        };
        Camera::new(eye, way.extend(pitch), self.degrees, SKETCH)
    }

    /// A good view has some sky and some water, land at many distances, a shaped skyline, and no edge of the world.
    fn score(&self, camera: &Camera) -> f32 {
        let scale_m = match self.subject {
            Subject::Country(_, height_m) => height_m,
            Subject::Place(_, radius_m) => 0.3 * radius_m,
        };
        let [mut sky, mut water, mut void, mut close, mut woods] = [0.0; 5];
        let mut depths = [0.0f32; 12];
        let (share, mut skyline) = (1.0 / (SKETCH[0] * SKETCH[1]) as f32, [-1.0f32; SKETCH[0]]);
        for (x, y) in (0..SKETCH[1]).flat_map(|y| (0..SKETCH[0]).map(move |x| (x, y))) {
            let ray =
                Ray { from: camera.eye, way: camera.way(Vec2::new(x as f32, y as f32) + 0.5) };
            let hit = self.terrain.hit(&ray, f32::MAX);
            let Some(far) = hit.filter(|&far| !self.is_void(ray.at(far).truncate())) else {
                *if ray.way.z < -0.01 { &mut void } else { &mut sky } += share;
                continue;
            };
            let patch = self.terrain.patch(ray.at(far).truncate());
            close += share * f32::from(far < 2.9 * scale_m);
            woods += share * patch.covers[crate::COVERS - 1];
            if patch.depth_m > WET_M {
                water += share;
            } else {
                depths[((2.0 * libm::log2f(far / scale_m)) as usize).min(11)] += share;
                skyline[x] = skyline[x].max(ray.way.z);
            }
        }
        let variety: f32 = depths.iter().map(|share| share.sqrt()).sum();
        let (low, high) = skyline
            .iter()
            .fold((1.0f32, -1.0f32), |(low, high), &own| (low.min(own.max(-0.05)), high.max(own)));
        let hidden = match self.subject {
            Subject::Place(middle, radius_m) => (0..9u8)
                .map(|step| {
                    middle + bearing(2.4 * f32::from(step)) * radius_m * f32::from(step) / 12.0
                })
                .filter(|&at| self.terrain.hides(camera.eye, at.extend(self.top(at) + 8.0)))
                .count(),
            Subject::Country(..) => 0,
        };
        variety + 0.5 * smoothstep(0.0, 0.03, water) + 1.3 * smoothstep(0.0, 0.22, water)
            - 2.0 * (water - 0.35).max(0.0)
            + 4.0 * (high - low).clamp(0.0, 0.12)
            + 4.0 * high.clamp(0.0, 0.16)
            + 0.6 * smoothstep(0.0, 0.35, woods)
            - 5.0 * (sky - 0.28).abs()
            - 25.0 * void
            - 4.0 * close
            - 0.5 * hidden as f32
    }

    /// The eye, and the way that it faces.
    pub fn best(&self, seed: u64) -> (Vec3, Vec3) {
        let cameras = (0..TRIES)
            .into_par_iter()
            .map(|index| self.candidate(&mut Dice(hash::derive(seed, index))));
        let scored: Vec<(f32, Camera)> =
            cameras.map(|camera| (self.score(&camera), camera)).collect();
        let (_, camera) =
            scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are tries");
        (camera.eye, camera.ahead)
    }
}
