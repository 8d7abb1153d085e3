//! Droplets that run downhill, take up soil and drop it again (after Beyer 2015).
//!
//! They run in rounds of a few steps, all over the ground that the last round left, and what they
//! move is added up in whole numbers. So their order has no effect, and their reach is bounded.

mod batch;
mod ground;

use crate::rock::Strata;
use batch::{Batch, LANES, Law};
use ground::Ground;
use landwright_core::{Cpu, Raster, Rect, Result, hash};
use rayon::prelude::*;
use std::collections::VecDeque;

/// A droplet moves one cell in a step, and this many in a round.
pub const ROUND_STEPS: usize = 8;

/// What a droplet takes up in one step on a slope of 1, in the whole numbers that are added up.
pub const UNIT_LOAD: f32 = 4096.0;

/// It rains for this many of a droplet's lives.
const LIVES: usize = 3;

/// Droplets are drawn in squares of this side, which are fixed to the lattice.
const TILE: i64 = 32;

/// More threads than this share the sums, which each take a raster.
const MOST_SUMS: usize = 8;

/// The rain and the law.
#[derive(Clone, Copy)]
pub struct Droplets {
    pub cell_m: f32,
    /// The rounds that a droplet lives.
    pub life: usize,
    /// How many start in a cell, in all.
    pub density: f32,
    /// What they would wear from an even slope of 1, if they never filled up.
    pub wear_m: f32,
    /// The steps in which one fills up, and in which it drops what it cannot carry.
    pub filling: f32,
    pub settling: f32,
    /// The share of its velocity that it keeps in a step.
    pub inertia: f32,
    /// Below this it carries nothing.
    pub sea_m: f32,
    pub seed: u64,
}

/// The cells of a lattice, with one value of each slice for each.
pub struct RainedGround<'a> {
    pub rect: Rect,
    /// Multiplies what a droplet that starts there can move.
    pub rain: &'a [f32],
    pub strata: Option<&'a Strata>,
}

/// Where a droplet starts: past the centre of a cell of the raster, by a share of the way east and south.
pub struct Start {
    pub cell: [usize; 2],
    pub within: [f32; 2],
}

impl Droplets {
    pub fn rounds(&self) -> usize {
        (LIVES + 1) * self.life - 1
    }

    /// The cells that the result depends on. Besides its steps, a round reads the gradient of the next
    /// cell, spreads what it moves, and lets that slump.
    pub fn reach(&self) -> usize {
        self.rounds() * (ROUND_STEPS + 4)
    }

    /// The depth that a whole number stands for.
    pub fn unit_m(&self) -> f32 {
        self.wear_m / (self.density * (self.life * ROUND_STEPS) as f32 * UNIT_LOAD)
    }

    /// The droplets of a round. They depend on the lattice's places alone.
    pub fn starts(&self, round: usize, rect: Rect) -> Vec<Start> {
        let mean = self.density * (TILE * TILE) as f32 / (LIVES * self.life) as f32;
        let tiles = |cells: std::ops::Range<i64>| {
            cells.start.div_euclid(TILE)..=(cells.end - 1).div_euclid(TILE)
        };
        let mut starts = Vec::new();
        for y in tiles(rect.rows()).filter(|_| round < LIVES * self.life) {
            for x in tiles(rect.columns()) {
                let seed =
                    [round as u64, x as u64, y as u64].into_iter().fold(self.seed, hash::derive);
                for index in 0..(mean + hash::unit(seed)) as u64 {
                    let bits = hash::derive(seed, index);
                    let draws = [bits as u32, (bits >> 32) as u32];
                    let cell = [
                        x * TILE - rect.x + i64::from(draws[0] >> 16) % TILE,
                        y * TILE - rect.y + i64::from(draws[1] >> 16) % TILE,
                    ];
                    if (0..rect.width as i64).contains(&cell[0])
                        && (0..rect.height as i64).contains(&cell[1])
                    {
                        let within = draws.map(|draw| f32::from(draw as u16) / 65_536.0);
                        starts.push(Start { cell: cell.map(|at| at as usize), within });
                    }
                }
            }
        }
        starts
    }

    /// Erodes `heights`. Returns the depth of soil that left the data at each cell.
    pub fn erode(
        &self,
        cpu: Cpu,
        heights: &mut Raster,
        surface: &RainedGround,
        progress: impl Fn(f32) -> Result<()>,
    ) -> Result<Raster> {
        let mut ground = Ground::new(heights);
        let parts = rayon::current_num_threads().min(MOST_SUMS);
        let mut sums = vec![vec![0i32; ground.cells()]; parts];
        let (mut lost, mut cohorts) = (vec![0i64; ground.cells()], VecDeque::<Vec<Batch>>::new());
        for round in 0..self.rounds() {
            progress(round as f32 / self.rounds() as f32)?;
            ground.survey(cpu, self, surface.strata);
            let starts = self.starts(round, surface.rect);
            cohorts.push_front(
                starts.chunks(LANES).map(|starts| Batch::new(starts, &ground, surface)).collect(),
            );
            cohorts.truncate(self.life);
            let mut shares: Vec<Vec<(usize, &mut [Batch])>> =
                (0..parts).map(|_| Vec::new()).collect();
            for (age, cohort) in cohorts.iter_mut().enumerate() {
                let length = cohort.len().div_ceil(parts).max(1);
                shares
                    .iter_mut()
                    .zip(cohort.chunks_mut(length))
                    .for_each(|(share, batches)| share.push((age, batches)));
            }
            let losses = shares.into_par_iter().zip(&mut sums).map(|(mut share, sums)| {
                let mut losses = Vec::new();
                // Batches of one number lie near each other, whatever their age.
                for index in 0..share.iter().map(|(_, batches)| batches.len()).max().unwrap_or(0) {
                    for (age, batches) in &mut share {
                        if let Some(batch) = batches.get_mut(index) {
                            batch.run(cpu, &Law::new(self, *age), &ground, sums, &mut losses);
                        }
                    }
                }
                losses
            });
            for (cell, load) in losses.flatten_iter().collect::<Vec<_>>() {
                lost[cell] += i64::from(load);
            }
            ground.settle(cpu, &mut sums, self.unit_m());
            ground.slump(cpu, self.cell_m);
        }
        *heights = ground.cropped(|cell| ground.z[cell]);
        Ok(ground.cropped(|cell| lost[cell] as f32 * self.unit_m()))
    }
}
