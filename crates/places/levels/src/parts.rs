//! Connected parts.

use crate::Shape;

/// In place of a number, for a cell that belongs to no part.
pub const NONE: u32 = u32::MAX;

/// The parts of some cells, numbered in the order of their first.
pub struct Parts {
    pub of: Vec<u32>,
    pub sizes: Vec<usize>,
}

impl Parts {
    /// Cells of one `kind` that share a side are of one part. Only inner cells may have a kind.
    pub fn new<T: PartialEq>(shape: Shape, kind: impl Fn(usize) -> Option<T>) -> Self {
        let (mut of, mut sizes, mut pending) = (vec![NONE; shape.count()], Vec::new(), Vec::new());
        for first in 0..of.len() {
            if of[first] != NONE {
                continue;
            }
            let own @ Some(_) = kind(first) else { continue };
            let (part, mut size) = (sizes.len() as u32, 0);
            of[first] = part;
            pending.push(first);
            while let Some(cell) = pending.pop() {
                size += 1;
                for side in shape.sides(cell) {
                    if of[side] == NONE && kind(side) == own {
                        of[side] = part;
                        pending.push(side);
                    }
                }
            }
            sizes.push(size);
        }
        Self { of, sizes }
    }
}
