//! The ground that rivers and roads leave bare.

use landwright_core::maths::{clamp, max, min, smoothstep};
use landwright_core::{Grid, Raster, SegmentIndex};

/// Floods sweep the ground within this many widths of a river's line, up to between those heights above its water.
const BAR_WIDTHS: f32 = 1.0;
const BAR_M: [f32; 2] = [0.25, 0.55];

/// The share of each cell that is a river's bed or one of its bars.
pub fn river_beds(rivers: &SegmentIndex, grid: &Grid, height_m: &Raster) -> Raster {
    shares(rivers, grid, BAR_WIDTHS, |cell, level_m| {
        smoothstep(BAR_M[1], BAR_M[0], height_m.values[cell] - level_m)
    })
}

/// The share of each cell that is a road's surface.
pub fn road_surfaces(roads: &SegmentIndex, grid: &Grid) -> Raster {
    shares(roads, grid, 0.5, |_, _| 1.0)
}

/// The share of each cell within so many widths of a line, times what `own` makes of the cell and the line's height.
fn shares(
    lines: &SegmentIndex,
    grid: &Grid,
    widths: f32,
    own: impl Fn(usize, f32) -> f32,
) -> Raster {
    let (mut shares, cell_m) =
        (Raster::filled(grid.rect.width, grid.rect.height, 0.0), grid.spacing_m() as f32);
    for segment in lines.near(grid, (widths * lines.widest_m() + cell_m).into()) {
        for (cell, centre_m) in segment
            .cells(grid, (widths * max(segment.from.width_m, segment.to.width_m) + cell_m).into())
        {
            let (along, distance_m) = segment.nearest(centre_m);
            let here = segment.at(along);
            let half_m = widths * here.width_m;
            if distance_m as f32 > half_m + cell_m {
                continue;
            }
            let share = min(
                clamp((half_m - distance_m as f32) / cell_m + 0.5, 0.0, 1.0),
                2.0 * half_m / cell_m,
            );
            shares.values[cell] = max(shares.values[cell], share * own(cell, here.height_m));
        }
    }
    shares
}
