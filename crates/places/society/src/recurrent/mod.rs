//! Learns a text letter by letter, with a small recurrent network, and writes more like it.

mod network;

use fearless_simd::dispatch;
use landwright_core::hash::Dice;
use landwright_core::{Cpu, Result};
use network::Shape;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The commonest are learnt, and all others are one more.
const MOST_LETTERS: usize = 255;

/// Each update reads so many letters, at each of that many places in each of those groups. A group is one thread's work.
const RUN: usize = 32;
const PLACES: usize = 4;
const GROUPS: usize = 4;

/// Adam's rate at the start, from which it falls evenly, and its two rates of forgetting (Kingma and Ba 2015).
const RATE: f32 = 0.008;
const KEPT: [f32; 2] = [0.9, 0.99];

/// No letter's gradient counts as longer than this.
const STEEPEST: f32 = 1.0;

pub struct Writer {
    alphabet: Vec<char>,
    shape: Shape,
    weights: Vec<f32>,
}

impl Writer {
    /// Reads so many letters of a text that is not empty, going round as often as that takes.
    pub fn learn(
        text: &str,
        [units, reading]: [usize; 2],
        cpu: Cpu,
        progress: &dyn Fn(f32) -> Result<()>,
    ) -> Result<Self> {
        let mut counts = BTreeMap::<char, usize>::new();
        text.chars().for_each(|letter| *counts.entry(letter).or_default() += 1);
        let mut alphabet = Vec::from_iter(counts.keys().copied());
        alphabet.sort_by_key(|letter| std::cmp::Reverse(counts[letter]));
        alphabet.truncate(MOST_LETTERS);
        alphabet.sort_unstable();
        let shape = Shape {
            letters: (alphabet.len() + 1).next_multiple_of(4),
            units: units.next_multiple_of(4),
        };
        let mut writer = Self { alphabet, shape, weights: shape.weights(&mut Dice(0)) };
        let (letters, count, updates) =
            (writer.spelt(text), writer.weights.len(), reading.div_ceil(RUN * PLACES * GROUPS));
        let (mut states, mut moments) =
            (vec![vec![0.0; shape.units]; PLACES * GROUPS], vec![[0.0_f32; 2]; count]);
        for update in 0..updates {
            progress(update as f32 / updates as f32)?;
            let (weights, backward) = (&writer.weights, shape.backward(&writer.weights));
            let group = |(group, states): (usize, &mut [Vec<f32>])| {
                let mut gradient = vec![0.0; count];
                for (place, state) in (group * PLACES..).zip(states) {
                    let first = place * (letters.len() / (PLACES * GROUPS)) + update * RUN;
                    let run =
                        Vec::from_iter((first..=first + RUN).map(|at| letters[at % letters.len()]));
                    dispatch!(cpu.0, _ => shape.learn((weights, &backward), state, &run, &mut gradient));
                }
                gradient
            };
            let groups: Vec<Vec<f32>> =
                states.par_chunks_mut(PLACES).enumerate().map(group).collect();
            let sums = Vec::from_iter((0..count).map(|at| {
                groups.iter().map(|own| own[at]).sum::<f32>() / (RUN * PLACES * GROUPS) as f32
            }));
            let scale = (STEEPEST / sums.iter().map(|sum| sum * sum).sum::<f32>().sqrt()).min(1.0);
            let [fast, slow] = KEPT.map(|kept| 1.0 - libm::powf(kept, update as f32 + 1.0));
            let rate = RATE * (1.02 - update as f32 / updates as f32) * slow.sqrt() / fast;
            for ((weight, [mean, square]), sum) in
                writer.weights.iter_mut().zip(&mut moments).zip(sums)
            {
                // The least numbers are slow to work with, and a letter that is not seen would fade into them.
                let slope = scale * sum + 1e-12;
                (*mean, *square) = (
                    slope + KEPT[0] * (*mean - slope),
                    slope * slope + KEPT[1] * (*square - slope * slope),
                );
                *weight -= rate * *mean / (square.sqrt() + 1e-6);
            }
        }
        Ok(writer)
    }

    fn spelt(&self, text: &str) -> Vec<u8> {
        text.chars()
            .map(|letter| self.alphabet.binary_search(&letter).unwrap_or(self.alphabet.len()) as u8)
            .collect()
    }

    pub fn bytes(&self) -> usize {
        4 * self.weights.len()
    }

    /// The bits for each letter that it needs to predict a text.
    pub fn surprise(&self, text: &str) -> f64 {
        let (letters, parts, mut state) =
            (self.spelt(text), self.shape.parts(&self.weights), vec![0.0; self.shape.units]);
        let bits = |pair: &[u8]| {
            let step = self.shape.step(&parts, &state, pair[0].into());
            state = step.state;
            -libm::log2(step.chances[usize::from(pair[1])].into())
        };
        letters.windows(2).map(bits).sum::<f64>() / (letters.len().max(2) - 1) as f64
    }

    /// What follows `start`: so many letters, and then a few to the end of a sentence. A lower `daring` keeps to likelier ones.
    pub fn write(&self, start: &str, length: usize, daring: f32, mut dice: Dice) -> String {
        /// A sentence is cut off after so many more.
        const GRACE: usize = 200;
        let (parts, mut step, mut text) =
            (self.shape.parts(&self.weights), network::Step::default(), String::new());
        step.state = vec![0.0; self.shape.units];
        self.spelt(start)
            .into_iter()
            .for_each(|letter| step = self.shape.step(&parts, &step.state, letter.into()));
        for written in 1..=length + GRACE {
            let known = &step.chances[..self.alphabet.len()];
            let most = known.iter().copied().fold(0.0, f32::max);
            let odds =
                Vec::from_iter(known.iter().map(|chance| libm::powf(chance / most, 1.0 / daring)));
            let mut left = dice.roll() as f32 * odds.iter().sum::<f32>();
            let passes = |odds: &f32| {
                left -= odds;
                left < 0.0
            };
            let letter = odds.iter().position(passes).unwrap_or(0);
            text.push(self.alphabet[letter]);
            if written >= length && ".!?。！？".contains(self.alphabet[letter]) {
                break;
            }
            step = self.shape.step(&parts, &step.state, letter);
        }
        text
    }
}
