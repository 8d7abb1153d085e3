//! A quick picture of a volume, by marching rays through its densities.
//!
//! It marches through the densities themselves, so that it needs no mesh, and sees into caves that the tracer leaves dark.

mod camera;
mod clearance;
mod film;
mod rays;

pub use camera::{Camera, Look};

use crate::{Progress, Volume};
use clearance::Clearance;
use film::{Film, Seen};
use glam::{Vec2, Vec3};
use landwright_core::Result;
use landwright_core::maths::clamp;
use rays::{bounds, hit, normal, span};

const SUN: Vec3 = Vec3::new(1.12, 1.02, 0.86);
const SKY: Vec3 = Vec3::new(0.36, 0.42, 0.52);
const BOUNCE: Vec3 = Vec3::new(0.3, 0.24, 0.18);
const LAMP: Vec3 = Vec3::new(1.5, 1.3, 1.05);
const HORIZON: Vec3 = Vec3::new(0.78, 0.83, 0.88);
const ZENITH: Vec3 = Vec3::new(0.3, 0.47, 0.75);

/// The sea's own colour, and how fast it takes each channel, for each metre.
const DEEP: Vec3 = Vec3::new(0.015, 0.11, 0.19);
const MURK: Vec3 = Vec3::new(0.42, 0.14, 0.11);

struct Scene<'a> {
    volume: &'a Volume,
    clearance: Clearance,
    camera: Camera,
    sea: Option<f32>,
    /// Toward it.
    sun: Vec3,
}

impl Scene<'_> {
    fn hit(&self, from: Vec3, way: Vec3) -> Option<f32> {
        hit((&self.volume.tree, Some(&self.clearance)), from, way, f32::MAX)
    }

    /// About the share of the sky that a place sees, from the rock at a few places over it.
    fn openness(&self, place: Vec3, normal: Vec3) -> f32 {
        let (tree, up) = (&self.volume.tree, (normal + 0.6 * Vec3::Z).normalize_or(normal));
        let (aside, along) = up.any_orthonormal_pair();
        let mut open = clamp(-tree.density(place + 1.5 * normal) / 1.2, 0.4, 1.0);
        for (far, weight) in [(4.0, 0.5), (9.0, 0.55), (18.0, 0.5)] {
            let probes = [Vec3::ZERO, aside, -aside, along, -along]
                .map(|step| tree.density(place + far * (up + 0.7 * step)));
            open *= 1.0 - weight * probes.iter().map(|density| 0.1 + density / 30.0).sum::<f32>();
        }
        open
    }

    fn rock(&self, place: Vec3) -> Vec3 {
        let normal = normal(&self.volume.tree, place);
        let colour = self.volume.colour(place, normal);
        let is_lit =
            normal.dot(self.sun) > 0.0 && self.hit(place + 0.8 * normal, self.sun).is_none();
        let direct = if is_lit { SUN * normal.dot(self.sun) } else { Vec3::ZERO };
        let around = if self.camera.is_underground {
            let lamp = self.camera.eye + 3.0 * self.camera.ahead + 0.8 * Vec3::Z - place;
            let far_m = lamp.length() * self.volume.cell_m();
            let facing = 0.12 + normal.dot(lamp.normalize_or_zero()).max(0.0);
            LAMP * facing / (1.0 + far_m * far_m / 70.0)
        } else {
            BOUNCE.lerp(SKY, 0.5 + 0.5 * normal.z) * self.openness(place, normal)
        };
        colour * colour * (direct + around)
    }

    /// The ray is known to meet nothing for so far.
    fn see(&self, way: Vec3, clear: f32) -> Seen {
        let eye = self.camera.eye;
        let far = self.hit(eye + clear * way, way).map(|far| clear + far);
        let dry = far.map_or(sky(way), |far| self.rock(eye + far * way));
        let light = self.through_water(dry, way, far).to_array().map(f32::sqrt).into();
        Seen { light, far: far.unwrap_or(f32::INFINITY) }
    }

    fn through_water(&self, dry: Vec3, way: Vec3, far: Option<f32>) -> Vec3 {
        let (tree, eye) = (&self.volume.tree, self.camera.eye);
        let Some(sea) = self.sea else { return dry };
        let [low, high] = bounds(tree, 0.3);
        let [enter, leave] = span([low, high.with_z(sea)], eye, way);
        let wet_m = (leave.min(far.unwrap_or(f32::MAX)) - enter.max(0.0)) * self.volume.cell_m();
        if wet_m <= 0.0 {
            return dry;
        }
        let through = Vec3::from((-wet_m * MURK).to_array().map(libm::expf));
        let water = DEEP + (if far.is_some() { dry } else { 0.4 * dry } - DEEP) * through;
        let glance = (1.0 - way.z.abs()) * (1.0 - way.z.abs());
        water.lerp(sky(way.with_z(-way.z)), 0.03 + 0.35 * glance * glance)
    }
}

fn sky(way: Vec3) -> Vec3 {
    HORIZON.lerp(ZENITH, clamp(2.0 * way.z, 0.0, 1.0))
}

/// Red, green and blue, in rows.
pub fn picture(
    volume: &Volume,
    (look, bearing): (Look, f32),
    [width, height]: [usize; 2],
    progress: Progress,
) -> Result<Vec<[u8; 3]>> {
    let camera = Camera::new(volume, look, bearing);
    let right = camera.ahead.truncate().perp().normalize_or_zero().extend(0.0);
    let (up, level) = (camera.ahead.cross(right), right.cross(Vec3::Z));
    let scene = Scene {
        volume,
        clearance: Clearance::new(&volume.tree),
        sea: volume.sea(),
        sun: (-0.75 * right - 0.45 * level + 0.72 * Vec3::Z).normalize(),
        camera,
    };
    let pixel = 2.0 * scene.camera.spread / width as f32;
    let see = |at: Vec2, clear: f32| {
        let aside = pixel * (at + 0.5 - 0.5 * Vec2::new(width as f32, height as f32));
        scene.see((scene.camera.ahead + aside.x * right - aside.y * up).normalize(), clear)
    };
    Film { size: [width, height], pixel, see }.expose(progress)
}
