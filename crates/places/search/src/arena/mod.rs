//! Maps for strategy games that are fair without being symmetric (Togelius, Preuss and Yannakakis 2010).
//!
//! Genes place Gaussian hills and ponds, and give bases and resources in polar coordinates.
//! A resource's radius is the length of the walk from its base, so most maps start out nearly fair.

mod fairness;
pub mod world;

pub use fairness::{LEAST_ASYMMETRY, OBJECTIVES};

use crate::SampledInputs;
use crate::nsga::Score;
use crate::walk::{Floor, STEP, UNREACHED, slopes};
use landwright_core::{Raster, Result};
use landwright_field::{Field, Unary};
use std::f64::consts::TAU;

/// Sites stand this far apart, and a base has as much open ground around it, in widths of the map.
const YARD: f64 = 0.04;
const HILL_GENES: usize = 6;
/// The plain's height, in heights of the highest hill. Ponds lie below 0.
const PLAIN: f32 = 0.12;
/// A hill's gene for height makes a pond below this.
const POND_SHARE: f64 = 0.2;

/// What the hills stand on: positions from −1 to 1, bent by noise, and two noises of about ±1.
pub struct Ground<'a> {
    pub position: [&'a Field; 2],
    pub crags: &'a Field,
    pub swell: &'a Field,
}

impl<'a> Ground<'a> {
    /// From four fields, in the order of its own.
    pub fn of(fields: &'a [Field]) -> Self {
        Self { position: [&fields[0], &fields[1]], crags: &fields[2], swell: &fields[3] }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub players: usize,
    /// For each player.
    pub resources: usize,
    pub hills: usize,
    pub relief_m: f32,
    /// The greatest rise for each metre that can be walked.
    pub max_rise: f32,
    /// The share of the map that can be walked.
    pub open: f64,
    /// By what share the players' walks to their resources may differ.
    pub tolerance: f64,
}

/// A base or a resource.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerSite {
    pub cell: usize,
    /// From 0.
    pub player: usize,
    /// The walk from that player's base, in cells. It is 0 for the base itself.
    pub walk: f64,
}

pub struct Map {
    pub heights: Raster,
    /// It is all one piece.
    pub floor: Floor,
    pub bases: Vec<PlayerSite>,
    pub resources: Vec<PlayerSite>,
    pub score: Score,
}

/// From each base to every cell.
type Walks = Vec<Vec<u32>>;

pub struct Arena {
    pub rules: Rules,
    /// It holds the fields of a [`Ground`].
    pub canvas: SampledInputs,
}

impl Rules {
    /// The hills, the turn of the ring of bases, each resource's walk, and each player's own.
    pub fn genes(&self) -> usize {
        HILL_GENES * self.hills + 1 + self.resources + self.players * (2 + self.resources)
    }

    /// In metres.
    pub fn terrain(&self, genes: &[f64], ground: &Ground) -> Field {
        // More hills are smaller, so that they leave as much room.
        let size = (16.0 / self.hills as f64).sqrt();
        let (mut hills, mut ponds) = (Field::from(0.0), Field::from(0.0));
        for &[x, y, length, width, turn, height] in genes[..HILL_GENES * self.hills].as_chunks().0 {
            let (sin, cos) = libm::sincos(0.5 * TAU * turn);
            let [x, y] = [x, y].map(|at| 2.0 * at - 1.0);
            let squared = |[east, north]: [f64; 2], reach: f64| {
                let [east, north] = [east, north].map(|part| part / (size * reach));
                let along = ground.position[0] * east as f32 + ground.position[1] * north as f32
                    - (east * x + north * y) as f32;
                &along * &along
            };
            let remoteness = squared([cos, sin], 0.08 + 0.22 * length)
                + squared([-sin, cos], 0.05 + 0.05 * width);
            let bump = (remoteness * -1.0).unary(Unary::Exp);
            if height < POND_SHARE {
                ponds = ponds + bump;
            } else {
                hills = hills + bump * (0.35 + 0.5 * height) as f32;
            }
        }
        let plain = (ground.swell * 0.4 + 1.0) * PLAIN;
        (plain + hills * (ground.crags * 0.3 + 1.0) - ponds * (2.6 * PLAIN)) * self.relief_m
    }
}

impl Arena {
    fn floor(&self, heights: &Raster) -> Floor {
        let Raster { width, height, .. } = *heights;
        let slopes = slopes(heights, self.canvas.grid.spacing_m());
        let mut is_open = vec![false; slopes.len()];
        for cell in (1..height - 1).flat_map(|y| y * width + 1..(y + 1) * width - 1) {
            is_open[cell] = heights.values[cell] > 0.0 && slopes[cell] <= self.rules.max_rise;
        }
        Floor { width, is_open }.roomy().largest()
    }

