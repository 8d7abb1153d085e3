//! Slot canyons. The rungs wear any gorge wide, so its rock is put back afterwards, out to the wall that was drawn.

use super::Amplification;
use landwright_core::maths::{lerp, max, min};
use landwright_core::{Grid, Raster, Segment};
use landwright_field::{Field, Resampling};
use landwright_graph::Context;
use landwright_landforms::Cells;

/// The rock is put back wholly within the first of these many root cells of a wall's top, and not at all past the second.
const CELLS: [f32; 2] = [4.0, 8.0];

/// It falls toward the slot at this slope, so that the gullies beside it still drain.
const RIM_SLOPE: f32 = 0.04;

/// The walls swell and narrow over this length, by that much.
const SCALLOPS_M: (f64, f32) = (14.0, 1.2);

impl Amplification {
    /// How far from its river a wall reaches, and the fields that [`restore_walls`] takes.
    pub(super) fn slots(&self, root: Grid, cx: &Context) -> Option<(f64, [Field; 4])> {
        let slots = self.constraints.drawing.as_ref()?.slots.as_ref()?;
        let field = |raster: &Raster, how| slots.grid.field(raster.clone().into(), how, cx);
        let [near_m, far_m] = CELLS.map(|cells| slots.reach_m + cells * root.spacing_m() as f32);
        let distance_m =
            field(&slots.distance_m.mapped(|own| min(own, 2.0 * far_m)), Resampling::Smooth);
        let rim_m = &self.height
            + field(&slots.depth_m, Resampling::Smooth)
            + (&distance_m - near_m).min(0.0) * RIM_SLOPE;
        let scallops_m =
            (cx.own_noise((self.seed, 1), SCALLOPS_M.0, 2, 0.4) + 1.0).max(0.0) * SCALLOPS_M.1;
        let fields = [
            rim_m,
            distance_m.smoothstep(far_m, near_m),
            field(&slots.slope, Resampling::Peaks),
            scallops_m,
        ];
        Some((f64::from(slots.reach_m + 3.0 * SCALLOPS_M.1), fields))
    }
}

/// Raises `ground` to the rim or to the walls of the rivers within `reach_m`, whichever is lower.
pub fn restore_walls(
    grid: &Grid,
    (rivers, reach_m): (&[Segment], f64),
    [rim_m, share, slope, scallop_m]: [&Raster; 4],
    ground: &mut Raster,
) {
    let mut top_m = rim_m.values.clone();
    for segment in rivers {
        let reach_m = reach_m + f64::from(segment.from.width_m) + grid.spacing_m();
        for (cell, centre_m) in
            segment.cells(grid, reach_m).filter(|&(cell, _)| share.values[cell] > 0.0)
        {
            let (along, distance_m) = segment.nearest(centre_m);
            let here = segment.at(along);
            let foot_m =
                max(0.5 * here.width_m + scallop_m.values[cell], 0.75 * grid.spacing_m() as f32);
            top_m[cell] = min(
                top_m[cell],
                here.height_m + slope.values[cell] * max(0.0, distance_m as f32 - foot_m),
            );
        }
    }
    for ((z, top_m), &share) in ground.values.iter_mut().zip(top_m).zip(&share.values) {
        *z = max(*z, lerp(*z, top_m, share));
    }
}
