//! Prints the most memory, in bytes a cell, that drainage of a square RAW float32 file takes.

use landwright_core::{Cpu, Grid, Raster};
use landwright_terrain::flow::Routing;
use landwright_terrain::{Topology, sea};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() -> std::io::Result<()> {
    let bytes = std::fs::read(std::env::args().nth(1).unwrap_or_default())?;
    let values: Vec<f32> =
        bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)).collect();
    drop(bytes);
    let side = values.len().isqrt();
    let heights = Raster::new(side, side, values);
    MEMORY.reset_peak_usage();
    let is_sea = sea::find(&heights);
    let routing = Routing { sea: Some(&is_sea), ..Routing::default() };
    let grid = Grid::covering([30.0 * side as f64; 2], side);
    let area = grid.drained_m2(&grid.route(Cpu::best(), &heights, &routing));
    println!("{}", MEMORY.peak_usage() as f64 / area.len() as f64);
    Ok(())
}
