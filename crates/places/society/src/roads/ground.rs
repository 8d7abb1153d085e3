//! The ground that a road is laid out on, and the limits that it keeps to.

use crate::survey::{Samples, slopes};
use crate::{RoadKind, SurfaceKind};
use landwright_core::{Grid, Point, Raster, SegmentIndex};
use landwright_geometry::line::Pieces;

/// A bridge's deck stands this high above its river. A track or a path fords a river narrower than that.
const CLEARANCE_M: f32 = 1.6;
const WIDEST_FORD_M: f32 = 12.0;

/// A road that is narrower than this may ford.
pub(super) const NARROW_M: f32 = 4.0;

/// Whether a road of one width wades a river of another.
pub fn is_fordable(road_m: f32, river_m: f32) -> bool {
    road_m < NARROW_M && river_m < WIDEST_FORD_M
}

/// What a road must be like.
#[derive(Clone, Copy)]
pub struct Standard {
    /// The greatest rise for each metre.
    pub max_grade: f32,
    /// That of its tightest bend.
    pub radius_m: f64,
    /// That of the kind `road`.
    pub width_m: f32,
}

impl Standard {
    pub fn width_of(&self, kind: RoadKind) -> f32 {
        self.width_m
            * match kind {
                RoadKind::Highway => 1.6,
                RoadKind::Road => 1.0,
                RoadKind::Track => 0.6,
                RoadKind::Sea => 0.0,
            }
    }
}

/// Where a road meets a river.
pub struct Crossing {
    /// The piece of the road, and the share of the way along it.
    pub piece: usize,
    pub share: f64,
    pub river_m: f32,
    /// The height of the road there.
    pub height_m: f32,
    pub is_ford: bool,
}

pub struct RoadGround {
    pub grid: Grid,
    /// Of the ground or its water.
    top_m: Raster,
    slope: Raster,
    /// 1 on the sea, on a lake and outside the data, and less on a river.
    wet: Raster,
    rivers: Vec<landwright_core::Segment>,
    pieces: Pieces,
}

/// A river is given at least this width, and counts as so wet beside a lake.
const RIVER_ROOM_M: f32 = 14.0;
const RIVER_WETNESS: f32 = 0.2;

impl RoadGround {
    pub fn new(samples: &Samples) -> Self {
        let (grid, top_m) = (samples.grid, samples.top_m());
        let mut wet = Raster::filled(top_m.width, top_m.height, 0.0);
        landwright_geometry::rasterize::lines(
            &SegmentIndex::new(&samples.rivers),
            RIVER_ROOM_M,
            &grid,
            &mut wet,
        );
        for (wet, surface) in wet.values.iter_mut().zip(samples.surfaces()) {
            *wet = if surface == SurfaceKind::Land { RIVER_WETNESS * *wet } else { 1.0 };
        }
        let rivers = Vec::from_iter(samples.rivers.0.iter().flat_map(|river| river.segments()));
        let pieces =
            Pieces::new(rivers.iter().map(|part| [part.from.position_m, part.to.position_m]));
        Self { grid, slope: slopes(&top_m, grid.spacing_m()), top_m, wet, rivers, pieces }
    }

    fn place(&self, position_m: Point) -> [f64; 2] {
        let [x, y] = self.grid.lattice.index(position_m);
        [x - self.grid.rect.x as f64, y - self.grid.rect.y as f64]
    }

    pub fn height_m(&self, position_m: Point) -> f32 {
        self.top_m.bilinear(self.place(position_m))
    }

    /// The slope and the wetness.
    pub fn footing(&self, position_m: Point) -> [f32; 2] {
        let [x, y] = self.place(position_m).map(|at| (at + 0.5).floor() as i64);
        [self.slope.clamped(x, y), self.wet.clamped(x, y)]
    }

    /// Those of a line, in its order. A narrow road is one that may ford.
    pub fn crossings(&self, line: &[Point], is_narrow: bool) -> Vec<Crossing> {
        let of_piece = |(piece, ends): (usize, &[Point])| {
            let met = self.pieces.crossings([ends[0], ends[1]]);
            let (river, share) = met.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)))?;
            let water = self.rivers[river].at(0.5);
            let is_ford = is_narrow && water.width_m < WIDEST_FORD_M;
            let height_m = water.height_m + if is_ford { 0.0 } else { CLEARANCE_M };
            Some(Crossing { piece, share, river_m: water.width_m, height_m, is_ford })
        };
        line.windows(2).enumerate().filter_map(of_piece).collect()
    }
}
