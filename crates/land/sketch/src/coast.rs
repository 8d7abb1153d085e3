//! The drawn coast: land lies within its rings, and water within a ring inside another.

use crate::show;
use landwright_core::Result;
use landwright_core::maths::{lerp, max, smoothstep};
use landwright_formats::Feature;
use landwright_geometry::line::{Pieces, between};
use landwright_terrain::Topology;
use rayon::prelude::*;

/// The slope of the shore, and the cells over which the land and the sea's floor level out.
const SHORE_SLOPE: f32 = 0.04;
const PLAIN_CELLS: f32 = 8.0;
const SHELF_CELLS: f32 = 24.0;

/// The slope of the hills behind the shore of added land.
const ISLET_SLOPE: f32 = 0.15;

/// Relief fades over this many cells toward the shore.
const FADE_CELLS: f32 = 3.0;

/// Land and sea keep at least this far from 0.
pub(crate) const FREEBOARD_M: f32 = 0.05;

pub(crate) struct Coast(Pieces);

impl Coast {
    pub fn new(rings: &[&Feature]) -> Result<Option<Self>> {
        let sides = || {
            rings.iter().enumerate().flat_map(|(ring, feature)| {
                feature.points_m.windows(2).map(move |pair| (ring, [pair[0], pair[1]]))
            })
        };
        let (owners, pieces): (Vec<usize>, _) =
            (sides().map(|(ring, _)| ring).collect(), Pieces::new(sides().map(|(_, side)| side)));
        for (ring, [from, to]) in sides() {
            if let Some((other, along)) =
                pieces.crossings([from, to]).find(|&(other, _)| owners[other] < ring)
            {
                let fault = format!(
                    "crosses the coast `{}` at {}",
                    rings[owners[other]].name,
                    show(between(from, to, along))
                );
                return Err(
                    rings[ring].refused(fault, "join them into one ring, or move them apart")
                );
            }
        }
        Ok((!rings.is_empty()).then_some(Self(pieces)))
    }

    /// Each cell's distance from the coast, which is negative at sea.
    pub fn inland_m(&self, lattice: &impl Topology) -> Vec<f32> {
        let inland = |cell: usize| {
            let point = lattice.position_m(cell);
            self.0.nearest(point).distance as f32 * if self.0.encloses(point) { 1.0 } else { -1.0 }
        };
        (0..lattice.cells()).into_par_iter().map(inland).collect()
    }
}

/// The share of the ground's own relief that shows, so far inland.
pub(crate) fn relief(inland_m: f32, cell_m: f32) -> f32 {
    smoothstep(0.0, FADE_CELLS * cell_m, inland_m)
}

/// Ground of height `z`, once it has a shore at this distance.
pub(crate) fn shaped(z: f32, inland_m: f32, cell_m: f32) -> f32 {
    let width_m = cell_m.min(240.0);
    let cells = inland_m / cell_m;
    let ramp = |length: f32| SHORE_SLOPE * width_m * cells / (1.0 + cells.abs() / length);
    let own = if inland_m > 0.0 { max(z, 0.0) } else { -max(-z, 0.0) };
    let base = ramp(if inland_m > 0.0 { PLAIN_CELLS } else { SHELF_CELLS });
    on_its_side(base + lerp(0.0, own, relief(inland_m.abs(), cell_m)), inland_m)
}

/// Ground of height `z`, once land is added to it whose shore lies at this distance.
pub(crate) fn added(z: f32, inland_m: f32, cell_m: f32) -> f32 {
    let (cells, width_m) = (inland_m / cell_m, cell_m.min(240.0));
    let own = shaped(
        ISLET_SLOPE * width_m * max(cells, 0.0) / (1.0 + cells.abs() / PLAIN_CELLS),
        inland_m,
        cell_m,
    );
    let share = smoothstep(-PLAIN_CELLS, -1.0, cells);
    if own > z && share > 0.0 { lerp(z, own, share) } else { z }
}

/// `z`, or the nearest height that is land inland and sea at sea.
pub(crate) fn on_its_side(z: f32, inland_m: f32) -> f32 {
    if inland_m > 0.0 { max(z, FREEBOARD_M) } else { -max(-z, FREEBOARD_M) }
}
