//! Finds the land that lies below 0 where the sea does not reach it.
//!
//! A rung knows the sea by height alone, and leaves it as it is. So around such land the ladder is
//! climbed once more as if there were no sea, and the two results fade into each other on the higher
//! ground between, where they hardly differ.

use super::Blend;
use crate::plane::Plane;
use landwright_core::maths::smoothstep;
use landwright_core::{Grid, Raster};
use landwright_terrain::distance::to_marked;

/// The fade starts and ends this many root cells from the low ground.
const FADE_CELLS: [f32; 2] = [4.0, 8.0];

/// Where the sea is near, it starts and ends at these shares of the way to that.
const FADE_SHARES: [f32; 2] = [0.3, 0.7];

/// Where the world without a sea counts. `None` if there is no dry land below 0.
pub(super) fn find(grid: Grid, z: &Plane, is_sea: &[bool]) -> Option<Blend> {
    let is_low = Vec::from_iter(z.values.iter().zip(is_sea).map(|(&z, &sea)| z <= 0.0 && !sea));
    if !is_low.contains(&true) {
        return None;
    }
    let (width, height) = (grid.rect.width, grid.rect.height);
    let [to_low, to_sea] = [&is_low, is_sea].map(|marks| to_marked(width, height, marks));
    let share = Raster::from_fn(width, height, |x, y| {
        let (cells, to_sea) = (to_low.at(x, y), to_sea.at(x, y));
        smoothstep(FADE_CELLS[1], FADE_CELLS[0], cells)
            * smoothstep(FADE_SHARES[1], FADE_SHARES[0], cells / (cells + to_sea))
    });
    Some(Blend::new(grid, share))
}
