//! A gated recurrent unit over letters (Cho et al. 2014), and its gradients.
//!
//! Every sum runs along a row in one order, with no fused operation, so the bits are the same on any CPU.

use landwright_core::hash::Dice;

/// The reset gate, the update gate and the candidate.
const GATES: usize = 3;

#[derive(Clone, Copy)]
pub struct Shape {
    pub letters: usize,
    pub units: usize,
}

/// Weights, or their gradients: a row of gates for each letter and for each unit, and a row of letters for each unit and for none.
pub struct Parts<T>([T; 3]);

/// What one letter did to the state.
#[derive(Clone, Default)]
pub struct Step {
    pub state: Vec<f32>,
    gates: Vec<f32>,
    /// What the old state gave each gate.
    recalled: Vec<f32>,
    /// The chance of each letter to come next.
    pub chances: Vec<f32>,
}

/// A rational curve within 0.03 of the true one, whose slope is near enough `1 - y²`.
#[inline(always)]
fn tanh(value: f32) -> f32 {
    let value = value.clamp(-3.0, 3.0);
    value * (27.0 + value * value) / (27.0 + 9.0 * value * value)
}

/// Adds each row times its factor. Their number is a multiple of four.
#[inline(always)]
fn add_rows(sum: &mut [f32], factors: &[f32], rows: &[f32]) {
    let width = sum.len();
    for (&[a, b, c, d], four) in factors.as_chunks().0.iter().zip(rows.chunks_exact(4 * width)) {
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|row| &four[row * width..][..width]);
        for at in 0..width {
            sum[at] += (a * first[at] + b * second[at]) + (c * third[at] + d * fourth[at]);
        }
    }
}

pub fn turned(rows: &[f32], width: usize) -> Vec<f32> {
    (0..width).flat_map(|column| rows.iter().skip(column).step_by(width).copied()).collect()
}

impl Shape {
    fn lengths(self) -> [usize; 3] {
        [
            self.letters * GATES * self.units,
            self.units * GATES * self.units,
            (self.units + 1) * self.letters,
        ]
    }

    pub fn weights(self, dice: &mut Dice) -> Vec<f32> {
        let reach = 1.0 / (self.units as f64).sqrt();
        let part = |(length, reach): (usize, f64)| {
            Vec::from_iter((0..length).map(|_| dice.within(-reach, reach) as f32))
        };
        self.lengths().into_iter().zip([0.8, reach, reach]).flat_map(part).collect()
    }

    pub fn parts(self, all: &[f32]) -> Parts<&[f32]> {
        let ([first, second, _], all) = (self.lengths(), all);
        Parts([&all[..first], &all[first..first + second], &all[first + second..]])
    }

    /// The last two parts with their rows as columns, to carry errors back.
    pub fn backward(self, all: &[f32]) -> [Vec<f32>; 2] {
        let Parts([_, memory, out]) = self.parts(all);
        [
            turned(memory, GATES * self.units),
            turned(&out[..self.units * self.letters], self.letters),
        ]
    }

    #[inline(always)]
    pub fn step(
        self,
        Parts([input, memory, out]): &Parts<&[f32]>,
        state: &[f32],
        letter: usize,
    ) -> Step {
        let (units, width) = (self.units, GATES * self.units);
        let (mut recalled, mut gates, mut next) =
            (vec![0.0; width], input[letter * width..][..width].to_vec(), vec![0.0; units]);
        add_rows(&mut recalled, state, memory);
        gates[..2 * units]
            .iter_mut()
            .zip(&recalled)
            .for_each(|(gate, recalled)| *gate = 0.5 + 0.5 * tanh(0.5 * (*gate + recalled)));
        let (opening, candidate) = gates.split_at_mut(2 * units);
        for unit in 0..units {
            candidate[unit] = tanh(candidate[unit] + opening[unit] * recalled[2 * units + unit]);
            next[unit] = candidate[unit] + opening[units + unit] * (state[unit] - candidate[unit]);
        }
        let mut chances = out[units * self.letters..].to_vec();
        add_rows(&mut chances, &next, out);
        let most = chances.iter().copied().fold(f32::MIN, f32::max);
        chances.iter_mut().for_each(|score| *score = libm::expf((*score - most).max(-40.0)));
        let sum: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= sum);
        Step { state: next, gates, recalled, chances }
    }

    /// Reads a run of letters from `state` on, and adds the gradient of the loss on each but the first.
    #[inline(always)]
    pub fn learn(
        self,
        (weights, [memory, out]): (&[f32], &[Vec<f32>; 2]),
        state: &mut Vec<f32>,
        run: &[u8],
        gradient: &mut [f32],
    ) {
        let (units, width, count, parts) =
            (self.units, GATES * self.units, run.len() - 1, self.parts(weights));
        let (mut steps, mut states) = (Vec::with_capacity(count), state.clone());
        for &letter in &run[..count] {
            let step = self.step(&parts, state, letter.into());
            state.clone_from(&step.state);
            states.extend(&step.state);
            steps.push(step);
        }
        let (of_input, rest) = gradient.split_at_mut(self.lengths()[0]);
        let (of_memory, of_out) = rest.split_at_mut(self.lengths()[1]);
        let (mut blame, mut misses, mut faults) =
            (vec![0.0; units], vec![0.0; count * self.letters], vec![0.0; count * width]);
        for (time, Step { gates, recalled, chances, .. }) in steps.iter().enumerate().rev() {
            let (miss, fault) = (
                &mut misses[time * self.letters..][..self.letters],
                &mut faults[time * width..][..width],
            );
            miss.copy_from_slice(chances);
            miss[usize::from(run[time + 1])] -= 1.0;
            of_out[units * self.letters..]
                .iter_mut()
                .zip(&*miss)
                .for_each(|(sum, miss)| *sum += miss);
            add_rows(&mut blame, miss, out);
            let (own, old) = (
                &mut of_input[usize::from(run[time]) * width..][..width],
                &states[time * units..][..units],
            );
            for unit in 0..units {
                let [reset, update, candidate] = [0, 1, 2].map(|gate| gates[gate * units + unit]);
                let new = blame[unit] * (1.0 - update) * (1.0 - candidate * candidate);
                fault[unit] = new * recalled[2 * units + unit] * reset * (1.0 - reset);
                fault[units + unit] =
                    blame[unit] * (old[unit] - candidate) * update * (1.0 - update);
                fault[2 * units + unit] = new * reset;
                own[2 * units + unit] += new;
                blame[unit] *= update;
            }
            own[..2 * units].iter_mut().zip(&*fault).for_each(|(sum, fault)| *sum += fault);
            add_rows(&mut blame, fault, memory);
        }
        for (unit, history) in turned(&states, units).chunks(count + 1).enumerate() {
            add_rows(&mut of_memory[unit * width..][..width], &history[..count], &faults);
            add_rows(&mut of_out[unit * self.letters..][..self.letters], &history[1..], &misses);
        }
    }
}
