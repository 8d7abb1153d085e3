//! Exact Euclidean distances on a raster, in linear time (Felzenszwalb and Huttenlocher 2012).

use landwright_core::maths::{clamp, max, min};
use landwright_core::{Grid, Paths, Raster};

/// The distance in cells to the edge of the marked ones, which is negative among them.
pub fn signed(width: usize, height: usize, marks: &[bool]) -> Raster {
    let inside = to_marked(width, height, &Vec::from_iter(marks.iter().map(|is| !is)));
    let mut cells = to_marked(width, height, marks);
    for (cells, inside) in cells.values.iter_mut().zip(inside.values) {
        *cells = if *cells > 0.0 { *cells - 0.5 } else { 0.5 - inside };
    }
    cells
}

/// As [`signed`], up to `most` cells, where some cells are `None`. No edge runs along those: each lies
/// on the side of the nearest that is known.
pub fn signed_with_gaps(width: usize, height: usize, marks: &[Option<bool>], most: f32) -> Raster {
    let [mut cells, to_others] = [true, false].map(|side| {
        to_marked(width, height, &Vec::from_iter(marks.iter().map(|&mark| mark == Some(side))))
    });
    for (cells, to_others) in cells.values.iter_mut().zip(to_others.values) {
        let [to_marks, to_others] = [*cells, to_others].map(|cells| cells.min(most + 0.5));
        *cells = if to_marks >= to_others { to_marks - 0.5 } else { 0.5 - to_others };
    }
    cells
}

/// The distance from each cell's centre to that of the nearest marked cell, in cells.
/// It is infinite if none is marked.
pub fn to_marked(width: usize, height: usize, is_marked: &[bool]) -> Raster {
    let mut vertical: Vec<f32> =
        is_marked.iter().map(|&mark| if mark { 0.0 } else { f32::INFINITY }).collect();
    for cell in width..vertical.len() {
        vertical[cell] = vertical[cell].min(vertical[cell - width] + 1.0);
    }
    for cell in (0..vertical.len() - width).rev() {
        vertical[cell] = vertical[cell].min(vertical[cell + width] + 1.0);
    }
    Raster::from_rows(width, height, |y, out| lower_envelope(&vertical[y * width..][..width], out))
}

/// Sets `out[x]` to the least of √((x − i)² + vertical[i]²).
fn lower_envelope(vertical: &[f32], out: &mut [f32]) {
    let squared = |from: usize, x: usize| {
        let (across, down) = (x as f64 - from as f64, f64::from(vertical[from]));
        across * across + down * down
    };
    // Columns that are nearest somewhere, each with the x from which it is.
    let mut nearest: Vec<(usize, f64)> = Vec::new();
    for column in (0..vertical.len()).filter(|&column| vertical[column].is_finite()) {
        let mut from = f64::NEG_INFINITY;
        while let Some(&(last, since)) = nearest.last() {
            from = (squared(column, 0) - squared(last, 0)) / (2 * (column - last)) as f64;
            if from > since {
                break;
            }
            nearest.pop();
        }
        nearest.push((column, from));
    }
    let mut current = 0;
    for (x, distance) in out.iter_mut().enumerate() {
        while nearest.get(current + 1).is_some_and(|&(_, from)| from < x as f64) {
            current += 1;
        }
        *distance = nearest
            .get(current)
            .map_or(f32::INFINITY, |&(column, _)| squared(column, x).sqrt() as f32);
    }
}

/// Metres from where `mask` is ½ or more, or from a path. A signed distance is negative within the mask.
pub fn to_mask(mask: &Raster, paths: Option<&Paths>, is_signed: bool, grid: &Grid) -> Raster {
    let (width, height, cell_m) = (mask.width, mask.height, grid.spacing_m() as f32);
    let is_inside: Vec<bool> = mask.values.iter().map(|&value| value >= 0.5).collect();
    let outside = to_marked(width, height, &is_inside);
    // A mask has no edge where its data ends.
    let is_outside = || Vec::from_iter(mask.values.iter().map(|&value| value < 0.5));
    let inside = is_signed.then(|| to_marked(width, height, &is_outside()));
    let to_paths = paths.map(|paths| to_marked(width, height, &cells_on(paths, grid)));
    let diagonal = libm::hypotf(width as f32, height as f32);
    // A mask's edge lies between two cells.
    Raster::from_fn(width, height, |x, y| {
        let to_mask = match &inside {
            Some(inside) if outside.at(x, y) == 0.0 => 0.5 - inside.at(x, y),
            _ => max(outside.at(x, y) - 0.5, 0.0),
        };
        let nearest = to_paths.as_ref().map_or(to_mask, |to_paths| min(to_mask, to_paths.at(x, y)));
        clamp(nearest, -diagonal, diagonal) * cell_m
    })
}

/// Marks the cells whose centres lie within half a cell of a path.
fn cells_on(paths: &Paths, grid: &Grid) -> Vec<bool> {
    let (mut marks, half_cell_m) = (vec![false; grid.rect.area()], 0.501 * grid.spacing_m());
    for segment in paths.0.iter().flat_map(|path| path.segments()) {
        for (cell, centre_m) in segment.cells(grid, half_cell_m) {
            marks[cell] |= segment.nearest(centre_m).1 <= half_cell_m;
        }
    }
    marks
}
