//! Lays a floor under the sea that deepens with the distance from the shore.
//!
//! The distances are exact, by the method of Felzenszwalb and Huttenlocher, "Distance transforms
//! of sampled functions" (2012).

use landwright_core::Raster;
use rayon::prelude::*;

/// Deep enough that the shore is sea at any precision that heights are stored in.
const SHORE_DEPTH_M: f64 = 0.5;

/// The floor tends to the depth of a continental shelf.
const SHELF_DEPTH_M: f64 = 150.0;

/// Where it is half that deep. This makes the slope at the shore 2%.
const HALF_DEPTH_DISTANCE_M: f64 = 7500.0;

/// Cells to the shore along a column that has none: farther than any two cells lie apart.
const FAR: u32 = 1 << 20;

pub fn lay_floor(heights: &mut Raster, is_sea: &[bool], cell_size_m: f64) {
    let width = heights.width;
    let along_columns = cells_to_ground_along_columns(heights);
    let rows = heights.values.par_chunks_mut(width).zip(is_sea.par_chunks(width));
    rows.zip(along_columns.par_chunks(width)).for_each(|((row, is_sea), along_columns)| {
        let cells = row.iter_mut().zip(is_sea).zip(squared_distances(along_columns));
        for ((height, _), squared) in cells.filter(|((_, is_sea), _)| **is_sea) {
            // The shore runs half a cell from the centre of the last cell of ground.
            let offshore_m = (squared.sqrt() - 0.5) * cell_size_m;
            let shelf_m = SHELF_DEPTH_M * offshore_m / (offshore_m + HALF_DEPTH_DISTANCE_M);
            *height = -(SHORE_DEPTH_M + shelf_m) as f32;
        }
    });
}

fn cells_to_ground_along_columns(heights: &Raster) -> Vec<u32> {
    let mut cells: Vec<u32> =
        heights.values.iter().map(|height| if height.is_nan() { FAR } else { 0 }).collect();
    for at in heights.width..cells.len() {
        cells[at] = cells[at].min(cells[at - heights.width] + 1);
    }
    for at in (0..cells.len() - heights.width).rev() {
        cells[at] = cells[at].min(cells[at + heights.width] + 1);
    }
    cells
}

/// For each x, the least (x - column)² + along_columns[column]²: the lower envelope of parabolas.
fn squared_distances(along_columns: &[u32]) -> impl Iterator<Item = f64> {
    let parabola = |column: usize, x: f64| {
        let (across, along) = (x - column as f64, f64::from(along_columns[column]));
        across * across + along * along
    };
    // Each parabola of the envelope, with the x from which it is the lowest.
    let mut envelope = vec![(0, f64::NEG_INFINITY)];
    for column in 1..along_columns.len() {
        while let Some(&(last, start)) = envelope.last() {
            let rise = parabola(column, 0.0) - parabola(last, 0.0);
            let crossing = rise / (2 * (column - last)) as f64;
            if crossing > start {
                envelope.push((column, crossing));
                break;
            }
            envelope.pop();
        }
    }
    let mut lowest = 0;
    (0..along_columns.len()).map(move |x| {
        while envelope.get(lowest + 1).is_some_and(|&(_, start)| start < x as f64) {
            lowest += 1;
        }
        parabola(envelope[lowest].0, x as f64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use landwright_core::hash;

    #[test]
    fn distances_equal_those_of_a_plain_search() {
        for seed in 0..50 {
            let along: Vec<u32> = (0..40).map(|x| (hash::derive(seed, x) % 30) as u32).collect();
            for (x, squared) in squared_distances(&along).enumerate() {
                let to = |(column, &cells): (usize, &u32)| {
                    x.abs_diff(column).pow(2) + (cells as usize).pow(2)
                };
                assert_eq!(squared, along.iter().enumerate().map(to).min().unwrap() as f64);
            }
        }
    }
}
