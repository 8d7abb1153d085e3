//! Spends rays where a picture changes: few on smooth rock and sky, and several a pixel on edges.

use crate::Progress;
use glam::{Vec2, Vec3};
use landwright_core::Result;
use landwright_core::maths::byte;
use rayon::prelude::*;

/// The pixels between the first rays. Each later pass halves it.
const FIRST_GAP: usize = 4;

/// A pixel is the mean of those around it, if they differ by less light than this, and lie within so many cells.
const SMOOTH: (f32, f32) = (0.035, 2.5);

/// Pixels whose neighbours differ by more than this get more rays.
const EDGE: f32 = 0.05;
const MORE_RAYS: [Vec2; 3] = [Vec2::new(0.37, 0.1), Vec2::new(-0.27, 0.27), Vec2::new(-0.1, -0.37)];

/// A ray starts this many cells before the nearest rock that its neighbours found.
const LEAD: f32 = 3.0;

/// The rows between two reports of progress.
const BAND: usize = 64;

/// What a ray from the eye has found.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub light: Vec3,
    /// Infinite in the sky.
    pub far: f32,
}

pub struct Film<F> {
    pub size: [usize; 2],
    /// A pixel's width, one cell ahead.
    pub pixel: f32,
    /// Sends a ray through a place in the picture, which is known to meet nothing for so far.
    pub see: F,
}

impl<F: Fn(Vec2, f32) -> Seen + Sync> Film<F> {
    /// The mean of some rays so many pixels apart, if nothing can lie between them.
    fn between(&self, around: &[Seen], gap: usize) -> Option<Seen> {
        let (mut low, mut high, mut sum) = (around[0], around[0], Seen::default());
        for seen in around {
            low = Seen { light: low.light.min(seen.light), far: low.far.min(seen.far) };
            high = Seen { light: high.light.max(seen.light), far: high.far.max(seen.far) };
            sum = Seen { light: sum.light + seen.light, far: sum.far + seen.far };
        }
        let apart = high.far * self.pixel * gap as f32 + 0.25 * (high.far - low.far);
        let is_smooth = (high.light - low.light).max_element() < SMOOTH.0
            && (low.far.is_infinite() || apart < SMOOTH.1);
        let count = around.len() as f32;
        is_smooth.then_some(Seen { light: sum.light / count, far: sum.far / count })
    }

    /// The rays at half the gap. Both lattices run on to the same last column and row.
    fn refined(
        &self,
        coarse: &[Vec<Seen>],
        gap: usize,
        progress: Progress,
    ) -> Result<Vec<Vec<Seen>>> {
        let ray = |x: usize, y: usize| {
            let rows = [&coarse[y / 2], &coarse[y.div_ceil(2)]];
            let [west, east] = [x / 2, x.div_ceil(2)];
            if x.is_multiple_of(2) && y.is_multiple_of(2) {
                return rows[0][west];
            }
            let around = [rows[0][west], rows[0][east], rows[1][west], rows[1][east]];
            let at = Vec2::new(x as f32, y as f32) * (gap / 2) as f32;
            self.between(&around, gap).unwrap_or_else(|| (self.see)(at, 0.0))
        };
        rows_of([2 * coarse[0].len() - 1, 2 * coarse.len() - 1], progress, ray)
    }

    fn smoothed(&self, rays: &[Vec<Seen>], x: usize, y: usize) -> Vec3 {
        let sides = [[x + 1, y], [x.saturating_sub(1), y], [x, y + 1], [x, y.saturating_sub(1)]];
        let (own, sides) = (rays[y][x], sides.iter().map(|&[x, y]| &rays[y][x]));
        if sides.clone().all(|side| (side.light - own.light).abs().max_element() <= EDGE) {
            return own.light;
        }
        // No rock is narrower than a pixel, so the nearest around it bounds its own.
        let nearest = sides.fold(own.far, |nearest, side| nearest.min(side.far));
        let clear = if nearest.is_finite() { (nearest - LEAD).max(0.0) } else { 0.0 };
        let more = |step: &Vec2| (self.see)(Vec2::new(x as f32, y as f32) + step, clear).light;
        (own.light + MORE_RAYS.iter().map(more).sum::<Vec3>()) / (1 + MORE_RAYS.len()) as f32
    }

    /// Red, green and blue, in rows.
    pub fn expose(&self, progress: Progress) -> Result<Vec<[u8; 3]>> {
        let quarter = |number: f32| move |done: f32| progress(0.25 * (number + done));
        let first =
            |x: usize, y: usize| (self.see)(Vec2::new(x as f32, y as f32) * FIRST_GAP as f32, 0.0);
        let rays =
            rows_of(self.size.map(|side| side.div_ceil(FIRST_GAP) + 1), &quarter(0.0), first)?;
        let rays = self.refined(&rays, FIRST_GAP, &quarter(1.0))?;
        let rays = self.refined(&rays, FIRST_GAP / 2, &quarter(2.0))?;
        let pixel = |x, y| self.smoothed(&rays, x, y).to_array().map(byte);
        Ok(rows_of(self.size, &quarter(3.0), pixel)?.concat())
    }
}

fn rows_of<T: Send>(
    [width, height]: [usize; 2],
    progress: Progress,
    at: impl Fn(usize, usize) -> T + Sync,
) -> Result<Vec<Vec<T>>> {
    let mut rows = Vec::new();
    for top in (0..height).step_by(BAND) {
        progress(top as f32 / height as f32)?;
        let band = (top..height.min(top + BAND)).into_par_iter();
        rows.par_extend(band.map(|y| (0..width).map(|x| at(x, y)).collect()));
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering};

    #[test]
    fn a_disc_on_a_ramp_takes_few_rays_and_keeps_its_edge() {
        let rays = AtomicUsize::new(0);
        let outside = |at: Vec2| at.distance(Vec2::new(50.0, 30.0)) - 17.0;
        let light = |at: Vec2| if outside(at) < 0.0 { 0.9 } else { at.x / 255.0 };
        let see = |at: Vec2, _| {
            rays.fetch_add(1, Ordering::Relaxed);
            Seen { light: Vec3::splat(light(at)), far: 10.0 }
        };
        let pixels = Film { size: [101, 62], pixel: 0.001, see }.expose(&|_| Ok(())).unwrap();
        assert_eq!(pixels.len(), 101 * 62);
        for (index, pixel) in pixels.iter().enumerate() {
            let at = Vec2::new((index % 101) as f32, (index / 101) as f32);
            assert!(outside(at).abs() < 1.0 || pixel[0].abs_diff(byte(light(at))) <= 1, "{at}");
        }
        assert!(rays.into_inner() < pixels.len() / 3);
    }
}
