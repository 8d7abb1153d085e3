//! The sea: ground at or below 0 that joins the edge of the data.

use crate::Topology;
use landwright_core::Raster;

/// Marks the sea's cells. Cells join by their corners too, as water flows.
pub fn find(heights: &Raster) -> Vec<bool> {
    let (width, height, z) = (heights.width, heights.height, &heights.values);
    let mut is_sea = vec![false; z.len()];
    // Stretches of a row that touch the sea or the edge, and so are sea wherever they are low.
    let mut pending = vec![(0, 0..width), (height - 1, 0..width)];
    for y in 0..height {
        pending.extend([(y, 0..1), (y, width - 1..width)]);
        let row = heights.row(y);
        if row.iter().fold(false, |any, z| any | z.is_nan()) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a.is_nan() == b.is_nan()) {
                if run[0].is_nan() {
                    let beside = x.max(1) - 1..(x + run.len() + 1).min(width);
                    pending
                        .extend((y.max(1) - 1..(y + 2).min(height)).map(|y| (y, beside.clone())));
                }
                x += run.len();
            }
        }
    }
    while let Some((y, columns)) = pending.pop() {
        let (row, marks) = (heights.row(y), &mut is_sea[y * width..][..width]);
        let mut x = columns.start;
        while x < columns.end {
            if row[x] <= 0.0 && !marks[x] {
                let start = x - row[..x].iter().rev().take_while(|&&z| z <= 0.0).count();
                x += row[x..].iter().take_while(|&&z| z <= 0.0).count();
                marks[start..x].fill(true);
                let beside = start.max(1) - 1..(x + 1).min(width);
                let rows = [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < height);
                pending.extend(rows.map(|y| (y, beside.clone())));
            }
            x += 1;
        }
    }
    is_sea
}

/// The sea on any lattice. A region of an endless world has no edge for it to join, so there all low ground is
/// sea, as it is in a world with inland seas.
pub fn on(lattice: &impl Topology, ground: &Raster, has_sea: bool, is_anywhere: bool) -> Vec<bool> {
    if has_sea && !is_anywhere {
        lattice.sea(ground)
    } else {
        ground.values.iter().map(|&z| has_sea && z <= 0.0).collect()
    }
}

/// 1 on the sea and within `margin` cells of it, and 0 elsewhere.
pub fn surroundings(width: usize, is_sea: &[bool], margin: usize) -> Raster {
    let height = is_sea.len() / width;
    let around = |at: usize, end: usize| at.saturating_sub(margin)..(at + margin + 1).min(end);
    Raster::from_fn(width, height, |x, y| {
        let near = |y: usize| is_sea[y * width..][around(x, width)].contains(&true);
        f32::from(u8::from(around(y, height).any(near)))
    })
}
