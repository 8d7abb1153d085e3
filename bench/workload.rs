//! The noise workload that both programs run: 8 octaves, wavelengths 512 down to 4.

use std::hint::black_box;
use std::time::Instant;

pub const OCTAVES: usize = 8;
pub const WAVELENGTH: f32 = 512.0;

/// Samples along a side: 1024² or 128³.
pub fn side(dimensions: usize) -> usize {
    if dimensions == 2 { 1024 } else { 128 }
}

/// A sample for each point. It starts on a cache line, which both programs gain from.
fn buffer(dimensions: usize) -> &'static mut [f32] {
    let length = side(dimensions).pow(dimensions as u32);
    let buffer = vec![0.0; length + 16].leak();
    let start = buffer.as_ptr().align_offset(64);
    &mut buffer[start..][..length]
}

/// The grid's positions along each axis, listed point by point as a domain warp gives them.
pub fn points(dimensions: usize) -> Vec<&'static [f32]> {
    let side = side(dimensions);
    let along = |axis: usize| {
        let stride = side.pow(axis as u32);
        let positions = buffer(dimensions);
        (0..).zip(&mut *positions).for_each(|(i, at)| *at = (i / stride % side) as f32 + 0.5);
        &*positions
    };
    (0..dimensions).map(along).collect()
}

/// Prints the best of several runs, in nanoseconds for each sample and octave.
/// The program's argument, if it has one, chooses a single workload.
pub fn report(name: &str, dimensions: usize, mut fill: impl FnMut(&mut [f32])) {
    let name = format!("{name} {dimensions}D");
    if std::env::args().nth(1).is_some_and(|chosen| chosen != name) {
        return;
    }
    let out = buffer(dimensions);
    let runs = (0..8).map(|_| {
        let start = Instant::now();
        fill(black_box(&mut *out));
        start.elapsed().as_secs_f64()
    });
    let best = runs.fold(f64::INFINITY, f64::min);
    assert!(out.iter().any(|&value| value != out[0]), "{name} made no noise");
    println!("{name}\t{}", best * 1e9 / (out.len() * OCTAVES) as f64);
}
