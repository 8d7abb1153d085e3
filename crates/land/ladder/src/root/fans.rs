//! Alluvial fans: the cones of gravel that streams heap up where they leave steep country.
//!
//! A loaded stream needs a certain slope, which is less for a larger one (Bull 1964). Where its valley is gentler
//! than that, its bed rises, and it swings from side to side over all the lower ground that it can reach.

use super::RootInputs;
use crate::plane::Plane;
use landwright_core::maths::{max, min, order_key, smoothstep};
use landwright_terrain::flow::{Drainage, Horizon, Network, STEPS};
use std::collections::BinaryHeap;

/// The slope of a fan below a square kilometre of steep country. It falls as the fourth root of the area.
const SLOPE: f32 = 0.11;

/// A catchment sheds no gravel at the first of these mean slopes, and its whole load at the second.
const SHEDDING_SLOPES: [f32; 2] = [0.12, 0.36];

/// A stream that drains fewer square kilometres builds no fan that a root can show. A river that drains more carries its load on.
const CATCHMENTS_KM2: [f32; 3] = [0.5, 25.0, 90.0];

/// A cone's flanks are this much steeper than its stream, and at least this steep.
const FLANKS: (f32, f32) = (1.15, 0.02);

/// Where the ground falls away, a cone is at most this much thicker than at its stream, and ends above a slope this steep.
const BURIED_M: f32 = 30.0;
const STEEPEST: f32 = 0.2;

/// No fan spreads further from its stream, in cells. It thins out from that share of the way, so that it ends in no step.
const MOST_CELLS: f32 = 32.0;
const TAPERING: f32 = 0.4;

/// A fan dams a valley by at most this share of the hollow that would end its river, or hold a lake.
const MOST_DAMMED: f32 = 0.9;

impl RootInputs<'_> {
    /// The surface of the fans. It is `f32::MIN` where none lies above the ground.
    pub(super) fn fans(&self, z: &Plane, drainage: &Drainage) -> Plane {
        let (cell_m, ground, width) = (self.cell_m(), &z.values, z.rect.width);
        let run_m = |cell: usize| cell_m * drainage.network.run(cell);
        // Whole numbers add up alike in any order, and so in any region.
        let mut slopes = vec![0; ground.len()];
        for (cell, receiver) in drainage.links().filter(|&(_, receiver)| !self.is_sea[receiver]) {
            slopes[cell] =
                (1024.0 * min(max(0.0, ground[cell] - ground[receiver]) / run_m(cell), 1.0)) as i64;
        }
        let [slopes, cells] = [slopes, vec![1024; ground.len()]]
            .map(|own| Horizon::accumulate(self.horizon, drainage, own));

        let (mut beds_m, mut fans_m) = (ground.clone(), Plane::filled(z.rect, f32::MIN));
        let (mut cones, mut queue) = (vec![(0, 0.0); ground.len()], BinaryHeap::new());
        for (cell, receiver) in drainage.links().rev() {
            let km2 = cells[cell] as f32 / 1024.0 * cell_m * cell_m / 1e6;
            if km2 < CATCHMENTS_KM2[0] || self.is_held(cell) {
                continue;
            }
            let load = smoothstep(
                SHEDDING_SLOPES[0],
                SHEDDING_SLOPES[1],
                slopes[cell] as f32 / cells[cell] as f32,
            ) * smoothstep(CATCHMENTS_KM2[2], CATCHMENTS_KM2[1], km2);
            let slope = self.fans * SLOPE * load / km2.sqrt().sqrt();
            let below_m = if self.is_sea[receiver] { 0.0 } else { beds_m[receiver] };
            if below_m + slope * run_m(cell) > ground[cell] {
                beds_m[cell] = below_m + slope * run_m(cell);
                (fans_m.values[cell], cones[cell]) =
                    (beds_m[cell], (cell, max(FLANKS.0 * slope, FLANKS.1)));
                queue.push((order_key(beds_m[cell]), cell));
            }
        }
        while let Some((key, cell)) = queue.pop() {
            if key != order_key(fans_m.values[cell]) {
                continue;
            }
            let (apex, slope) = cones[cell];
            for (east, south) in STEPS {
                let at =
                    [(cell % width) as i64 + east as i64, (cell / width) as i64 + south as i64];
                let Some(next) = z.index([z.rect.x + at[0], z.rect.y + at[1]]) else { continue };
                let [x, y] = [at[0] - (apex % width) as i64, at[1] - (apex / width) as i64];
                let cells = ((x * x + y * y) as f32).sqrt();
                let deepest_m = beds_m[apex] - ground[apex] + BURIED_M - FLANKS.1 * cell_m * cells;
                let deepest_m = deepest_m * smoothstep(MOST_CELLS, TAPERING * MOST_CELLS, cells);
                let cone_m = min(beds_m[apex] - slope * cell_m * cells, ground[next] + deepest_m);
                let is_open = cells < MOST_CELLS && !self.is_sea[next] && !self.is_held(next);
                let is_gentle = fans_m.values[cell] - cone_m < STEEPEST * cell_m;
                if is_open && is_gentle && cone_m > ground[next] && cone_m > fans_m.values[next] {
                    (fans_m.values[next], cones[next]) = (cone_m, cones[cell]);
                    queue.push((order_key(cone_m), next));
                }
            }
        }
        self.breach(&mut fans_m.values, ground, drainage);
        fans_m
    }

    /// Each stream keeps its way open through the fans of others.
    fn breach(&self, fans_m: &mut [f32], ground: &[f32], drainage: &Drainage) {
        // The lowest water that must pass each cell.
        let mut levels_m = Vec::from_iter(fans_m.iter().zip(ground).map(|(&fan, &z)| max(fan, z)));
        for (cell, receiver) in drainage.links() {
            levels_m[receiver] = min(levels_m[receiver], max(levels_m[cell], ground[receiver]));
            let top_m = levels_m[receiver] + MOST_DAMMED * self.deepest_hollow_m;
            fans_m[receiver] = min(fans_m[receiver], top_m);
        }
    }
}
