//! Draws rivers as smooth strokes, which stay visible where they are narrower than a pixel.

use landwright_core::maths::{max, min};
use landwright_core::{Grid, SegmentIndex};

/// Strokes are measured this many pixels beyond their edge.
pub(crate) const FRINGE: f32 = 1.5;

/// The pixels beyond a river's true width that its stroke can change.
pub const STROKE_REACH: f64 = 4.0;

/// A river's true width in pixels, but never so thin that it vanishes or that all look alike.
fn stroke_width(width_m: f32, pixel_m: f32) -> f32 {
    max(width_m / pixel_m, min(0.3 + 2.8 * (width_m / pixel_m).sqrt(), 2.6))
}

/// For each pixel of `grid`, its distance in pixels from the nearest stroke's edge, up to
/// [`FRINGE`]. It is negative inside a stroke.
pub(crate) fn distances(rivers: &SegmentIndex, grid: &Grid) -> Vec<f32> {
    let pixel_m = grid.spacing_m() as f32;
    let reach_m = |width_m| f64::from((0.5 * stroke_width(width_m, pixel_m) + FRINGE) * pixel_m);
    let mut distances = vec![FRINGE; grid.rect.area()];
    for segment in rivers.near(grid, reach_m(rivers.widest_m())) {
        for (pixel, centre_m) in
            segment.cells(grid, reach_m(max(segment.from.width_m, segment.to.width_m)))
        {
            let (along, distance_m) = segment.nearest(centre_m);
            let half_width = 0.5 * stroke_width(segment.at(along).width_m, pixel_m);
            distances[pixel] = min(distances[pixel], distance_m as f32 / pixel_m - half_width);
        }
    }
    distances
}