    /// None, if there is no room for the sites.
    pub fn map(&self, genes: &[f64]) -> Result<Option<Map>> {
        let heights =
            self.canvas.sample(|fields| self.rules.terrain(genes, &Ground::of(fields)))?;
        let floor = self.floor(&heights);
        let placed = self.place(&floor, &genes[HILL_GENES * self.rules.hills..]);
        Ok(placed.map(|([bases, resources], walks)| {
            let score =
                fairness::score(&self.rules, (&heights, &floor), [&bases, &resources], &walks);
            Map { heights, floor, bases, resources, score }
        }))
    }

    pub fn score(&self, genes: &[f64]) -> Result<Score> {
        let hopeless = || Score { objectives: vec![1.0; OBJECTIVES.len()], violation: 1e9 };
        Ok(self.map(genes)?.map_or_else(hopeless, |map| map.score))
    }

    /// The bases and the resources.
    fn place(&self, floor: &Floor, genes: &[f64]) -> Option<([Vec<PlayerSite>; 2], Walks)> {
        let Rules { players, resources: count, tolerance, .. } = self.rules;
        let (turn, (lengths, own)) = (genes[0], genes[1..].split_at(count));
        let width = floor.width;
        let half = [floor.width, floor.height()].map(|side| 0.5 * side as f64);
        let rows = floor.is_open.chunks(width).enumerate();
        let open: Vec<(usize, [f64; 2])> = rows
            .flat_map(|(y, row)| {
                (0..width)
                    .filter(|&x| row[x])
                    .map(move |x| (y * width + x, [x, y].map(|at| at as f64 + 0.5)))
            })
            .collect();
        let gap = |a: [f64; 2], b: [f64; 2]| {
            (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])
        };
        let least = |a: &(f64, usize, [f64; 2]), b: &(f64, usize, [f64; 2])| a.0.total_cmp(&b.0);
        // A player's resources lie well within half the way to a neighbour.
        let longest =
            half[0].min(half[1]) * (0.55 * libm::sin(0.5 * TAU / players as f64)).min(0.42);

        let yard = (YARD * width as f64) as usize;
        let (mut bases, mut resources, mut walks) =
            (Vec::new(), Vec::<PlayerSite>::new(), Vec::new());
        for (player, genes) in own.chunks(2 + count).enumerate() {
            let angle = TAU * (turn + (player as f64 + 0.5 * genes[0]) / players as f64);
            let ((sin, cos), radius) = (libm::sincos(angle), 0.6 + 0.25 * genes[1]);
            let wish = [half[0] * (1.0 + radius * cos), half[1] * (1.0 + radius * sin)];
            let (_, cell, base) =
                open.iter().map(|&(cell, at)| (gap(at, wish), cell, at)).min_by(least)?;
            let walk = floor.distances(cell);
            bases.push(PlayerSite { cell, player, walk: 0.0 });
            for (rank, (length, bearing)) in lengths.iter().zip(&genes[2..]).enumerate() {
                let length = longest * (0.4 + 0.6 * (rank as f64 + length) / count as f64);
                let (sin, cos) = libm::sincos(TAU * bearing);
                let wish = [base[0] + length * cos, base[1] + length * sin];
                let misfit = |&(cell, at): &(usize, [f64; 2])| {
                    let error = (f64::from(walk[cell]) / f64::from(STEP) - length).abs();
                    let is_free = || {
                        let is_apart = |site: &PlayerSite| {
                            (site.cell % width)
                                .abs_diff(cell % width)
                                .max((site.cell / width).abs_diff(cell / width))
                                > yard
                        };
                        floor.clutter(cell, yard * 2 / 3) == 0.0
                            && bases.iter().chain(&resources).all(is_apart)
                    };
                    let excess = || (error - 0.4 * tolerance * length).max(0.0);
                    (error <= 1.0 && is_free()).then(|| (gap(at, wish) + 1e6 * excess(), cell, at))
                };
                let (_, cell, _) = open.iter().filter_map(misfit).min_by(least)?;
                resources.push(PlayerSite {
                    cell,
                    player,
                    walk: f64::from(walk[cell]) / f64::from(STEP),
                });
            }
            debug_assert!(bases.iter().all(|base| walk[base.cell] != UNREACHED));
            walks.push(walk);
        }
        Some(([bases, resources], walks))
    }
}
