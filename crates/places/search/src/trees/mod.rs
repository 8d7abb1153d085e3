//! Genetic terrain programming (Frade, Fernández de Vega and Cotta 2009 and 2012).

pub mod breeding;
mod tree;

pub use tree::{Algebra, INPUTS, Tree};

use crate::SampledInputs;
use crate::resume::Search;
use crate::statistics::correlation;
use crate::walk::{Floor, slopes};
use landwright_core::hash::{Dice, derive};
use landwright_core::{Raster, Result};
use landwright_field::Binary;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The lands that a user chooses among.
pub const BROOD: usize = 12;
const TOURNAMENT: usize = 4;
const CROSSOVER_SHARE: f64 = 0.35;
/// The best, which pass to the next generation unchanged.
const ELITE: usize = 2;
/// Of two trees that are as good, the smaller wins by this for each node.
const PARSIMONY: f64 = 2e-5;
/// Land counts as flat where the middle 80% of its heights span less than this share of the relief.
const LEAST_SPAN: f64 = 0.4;
/// Ground that bends less than this from cell to cell, in reliefs over cells across, looks machined.
const LEAST_BEND: f32 = 0.1;
/// Lands that correlate more than this look the same.
const ALIKE: f64 = 0.97;

/// What the land should be.
#[derive(Clone, Copy, Debug)]
pub struct Aims {
    pub relief_m: f32,
    /// The greatest rise for each metre that can be walked.
    pub max_rise: f32,
    /// The share of the land in the largest area that can be walked.
    pub accessible: f64,
    /// The length of that area's edges, in widths of the world.
    pub edges: f64,
}

/// A tree, and what it was found to give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EvolvedLand {
    pub tree: Tree,
    /// Its least value, and the metres for each unit above that.
    low: f32,
    scale_m: f32,
    pub accessible: f64,
    pub edges: f64,
    /// Less is better.
    pub cost: f64,
}

impl EvolvedLand {
    /// From about 0 to the relief, in metres.
    pub fn height<A: Algebra>(&self, input: &impl Fn(usize) -> A) -> A {
        let above = self.tree.evaluate(input).binary(Binary::Subtract, A::number(self.low));
        above.binary(Binary::Multiply, A::number(self.scale_m))
    }
}

pub struct Evolution {
    pub seed: u64,
    pub population: usize,
    /// The most functions and leaves in a tree.
    pub max_size: usize,
    pub aims: Aims,
    pub canvas: SampledInputs,
}

impl Evolution {
    fn values(&self, tree: &Tree) -> Result<Raster> {
        self.canvas.sample(|inputs| tree.evaluate(&|input| inputs[input].clone()))
    }

    pub fn score(&self, tree: Tree) -> Result<EvolvedLand> {
        let (mut heights, aims) = (self.values(&tree)?, self.aims);
        let (low, high) = heights.range().unwrap_or_default();
        // A range that is lost in rounding would be magnified into steps.
        let has_range = high - low > 1e-3 * (1.0 + low.abs());
        let scale_m = if has_range { aims.relief_m / (high - low) } else { 0.0 };
        heights.values.iter_mut().for_each(|value| *value = (*value - low) * scale_m);
        let slopes = slopes(&heights, self.canvas.grid.spacing_m());
        let is_open = slopes.iter().map(|&slope| slope <= aims.max_rise).collect();
        let floor = Floor { width: heights.width, is_open }.largest();
        let (accessible, edges) = (floor.share(), floor.edge_length() / heights.width as f64);

        let (z, width) = (&mut heights.values, heights.width);
        let bend = |cell: usize, by: usize| (z[cell - by] - 2.0 * z[cell] + z[cell + by]).abs();
        let least_m = LEAST_BEND * aims.relief_m / width as f32;
        let inner = width..z.len() - width;
        let plain = inner.filter(|&cell| bend(cell, 1) + bend(cell, width) < least_m).count();
        let [lower, upper] = [z.len() / 10, z.len() - 1 - z.len() / 10]
            .map(|place| *z.select_nth_unstable_by(place, f32::total_cmp).1);
        let flatness = (1.0 - f64::from((upper - lower) / aims.relief_m) / LEAST_SPAN).max(0.0);
        let cost = 2.0 * (accessible - aims.accessible).abs()
            + (edges - aims.edges).abs() / aims.edges.max(1.0)
            + 2.0 * (flatness + plain as f64 / slopes.len() as f64)
            + PARSIMONY * tree.size() as f64;
        Ok(EvolvedLand { tree, low: low + 0.0, scale_m, accessible, edges, cost })
    }

