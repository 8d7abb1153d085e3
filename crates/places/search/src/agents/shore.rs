//! Agents that level the lowland: smoothing agents, and beach agents.

use super::{Island, moved};
use landwright_core::hash::Dice;
use landwright_core::maths::{lerp, max, min, smoothstep};
use std::f64::consts::TAU;

/// A smoothing agent goes back to its start after this many steps.
const OUTING: usize = 64;
/// How far inland a beach agent levels, in widths of the map.
const BEACH_REACH: f64 = 0.02;
/// A beach's rise for each cell from the sea, in metres.
const BEACH_RISE_M: f32 = 1.0;

impl Island {
    /// The likelier, the further it lies from the sea, if there is more than one try.
    pub(super) fn any_land(&self, tries: usize, dice: &mut Dice) -> usize {
        let draws =
            std::iter::repeat_with(|| dice.below(self.inland.values.len())).take(200 * tries);
        let inland = |cell: &usize| self.inland.values[*cell].to_bits();
        draws
            .filter(|&cell| self.is_land(cell))
            .take(tries)
            .max_by_key(inland)
            .unwrap_or(self.shore[0])
    }

    /// Wanders, and gives each cell the mean height of the land around it.
    pub(super) fn smooth(&mut self, life: usize, dice: &mut Dice) {
        let start = self.point(self.any_land(1, dice));
        let mut at = start;
        for step in 0..life {
            at = if step % OUTING == 0 { start } else { moved(at, TAU * dice.roll(), 1.5) };
            let (cell, around) = (self.cell(at), self.disc(self.point(self.cell(at)), 2.3));
            if self.is_land(cell) {
                let sum: f32 = around.iter().map(|&(cell, _)| self.heights.values[cell]).sum();
                self.heights.values[cell] = sum / around.len() as f32;
            }
        }
    }

    /// Walks along the shore, and levels the land behind it.
    pub(super) fn lay_beach(&mut self, life: usize, dice: &mut Dice) {
        let mut trail = vec![self.shore[dice.below(self.shore.len())]];
        let mut is_seen = vec![false; self.inland.values.len()];
        let reach = (BEACH_REACH * self.heights.width as f64).max(2.0);
        for _ in 0..life {
            let Some(cell) = std::iter::from_fn(|| trail.pop()).find(|&cell| !is_seen[cell]) else {
                return;
            };
            is_seen[cell] = true;
            for (cell, share) in self.disc(self.point(cell), reach) {
                let (weight, before) = (smoothstep(1.0, 0.3, share), self.beach.values[cell]);
                let height_m = self.heights.values[cell];
                let level_m = BEACH_RISE_M * self.inland.values[cell];
                // Only the part of the weight that an earlier step has not applied.
                let more = max(weight - before, 0.0) / max(1.0 - before, 1e-6);
                self.heights.values[cell] = lerp(height_m, min(level_m, height_m), more);
                self.beach.values[cell] = max(before, weight);
            }
            let near = self.disc(self.point(cell), 1.5).into_iter().map(|(cell, _)| cell);
            trail.extend(near.filter(|cell| self.shore.binary_search(cell).is_ok()));
        }
    }
}
