//! Marks the samples that polygons and lines cover.

use landwright_core::maths::max;
use landwright_core::{Grid, Raster, Regions, SegmentIndex, edges};

/// 1 for each sample whose centre lies in any of the regions, and 0 for the others.
pub fn regions(regions: &Regions, grid: &Grid) -> Raster {
    let (rect, mut cover) = (grid.rect, Raster::filled(grid.rect.width, grid.rect.height, 0.0));
    // Each side notes how the winding number changes in the rows that it crosses.
    let rings =
        regions.0.iter().filter(|region| region.is_near(grid)).flat_map(|region| &region.rings);
    for ends in rings.flat_map(|ring| edges(ring)) {
        let [from, to] = ends.map(|end| grid.lattice.index(end));
        let (top, bottom, change) =
            if from[1] < to[1] { (from, to, 1.0) } else { (to, from, -1.0) };
        for y in (top[1].ceil() as i64).max(rect.y)..(bottom[1].ceil() as i64).min(rect.rows().end)
        {
            let x = top[0] + (bottom[0] - top[0]) * ((y as f64 - top[1]) / (bottom[1] - top[1]));
            let column = (x.ceil() as i64).saturating_sub(rect.x).max(0) as usize;
            if column < rect.width {
                cover.values[(y - rect.y) as usize * rect.width + column] += change;
            }
        }
    }
    for row in cover.values.chunks_mut(rect.width) {
        let mut winding = 0.0;
        for value in row {
            winding += *value;
            *value = f32::from(winding != 0.0);
        }
    }
    cover
}

/// Sets `cover` to 1 along lines of their own width or `least_width_m`, and never under a cell's.
pub fn lines(lines: &SegmentIndex, least_width_m: f32, grid: &Grid, cover: &mut Raster) {
    let reach_m =
        |width_m: f32| 0.5 * f64::from(max(width_m, least_width_m)).max(1.002 * grid.spacing_m());
    for segment in lines.near(grid, reach_m(lines.widest_m())) {
        for (cell, centre_m) in
            segment.cells(grid, reach_m(max(segment.from.width_m, segment.to.width_m)))
        {
            let (along, distance_m) = segment.nearest(centre_m);
            if distance_m <= reach_m(segment.at(along).width_m) {
                cover.values[cell] = 1.0;
            }
        }
    }
}
