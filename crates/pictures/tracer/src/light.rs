//! The light along one path. The sun is sampled at each bounce, and the sky is found by the bounces.

use crate::surface::Surface;
use crate::{Ray, Scene};
use glam::{Vec2, Vec3};
use landwright_core::hash::mix32;
use landwright_models::bearing;
use std::f32::consts::TAU;

/// In radians. It is twice the true one, as the bright air around the sun softens shadows too.
const SUN_RADIUS: f32 = 0.01;

/// The share of the sky's light that a path's last surface is taken to get.
const LAST_AMBIENT: f32 = 0.55;

/// The trust in that share, where a bounce was due.
const GUESS: f32 = 1e-3;

/// Through the clouds that water mirrors.
const MIRRORED_STEPS: usize = 12;

/// The rest of the light is `colour` times `ambient`.
#[derive(Clone, Copy, Default)]
pub struct Light {
    pub direct: Vec3,
    pub colour: Vec3,
    pub ambient: Vec3,
    /// How far that is known: 1 if it was traced, and little if it is a guess.
    pub trust: f32,
    pub normal: Vec3,
    /// 0 if it meets nothing.
    pub far: f32,
}

/// One ray of a path.
#[derive(Clone, Copy)]
pub enum Leg {
    /// From the eye or a mirror. It is known to meet no ground for so far, and may leave the bounced light to others.
    Sharp { clear: f32, is_followed: bool },
    /// From a matte surface. It sees no detail, and only sky beyond its reach.
    Scattered { reach: f32 },
}

impl Leg {
    fn is_scattered(self) -> bool {
        matches!(self, Self::Scattered { .. })
    }
}

/// The numbers of one sample. Each pair is spread evenly over a pixel's samples (Roberts's R2 sequence).
pub struct Draws {
    pixel: u32,
    sample: u32,
    count: u32,
    drawn: u32,
}

impl Draws {
    pub fn new(pixel: usize, sample: usize, count: usize) -> Self {
        Self { pixel: mix32(pixel as u32), sample: sample as u32, count: count as u32, drawn: 0 }
    }

    pub fn pair(&mut self) -> Vec2 {
        self.drawn += 1;
        let first = mix32(self.pixel ^ self.drawn.wrapping_mul(0x9e37_79b9));
        let (second, sample) = (mix32(first), (self.sample + first % self.count) % self.count);
        let parts = [(first, 0xc13f_a9a9), (second, 0x91e1_0da5)]
            .map(|(start, step): (u32, u32)| start.wrapping_add(step.wrapping_mul(sample)));
        parts.map(|bits| (bits >> 8) as f32 / (1 << 24) as f32).into()
    }

    /// A point of the unit disc, square to an axis.
    fn disc(&mut self, axis: Vec3) -> Vec3 {
        let ((first, second), pair) = (axis.any_orthonormal_pair(), self.pair());
        let at = bearing(TAU * pair.x) * pair.y.sqrt();
        at.x * first + at.y * second
    }
}

/// The share that a surface mirrors, from that which it does head on (Schlick 1994).
fn fresnel(head_on: f32, cosine: f32) -> f32 {
    let rest = 1.0 - cosine.clamp(0.0, 1.0);
    head_on + (1.0 - head_on) * rest * rest * rest * rest * rest
}

/// The sun's highlight on rough facets (Walter and others 2007, with Kelemen's shadowing).
fn highlight(surface: &Surface, way: Vec3, sun: Vec3) -> f32 {
    let (half, width) = ((sun - way).normalize_or_zero(), surface.roughness * surface.roughness);
    let (facing, turn) = (surface.normal.dot(half).max(0.0), half.dot(sun).max(0.3));
    let spread = facing * facing * (width * width - 1.0) + 1.0;
    (fresnel(0.025, turn) * width * width / (spread * spread * 4.0 * turn * turn)).min(2.0)
}

impl Scene {
    fn land(&self, ray: &Ray, leg: Leg) -> Option<(f32, Surface)> {
        let width = |far: f32| {
            if leg.is_scattered() {
                1e4
            } else {
                self.camera.pixel * ray.at(far).distance(self.camera.eye)
            }
        };
        // Whichever is likelier to stop the ray is tried first.
        let (touch, ground) = match leg {
            Leg::Sharp { clear, .. } => {
                let ground = clear
                    .is_finite()
                    .then(|| self.terrain.hit(&Ray { from: ray.at(clear), ..*ray }, f32::MAX))
                    .flatten()
                    .map(|far| clear + far);
                (self.solids.hit(ray, ground.unwrap_or(f32::MAX)), ground)
            }
            Leg::Scattered { reach } => {
                let touch = self.solids.hit(ray, reach);
                let ground = self.terrain.hit(ray, touch.as_ref().map_or(reach, |touch| touch.far));
                (touch.filter(|_| ground.is_none()), ground)
            }
        };
        Some(match touch {
            Some(touch) => {
                (touch.far, Surface::of_solid(&touch, ray.at(touch.far), width(touch.far)))
            }
            None => {
                let (far, at) = (ground?, ray.at(ground?));
                (far, Surface::of_ground(&self.terrain.patch(at.truncate()), at, width(far)))
            }
        })
    }

