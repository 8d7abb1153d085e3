//! Sun, sky and haze. The sky is light scattered by air and dust (Nishita and others 1993), with the
//! coefficients of Bruneton and Neyret 2008.

mod clouds;

use crate::{Ray, exp};
use clouds::Clouds;
use glam::{Vec2, Vec3};
use landwright_core::maths::smoothstep;
use landwright_models::bearing;
use std::f32::consts::PI;

/// For each metre at sea level, and the heights over which each thins to 1/e.
const RAYLEIGH: Vec3 = Vec3::new(5.8e-6, 13.5e-6, 33.1e-6);
const MIE: f32 = 2.4e-5;
const AIR_M: f32 = 8000.0;
const DUST_M: f32 = 1500.0;
const EARTH_M: f32 = 6.36e6;

/// Stands in for light that is scattered more than once.
const RESCATTERED: f32 = 0.2;

/// The table's samples away from the sun, and up from the horizon.
const SIDE: usize = 48;

#[derive(Clone, Copy)]
pub struct Weather {
    /// Toward it.
    pub sun: Vec3,
    /// Multiplies the thickness of the air between the eye and the land.
    pub haze: f32,
    /// The share of the sky that they cover.
    pub clouds: f32,
    pub cloud_base_m: f32,
    pub seed: u64,
}

pub struct Air {
    weather: Weather,
    /// What a white surface that faces the sun gives back.
    pub(crate) sunlight: Vec3,
    /// The same for a level one under the sky alone.
    pub(crate) skylight: Vec3,
    sky: Vec<Vec3>,
    clouds: Clouds,
}

/// The air and the dust along a way to space, as metres at sea level.
fn thickness(height_m: f32, up: f32) -> Vec2 {
    let column = |scale_m: f32| {
        scale_m * libm::expf(-height_m / scale_m)
            / (up * up + 2.0 * scale_m / (PI * EARTH_M)).sqrt()
    };
    Vec2::new(column(AIR_M), column(DUST_M))
}

fn passing(thickness: Vec2) -> Vec3 {
    exp(-(RAYLEIGH * thickness.x + 1.1 * MIE * thickness.y))
}

/// How much of the light that dust scatters goes off at an angle, where 1 is the mean (Henyey and Greenstein 1941).
fn forward(cosine: f32, bias: f32) -> f32 {
    let base = 1.0 + bias * bias - 2.0 * bias * cosine;
    (1.0 - bias * bias) / (base * base.sqrt())
}

fn scattered(way: Vec3, sun: Vec3) -> Vec3 {
    let (cosine, mut light, mut behind) = (way.dot(sun), Vec3::ZERO, Vec2::ZERO);
    for step in 0..48u8 {
        let [near, far] = [step, step + 1]
            .map(|edge| f32::from(edge) / 48.0)
            .map(|share| 7e5 * share * share * share);
        let height_m = 0.5 * (near + far) * way.z + near * far / (2.0 * EARTH_M);
        let here =
            Vec2::new(libm::expf(-height_m / AIR_M), libm::expf(-height_m / DUST_M)) * (far - near);
        let (air, dust) = (RAYLEIGH * here.x, MIE * here.y);
        let once = 0.25
            * (air * 0.75 * (1.0 + cosine * cosine) + dust * forward(cosine, 0.7))
            * passing(thickness(height_m, sun.z));
        light += (once + RESCATTERED * sun.z.sqrt() * (air + dust) * Vec3::new(1.0, 1.1, 1.45))
            * passing(behind + 0.5 * here);
        behind += here;
    }
    light
}

impl Air {
    pub fn new(weather: Weather) -> Self {
        let level = Vec3::new(weather.sun.truncate().length(), 0.0, weather.sun.z);
        let entry = |index: usize| {
            let [away, up] = [index % SIDE, index / SIDE]
                .map(|at| at as f32 / (SIDE - 1) as f32)
                .map(|share| share * share);
            let cosine = 1.0 - 2.0 * away;
            scattered(
                (Vec2::new(cosine, (1.0 - cosine * cosine).sqrt()) * (1.0 - up * up).sqrt())
                    .extend(up),
                level,
            )
        };
        let sky = (0..SIDE * SIDE).map(entry).collect();
        let sunlight = passing(thickness(0.0, weather.sun.z));
        let mut air =
            Self { weather, sunlight, skylight: Vec3::ZERO, sky, clouds: Clouds::new(&weather) };
        let ways = (0..64u8).map(f32::from).map(|step| {
            (bearing(2.4 * step) * ((step + 0.5) / 64.0).sqrt())
                .extend((1.0 - (step + 0.5) / 64.0).sqrt())
        });
        air.skylight = ways.map(|way| air.ambient(way)).sum::<Vec3>() / 64.0;
        air
    }

    pub fn sun(&self) -> Vec3 {
        self.weather.sun
    }

    pub(crate) fn clear(&self, way: Vec3) -> Vec3 {
        let cosine =
            way.truncate().normalize_or_zero().dot(self.weather.sun.truncate().normalize_or_zero());
        let [x, y] = [0.5 - 0.5 * cosine, way.z]
            .map(|share| share.clamp(0.0, 0.999).sqrt() * (SIDE - 1) as f32);
        let row = |y: usize| {
            self.sky[y * SIDE + x as usize]
                .lerp(self.sky[y * SIDE + x as usize + 1], x - x as usize as f32)
        };
        row(y as usize).lerp(row(y as usize + 1), y - y as usize as f32)
    }

    /// The sky with its clouds spread evenly, for rough surfaces.
    pub(crate) fn ambient(&self, way: Vec3) -> Vec3 {
        self.clear(way).lerp(
            0.5 * self.sunlight.lerp(Vec3::splat(self.sunlight.y), 0.6),
            0.15 + 0.5 * self.weather.clouds,
        )
    }

    /// Clouds are found in so many steps, which start a share of one in.
    pub(crate) fn sky(&self, ray: &Ray, steps: (usize, f32)) -> Vec3 {
        let clear =
            self.clear(ray.way).lerp(self.horizon(ray.way), smoothstep(0.09, 0.0, ray.way.z));
        let (light, cover, far) = self.clouds.march(ray, steps, self.sunlight, self.skylight);
        clear.lerp(light, cover * libm::expf(-far / 45_000.0) * smoothstep(0.0, 0.03, ray.way.z))
    }

    /// What far land fades to.
    fn horizon(&self, way: Vec3) -> Vec3 {
        self.clear(way.with_z(0.05))
    }

    /// The share of the sun that clouds let through to a place.
    pub(crate) fn sunshine(&self, at: Vec3) -> f32 {
        self.clouds.sunshine(at)
    }

    /// The share of a surface's light that arrives along a ray, and the light that the air adds.
    pub(crate) fn haze(&self, ray: &Ray, far: f32) -> (Vec3, Vec3) {
        let height_m = (ray.from.z + 0.6 * far * ray.way.z).max(0.0);
        let thickness = far
            * Vec2::new(0.7 * libm::expf(-height_m / AIR_M), 1.1 * libm::expf(-height_m / DUST_M));
        let through = passing(self.weather.haze * thickness);
        (through, (1.0 - through) * self.horizon(ray.way))
    }
}
