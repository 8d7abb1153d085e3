//! Leaves out the kernels that no result needs, and lets the rest take turns in a few buffers.

use crate::Buffer;
use std::collections::HashMap;

pub(crate) enum Content {
    Given(Vec<f32>),
    /// So many words.
    Made(usize),
}

pub(crate) struct Launch {
    pub shader: usize,
    pub constants: Vec<u32>,
    pub inputs: Vec<Buffer>,
    pub outputs: Vec<Buffer>,
    pub threads: usize,
}

/// An index into a plan's list of that name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Upload(usize),
    Scratch(usize),
}

/// Runs `main` of a shader on at least so many threads. Its constants are bound first, and then its buffers.
pub struct Step {
    pub shader: usize,
    pub constants: Vec<u32>,
    pub buffers: Vec<Place>,
    pub threads: usize,
}

/// Work that needs nothing from any before it.
#[derive(Default)]
pub struct Plan {
    pub shaders: Vec<String>,
    pub uploads: Vec<Vec<f32>>,
    /// The words of each buffer that steps write to. It may hold anything at first.
    pub scratch: Vec<usize>,
    pub steps: Vec<Step>,
    /// Each with its words.
    pub results: Vec<(Place, usize)>,
}

impl Plan {
    pub(crate) fn new(
        mut contents: Vec<Content>,
        launches: Vec<Launch>,
        results: &[Buffer],
        source: impl Fn(usize) -> String,
    ) -> Self {
        let (mut plan, mut spares) = (Self::default(), Vec::new());
        let (mut places, mut shaders) = (HashMap::new(), HashMap::new());
        for (launch, finished) in needed(launches, results, contents.len()) {
            let Launch { shader, constants, inputs, outputs, threads } = launch;
            let buffers = inputs.iter().chain(&outputs).map(|&Buffer(buffer)| {
                let place = || plan.place(&mut contents[buffer], &mut spares);
                places.entry(buffer).or_insert_with(place).0
            });
            let buffers = buffers.collect();
            let shader = *shaders.entry(shader).or_insert_with(|| {
                plan.shaders.push(source(shader));
                plan.shaders.len() - 1
            });
            plan.steps.push(Step { shader, constants, buffers, threads });
            for Buffer(buffer) in finished {
                if let (Place::Scratch(spare), _) = places[&buffer] {
                    spares.push(spare);
                }
            }
        }
        for &Buffer(buffer) in results {
            let place = || plan.place(&mut contents[buffer], &mut spares);
            let result = *places.entry(buffer).or_insert_with(place);
            plan.results.push(result);
        }
        plan
    }

    /// Where some content will lie, and its words. The smallest spare that holds them is taken, or else the largest grows.
    fn place(&mut self, content: &mut Content, spares: &mut Vec<usize>) -> (Place, usize) {
        let words = match content {
            Content::Made(words) => *words,
            Content::Given(words) => {
                let place = (Place::Upload(self.uploads.len()), words.len());
                self.uploads.push(std::mem::take(words));
                return place;
            }
        };
        let misfit = |&at: &usize| {
            let size = self.scratch[spares[at]];
            (size < words, size.abs_diff(words))
        };
        let scratch = (0..spares.len()).min_by_key(misfit).map(|at| spares.swap_remove(at));
        let scratch = scratch.unwrap_or_else(|| {
            self.scratch.push(0);
            self.scratch.len() - 1
        });
        self.scratch[scratch] = self.scratch[scratch].max(words);
        (Place::Scratch(scratch), words)
    }
}

/// The launches that lead to `results`, each with the buffers that no later one uses.
fn needed(launches: Vec<Launch>, results: &[Buffer], buffers: usize) -> Vec<(Launch, Vec<Buffer>)> {
    let (mut is_used, mut needed) = (vec![false; buffers], Vec::new());
    results.iter().for_each(|result| is_used[result.0] = true);
    for launch in launches.into_iter().rev() {
        if launch.outputs.iter().any(|output| is_used[output.0]) {
            let own = launch.inputs.iter().chain(&launch.outputs).copied();
            let finished =
                own.filter(|own| !std::mem::replace(&mut is_used[own.0], true)).collect();
            needed.push((launch, finished));
        }
    }
    needed.reverse();
    needed
}

#[cfg(test)]
mod tests {
    use super::*;
    use landwright_core::hash::{Dice, derive};

    /// What a launch writes to an output: a hash of all that it reads.
    fn written(shader: usize, output: usize, inputs: impl Iterator<Item = u64>) -> u64 {
        inputs.fold(derive(shader as u64, output as u64), derive)
    }

    #[test]
    fn shared_buffers_give_what_buffers_of_their_own_would() {
        for seed in 0..200 {
            let mut dice = Dice(seed);
            let (mut contents, mut values) = (vec![Content::Given(vec![7.0])], vec![7]);
            let mut launches = Vec::new();
            for shader in 0..60 {
                let recent = |_| Buffer(values.len() - 1 - dice.below(values.len().min(9)));
                let mut inputs = Vec::from_iter((0..3).map(recent));
                inputs.sort_by_key(|input| input.0);
                inputs.dedup();
                let (first, threads) = (values.len(), 1 + dice.below(50));
                for output in 0..1 + dice.below(2) {
                    values.push(written(shader, output, inputs.iter().map(|it| values[it.0])));
                    contents.push(Content::Made(threads));
                }
                let outputs = (first..values.len()).map(Buffer).collect();
                let constants = vec![inputs.len() as u32];
                launches.push(Launch { shader, constants, inputs, outputs, threads });
            }
            let results = [values.len() - 1, dice.below(values.len())].map(Buffer);
            let plan = Plan::new(contents, launches, &results, |shader| shader.to_string());

            let mut scratch = vec![0; plan.scratch.len()];
            let read = |scratch: &[u64], place: &Place| match *place {
                Place::Upload(at) => plan.uploads[at][0] as u64,
                Place::Scratch(at) => scratch[at],
            };
            for step in &plan.steps {
                let (inputs, outputs) = step.buffers.split_at(step.constants[0] as usize);
                for (output, place) in outputs.iter().enumerate() {
                    let Place::Scratch(at) = *place else { panic!("an upload is written to") };
                    assert!(!inputs.contains(place) && plan.scratch[at] >= step.threads);
                    let shader = plan.shaders[step.shader].parse().unwrap();
                    scratch[at] =
                        written(shader, output, inputs.iter().map(|it| read(&scratch, it)));
                }
            }
            let found = plan.results.iter().map(|(place, _)| read(&scratch, place));
            assert!(found.eq(results.map(|result| values[result.0])), "seed {seed}");
            assert!(plan.scratch.len() <= 12, "seed {seed}: {}", plan.scratch.len());
        }
    }

    #[test]
    fn what_no_result_needs_is_neither_sent_nor_run() {
        let launch = |shader, input, output| Launch {
            shader,
            constants: vec![],
            inputs: vec![Buffer(input)],
            outputs: vec![Buffer(output)],
            threads: 1,
        };
        let given = |word| Content::Given(vec![word]);
        let contents = vec![given(1.0), given(2.0), Content::Made(1), Content::Made(1)];
        let launches = vec![launch(0, 0, 2), launch(1, 1, 3)];
        let plan = Plan::new(contents, launches, &[Buffer(3)], |shader| shader.to_string());
        assert_eq!((plan.shaders, plan.uploads), (vec!["1".to_owned()], vec![vec![2.0]]));
        assert_eq!(plan.steps.len(), 1);
    }
}
