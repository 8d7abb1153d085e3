//! A device with another's quirks, which is how tests meet hardware that they lack.

use landwright_core::Result;
use landwright_device::{Backend, Device, Plan};
use std::sync::Arc;

pub struct Altered {
    inner: Device,
    edit: Option<(&'static str, &'static str)>,
    most_words: usize,
}

impl Altered {
    /// `edit` replaces some text in every shader.
    pub fn of(
        inner: Device,
        edit: Option<(&'static str, &'static str)>,
        most_words: usize,
    ) -> Device {
        Arc::new(Self { most_words: most_words.min(inner.most_words()), inner, edit })
    }
}

impl Backend for Altered {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn most_words(&self) -> usize {
        self.most_words
    }

    fn run(&self, mut plan: Plan) -> Result<Vec<Vec<f32>>> {
        for words in plan.uploads.iter().map(Vec::len).chain(plan.scratch.iter().copied()) {
            assert!(words <= self.most_words, "a buffer of {words} words");
        }
        if let Some((old, new)) = self.edit {
            for source in &mut plan.shaders {
                assert!(source.contains(old));
                *source = source.replace(old, new);
            }
        }
        self.inner.run(plan)
    }
}
