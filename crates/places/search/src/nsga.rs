//! NSGA-II (Deb, Pratap, Agarwal and Meyarivan 2002), over genes from 0 to 1.

use crate::resume::Search;
use landwright_core::Result;
use landwright_core::hash::{Dice, derive};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The paper's settings. A higher index keeps children nearer their parents.
const CROSSOVER_SHARE: f64 = 0.9;
const CROSSOVER_INDEX: f64 = 15.0;
const MUTATION_INDEX: f64 = 20.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Less is better in each.
    pub objectives: Vec<f64>,
    /// How far it breaks the rules; 0 if it keeps them.
    pub violation: f64,
}

impl Score {
    pub fn dominates(&self, other: &Self) -> bool {
        if self.violation > 0.0 || other.violation > 0.0 {
            return self.violation < other.violation;
        }
        let pairs = || self.objectives.iter().zip(&other.objectives);
        pairs().all(|(own, other)| own <= other) && pairs().any(|(own, other)| own < other)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub genes: Vec<f64>,
    pub score: Score,
}

pub struct Nsga<F> {
    pub seed: u64,
    pub genes: usize,
    pub population: usize,
    pub score: F,
}

impl<F: Fn(&[f64]) -> Result<Score> + Sync> Nsga<F> {
    fn scored(&self, genomes: Vec<Vec<f64>>) -> Result<Vec<Member>> {
        let member = |genes: Vec<f64>| Ok(Member { score: (self.score)(&genes)?, genes });
        genomes.into_par_iter().with_max_len(1).map(member).collect()
    }
}

impl<F: Fn(&[f64]) -> Result<Score> + Sync> Search for Nsga<F> {
    /// By front, and within each the loneliest first.
    type State = Vec<Member>;

    fn start(&self) -> Result<Vec<Member>> {
        let mut dice = Dice(derive(self.seed, 0));
        let genomes = (0..self.population).map(|_| (0..self.genes).map(|_| dice.roll()).collect());
        Ok(survivors(&self.scored(genomes.collect())?, self.population))
    }

    fn step(&self, parents: &Vec<Member>, generation: usize) -> Result<Vec<Member>> {
        let (mut dice, mut children) = (Dice(derive(self.seed, generation as u64)), Vec::new());
        while children.len() < self.population {
            let mut pair = [0; 2].map(|_| {
                parents[dice.below(parents.len()).min(dice.below(parents.len()))].genes.clone()
            });
            if dice.roll() < CROSSOVER_SHARE {
                cross(&mut pair, &mut dice);
            }
            pair.iter_mut().for_each(|genes| mutate(genes, &mut dice));
            children.extend(pair);
        }
        children.truncate(self.population);
        Ok(survivors(&[parents.clone(), self.scored(children)?].concat(), self.population))
    }
}

/// Simulated binary crossover (Deb and Agrawal 1995).
fn cross([first, second]: &mut [Vec<f64>; 2], dice: &mut Dice) {
    for (a, b) in first.iter_mut().zip(second) {
        if dice.roll() < 0.5 {
            continue;
        }
        let draw = dice.roll();
        let base = if draw <= 0.5 { 2.0 * draw } else { 0.5 / (1.0 - draw) };
        let side = if dice.roll() < 0.5 { 0.5 } else { -0.5 };
        let reach = side * (*a - *b) * libm::pow(base, 1.0 / (CROSSOVER_INDEX + 1.0));
        let middle = 0.5 * (*a + *b);
        [*a, *b] = [middle + reach, middle - reach].map(|gene| gene.clamp(0.0, 1.0));
    }
}

/// Polynomial mutation, of one gene on average.
fn mutate(genes: &mut [f64], dice: &mut Dice) {
    let count = genes.len();
    for gene in genes {
        if dice.below(count) == 0 {
            let size = 1.0 - libm::pow(dice.roll(), 1.0 / (MUTATION_INDEX + 1.0));
            *gene = (*gene + if dice.roll() < 0.5 { size } else { -size }).clamp(0.0, 1.0);
        }
    }
}

/// The best `count`, in the order of [`Search::State`].
fn survivors(members: &[Member], count: usize) -> Vec<Member> {
    let beats = |a: usize, b: usize| members[a].score.dominates(&members[b].score);
    let mut rest: Vec<usize> = (0..members.len()).collect();
    let mut betters: Vec<usize> =
        rest.iter().map(|&own| rest.iter().filter(|&&other| beats(other, own)).count()).collect();
    let mut kept = Vec::new();
    while kept.len() < count && !rest.is_empty() {
        let front: Vec<usize> = rest.extract_if(.., |own| betters[*own] == 0).collect();
        for &own in &rest {
            betters[own] -= front.iter().filter(|&&other| beats(other, own)).count();
        }
        let front: Vec<&Member> = front.iter().map(|&own| &members[own]).collect();
        kept.extend(loneliest_first(&front).take(count - kept.len()).cloned());
    }
    kept
}

/// By crowding distance: the sides of the box between each one's neighbours.
fn loneliest_first<'a>(front: &[&'a Member]) -> impl Iterator<Item = &'a Member> {
    let (mut room, mut order) = (vec![0.0; front.len()], Vec::from_iter(0..front.len()));
    for objective in 0..front[0].score.objectives.len() {
        let value = |own: usize| front[own].score.objectives[objective];
        order.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        let [first, last] = [order[0], order[order.len() - 1]];
        let range = (value(last) - value(first)).max(f64::MIN_POSITIVE);
        order.windows(3).for_each(|row| room[row[1]] += (value(row[2]) - value(row[0])) / range);
        (room[first], room[last]) = (f64::INFINITY, f64::INFINITY);
    }
    order.sort_by(|&a, &b| room[b].total_cmp(&room[a]).then(a.cmp(&b)));
    order.into_iter().map(|own| front[own])
}

/// Those that keep the rules and that none dominates, each score once.
pub fn front(members: &[Member]) -> Vec<&Member> {
    let is_on = |&(index, own): &(usize, &Member)| {
        own.score.violation == 0.0
            && members.iter().all(|other| !other.score.dominates(&own.score))
            && members[..index].iter().all(|other| other.score != own.score)
    };
    members.iter().enumerate().filter(is_on).map(|(_, member)| member).collect()
}
