//! How much of the sky the ground sees, from its horizon in twelve directions (Zakšek, Oštir and Kokalj 2011).

use fearless_simd::dispatch;
use landwright_core::maths::max;
use landwright_core::{Cpu, Raster};

/// The samples on each side that it reads.
pub const REACH: usize = 16;

const DIRECTIONS: usize = 12;
const DISTANCES: [f32; 5] = [1.4, 3.0, 5.5, 10.0, REACH as f32];

/// From 1 on a plain or a peak toward 0 in a shaft. The result is smaller by [`REACH`] on every side.
pub fn sky(heights_m: &Raster, cell_m: f32, cpu: Cpu) -> Raster {
    let probes = |direction: usize| {
        let (sin, cos) =
            libm::sincosf((direction as f32 + 0.25) * std::f32::consts::TAU / DIRECTIONS as f32);
        DISTANCES.map(|distance| {
            let [x, y] = [cos, sin].map(|part| (part * distance).round());
            ([x, y].map(|at| (at + REACH as f32) as usize), 1.0 / (cell_m * (x * x + y * y).sqrt()))
        })
    };
    let directions: [_; DIRECTIONS] = std::array::from_fn(probes);
    Raster::from_rows(heights_m.width - 2 * REACH, heights_m.height - 2 * REACH, |y, out| {
        let (own, mut horizons) = (&heights_m.row(y + REACH)[REACH..], vec![0.0; out.len()]);
        dispatch!(cpu.0, _ => for probes in &directions {
            horizons.fill(0.0);
            for &([column, row], per_metre) in probes {
                let others = &heights_m.row(y + row)[column..];
                for (horizon, (z, other)) in horizons.iter_mut().zip(own.iter().zip(others)) {
                    *horizon = max(*horizon, (other - z) * per_metre);
                }
            }
            for (hidden, rise) in out.iter_mut().zip(&horizons) {
                *hidden += 1.0 / (1.0 + 1.0 / (rise * rise)).sqrt();
            }
        });
        for (value, z) in out.iter_mut().zip(own) {
            *value = if z.is_nan() { f32::NAN } else { 1.0 - *value / DIRECTIONS as f32 };
        }
    })
}
