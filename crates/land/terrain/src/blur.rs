//! Gaussian blur.

use landwright_core::{Raster, Rect};

/// The samples on each side that a blur of `sigma` cells reads.
pub fn halo(sigma: f64) -> usize {
    (3.0 * sigma).ceil() as usize
}

/// Blurs by `sigma` cells, and keeps the size.
pub fn smoothed(raster: &Raster, sigma: f64) -> Raster {
    gaussian(&raster.crop(Rect::sized(raster.width, raster.height).padded(halo(sigma))), sigma)
}

/// Blurs by `sigma` cells. The result is smaller by the [`halo`] on every side.
/// Samples outside the data stay outside, and count for nothing in their neighbours.
pub fn gaussian(input: &Raster, sigma: f64) -> Raster {
    let halo = halo(sigma);
    let bell = |tap: usize| {
        let distance = (tap as f64 - halo as f64) / sigma.max(1e-9);
        libm::exp(-0.5 * distance * distance)
    };
    let total: f64 = (0..=2 * halo).map(bell).sum();
    let weights: Vec<f32> = (0..=2 * halo).map(|tap| (bell(tap) / total) as f32).collect();
    let mut blurred = convolve(input, &weights);
    if blurred.values.iter().any(|value| value.is_nan()) {
        let known = |value: fn(f32) -> f32| {
            let sample = |x, y| if input.at(x, y).is_nan() { 0.0 } else { value(input.at(x, y)) };
            convolve(&Raster::from_fn(input.width, input.height, sample), &weights)
        };
        let (sums, shares) = (known(|value| value), known(|_| 1.0));
        for (index, value) in blurred.values.iter_mut().enumerate() {
            let (x, y) = (index % sums.width, index / sums.width);
            if value.is_nan() && !input.at(x + halo, y + halo).is_nan() {
                *value = sums.values[index] / shares.values[index];
            }
        }
    }
    blurred
}

fn convolve(input: &Raster, weights: &[f32]) -> Raster {
    let add = |sums: &mut [f32], values: &[f32], weight: f32| {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * weight);
    };
    let (width, height) = (input.width + 1 - weights.len(), input.height + 1 - weights.len());
    let along_rows = Raster::from_rows(width, input.height, |y, sums| {
        weights
            .iter()
            .enumerate()
            .for_each(|(tap, &weight)| add(sums, &input.row(y)[tap..], weight));
    });
    Raster::from_rows(width, height, |y, sums| {
        weights
            .iter()
            .enumerate()
            .for_each(|(tap, &weight)| add(sums, along_rows.row(y + tap), weight));
    })
}
