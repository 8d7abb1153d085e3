//! Times quick-noise. Build it for the native CPU.

#[path = "../../workload.rs"]
mod workload;

use quick_noise::simd::SimdSliceIterExt;
use quick_noise::{BatchNoise, Fbm, Grid, Perlin, Simplex};
use workload::{OCTAVES, WAVELENGTH, points, report, side};

macro_rules! time {
    ($name:literal, $dimensions:literal, $builder:expr) => {
        report($name, $dimensions, |out| {
            $builder.octaves(OCTAVES).frequency(1.0 / WAVELENGTH).fill(out);
        })
    };
}

fn main() {
    let (plane, volume) =
        (Grid::<2>::new(side(2), side(2)), Grid::<3>::new(side(3), side(3), side(3)));
    time!("Perlin on a grid", 2, plane.builder::<Fbm, Perlin>());
    time!("Perlin on a grid", 3, volume.builder::<Fbm, Perlin>());
    let (flat, solid) = (points(2), points(3));
    let f = |axis: usize| flat[axis].simd_iter_static();
    let s = |axis: usize| solid[axis].simd_iter_static();
    time!("Perlin at points", 2, BatchNoise::<2, Fbm, Perlin>::builder(f(0), f(1)));
    time!("Perlin at points", 3, BatchNoise::<3, Fbm, Perlin>::builder(s(0), s(1), s(2)));
    time!("Simplex", 2, BatchNoise::<2, Fbm, Simplex>::builder(f(0), f(1)));
    time!("Simplex", 3, BatchNoise::<3, Fbm, Simplex>::builder(s(0), s(1), s(2)));
}
