//! Times Landwright's noise, from a portable build.

#[path = "../../../workload.rs"]
mod workload;

use landwright_core::{Cpu, Grid};
use landwright_field::{Engine, Field};
use landwright_noise::{Basis, Noise, Sampler};
use workload::{OCTAVES, WAVELENGTH, points, report, side};

fn noise(basis: Basis, dimensions: usize) -> Noise {
    Noise { dimensions, ..Noise::fbm(basis, 1, WAVELENGTH.into(), OCTAVES) }
}

fn main() {
    // The whole engine, which allocates its own result.
    let (engine, field) = (Engine::default(), Field::noise(noise(Basis::Perlin, 2), vec![]));
    let grid = Grid::covering([side(2) as f64; 2], side(2));
    report("Perlin on a grid", 2, |out| {
        let [raster] = engine.sample([&field], &grid).expect("plain noise cannot fail");
        out[..side(2)].copy_from_slice(raster.row(0));
    });
    let solid = Sampler::new(&noise(Basis::Perlin, 3), 1.0);
    let axis: Vec<f32> = (0..side(3)).map(|index| index as f32 + 0.5).collect();
    report("Perlin on a grid", 3, |out| solid.grid(Cpu::best(), [0.0; 4], &[&axis[..]; 3], out));
    for (name, basis) in [("Perlin at points", Basis::Perlin), ("Simplex", Basis::Simplex)] {
        for dimensions in [2, 3] {
            let (sampler, points) =
                (Sampler::new(&noise(basis, dimensions), 1.0), points(dimensions));

            report(name, dimensions, |out| sampler.points(Cpu::best(), [0.0; 4], &points, out));
        }
    }
}
