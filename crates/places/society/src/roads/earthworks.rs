//! Levels the ground under roads, at any size.

use crate::{RoadKind, Stretch};
use landwright_core::maths::{clamp, lerp, max, smoothstep};
use landwright_core::{Grid, Raster, Segment, SegmentIndex};

/// The rise of a cutting or a bank for each metre, and how far from the road either may reach.
const BATTER: f32 = 0.7;
const REACH_M: f32 = 60.0;

/// Roads show in full on cells up to the first width, and not at all past the second.
const CELLS_M: [f32; 2] = [10.0, 40.0];

pub struct Earthworks(SegmentIndex);

impl Earthworks {
    pub fn new(stretches: &[Stretch]) -> Self {
        let pairs = stretches
            .iter()
            .filter(|stretch| stretch.kind != RoadKind::Sea)
            .flat_map(|stretch| stretch.vertices.windows(2));
        Self(SegmentIndex::of_segments(
            pairs.map(|pair| Segment { from: pair[0], to: pair[1] }).collect(),
        ))
    }

    /// The nearest road decides. Ground under water is left to a bridge.
    pub fn graded(&self, grid: &Grid, ground: &Raster, water_m: &Raster) -> Raster {
        let share = smoothstep(CELLS_M[1], CELLS_M[0], grid.spacing_m() as f32);
        let mut graded = ground.clone();
        let mut nearest_m = vec![REACH_M; ground.values.len()];
        for segment in self.0.near(grid, REACH_M.into()).filter(|_| share > 0.0) {
            for (cell, centre_m) in
                segment.cells(grid, REACH_M.into()).filter(|&(cell, _)| water_m.values[cell] <= 0.0)
            {
                let (along, distance_m) = segment.nearest(centre_m);
                let (road, distance_m, z) =
                    (segment.at(along), distance_m as f32, ground.values[cell]);
                if distance_m < nearest_m[cell] {
                    let play_m = BATTER * max(0.0, distance_m - 0.5 * road.width_m);
                    let levelled = clamp(z, road.height_m - play_m, road.height_m + play_m);
                    nearest_m[cell] = distance_m;
                    graded.values[cell] =
                        lerp(z, levelled, share * smoothstep(REACH_M, 0.5 * REACH_M, distance_m));
                }
            }
        }
        graded
    }
}
