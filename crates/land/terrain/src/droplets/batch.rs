//! Moves many droplets side by side: only reading and writing the ground is done one at a time.

use super::ground::Ground;
use super::{Droplets, ROUND_STEPS, RainedGround, Start, UNIT_LOAD};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4};
use landwright_core::Cpu;
use landwright_core::maths::{clamp, max, min};

pub(super) const LANES: usize = 32;

/// Steeper ground wears no faster.
const STEEPEST: f32 = 1.5;

/// The share of its water that a droplet keeps in a step uphill.
const POOLING: f32 = 0.8;

/// Adding this rounds a number under 2²² to a whole one, which is then the low bits of the sum.
const ROUNDER: f32 = 12_582_912.0;

/// The constants of one round of droplets of one age.
pub(super) struct Law {
    inertia: f32,
    filling: f32,
    /// For each step: the share of its water that is left, and the share of its excess load that settles.
    steps: [[f32; 2]; ROUND_STEPS],
}

impl Law {
    pub fn new(droplets: &Droplets, age: usize) -> Self {
        let life = droplets.life * ROUND_STEPS;
        // It dries over the last quarter of its life, and its last step drops all.
        let step = |step: usize| {
            let left = (life - 1 - age * ROUND_STEPS - step) as f32;
            [min(1.0, 4.0 * left / life as f32), max(1.0 / droplets.settling, 1.0 / (left + 1.0))]
        };
        Self {
            inertia: droplets.inertia,
            filling: droplets.filling,
            steps: std::array::from_fn(step),
        }
    }
}

pub(super) struct Batch {
    /// The node to the north-west, and the shares of the way east and south from it.
    node: [i32; LANES],
    within: [[f32; LANES]; 2],
    velocity: [[f32; LANES]; 2],
    /// What it takes up in a step on a slope of 1.
    water: [f32; LANES],
    /// A whole number.
    load: [f32; LANES],
    /// The cell that it was last in, within the data.
    cell: [i32; LANES],
}

impl Batch {
    /// Spare lanes lie outside the data, where a droplet does nothing.
    pub fn new(starts: &[Start], ground: &Ground, surface: &RainedGround) -> Self {
        let zeros = [0.0; LANES];
        let mut batch = Self {
            node: [0; LANES],
            within: [zeros; 2],
            velocity: [zeros; 2],
            water: zeros,
            load: zeros,
            cell: [0; LANES],
        };
        for (lane, &Start { cell, within }) in starts.iter().enumerate() {
            batch.node[lane] = ground.index(cell) as i32;
            (0..2).for_each(|axis| batch.within[axis][lane] = within[axis]);
            batch.water[lane] =
                UNIT_LOAD * max(0.0, surface.rain[cell[1] * surface.rect.width + cell[0]]);
        }
        batch
    }

    /// One round. Adds to `sums` what is dropped, and to `losses` each load that leaves the data.
    pub fn run(
        &mut self,
        cpu: Cpu,
        law: &Law,
        ground: &Ground,
        sums: &mut [i32],
        losses: &mut Vec<(usize, i32)>,
    ) {
        dispatch!(cpu.0, simd => for step in law.steps {
            let under = self.read(simd, ground);
            if (0..LANES).fold(false, |any, lane| any | (under[0][lane].is_nan() & (self.load[lane] > 0.0))) {
                for lane in (0..LANES).filter(|&lane| under[0][lane].is_nan()) {
                    losses.push((self.cell[lane] as usize, std::mem::take(&mut self.load[lane]) as i32));
                }
            }
            let dropped = self.advance(law, step, &under, ground.width as i32);
            for (&cell, dropped) in self.cell.iter().zip(dropped) {
                let sum = &mut sums[cell as u32 as usize];
                *sum = sum.wrapping_add(dropped);
            }
        });
    }

    /// Each part of the nodes, interpolated under each droplet.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, ground: &Ground) -> [[f32; LANES]; 4] {
        let (mut parts, width) = ([[0.0; LANES]; 4], ground.width);
        for first in (0..LANES).step_by(4) {
            let mut four = [f32x4::splat(simd, 0.0); 4];
            for (lane, value) in (first..).zip(&mut four) {
                let nodes = &ground.nodes[self.node[lane] as u32 as usize..][..width + 2];
                let node = |index: usize| f32x4::from_slice(simd, &nodes[index]);
                let (east, south) = (self.within[0][lane], self.within[1][lane]);
                let west_side = node(0) + (node(width) - node(0)) * south;
                let east_side = node(1) + (node(width + 1) - node(1)) * south;
                *value = west_side + (east_side - west_side) * east;
            }
            let [a, b, c, d] = four;
            let (low, high) = ([a.zip_low(c), b.zip_low(d)], [a.zip_high(c), b.zip_high(d)]);
            let columns = [
                low[0].zip_low(low[1]),
                low[0].zip_high(low[1]),
                high[0].zip_low(high[1]),
                high[0].zip_high(high[1]),
            ];
            for (part, column) in parts.iter_mut().zip(columns) {
                column.store_slice(&mut part[first..first + 4]);
            }
        }
        parts
    }

    /// Turns, trades soil with the cell that it is in, and moves on. Returns what each drops there.
    #[inline(always)]
    fn advance(
        &mut self,
        law: &Law,
        [wetness, settling]: [f32; 2],
        [east, south, softness, land]: &[[f32; LANES]; 4],
        width: i32,
    ) -> [i32; LANES] {
        let mut dropped = [0; LANES];
        for lane in 0..LANES {
            let is_inside = !east[lane].is_nan();
            let known = |value: f32| if is_inside { value } else { 0.0 };
            let turned =
                |velocity: f32, rise: f32| known(velocity * law.inertia - clamp(rise, -1e6, 1e6));
            let velocity = [
                turned(self.velocity[0][lane], east[lane]),
                turned(self.velocity[1][lane], south[lane]),
            ];
            let scale =
                1.0 / (velocity[0] * velocity[0] + velocity[1] * velocity[1] + 1e-20).sqrt();
            let heading = [velocity[0] * scale, velocity[1] * scale];
            let slope =
                min(max(0.0, -(east[lane] * heading[0] + south[lane] * heading[1])), STEEPEST);
            // Water that has to climb is in a hollow, which it would otherwise dig by swinging to and fro.
            self.water[lane] *= if slope > 0.0 { 1.0 } else { POOLING };
            let room = self.water[lane] * wetness * slope * known(land[lane]) * law.filling
                - self.load[lane];
            let taken = room * if room > 0.0 { softness[lane] / law.filling } else { settling };
            let rounded = min(known(taken), max(room, 0.0)) + ROUNDER;
            self.load[lane] += rounded - ROUNDER;
            dropped[lane] = (ROUNDER.to_bits() as i32).wrapping_sub(rounded.to_bits() as i32);

            let (x, y) = (self.within[0][lane], self.within[1][lane]);
            let nearest = self.node[lane] + i32::from(x >= 0.5) + if y >= 0.5 { width } else { 0 };
            self.cell[lane] = if is_inside { nearest } else { self.cell[lane] };
            let (x, y) = (x + heading[0], y + heading[1]);
            let carry = |at: f32| i32::from(at >= 1.0) - i32::from(at < 0.0);
            self.node[lane] += carry(x) + carry(y) * width;
            (self.within[0][lane], self.within[1][lane]) =
                (x - carry(x) as f32, y - carry(y) as f32);
            (self.velocity[0][lane], self.velocity[1][lane]) = (velocity[0], velocity[1]);
        }
        dropped
    }
}
