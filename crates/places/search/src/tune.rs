//! Searches seeds and parameters until some measures lie within their bounds.
//!
//! It is an evolution strategy on rough, quick measures. A promising trial is then measured in full,
//! and the difference corrects the rough measures of the others.

use crate::resume::Search;
use crate::statistics::bell;
use landwright_core::Result;
use landwright_core::hash::{Dice, derive};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Trials in a generation, whatever the number of threads.
pub const BATCH: usize = 8;
/// The first generations only explore.
const RANDOM_GENERATIONS: usize = 2;
const PARENTS: usize = 4;
/// Of the later trials, where both seeds and parameters may change.
const NEW_SEED_SHARE: f64 = 0.15;
/// A trial that misses is measured in full only this often, in generations.
const CONFIRM_EVERY: usize = 5;
/// Past this many trials, the worst are forgotten.
const MOST_KEPT: usize = 64;

/// Where a measure must lie.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub least: f64,
    pub most: f64,
    /// A miss of this much counts as 1.
    pub scale: f64,
}

impl Bounds {
    pub fn miss(&self, value: f64) -> f64 {
        (self.least - value).max(value - self.most).max(0.0) / self.scale
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    pub seed: u64,
    /// Each parameter's place in its range, from 0 to 1. With none, the recipe keeps its own.
    pub genes: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub guess: Guess,
    rough: Vec<f64>,
    pub full: Option<Vec<f64>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trials {
    /// The most promising first.
    kept: Vec<Trial>,
    pub count: usize,
}

/// `measure(guess, is_full)` gives a value for each of the bounds, or none if the guess cannot be built.
pub struct Tune<F> {
    /// The first to try. It seeds the search too.
    pub seed: u64,
    pub tries_seeds: bool,
    pub genes: usize,
    pub bounds: Vec<Bounds>,
    pub measure: F,
}

impl<F: Fn(&Guess, bool) -> Result<Option<Vec<f64>>> + Sync> Tune<F> {
    pub fn miss(&self, values: &[f64]) -> f64 {
        self.bounds.iter().zip(values).map(|(bounds, &value)| bounds.miss(value)).sum()
    }

    /// The best of those that were measured in full, with its measures.
    pub fn best<'a>(&self, trials: &'a Trials) -> Option<(&'a Guess, &'a [f64])> {
        trials.kept.iter().find_map(|trial| Some((&trial.guess, trial.full.as_deref()?)))
    }

    /// A trial's miss in full, if it is as the nearest confirmed trial suggests.
    fn expected_miss(&self, trial: &Trial, all: &[Trial]) -> f64 {
        let remoteness = |other: &Trial| {
            let genes = trial.guess.genes.iter().zip(&other.guess.genes);
            let is_other = [other.guess.seed != trial.guess.seed, other.guess != trial.guess];
            (is_other, (1e6 * genes.map(|(a, b)| (a - b).abs()).sum::<f64>()) as u64)
        };
        let confirmed = all.iter().filter_map(|other| Some((other, other.full.as_ref()?)));
        let Some((other, full)) = confirmed.min_by_key(|(other, _)| remoteness(other)) else {
            return self.miss(&trial.rough);
        };
        let corrected = (0..full.len()).map(|at| full[at] + (trial.rough[at] - other.rough[at]));
        self.miss(&corrected.collect::<Vec<_>>())
    }

    /// Of equals, the newer comes first, so that the search drifts across a plateau.
    fn rank(&self, trials: &mut Vec<Trial>) {
        let all = trials.clone();
        trials.sort_by_cached_key(|trial| self.expected_miss(trial, &all).to_bits());
        let mut place = 0;
        trials.retain(|trial| {
            place += 1;
            place <= MOST_KEPT || trial.full.is_some()
        });
    }

    /// Measures in full the most promising trial that has not been, if that promises to be the best.
    pub fn confirm(&self, trials: &mut Trials) -> Result<()> {
        let kept = &mut trials.kept;
        while let Some(trial) = kept.first_mut().filter(|trial| trial.full.is_none()) {
            trial.full = (self.measure)(&trial.guess, true)?;
            if trial.full.is_some() {
                self.rank(kept);
                break;
            }
            kept.remove(0);
        }
        Ok(())
    }

    fn guess(&self, parents: &[Trial], dice: &mut Dice) -> Guess {
        // Short seeds are easier to tell someone.
        let new_seed = if self.tries_seeds { dice.below(1_000_000) as u64 } else { self.seed };
        let mut parent = || {
            let place = dice.below(PARENTS).min(dice.below(PARENTS));
            parents.get(place).map(|trial| &trial.guess)
        };
        let ([Some(first), Some(second)], true) = ([parent(), parent()], self.genes > 0) else {
            return Guess { seed: new_seed, genes: (0..self.genes).map(|_| dice.roll()).collect() };
        };
        let seed = if dice.roll() < NEW_SEED_SHARE { new_seed } else { first.seed };
        // Steps of every size are tried, and some follow the line between two good trials.
        let step = libm::exp2(dice.within(-7.0, -1.5));
        let stride = if dice.roll() < 0.5 { dice.within(-0.5, 1.0) } else { 0.0 };
        let gene = |at: usize| {
            let Some(&own) = first.genes.get(at) else { return dice.roll() };
            let along = stride * (own - second.genes.get(at).unwrap_or(&own));
            (own + along + step * bell(dice)).clamp(0.0, 1.0)
        };
        Guess { seed, genes: (0..self.genes).map(gene).collect() }
    }

    fn tried(&self, earlier: &Trials, guesses: Vec<Guess>, generation: usize) -> Result<Trials> {
        let count = earlier.count + guesses.len();
        let trial = |guess: Guess| {
            Ok((self.measure)(&guess, false)?.map(|rough| Trial { guess, rough, full: None }))
        };
        let new = guesses.into_par_iter().with_max_len(1).map(trial).collect::<Result<Vec<_>>>()?;
        let is_new = |trial: &Trial| earlier.kept.iter().all(|old| old.guess != trial.guess);
        let kept = new.into_iter().flatten().filter(is_new).chain(earlier.kept.iter().cloned());
        let mut trials = Trials { kept: kept.collect(), count };
        self.rank(&mut trials.kept);
        let promises = |trial| self.expected_miss(trial, &trials.kept) == 0.0;
        if generation.is_multiple_of(CONFIRM_EVERY) || trials.kept.first().is_some_and(promises) {
            self.confirm(&mut trials)?;
        }
        Ok(trials)
    }
}

impl<F: Fn(&Guess, bool) -> Result<Option<Vec<f64>>> + Sync> Search for Tune<F> {
    type State = Trials;

    /// The recipe as it stands.
    fn start(&self) -> Result<Trials> {
        self.tried(&Trials::default(), vec![Guess { seed: self.seed, genes: Vec::new() }], 0)
    }

    fn step(&self, trials: &Trials, generation: usize) -> Result<Trials> {
        let mut dice = Dice(derive(self.seed, generation as u64));
        let parents = if generation > RANDOM_GENERATIONS { &trials.kept[..] } else { &[] };
        self.tried(trials, (0..BATCH).map(|_| self.guess(parents, &mut dice)).collect(), generation)
    }

    fn is_over(&self, trials: &Trials) -> bool {
        let has_choice = self.tries_seeds || self.genes > 0;
        !has_choice || self.best(trials).is_some_and(|(_, values)| self.miss(values) == 0.0)
    }
}
