//! Lays a floor under the sea that deepens with the distance from the shore.

use landwright_core::Raster;
use landwright_terrain::distance::to_marked;

/// Deep enough that the shore is sea at any precision that heights are stored in.
const SHORE_DEPTH_M: f64 = 0.5;

/// The floor tends to the depth of a continental shelf.
const SHELF_DEPTH_M: f64 = 150.0;

/// Where it is half that deep. This makes the slope at the shore 2%.
const HALF_DEPTH_DISTANCE_M: f64 = 7500.0;

pub fn lay_floor(heights: &mut Raster, is_sea: &[bool], cell_size_m: f64) {
    let is_ground: Vec<bool> = heights.values.iter().map(|height| !height.is_nan()).collect();
    let to_ground = to_marked(heights.width, heights.height, &is_ground);
    let cells = heights.values.iter_mut().zip(is_sea).zip(to_ground.values);
    for ((height, _), cells) in cells.filter(|((_, is_sea), _)| **is_sea) {
        // The shore runs half a cell from the centre of the last cell of ground, if any is left.
        let offshore_m = (f64::from(cells) - 0.5) * cell_size_m;
        let shelf_m = SHELF_DEPTH_M / (1.0 + HALF_DEPTH_DISTANCE_M / offshore_m);
        *height = -(SHORE_DEPTH_M + shelf_m) as f32;
    }
}
