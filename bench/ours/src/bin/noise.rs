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

/// Fills the volume chunk by chunk, each from its own anchor, as the engine does with tiles.
fn fill_volume(sampler: &Sampler, out: &mut [f32]) {
    const CHUNK: [usize; 3] = [32, 32, 32];
    let side = side(3);
    let axes = CHUNK.map(|count| (0..count).map(|i| i as f32).collect::<Vec<_>>());
    let mut chunk = vec![0.0; CHUNK.iter().product()];
    let starts = |axis: usize| (0..side).step_by(CHUNK[axis]);
    for (x, y, z) in
        starts(2).flat_map(|z| starts(1).flat_map(move |y| starts(0).map(move |x| (x, y, z))))
    {
        let anchor = [x as f64, y as f64, z as f64, 0.0];
        sampler.grid(Cpu::best(), anchor, &axes.each_ref().map(Vec::as_slice), &mut chunk);
        for (index, row) in chunk.chunks(CHUNK[0]).enumerate() {
            let start = ((z + index / CHUNK[1]) * side + y + index % CHUNK[1]) * side + x;
            out[start..][..CHUNK[0]].copy_from_slice(row);
        }
    }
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
    report("Perlin on a grid", 3, |out| fill_volume(&solid, out));
    for (name, basis) in [("Perlin at points", Basis::Perlin), ("Simplex", Basis::Simplex)] {
        for dimensions in [2, 3] {
            let (sampler, points) =
                (Sampler::new(&noise(basis, dimensions), 1.0), points(dimensions));
            let points: Vec<&[f32]> = points.iter().map(Vec::as_slice).collect();
            report(name, dimensions, |out| sampler.points(Cpu::best(), [0.0; 4], &points, out));
        }
    }
}
