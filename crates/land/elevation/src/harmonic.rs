//! Fills voids with the surface on which each cell is the mean of its four neighbours.
//!
//! Such a surface has no pit or peak of its own. It is found by multigrid over the void's cells
//! alone, merging them two by two: Braess, "Towards algebraic multigrid for elliptic problems of
//! second order" (1995).

use landwright_core::{Raster, maths};
use rayon::prelude::*;

/// A correction that is flat across merged cells falls short by nearly half. Past 2 it diverges.
const OVERCORRECTION: f64 = 1.8;

/// Cycles stop once no cell moves by this part of the rim's relief.
const TOLERANCE: f64 = 1e-5;

/// A backstop: even the largest voids settle in far fewer.
const MOST_CYCLES: usize = 60;

/// West, east, north and south.
const STEPS: [[i32; 2]; 4] = [[-1, 0], [1, 0], [0, -1], [0, 1]];

/// Fills each void, given as ascending indices that avoid the edge. Gives the number of cells.
pub fn fill(heights: &mut Raster, voids: &[Vec<u32>]) -> usize {
    let surfaces: Vec<Vec<f32>> = voids.par_iter().map(|void| surface(heights, void)).collect();
    for (&cell, &height) in voids.iter().flatten().zip(surfaces.iter().flatten()) {
        heights.values[cell as usize] = height;
    }
    voids.iter().map(Vec::len).sum()
}

fn surface(heights: &Raster, void: &[u32]) -> Vec<f32> {
    let width = heights.width;
    let rim_of = |&cell: &u32| {
        let cell = cell as usize;
        let neighbours = [cell - 1, cell + 1, cell - width, cell + width];
        neighbours.into_iter().map(|at| heights.values[at]).filter(|height| !height.is_nan())
    };
    let (low, high) = void
        .iter()
        .flat_map(rim_of)
        .fold((f32::MAX, f32::MIN), |(low, high), x| (maths::min(low, x), maths::max(high, x)));
    // Heights are counted from the lowest on the rim, so that a level rim gives an exact level.
    let above_low = |height: f32| f64::from(height) - f64::from(low);
    let sources: Vec<f64> = void.iter().map(|cell| rim_of(cell).map(above_low).sum()).collect();
    let cells = void.iter().map(|&cell| [cell as usize / width, cell as usize % width]);
    let level = Level::finest(cells.map(|position| position.map(|at| at as i32)).collect());

    let mut solution = vec![0.0; void.len()];
    for _ in 0..MOST_CYCLES {
        let before = solution.clone();
        level.cycle(&mut solution, &sources);
        let is_still = |(new, old): (&f64, f64)| (new - old).abs() <= TOLERANCE * above_low(high);
        if solution.iter().zip(before).all(is_still) {
            break;
        }
    }
    solution.iter().map(|rise| maths::clamp((f64::from(low) + rise) as f32, low, high)).collect()
}

/// One cell's equation: `diagonal * own value - sum of weight * neighbour's value = source`.
#[derive(Clone, Copy, Default)]
struct Equation {
    diagonal: f32,
    /// In the order of [`STEPS`]. A missing neighbour has a weight of 0.
    neighbours: [u32; 4],
    weights: [f32; 4],
}

impl Equation {
    #[inline]
    fn pull(&self, values: &[f64]) -> f64 {
        let term =
            |side: usize| f64::from(self.weights[side]) * values[self.neighbours[side] as usize];
        (term(2) + term(3)) + (term(0) + term(1))
    }
}

struct Level {
    equations: Vec<Equation>,
    /// The next level, and the index in it of each cell of this one.
    coarser: Option<(Box<Level>, Vec<u32>)>,
}

/// A row and a column, so that positions sort as cell indices do.
type Position = [i32; 2];

impl Level {
    fn finest(cells: Vec<Position>) -> Self {
        let mut equations = vec![Equation { diagonal: 4.0, ..Equation::default() }; cells.len()];
        for (side, [east, south]) in STEPS.into_iter().enumerate() {
            // The neighbours on one side ascend as the cells do, so one pass finds them all.
            let mut candidates = cells.iter().zip(0..).peekable();
            for (equation, [row, column]) in equations.iter_mut().zip(&cells) {
                let wanted = [row + south, column + east];
                while candidates.next_if(|(cell, _)| **cell < wanted).is_some() {}
                if let Some((_, index)) = candidates.next_if(|(cell, _)| **cell == wanted) {
                    (equation.neighbours[side], equation.weights[side]) = (index, 1.0);
                }
            }
        }
        // Counted from the void's own corner, a small void merges into one cell in few levels.
        let west = cells.iter().map(|[_, column]| *column).min().unwrap_or(0);
        let north = cells.first().map_or(0, |[row, _]| *row);
        Self::new(equations, cells.iter().map(|[y, x]| [y - north, x - west]).collect())
    }

    /// Adds the coarser levels. A merged cell's equation is the sum of those of its parts.
    fn new(equations: Vec<Equation>, cells: Vec<Position>) -> Self {
        if cells.len() == 1 {
            return Self { equations, coarser: None };
        }
        let halved = || cells.iter().map(|cell| cell.map(|at| at / 2));
        let mut merged_cells: Vec<Position> = halved().collect();
        merged_cells.sort();
        merged_cells.dedup();
        let parents: Vec<u32> = halved()
            .map(|cell| merged_cells.partition_point(|other| *other < cell) as u32)
            .collect();

        let mut merged = vec![Equation::default(); merged_cells.len()];
        for (part, &parent) in equations.iter().zip(&parents) {
            let sum = &mut merged[parent as usize];
            sum.diagonal += part.diagonal;
            for side in (0..4).filter(|&side| part.weights[side] > 0.0) {
                let neighbour = parents[part.neighbours[side] as usize];
                if neighbour == parent {
                    sum.diagonal -= part.weights[side];
                } else {
                    sum.neighbours[side] = neighbour;
                    sum.weights[side] += part.weights[side];
                }
            }
        }
        Self { equations, coarser: Some((Box::new(Self::new(merged, merged_cells)), parents)) }
    }

    /// One W-cycle, between a forward and a backward Gauss-Seidel sweep.
    fn cycle(&self, values: &mut [f64], sources: &[f64]) {
        let relax = |values: &mut [f64], cell: usize| {
            let equation = &self.equations[cell];
            values[cell] = (sources[cell] + equation.pull(values)) / f64::from(equation.diagonal);
        };
        (0..values.len()).for_each(|cell| relax(values, cell));
        let Some((coarser, parents)) = &self.coarser else { return };

        let mut residuals = vec![0.0; coarser.equations.len()];
        for (cell, equation) in self.equations.iter().enumerate() {
            let excess = f64::from(equation.diagonal) * values[cell] - equation.pull(values);
            residuals[parents[cell] as usize] += sources[cell] - excess;
        }
        let mut corrections = vec![0.0; residuals.len()];
        coarser.cycle(&mut corrections, &residuals);
        coarser.cycle(&mut corrections, &residuals);
        for (value, &parent) in values.iter_mut().zip(parents) {
            *value += OVERCORRECTION * corrections[parent as usize];
        }
        (0..values.len()).rev().for_each(|cell| relax(values, cell));
    }
}
