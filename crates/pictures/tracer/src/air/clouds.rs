//! A layer of heaped cloud, marched as a volume.

use super::{Weather, forward};
use crate::Ray;
use crate::grain::{finer, solid, speck, split};
use glam::{Vec2, Vec3};
use landwright_core::Raster;
use landwright_core::maths::{lerp, smoothstep};

/// The map's samples along a side, after which it repeats.
const SIDE: usize = 512;
const CELL_M: f32 = 90.0;
const DEPTH_M: f32 = 1100.0;
const FURTHEST_M: f32 = 90_000.0;

/// How far billows move a cloud's surface, as a share of the layer's depth.
const BILLOW: f32 = 0.26;

/// Steps shrink to this share in a cloud and just outside it. Whole ones miss a thin veil in stripes.
const FINE_STEP: f32 = 0.3;
const JUST_OUTSIDE: f32 = -0.03;

pub struct Clouds {
    weather: Weather,
    /// As shares of the layer's depth. They are negative in the gaps.
    tops: Raster,
}

impl Clouds {
    pub fn new(weather: &Weather) -> Self {
        let mut tops = Raster::from_fn(SIDE, SIDE, |x, y| {
            let octave = |(cells, weight): (i32, f32)| {
                let [(x, east), (y, north)] =
                    [x, y].map(|at| split(at as f32 * cells as f32 / SIDE as f32));
                let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| {
                    speck((x + i) % cells, (y + j) % cells, cells ^ weather.seed as i32)
                });
                weight * lerp(lerp(a, b, east), lerp(c, d, east), north)
            };
            [(5, 0.4), (13, 0.6), (27, 0.55), (59, 0.3), (127, 0.14)].into_iter().map(octave).sum()
        });
        let mut sorted: Vec<f32> = tops.values.iter().step_by(37).copied().collect();
        sorted.sort_by(f32::total_cmp);
        let edge = sorted[((1.0 - weather.clouds) * (sorted.len() - 1) as f32) as usize];
        tops.values.iter_mut().for_each(|top| *top = (0.95 * (*top - edge)).min(1.0 - BILLOW));
        Self { weather: *weather, tops }
    }

    fn top(&self, at: Vec2) -> f32 {
        let at = at.rotate(Vec2::new(0.8, 0.6)) / CELL_M + (16 * SIDE) as f32;
        let ([x, y], share) = (at.to_array().map(|at| at as usize), at - at.as_ivec2().as_vec2());
        let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(i, j)| self.tops.values[(y + j) % SIDE * SIDE + (x + i) % SIDE]);
        lerp(lerp(a, b, share.x), lerp(c, d, share.x), share.y)
    }

    /// How deep in a cloud's smooth shape a place lies.
    fn depth(&self, at: Vec3) -> f32 {
        let up = (at.z - self.weather.cloud_base_m) / DEPTH_M;
        self.top(at.truncate()) - up.max(0.1 - 3.0 * up)
    }

    pub fn sunshine(&self, at: Vec3) -> f32 {
        let (sun, rise_m) = (self.weather.sun, self.weather.cloud_base_m + 0.15 * DEPTH_M - at.z);
        if self.weather.clouds <= 0.0 || rise_m < 0.0 {
            return 1.0;
        }
        // The eye stands in a gap, so that what it came to see is lit.
        let shade = smoothstep(0.05, 0.35, self.top((at + sun * rise_m / sun.z).truncate()));
        1.0 - 0.8 * shade * smoothstep(900.0, 2000.0, at.truncate().length())
    }

    /// The clouds' light along a ray from below, the share of the sky that they hide, and their distance.
    pub fn march(
        &self,
        ray: &Ray,
        (steps, jitter): (usize, f32),
        sunlight: Vec3,
        skylight: Vec3,
    ) -> (Vec3, f32, f32) {
        let enter = ((self.weather.cloud_base_m - ray.from.z) / ray.way.z).max(0.0);
        if self.weather.clouds <= 0.0 || ray.way.z <= 0.0 || enter > FURTHEST_M {
            return (Vec3::ZERO, 0.0, 0.0);
        }
        let (step, sun) = ((DEPTH_M / ray.way.z).min(9000.0) / steps as f32, self.weather.sun);
        let (mut light, mut clear, glow) =
            (Vec3::ZERO, 1.0, 0.8 + 0.2 * forward(ray.way.dot(sun), 0.5));
        let mut taken = jitter;
        while taken < steps as f32 {
            let at = ray.at(enter + step * taken);
            let smooth = self.depth(at);
            if smooth < -BILLOW {
                taken += 1.0;
                continue;
            }
            let (mut billows, mut place, mut weight) = (0.75, at / 520.0, 1.0);
            for _ in 0..4 {
                billows -= weight * solid(place).abs();
                (place, weight) = (finer(place.truncate()).extend(2.1 * place.z), 0.55 * weight);
            }
            let depth = smooth + BILLOW * billows.min(1.0);
            taken += if depth > JUST_OUTSIDE { FINE_STEP } else { 1.0 };
            if depth > 0.0 {
                let shading: f32 = [150.0, 450.0]
                    .map(|far| (self.depth(at + far * sun) + 0.9 * BILLOW * billows).max(0.0))
                    .iter()
                    .sum();
                let up = (at.z - self.weather.cloud_base_m) / DEPTH_M;
                let own =
                    sunlight * glow * 0.8 / (1.0 + 11.0 * shading) + skylight * (0.75 + 0.6 * up);
                let thickness = FINE_STEP * step * 0.025 * smoothstep(0.0, 0.16, depth);
                let stopped = clear * (1.0 - 1.0 / (1.0 + thickness));
                (light, clear) = (light + stopped * own, clear - stopped);
                if clear < 0.02 {
                    break;
                }
            }
        }
        (light / (1.0 - clear).max(1e-6), 1.0 - clear, enter)
    }
}