    /// The best first.
    fn ranked(&self, mut lands: Vec<EvolvedLand>, trees: Vec<Tree>) -> Result<Vec<EvolvedLand>> {
        let new = trees.into_par_iter().with_max_len(1).map(|tree| self.score(tree));
        lands.extend(new.collect::<Result<Vec<_>>>()?);
        lands.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(lands)
    }

    pub fn random_tree(&self, dice: &mut Dice) -> Tree {
        Tree::random(self.max_size.min(5 + dice.below(20)), dice)
    }

    fn child(&self, parent: &impl Fn(&mut Dice) -> Tree, dice: &mut Dice) -> Tree {
        let first = parent(dice);
        let child = if dice.roll() < CROSSOVER_SHARE {
            first.crossed(&parent(dice), dice)
        } else {
            first.mutated(dice)
        };
        if child.size() <= self.max_size { child } else { self.random_tree(dice) }
    }

    /// [`BROOD`] that differ to the eye, in their order. The first `kept` stay in any case, and new trees make up the number.
    pub fn brood(&self, lands: &[EvolvedLand], kept: usize) -> Result<Vec<EvolvedLand>> {
        let mut chosen = Vec::<(EvolvedLand, Raster)>::new();
        let mut dice = Dice(self.seed ^ lands[0].cost.to_bits());
        let new = (0..8 * BROOD).map(|_| self.score(self.random_tree(&mut dice)));
        for (place, land) in lands.iter().cloned().map(Ok).chain(new).enumerate() {
            let land = land?;
            let values = self.values(&land.tree)?;
            let is_new = |(_, other): &(_, Raster)| {
                correlation(values.values.iter().copied().zip(other.values.iter().copied())) < ALIKE
            };
            if place < kept || (land.scale_m > 0.0 && chosen.iter().all(is_new)) {
                chosen.push((land, values));
            }
            if chosen.len() == BROOD {
                break;
            }
        }
        Ok(chosen.into_iter().map(|(land, _)| land).collect())
    }

    /// The parents that a user picked in a round, and then their children. No aim ranks them.
    pub fn bred(&self, parents: Vec<EvolvedLand>, round: usize) -> Result<Vec<EvolvedLand>> {
        let mut dice = Dice(derive(!self.seed, round as u64));
        let parent = |dice: &mut Dice| parents[dice.below(parents.len())].tree.clone();
        let trees = Vec::from_iter((0..8 * BROOD).map(|_| self.child(&parent, &mut dice)));
        let children: Result<Vec<_>> = trees.into_par_iter().map(|tree| self.score(tree)).collect();
        self.brood(&[&parents[..], &children?].concat(), parents.len())
    }
}

impl Search for Evolution {
    /// The best first.
    type State = Vec<EvolvedLand>;

    fn start(&self) -> Result<Vec<EvolvedLand>> {
        let mut dice = Dice(derive(self.seed, 0));
        self.ranked(Vec::new(), (0..self.population).map(|_| self.random_tree(&mut dice)).collect())
    }

    fn step(&self, lands: &Vec<EvolvedLand>, generation: usize) -> Result<Vec<EvolvedLand>> {
        let mut dice = Dice(derive(self.seed, generation as u64));
        let parent = |dice: &mut Dice| {
            let places = (0..TOURNAMENT).map(|_| dice.below(lands.len()));
            lands[places.min().unwrap_or_default()].tree.clone()
        };
        let children = (ELITE..self.population).map(|_| self.child(&parent, &mut dice));
        self.ranked(lands[..ELITE].to_vec(), children.collect())
    }
}
