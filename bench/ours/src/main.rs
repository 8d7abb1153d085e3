//! Times Landwright's noise, from a portable build.

#[path = "../../workload.rs"]
mod workload;

use landwright_core::Cpu;
use landwright_noise::{Basis, Noise, Sampler};
use workload::{OCTAVES, WAVELENGTH, points, report, side};

fn sampler(basis: Basis, dimensions: usize) -> Sampler {
    Sampler::new(&Noise { dimensions, ..Noise::fbm(basis, 1, WAVELENGTH.into(), OCTAVES) }, 1.0)
}

fn main() {
    for dimensions in [2, 3] {
        let axis: Vec<f32> = (0..side(dimensions)).map(|i| i as f32 + 0.5).collect();
        let perlin = sampler(Basis::Perlin, dimensions);
        report("Perlin on a grid", dimensions, |out| {
            perlin.grid(Cpu::best(), [0.0; 4], &vec![&axis[..]; dimensions], out);
        });
        let points = points(dimensions);
        let points: Vec<&[f32]> = points.iter().map(Vec::as_slice).collect();
        for (name, basis) in [("Perlin at points", Basis::Perlin), ("Simplex", Basis::Simplex)] {
            let noise = sampler(basis, dimensions);
            report(name, dimensions, |out| noise.points(Cpu::best(), [0.0; 4], &points, out));
        }
    }
}
