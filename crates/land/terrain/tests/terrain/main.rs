//! Terrain algorithms against plain versions and known answers.

mod automaton;
mod diamond_square;
mod erosion;
mod filters;
mod flow;
mod glaciers;
mod lakes;
mod lattices;
mod meanders;
mod mouths;
mod plain_droplets;
mod rivers;
mod spits;
mod stream_power;
mod wind_and_waves;

use landwright_core::{Grid, Raster, hash};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Independent heights in 0 to 1.
fn white(seed: u64, width: usize, height: usize) -> Raster {
    Raster::from_fn(width, height, |x, y| hash::unit(hash::derive(seed, (y * width + x) as u64)))
}

fn neighbours(raster: &Raster, cell: usize) -> impl Iterator<Item = usize> + use<> {
    let (width, height) = (raster.width, raster.height);
    let (x, y) = (cell % width, cell / width);
    let rows = y.saturating_sub(1)..(y + 2).min(height);
    let block = rows
        .flat_map(move |y| (x.saturating_sub(1)..(x + 2).min(width)).map(move |x| y * width + x));
    block.filter(move |&other| other != cell)
}

/// Whether water can leave here: on the edge, or beside what lies outside.
fn is_rim(raster: &Raster, cell: usize) -> bool {
    neighbours(raster, cell).filter(|&other| !raster.values[other].is_nan()).count() < 8
}

fn grid_of(raster: &Raster, cell_m: f64) -> Grid {
    Grid::covering([raster.width, raster.height].map(|side| side as f64 * cell_m), raster.width)
}