    fn sunlit(&self, surface: &Surface, at: Vec3, way: Vec3, draws: &mut Draws) -> Vec3 {
        let sun = (self.air.sun() + SUN_RADIUS * draws.disc(self.air.sun())).normalize();
        let facing = surface.normal.dot(sun);
        let is_behind = surface.thinness > 0.0 && surface.flat.dot(sun) < 0.0;
        let given = match is_behind {
            // Light that has passed through a leaf is yellower.
            true => surface.thinness * facing.abs() * surface.colour * Vec3::new(1.25, 1.15, 0.5),
            false => facing.max(0.0) * (surface.colour + highlight(surface, way, sun)),
        };
        let ray = Ray {
            from: at + surface.flat * if is_behind { -surface.lift } else { surface.lift },
            way: sun,
        };
        let is_lit = given != Vec3::ZERO
            && !self.solids.blocks(&ray)
            && self.terrain.hit(&ray, f32::MAX).is_none();
        if is_lit { given * self.air.sunlight * self.air.sunshine(at) } else { Vec3::ZERO }
    }

    /// `bounces` are those that are left.
    pub(crate) fn light(
        &self,
        ray: &Ray,
        (bounces, leg): (usize, Leg),
        draws: &mut Draws,
    ) -> Light {
        let is_scattered = leg.is_scattered();
        let Some((far, surface)) = self.land(ray, leg) else {
            // Whoever sends a sharp ray adds its sky, which is dear.
            let direct = if is_scattered { self.air.ambient(ray.way) } else { Vec3::ZERO };
            return Light { direct, ..Light::default() };
        };
        let (at, whole) = (ray.at(far), |light: Light| light.direct + light.colour * light.ambient);
        let mut direct = self.sunlit(&surface, at, ray.way, draws);
        let mut colour = surface.colour;
        let mut ambient = LAST_AMBIENT * (0.6 + 0.4 * surface.normal.z) * self.air.skylight;
        let mirrored = if is_scattered {
            0.0
        } else {
            surface.mirror * fresnel(0.03, -surface.normal.dot(ray.way)).min(0.75)
        };
        if mirrored > 0.0 {
            let way = ray.way.reflect(surface.normal);
            let ray = Ray {
                from: at + surface.lift * surface.flat,
                way: (way - 2.0 * surface.flat * way.dot(surface.flat).min(0.0)).normalize(),
            };
            let seen = if bounces > 0 {
                self.light(&ray, (bounces - 1, Leg::Sharp { clear: 0.0, is_followed: true }), draws)
            } else {
                Light::default()
            };
            let sky = |jitter: f32| {
                self.air
                    .sky(&ray, (MIRRORED_STEPS, jitter))
                    .lerp(self.air.clear(ray.way), 0.35 + 0.6 * surface.ruffle)
            };
            let seen = if seen.far > 0.0 { whole(seen) } else { sky(draws.pair().x) };
            (direct, colour) = (direct + mirrored * seen, colour * (1.0 - mirrored));
        }
        let mut trust = 1.0;
        if surface.mirror == 1.0 {
            ambient = self.air.skylight;
        } else if bounces > 0 && matches!(leg, Leg::Sharp { is_followed: false, .. }) {
            trust = GUESS;
        } else if bounces > 0 {
            let side = if draws.pair().x * (1.0 + surface.thinness) > 1.0 {
                -surface.flat
            } else {
                surface.flat
            };
            let aside = draws.disc(side);
            let ray = Ray {
                from: at + surface.lift * side,
                way: (aside + side * (1.0 - aside.length_squared()).max(1e-4).sqrt()).normalize(),
            };
            ambient = (1.0 + surface.thinness)
                * whole(self.light(
                    &ray,
                    (
                        bounces - 1,
                        Leg::Scattered { reach: 60.0 + 0.25 * at.distance(self.camera.eye) },
                    ),
                    draws,
                ));
        }
        let (through, added) =
            if is_scattered { (Vec3::ONE, Vec3::ZERO) } else { self.air.haze(ray, far) };
        Light {
            direct: direct * through + added,
            colour: colour * through,
            ambient,
            trust,
            normal: surface.flat,
            far,
        }
    }
}
