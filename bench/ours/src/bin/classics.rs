//! Prints the seconds of our droplets and of plain ones, and of a Voronoi mesh and its triangulation.

#[path = "../../../../crates/land/terrain/tests/terrain/plain_droplets.rs"]
mod plain_droplets;

use landwright::{Recipe, Request, World};
use landwright_core::{Cpu, Raster, Rect};
use landwright_geometry::{Mesh, voronoi};
use landwright_terrain::droplets::{Droplets, RainedGround};
use std::hint::black_box;
use std::time::Instant;

const SIDE: usize = 1024;

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

fn main() -> landwright::Result<()> {
    let recipe = "format = 1\nworld.extent = 10240\noutputs.height = 'land'
        nodes.hills = { op = 'simplex', wavelength = 4000, amplitude = 400 }
        nodes.land = { op = 'expr', expr = 'hills + 1000' }";
    let layer = World::new(&Recipe::parse(recipe)?)?.layer("height", &Request::new().size(SIDE))?;
    let ground = Raster::new(SIDE, SIDE, layer.values);
    // The node's defaults.
    let law = Droplets {
        cell_m: 10.0,
        life: 12,
        density: 1.0,
        wear_m: 60.0,
        filling: 28.8,
        settling: 14.4,
        inertia: 0.5,
        sea_m: 0.0,
        seed: 1,
    };
    let rain = vec![1.0; SIDE * SIDE];
    let surface = RainedGround { rect: Rect::sized(SIDE, SIDE), rain: &rain, strata: None };
    let ours = seconds(|| law.erode(Cpu::best(), &mut ground.clone(), &surface, |_| Ok(())));
    let plain = seconds(|| plain_droplets::erode(&law, &mut ground.clone()));

    let extent_m = [61_440.0; 2];
    let sites = || voronoi::scatter(extent_m, 1_000_000, 1).unwrap_or_default();
    let points: Vec<_> = sites().iter().map(|&[x, y]| delaunator::Point { x, y }).collect();
    let mesh = seconds(|| Mesh::new(extent_m, sites()));
    println!("{ours} {plain} {mesh} {}", seconds(|| delaunator::triangulate(&points)));
    Ok(())
}
