//! Keeps a sculpted root as it was away from the strokes.
//!
//! A stroke moves a divide, and so changes the area that drains to every valley below by a little. Left alone, erosion
//! would carry that to the sea. So the unsculpted root is made first, and the sculpted one follows it step by step.

use crate::plane::{Plane, each_value};
use landwright_core::maths::lerp;
use landwright_core::{Grid, Paths, Point};
use landwright_terrain::Topology;
use std::collections::BTreeMap;

/// A valley keeps its old form unless its drained area has changed by more than this factor.
pub const SIMILAR: f32 = 2.0;

#[derive(Clone, Default)]
pub enum Precedent {
    #[default]
    None,
    Recording(Record),
    /// What was recorded, and how free each cell is of it: from 0 far from the strokes to 1 on them.
    Following(Record, Plane),
}

#[derive(Clone, Default)]
pub struct Record {
    planes: std::collections::VecDeque<Plane>,
    /// Where the river of a cell runs.
    courses: BTreeMap<usize, Point>,
}

impl Precedent {
    /// Starts to follow what has been recorded.
    pub fn follow(&mut self, freedom: Plane) {
        if let Self::Recording(record) = std::mem::take(self) {
            *self = Self::Following(record, freedom);
        }
    }

    pub(super) fn heights(&mut self, z: &mut Plane) {
        self.step(z, |[new, old, free]| {
            if free >= 1.0 {
                new
            } else if free > 0.0 {
                lerp(old, new, free)
            } else {
                old
            }
        });
    }

    pub(super) fn area(&mut self, area: &mut Plane) {
        self.step(area, |[new, old, free]| {
            if free < 1.0 && new < SIMILAR * old && old < SIMILAR * new { old } else { new }
        });
    }

    /// A line is smoothed along its length, which would carry a turn at a stroke on down the valley, and up the next.
    pub(super) fn rivers(
        &mut self,
        grid: &Grid,
        trace: impl FnOnce(&[(usize, Point)]) -> Paths,
    ) -> Paths {
        let mut kept = Vec::new();
        if let Self::Following(record, freedom) = self {
            kept.extend(record.courses.iter().map(|(&cell, &at)| (cell, at)));
            kept.retain(|&(cell, _)| freedom.values[cell] == 0.0);
        }
        let rivers = trace(&kept);
        if let Self::Recording(record) = self {
            let places =
                rivers.0.iter().flat_map(|river| &river.vertices[..river.vertices.len() - 1]);
            record
                .courses
                .extend(places.map(|vertex| (grid.cell_at(vertex.position_m), vertex.position_m)));
        }
        rivers
    }

    fn step(&mut self, plane: &mut Plane, choose: impl Fn([f32; 3]) -> f32) {
        match self {
            Self::None => {}
            Self::Recording(record) => record.planes.push_back(plane.clone()),
            Self::Following(record, freedom) => {
                let old = record.planes.pop_front().expect("both roots take the same steps");
                *plane = each_value([plane, &old, freedom], choose);
            }
        }
    }
}
