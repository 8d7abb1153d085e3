//! Coast agents, which raise land from the sea one cell at a time.

use super::{Island, between, length, moved};
use crate::walk::beside;
use landwright_core::hash::Dice;
use landwright_core::maths::{max, order_key};
use landwright_core::{Point, Raster};
use landwright_terrain::{blur, distance, sea};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::f64::consts::TAU;

/// Agents shun what lies beyond this share of the way from the middle to the edge.
const HOME: f64 = 0.68;
/// How far the grain of the ground outweighs an agent's own aim.
const RAGGEDNESS: f64 = 1.1;
/// The share of the map's width over which the lowland reaches half its height.
const COASTAL_PLAIN: f32 = 0.05;

pub struct Coast<'a> {
    noise: &'a Raster,
    is_land: Vec<bool>,
}

impl<'a> Coast<'a> {
    pub fn new(noise: &'a Raster) -> Self {
        Self { noise, is_land: vec![false; noise.values.len()] }
    }

    /// Starts on the coast, and raises the cells beside its own that are nearest its attractor and
    /// furthest from its repulsor.
    pub fn raise(&mut self, life: usize, dice: &mut Dice) {
        let Raster { width, height, .. } = *self.noise;
        let (size, reach) = ([width, height].map(|side| side as f64), (life as f64).sqrt());
        let from_edge = |[x, y]: Point| x.min(y).min(size[0] - 1.0 - x).min(size[1] - 1.0 - y);
        let cell_at = |[x, y]: Point| y as usize * width + x as usize;
        let (mut start, heading) = (size.map(|side| 0.5 * side), TAU * dice.roll());
        while from_edge(start) > 2.0 && self.is_land[cell_at(start)] {
            start = moved(start, heading, 0.7);
        }
        let [attractor, repulsor] = [0; 2].map(|_| moved(start, TAU * dice.roll(), 2.0 * reach));
        let cost = |cell: usize| {
            let at = [cell % width, cell / width].map(|at| at as f64);
            let [home, near, far] = [start, attractor, repulsor].map(|to| length(between(at, to)));
            let out = length([0, 1].map(|axis| 2.0 * at[axis] / size[axis] - 1.0));
            let shunned = ((out - HOME) / (1.0 - HOME)).max(0.0);
            let grain = RAGGEDNESS * f64::from(self.noise.values[cell]);
            let cost = home + 0.4 * (near - far) + reach * (4.0 * shunned * shunned - grain);
            (from_edge(at) >= 1.0).then(|| Reverse((order_key(cost as f32), cell)))
        };
        let mut frontier = BinaryHeap::from_iter(cost(cell_at(start)));
        let mut seen = HashSet::new();
        let mut left = life;
        while left > 0
            && let Some(Reverse((_, cell))) = frontier.pop()
        {
            left -= usize::from(!std::mem::replace(&mut self.is_land[cell], true));
            frontier.extend(
                beside(cell, width, width * height)
                    .filter(|&next| seen.insert(next))
                    .filter_map(cost),
            );
        }
    }

    /// The lowland rises from the shore, and the sea deepens. Sea that land has cut off becomes land.
    pub fn into_island(self, plain_m: f32) -> Island {
        let Raster { width, height, .. } = *self.noise;
        let is_sea = sea::find(&Raster::new(
            width,
            height,
            self.is_land.iter().map(|&is| is.into()).collect(),
        ));
        let is_land: Vec<bool> = is_sea.iter().map(|is| !is).collect();
        let mut signed = distance::signed(width, height, &is_sea);
        signed.values.iter_mut().for_each(|cells| *cells = cells.max(0.5 - width as f32));
        let rounded = blur::smoothed(&signed, 0.8);
        let heights = Raster::from_fn(width, height, |x, y| {
            let side = signed.at(x, y).signum();
            let away = max(side * rounded.at(x, y), 0.05) / (COASTAL_PLAIN * width as f32);
            let grain = max(1.0 + 0.6 * side * self.noise.at(x, y), 0.2);
            side * plain_m * grain * away / (1.0 + away)
        });
        let is_shore = |&cell: &usize| {
            is_land[cell] && beside(cell, width, is_sea.len()).any(|next| is_sea[next])
        };
        let shore = (0..is_sea.len()).filter(is_shore).collect();
        let beach = Raster::filled(width, height, 0.0);
        let inland = distance::to_marked(width, height, &is_sea);
        Island { heights, beach, ridges: Vec::new(), rivers: Vec::new(), inland, shore }
    }
}
