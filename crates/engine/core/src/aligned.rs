//! Samples that start on a cache line, since a vector that straddles two is much slower to store.

use std::ops::{Deref, DerefMut, Range};

const LINE_BYTES: usize = 64;

#[derive(Default)]
pub struct Aligned {
    buffer: Vec<f32>,
    used: Range<usize>,
}

impl Aligned {
    pub fn zeros(length: usize) -> Self {
        let buffer = vec![0.0; length + LINE_BYTES / size_of::<f32>()];
        let start = buffer.as_ptr().addr().wrapping_neg() % LINE_BYTES / size_of::<f32>();
        Self { buffer, used: start..start + length }
    }
}

impl Deref for Aligned {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.buffer[self.used.clone()]
    }
}

impl DerefMut for Aligned {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.buffer[self.used.clone()]
    }
}
