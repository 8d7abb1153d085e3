//! From samples to pixels.

use crate::light::{Draws, Leg, Light};
use crate::{Ray, Scene};
use glam::{Vec2, Vec3};
use landwright_core::maths::byte;
use landwright_core::{Raster, Result};
use rayon::prelude::*;

/// The rows between two reports of progress. Threads take narrow columns of them, whose rays meet the same things.
const BAND: usize = 32;
const COLUMN: usize = 16;

const CLOUD_STEPS: usize = 160;

/// Where bounced light is shared, one path in so many finds it.
const SHARING: usize = 3;

/// How much it counts against sharing that two pixels face other ways, and that they lie at other depths.
/// Among leaves both always differ, and stricter values leave more error against a converged picture.
const UNLIKE: [f32; 2] = [1.5, 10.0];

#[derive(Clone, Copy)]
pub struct Quality {
    pub samples: usize,
    pub bounces: usize,
    /// Whether bounced light is shared between like neighbours.
    pub denoises: bool,
    /// Multiplies the light.
    pub exposure: f32,
}

/// Shares bounced light among pixels on the same surface, at growing strides (Dammertz and others 2010).
fn denoise(pixels: &mut [Light], width: usize) {
    for stride in [1, 2, 4] {
        let shared = |(pixel, own): (usize, &Light)| {
            let (mut sum, mut total) = (own.trust * own.ambient, own.trust + 1e-12);
            for (x, y) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
                let column =
                    (pixel % width).checked_add_signed(x * stride).filter(|&column| column < width);
                let Some(other) = column
                    .zip((pixel / width).checked_add_signed(y * stride))
                    .and_then(|(column, row)| pixels.get(row * width + column))
                else {
                    continue;
                };
                let unlike = UNLIKE[0] * own.normal.distance_squared(other.normal)
                    + UNLIKE[1] * (own.far - other.far).abs() / (stride as f32 * own.far + 1e-3);
                let weight = other.trust * 0.7 * (1.0 - unlike).max(0.0);
                (sum, total) = (sum + weight * other.ambient, total + weight);
            }
            sum / total
        };
        let ambients: Vec<Vec3> = pixels.par_iter().enumerate().map(shared).collect();
        pixels.iter_mut().zip(ambients).for_each(|(pixel, ambient)| pixel.ambient = ambient);
    }
}

/// Eases the highlights off as film does, and encodes them as sRGB.
fn developed(light: f32) -> u8 {
    let light = light * (light + 0.012) / (light + 0.024);
    let eased = light / libm::cbrtf(1.0 + light * light * light);
    byte(if eased < 0.003_130_8 {
        12.92 * eased
    } else {
        1.055 * libm::powf(eased, 1.0 / 2.4) - 0.055
    })
}

impl Scene {
    fn pixel(&self, [x, y]: [usize; 2], depths: &Raster, quality: &Quality) -> Light {
        // No hill is narrower than a pixel, so the nearest ground around it bounds its own.
        let clear =
            0.97 * (0..9).map(|at| depths.at(x + at % 3, y + at / 3)).fold(f32::INFINITY, f32::min);
        let Quality { samples, bounces, denoises, .. } = *quality;
        let followed = if denoises { samples.div_ceil(SHARING) } else { samples };
        let (mut sum, mut trusted, mut open, count) =
            (Light::default(), Vec3::ZERO, 0.0, samples as f32);
        for sample in 0..samples {
            let mut draws = Draws::new(y * self.camera.size[0] + x, sample, samples);
            let way = self.camera.way(Vec2::new(x as f32, y as f32) + 1.2 * draws.pair() - 0.1);
            let leg = Leg::Sharp { clear, is_followed: sample < followed };
            let light = self.light(&Ray { from: self.camera.eye, way }, (bounces, leg), &mut draws);
            sum.direct += light.direct;
            sum.colour += light.colour;
            sum.ambient += light.trust * light.colour * light.ambient;
            trusted += light.trust * light.colour;
            sum.trust += light.trust;
            sum.normal += light.normal;
            sum.far += light.far;
            open += f32::from(light.far == 0.0);
        }
        if open > 0.0 {
            let way = self.camera.way(Vec2::new(x as f32, y as f32) + 0.5);
            let jitter = 0.25 + 0.5 * ((x + y) % 2) as f32;
            sum.direct +=
                open * self.air.sky(&Ray { from: self.camera.eye, way }, (CLOUD_STEPS, jitter));
        }
        Light {
            direct: sum.direct / count,
            colour: sum.colour / count,
            ambient: sum.ambient / trusted.max(Vec3::splat(1e-12)),
            trust: sum.trust,
            normal: sum.normal / count,
            far: sum.far / count,
        }
    }

    /// Red, green and blue, in rows.
    pub fn picture(
        &self,
        quality: &Quality,
        progress: &dyn Fn(f32) -> Result<()>,
    ) -> Result<Vec<[u8; 3]>> {
        let ([width, height], mut pixels) = (self.camera.size, Vec::new());
        let depths = Raster::from_fn(width + 2, height + 2, |x, y| {
            let way = self.camera.way(Vec2::new(x as f32, y as f32) - 0.5);
            self.terrain.hit(&Ray { from: self.camera.eye, way }, f32::MAX).unwrap_or(f32::INFINITY)
        });
        for top in (0..height).step_by(BAND) {
            progress(top as f32 / height as f32)?;
            let rows = BAND.min(height - top);
            let band: Vec<Light> = (0..width * rows)
                .into_par_iter()
                .with_max_len(COLUMN * rows)
                .map(|at| self.pixel([at / rows, top + at % rows], &depths, quality))
                .collect();
            pixels.extend((0..width * rows).map(|at| band[at % width * rows + at / width]));
        }
        if quality.denoises {
            denoise(&mut pixels, width);
        }
        // The eye adapts to most of the day's brightness, and to some of its colour.
        let daylight = self.air.sunlight * (0.35 + 0.65 * self.air.sun().z) + self.air.skylight;
        let gain = 1.7 * quality.exposure / daylight.lerp(Vec3::splat(daylight.y), 0.6);
        Ok(pixels
            .par_iter()
            .map(|pixel| {
                (gain * (pixel.direct + pixel.colour * pixel.ambient)).to_array().map(developed)
            })
            .collect())
    }
}
