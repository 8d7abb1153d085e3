//! A device with another's quirks, which is how tests meet hardware that they lack.

use landwright_core::Result;
use landwright_device::{Backend, Buffer, Device};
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

    fn buffer(&self, words: usize) -> Buffer {
        assert!(words <= self.most_words, "a buffer of {words} words");
        self.inner.buffer(words)
    }

    fn upload(&self, words: &[f32]) -> Buffer {
        assert!(words.len() <= self.most_words, "an upload of {} words", words.len());
        self.inner.upload(words)
    }

    fn run(&self, source: &str, buffers: &[Buffer], threads: usize) {
        let (old, new) = self.edit.unwrap_or_default();
        assert!(source.contains(old));
        self.inner.run(&source.replace(old, new), buffers, threads);
    }

    fn read(&self, buffer: &Buffer, words: usize) -> Result<Vec<f32>> {
        self.inner.read(buffer, words)
    }
}
