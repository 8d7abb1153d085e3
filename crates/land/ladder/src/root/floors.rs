//! Floors a root's large valleys and its shallows with sediment.
//!
//! The rock sinks around each large river, and sediment fills the room up to the river's old level.
//! So the plain's edge is a contour of the rock, with bays and spurs, and not a ribbon.

use super::apron::Apron;
use super::{HIGHEST_M, RootInputs};
use crate::planar::Planar;
use crate::plane::{Plane, each_value};
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
use landwright_terrain::distance::signed_with_gaps;
use landwright_terrain::flow::{Drainage, Network};

/// The depth of sediment under a river that drains 1 km². It grows as the fourth root of the area.
const DEPTH_M: f32 = 6.0;

/// The sinking fades over this distance up the slopes.
const SINKING_M: f32 = 2500.0;

/// The plain rises at about this slope along a stream that drains 1 km², and less along larger ones.
const PLAIN_SLOPE: f32 = 0.03;

/// The sea's floor falls at this slope from a beach, for at most this far.
const SHELF_SLOPE: f32 = 0.012;
const SHELF_M: f32 = 4000.0;

/// Past its edge, a fan falls at this slope.
const FAN_EDGE: f32 = 0.05;

/// The shore is felt this many cells away.
const SHORE_CELLS: f32 = 16.0;

/// The planes of [`LandPlanes`](crate::Land) that describe the sediment.
pub struct Floors {
    pub rock_m: Plane,
    pub plain_m: Plane,
    pub terrace_m: Plane,
    pub inland_m: Plane,
}

impl RootInputs<'_> {
    /// Lowers `z` to the rock or the plain. It holds so much of the gravel of fans already.
    pub(super) fn lay_floors(
        &self,
        z: &mut Plane,
        drainage: &Drainage,
        (area, gravel_m): (&Plane, &Plane),
        apron: &Apron,
    ) -> Floors {
        let (rect, cell_m, inland_m) = (z.rect, self.cell_m(), self.inland());
        let rivers =
            each_value([area], |[cells]| cells * cell_m * cell_m / self.catchment_m2 as f32);
        let mut plain_m = self.shelf(z, &inland_m);
        let (mut sunk_m, mut river_m) = (Plane::filled(rect, 0.0), plain_m.clone());
        for (cell, receiver) in drainage.links().rev() {
            let (here, run_m) = (z.values[cell], cell_m * drainage.network.run(cell));
            let length_km = area.values[cell].sqrt() * cell_m / 1000.0;
            let is_river = smoothstep(0.4, 1.0, rivers.values[cell].sqrt());
            let depth_m =
                self.ground.valley_floors.values[cell] * DEPTH_M * min(length_km, 45.0).sqrt();
            let carried_m = sunk_m.values[receiver] * SINKING_M / (SINKING_M + run_m);
            sunk_m.values[cell] = max(depth_m * is_river, carried_m);
            let (below_m, base_m) = match self.is_sea[receiver] {
                true => (0.0, 0.0),
                false if z.values[receiver].is_nan() => (here, here),
                false => (plain_m.values[receiver], river_m.values[receiver]),
            };
            let slope = PLAIN_SLOPE * min(1.0, 240.0 / cell_m) / (0.6 + length_km);
            plain_m.values[cell] = lerp(min(here, below_m + slope * run_m), here, is_river);
            river_m.values[cell] = lerp(base_m, here, is_river);
        }
        // What was carried along lines of flow would show them as streaks.
        let smooth = |plane: &Plane| apron.spread(plane, 0.0).blurred(1).crop(rect);
        let planes = [&plain_m, &river_m, &self.ground.valley_floors];
        let terrace_m = smooth(&each_value(planes, |[plain, river, floors]| {
            (plain - river) * min(4.0 * floors, 1.0)
        }));
        let planes = [&plain_m, &smooth(&plain_m), &rivers, &inland_m, z];
        let plain_m = each_value(planes, |[own, smooth, rivers, inland, z]| {
            let above_sea = max(smooth, min(0.5 * own, min(own, 0.5)));
            if rivers >= 1.0 || inland < 0.0 { own } else { min(above_sea, z) }
        });
        let rock_m =
            each_value([z, &sunk_m, &smooth(&sunk_m)], |[z, own, smooth]| z - max(own, smooth));
        let (mut rock_m, mut plain_m) = (rock_m, plain_m);
        if self.fans > 0.0 {
            // Beside a fan, its surface runs on under the rock.
            let top_m =
                each_value([z, gravel_m], |[z, gravel]| if gravel > 0.0 { z } else { -HIGHEST_M });
            let beside_m =
                apron.spread(&top_m, 0.0).filtered(|[a, b, c]| b.max(a.max(c))).crop(rect);
            plain_m = each_value([&plain_m, &top_m, &beside_m, z], |[plain, top, beside, z]| {
                max(plain, if top == z { z } else { min(beside, z - 1.0) - FAN_EDGE * cell_m })
            });
            rock_m = each_value([&rock_m, gravel_m], |[rock, gravel]| rock - gravel);
        }
        *z = each_value([&rock_m, &plain_m], |[rock, plain]| max(rock, plain));
        self.tilt(&mut z.values, drainage);
        Floors { rock_m, plain_m, terrace_m, inland_m }
    }

    /// `z` on land. At sea, the sand that fills the shallows and thins out toward open water.
    fn shelf(&self, z: &Plane, inland_m: &Plane) -> Plane {
        let widest_m = clamp(SHELF_M, 3.0 * self.cell_m(), SHORE_CELLS * self.cell_m());
        each_value([z, inland_m, &self.ground.valley_floors], |[z, inland, floors]| {
            let width_m = widest_m * clamp(0.5 * floors, 0.01, 1.0);
            let sand = lerp(
                SHELF_SLOPE * max(inland, -SHELF_M),
                z - 1.0,
                smoothstep(0.0, width_m, -inland),
            );
            if inland < 0.0 { sand } else { z }
        })
    }

    /// The distance inland from the shore, which is negative at sea.
    fn inland(&self) -> Plane {
        let rect = self.grid.rect;
        if !self.is_sea.contains(&true) {
            return Plane::filled(rect, HIGHEST_M);
        }
        let known = |(&is_sea, z): (&bool, &f32)| (!z.is_nan()).then_some(is_sea);
        let is_sea = Vec::from_iter(self.is_sea.iter().zip(&self.height_m.values).map(known));
        let values = signed_with_gaps(rect.width, rect.height, &is_sea, f32::INFINITY).values;
        each_value([&Plane { rect, values }], |[cells]| {
            if cells > SHORE_CELLS { HIGHEST_M } else { max(cells, -SHORE_CELLS) * self.cell_m() }
        })
    }
}
