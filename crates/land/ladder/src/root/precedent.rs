//! Keeps a sculpted root as it was away from the strokes.
//!
//! A stroke moves a divide, and so changes the area that drains to every valley below by a little. Left alone, erosion
//! would carry that to the sea. So the unsculpted root is made first, and the sculpted one follows it step by step.

use crate::plane::{Plane, each_value};
use landwright_core::maths::lerp;

/// A valley keeps its old form unless its drained area has changed by more than this factor.
pub const SIMILAR: f32 = 2.0;

#[derive(Default)]
pub enum Precedent {
    #[default]
    None,
    Recording(Vec<Plane>),
    /// What was recorded, and how free each cell is of it: from 0 far from the strokes to 1 on them.
    Following(std::vec::IntoIter<Plane>, Plane),
}

impl Precedent {
    /// Starts to follow what has been recorded.
    pub fn follow(&mut self, freedom: Plane) {
        if let Self::Recording(planes) = std::mem::take(self) {
            *self = Self::Following(planes.into_iter(), freedom);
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

    fn step(&mut self, plane: &mut Plane, choose: impl Fn([f32; 3]) -> f32) {
        match self {
            Self::None => {}
            Self::Recording(planes) => planes.push(plane.clone()),
            Self::Following(planes, freedom) => {
                let old = planes.next().expect("both roots take the same steps");
                *plane = each_value([plane, &old, freedom], choose);
            }
        }
    }
}
