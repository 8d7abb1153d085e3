//! Carries the land on beyond its edges and over what lies outside the data.

use crate::WIDEST_M;
use crate::land::LandPlanes;
use crate::plane::Plane;
use landwright_core::Rect;
use landwright_terrain::flow::STEPS;
use rayon::prelude::*;
use std::collections::VecDeque;

/// The land falls away by this much a cell, so that water leaves.
pub fn fall_m(cell_m: f32) -> f32 {
    0.004 * cell_m.min(WIDEST_M)
}

/// For each cell of a rectangle and a margin around it, the nearest cell with data.
pub struct Apron {
    rect: Rect,
    /// Its index, and the steps to it.
    nearest: Vec<(u32, u32)>,
}

impl Apron {
    /// `z` is NaN outside the data.
    pub fn new(z: &Plane, margin: usize) -> Self {
        const UNSEEN: (u32, u32) = (0, u32::MAX);
        let (inner, rect) = (z.rect, z.rect.padded(margin));
        let mut nearest = vec![UNSEEN; rect.area()];
        for (y, row) in z.values.chunks(inner.width).enumerate() {
            let out = &mut nearest[(y + margin) * rect.width + margin..];
            for (cell, (out, z)) in (y * inner.width..).zip(out.iter_mut().zip(row)) {
                *out = if z.is_nan() { UNSEEN } else { (cell as u32, 0) };
            }
        }
        let is_rim = |&at: &usize| {
            let around = [at - 1, at + 1, at - rect.width, at + rect.width];
            nearest[at] != UNSEEN && around.iter().any(|&other| nearest[other] == UNSEEN)
        };
        let mut queue: VecDeque<usize> =
            (rect.width..rect.area() - rect.width).filter(is_rim).collect();
        while let Some(at) = queue.pop_front() {
            for &(east, south) in &STEPS[..4] {
                let x = (at % rect.width).wrapping_add_signed(east);
                let y = (at / rect.width).wrapping_add_signed(south);
                if x < rect.width && y < rect.height && nearest[y * rect.width + x] == UNSEEN {
                    nearest[y * rect.width + x] = (nearest[at].0, nearest[at].1 + 1);
                    queue.push_back(y * rect.width + x);
                }
            }
        }
        Self { rect, nearest }
    }

    /// `plane`, less `fall` for each step from the data.
    pub fn spread(&self, plane: &Plane, fall: f32) -> Plane {
        let value = |&(cell, steps): &(u32, u32)| {
            let value = plane.values[cell as usize] - fall * steps.min(1000) as f32;
            // There may be no data at all.
            if value.is_nan() { 0.0 } else { value }
        };
        Plane { rect: self.rect, values: self.nearest.iter().map(value).collect() }
    }

    /// Heights fall away, and nothing is pinned out there.
    pub fn extend(&self, land: &LandPlanes, cell_m: f32) -> LandPlanes {
        let falls = [
            (&land.height_m, fall_m(cell_m)),
            (&land.rock_m, fall_m(cell_m)),
            (&land.plain_m, fall_m(cell_m)),
            (&land.pinned, 1.0),
        ];
        let fall = |plane: &Plane| {
            falls
                .iter()
                .find(|(falling, _)| std::ptr::eq(*falling, plane))
                .map_or(0.0, |fall| fall.1)
        };
        LandPlanes::of_planes(
            land.planes().into_par_iter().map(|plane| self.spread(plane, fall(plane))).collect(),
        )
    }
}
