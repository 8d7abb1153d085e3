//! River agents, which climb from the coast toward a ridge and dig their way back.

use super::{Island, between, length, moved};
use landwright_core::hash::Dice;
use landwright_core::maths::{lerp, max, min};
use landwright_core::{Point, Raster};
use landwright_terrain::fill::above;

/// The starts that an agent tries before it gives up.
const TRIES: usize = 12;
/// No river is shorter, and none comes nearer another, in cells.
const SHORTEST: usize = 8;
const APART: f64 = 3.0;
/// A bed falls at least this much from cell to cell, and lies this share below the ground.
const LEAST_FALL_M: f32 = 0.05;
const DEPTH: f32 = 0.3;
/// From a river to the top of its valley's sides, in widths of the map.
const VALLEY_REACH: f64 = 0.025;

pub struct Valleys {
    island: Island,
    /// The ground before any was dug.
    before: Raster,
    is_taken: Vec<bool>,
    beds_m: Vec<(usize, f32)>,
}

impl Valleys {
    pub fn new(island: Island) -> Self {
        let before = island.heights.clone();
        Self { is_taken: vec![false; before.values.len()], before, island, beds_m: Vec::new() }
    }

    /// The cells from a shore toward a goal. It prefers low ground, and wanders.
    fn climb(&self, mouth: usize, goal: Point, life: usize, dice: &mut Dice) -> Vec<usize> {
        let (island, mut at) = (&self.island, self.island.point(mouth));
        let (mut cells, mut sway) = (vec![mouth], 0.0);
        for _ in 0..life {
            let [x, y] = between(at, goal);
            let aim = libm::atan2(y, x);
            let [left, right] =
                [-0.7, 0.7].map(|by| self.before.bilinear(moved(at, aim + by, 3.0)));
            let lean = f64::from((left - right) / max(left.abs() + right.abs(), 1e-3));
            // Within a right angle of its aim, it always gains on the goal, and never loops.
            sway = (0.88 * sway + dice.within(-0.45, 0.45) + 0.8 * lean).clamp(-1.1, 1.1);
            at = moved(at, aim + sway, 1.0);
            let cell = island.cell(at);
            if length([x, y]) < APART || !island.is_land(cell) || self.is_taken[cell] {
                break;
            }
            cells.extend((!cells.contains(&cell)).then_some(cell));
        }
        cells
    }

    pub fn dig(&mut self, life: usize, dice: &mut Dice) {
        let island = &self.island;
        let course = |_| {
            let mouth = island.shore[dice.below(island.shore.len())];
            let mut any_crest = || match island.ridges.get(dice.below(island.ridges.len())) {
                Some(ridge) => ridge[dice.below(ridge.len())],
                None => island.point(island.any_land(8, dice)),
            };
            let away = |goal: &Point| length(between(island.point(mouth), *goal)).to_bits();
            let goal = (0..6).map(|_| any_crest()).min_by_key(away)?;
            let mut cells = self.climb(mouth, goal, life, dice);
            // It ends where it stood highest, and cuts through no ridge to a lower place.
            let height = |&(_, &cell): &(usize, &usize)| self.before.values[cell].to_bits();
            cells.truncate(cells.iter().enumerate().max_by_key(height)?.0 + 1);
            (cells.len() >= SHORTEST && !self.is_taken[mouth]).then_some(cells)
        };
        let Some(mut cells) = (0..TRIES).find_map(course) else { return };

        let mut beds_m: Vec<f32> =
            cells.iter().map(|&cell| (1.0 - DEPTH) * self.before.values[cell]).collect();
        (1..beds_m.len()).rev().for_each(|up| beds_m[up - 1] = min(beds_m[up - 1], beds_m[up]));
        beds_m[0] = max(beds_m[0], LEAST_FALL_M);
        (1..beds_m.len())
            .for_each(|up| beds_m[up] = max(beds_m[up], above(beds_m[up - 1], LEAST_FALL_M)));
        let reach = (VALLEY_REACH * self.before.width as f64).max(APART);
        for (index, (&cell, &bed_m)) in cells.iter().zip(&beds_m).enumerate() {
            let to_source = (cells.len() - index) as f64;
            for (near, share) in
                self.island.disc(self.island.point(cell), reach.min(1.0 + 0.4 * to_source))
            {
                let side_m = lerp(bed_m, self.before.values[near], share * (2.0 - share));
                self.island.heights.values[near] = min(self.island.heights.values[near], side_m);
            }
            self.island
                .disc(self.island.point(cell), APART)
                .iter()
                .for_each(|&(near, _)| self.is_taken[near] = true);
        }
        self.beds_m.extend(cells.iter().copied().zip(beds_m));
        cells.reverse();
        self.island.rivers.push(cells);
    }

    /// The beds are laid last, since each valley's sides may have cut into one.
    pub fn into_island(mut self) -> Island {
        self.beds_m.iter().for_each(|&(cell, bed_m)| self.island.heights.values[cell] = bed_m);
        self.island
    }
}
