//! Shows a rung on any other lattice.
//!
//! Smooth resampling alone would dam narrow channels. So each new cell starts as the lowest of the
//! rung's cells in it, which drains as the rung does, and is then moved toward the smooth value.

use crate::guard::{Guard, ROUND_REACH};
use crate::plane::Plane;
use landwright_core::maths::{max, min};
use landwright_core::{Grid, Lattice, Rect};
use std::ops::Range;

const ROUNDS: usize = 4;
const LANES: usize = 8;

/// The cells of the new lattice that [`heights`] reaches.
pub const REACH: usize = ROUNDS * ROUND_REACH;

/// The rung's cells along one axis, as one new cell sees them.
struct Footprint {
    first: i64,
    weights: Vec<f32>,
    /// Those whose centres lie in it, or else the nearest.
    inside: Range<i64>,
}

/// Where a fractional index of `to` lies on `from`, along one axis.
fn place(to: &Lattice, from: &Lattice, axis: usize, index: f64) -> f64 {
    from.index(to.position([index; 2]))[axis]
}

fn ratio(to: &Lattice, from: &Lattice) -> f64 {
    (to.spacing_m / from.spacing_m).max(1.0)
}

/// The cells of `from` that `grid` reads.
pub fn support(grid: &Grid, from: &Lattice) -> Rect {
    let reach = 2.0 * ratio(&grid.lattice, from) + 1.0;
    let span = |axis: usize, cells: Range<i64>| {
        let at = |index: i64| place(&grid.lattice, from, axis, index as f64);
        (at(cells.start) - reach).floor() as i64..(at(cells.end - 1) + reach).ceil() as i64 + 1
    };
    Rect::spanning(span(0, grid.rect.columns()), span(1, grid.rect.rows()))
}

/// Catmull-Rom's kernel, as wide as the wider of the two cells.
fn footprints(grid: &Grid, from: &Lattice) -> [Vec<Footprint>; 2] {
    let ratio = ratio(&grid.lattice, from);
    let kernel = |t: f64| match t.abs() {
        t if t < 1.0 => (1.5 * t - 2.5) * t * t + 1.0,
        t => ((2.5 - 0.5 * t) * t - 4.0) * t + 2.0,
    };
    let footprint = |axis: usize, index: i64| {
        let at = |offset: f64| place(&grid.lattice, from, axis, index as f64 + offset);
        let (centre, inside) = (at(0.0), at(-0.5).ceil() as i64..at(0.5).ceil() as i64);
        let cells = (centre - 2.0 * ratio).ceil() as i64..=(centre + 2.0 * ratio).floor() as i64;
        let weights = cells.clone().map(|cell| kernel((cell as f64 - centre) / ratio));
        let (total, nearest) = (weights.clone().sum::<f64>(), centre.round() as i64);
        Footprint {
            first: *cells.start(),
            weights: weights.map(|weight| (weight / total) as f32).collect(),
            inside: if inside.is_empty() { nearest..nearest + 1 } else { inside },
        }
    };
    [(0, grid.rect.columns()), (1, grid.rect.rows())]
        .map(|(axis, cells)| cells.map(|index| footprint(axis, index)).collect())
}

/// Folds the cells of each footprint, along columns and then along rows.
fn gather(
    plane: &Plane,
    (grid, from): (&Grid, &Lattice),
    cells: impl Fn(&Footprint) -> Range<i64>,
    (start, fold): (f32, impl Fn(f32, f32, f32) -> f32),
) -> Plane {
    let ([columns, rows], source) = (footprints(grid, from), support(grid, from));
    let weight = |print: &Footprint, cell: i64| print.weights[(cell - print.first) as usize];
    let (mut values, mut line) = (vec![0.0; grid.rect.area()], vec![0.0; source.width]);
    // Several rows lie side by side, so that the fold along them runs on vectors too.
    let mut lines = vec![[0.0; LANES]; source.width];
    for (rows, values) in rows.chunks(LANES).zip(values.chunks_mut(LANES * columns.len())) {
        for (lane, row) in rows.iter().enumerate() {
            line.fill(start);
            for y in cells(row) {
                let (weight, samples) = (weight(row, y), plane.row(&source, y));
                line.iter_mut().zip(samples).for_each(|(sum, &z)| *sum = fold(*sum, z, weight));
            }
            lines.iter_mut().zip(&line).for_each(|(lanes, &sum)| lanes[lane] = sum);
        }
        for (place, column) in columns.iter().enumerate() {
            let mut sums = [start; LANES];
            for x in cells(column) {
                let (weight, samples) = (weight(column, x), &lines[(x - source.x) as usize]);
                sums.iter_mut().zip(samples).for_each(|(sum, &z)| *sum = fold(*sum, z, weight));
            }
            values[place..]
                .iter_mut()
                .step_by(columns.len())
                .zip(sums)
                .for_each(|(to, sum)| *to = sum);
        }
    }
    Plane { rect: grid.rect, values }
}

/// `plane`, which covers the [`support`] on `from`, smoothly on `grid`.
pub fn smoothly(plane: &Plane, grid: &Grid, from: &Lattice) -> Plane {
    let cells = |print: &Footprint| print.first..print.first + print.weights.len() as i64;
    gather(plane, (grid, from), cells, (0.0, |sum, z, weight| sum + z * weight))
}

/// The least of `plane` in each cell of `grid`.
pub fn least(plane: &Plane, grid: &Grid, from: &Lattice) -> Plane {
    gather(
        plane,
        (grid, from),
        |print| print.inside.clone(),
        (f32::INFINITY, |low, z, _| min(low, z)),
    )
}

/// The greatest of `plane` in each cell of `grid`.
pub fn greatest(plane: &Plane, grid: &Grid, from: &Lattice) -> Plane {
    let fold = (f32::NEG_INFINITY, |high, z, _| max(high, z));
    gather(plane, (grid, from), |print| print.inside.clone(), fold)
}

/// Heights on `grid` that drain as `z` does.
pub fn heights(guard: Guard, z: &Plane, grid: &Grid, from: &Lattice) -> Plane {
    let target = smoothly(z, grid, from);
    if grid.spacing_m() < from.spacing_m {
        return target;
    }
    let mut lowest = least(z, grid, from);
    Guard { cell_m: grid.spacing_m() as f32, ..guard }.approach(&mut lowest, &target, ROUNDS);
    lowest
}
