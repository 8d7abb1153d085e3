//! A thread's cell among samples in rows.

use crate::{Buffer, Index, Symbol, Value, load};
use landwright_core::Rect;
use landwright_core::real::Flag;

/// A column and a row, counted from the corner of a rectangle. They may lie beyond it.
#[derive(Clone, Copy)]
pub struct Window {
    pub rect: Rect,
    pub at: [Index; 2],
}

impl Window {
    pub fn of(rect: Rect, index: Index) -> Self {
        let row = index / rect.width as u32;
        Self { rect, at: [index - row * rect.width as u32, row] }
    }

    #[must_use]
    pub fn moved(self, by: [i32; 2]) -> Self {
        let at =
            [0, 1].map(
                |axis| if by[axis] == 0 { self.at[axis] } else { self.at[axis] + by[axis] as u32 },
            );
        Self { at, ..self }
    }

    /// The same cell of the lattice, in another rectangle.
    #[must_use]
    pub fn within(self, rect: Rect) -> Self {
        let Rect { x, y, .. } = self.rect.relative_to(&rect);
        Self { rect, at: [self.at[0] + x as u32, self.at[1] + y as u32] }
    }

    /// The sample here, or the nearest one on the edge.
    pub fn load(self, buffer: Buffer) -> Value {
        let [width, height] = [self.rect.width, self.rect.height].map(|side| side as u32);
        load(buffer, self.at[1].max(0).min(height - 1) * width + self.at[0].max(0).min(width - 1))
    }

    pub fn load_or(self, buffer: Buffer, outside: f32) -> Value {
        self.is_outside().select(outside, self.load(buffer))
    }

    pub fn is_outside(self) -> Flag<Symbol> {
        let is_beyond = |at: Index, side: usize| at.lt(0) | Index::from(side as u32 - 1).lt(at);
        is_beyond(self.at[0], self.rect.width) | is_beyond(self.at[1], self.rect.height)
    }
}
