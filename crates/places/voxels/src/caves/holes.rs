//! Where caves open to the sky, for an engine's terrain.

use super::Cave;
use crate::Volume;
use crate::forms::Form;
use glam::Vec3;
use landwright_core::Raster;

impl Volume {
    /// 1 in each column where a cave breaks through the height map, and 0 elsewhere.
    pub fn holes(&self) -> Raster {
        let mut holes = Raster::filled(self.ground.width, self.ground.height, 0.0);
        for passage in self.caves.iter().flat_map(Cave::passages) {
            let [low, high] = passage.bounds(0.0);
            let [columns, rows] = [0, 1].map(|axis| {
                low[axis] as usize..(high[axis] as usize + 2).min(self.tree.size[axis])
            });
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                // On a cliff, one cell of the height map spans many layers.
                let around = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|[east, south]| {
                    0.5 * (self.ground.at(x, y)
                        + self.ground.clamped(x as i64 + east, y as i64 + south))
                });
                let [from, to] = [f32::min, f32::max]
                    .map(|pick| around.into_iter().fold(self.ground.at(x, y), pick));
                let mut heights =
                    (0..=(to - from).ceil() as usize).map(|step| to.min(from + step as f32));
                if heights.any(|z| passage.depth(Vec3::new(x as f32, y as f32, z), 0.0) > 0.25) {
                    holes.values[y * holes.width + x] = 1.0;
                }
            }
        }
        holes
    }
}
