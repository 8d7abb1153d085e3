//! Steps to the nearest of some tiles, on each floor.

use crate::Level;
use std::collections::VecDeque;

pub struct Distances {
    pub steps: Vec<u32>,
}

impl Distances {
    /// From no tile yet.
    pub fn new(level: &Level) -> Self {
        Self { steps: vec![u32::MAX; level.tiles.len()] }
    }

    /// It visits only the tiles that are nearer to `cell` than to any before.
    pub fn add(&mut self, level: &Level, cell: usize) {
        self.steps[cell] = 0;
        let mut queue = VecDeque::from([cell]);
        while let Some(cell) = queue.pop_front() {
            for side in level.shape.flat().sides(cell) {
                if level.tiles[side].is_open() && self.steps[cell] + 1 < self.steps[side] {
                    self.steps[side] = self.steps[cell] + 1;
                    queue.push_back(side);
                }
            }
        }
    }
}
