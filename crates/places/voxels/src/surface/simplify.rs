//! Fewer triangles, by collapsing edges under quadric errors (Garland and Heckbert 1997).
//!
//! The vertices of a patch's rim never move, so patches at any levels of detail meet without a crack.

use super::RockPatch;
use glam::{DMat4, DVec4, Vec3};

/// The cosine of the most that a triangle may turn in one collapse.
const LEAST_FACING: f32 = 0.5;

const MOST_PASSES: usize = 16;

pub struct Simplifier {
    patch: RockPatch,
    /// The triangles at each vertex.
    fans: Vec<Vec<u32>>,
    is_on_rim: Vec<bool>,
    /// The planes that each vertex stands for, weighted by area, and the sum of those areas.
    quadrics: Vec<(DMat4, f64)>,
}

fn facing([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

impl Simplifier {
    pub fn new(patch: RockPatch) -> Self {
        let mut fans = vec![Vec::new(); patch.places.len()];
        let mut quadrics = vec![(DMat4::ZERO, 0.0); patch.places.len()];
        for (number, triangle) in (0..).zip(&patch.triangles) {
            let corners = triangle.map(|corner| patch.places[corner as usize]);
            let normal = facing(corners).normalize_or_zero().as_dvec3();
            let area = f64::from(facing(corners).length());
            let plane = normal.extend(-normal.dot(corners[0].as_dvec3()));
            let quadric = DMat4::from_cols(
                plane * plane.x,
                plane * plane.y,
                plane * plane.z,
                plane * plane.w,
            ) * area;
            for corner in triangle.map(|corner| corner as usize) {
                fans[corner].push(number);
                quadrics[corner] = (quadrics[corner].0 + quadric, quadrics[corner].1 + area);
            }
        }
        let mut own = Self { patch, fans, is_on_rim: Vec::new(), quadrics };
        own.is_on_rim = (0..own.fans.len())
            .map(|vertex| own.ring(vertex).len() != own.fans[vertex].len())
            .collect();
        own
    }

    /// The neighbours of a vertex, rising.
    fn ring(&self, vertex: usize) -> Vec<usize> {
        let corners =
            self.fans[vertex].iter().flat_map(|&triangle| self.patch.triangles[triangle as usize]);
        let mut ring: Vec<usize> =
            corners.map(|corner| corner as usize).filter(|&corner| corner != vertex).collect();
        ring.sort_unstable();
        ring.dedup();
        ring
    }

    /// Carries on until each vertex lies about `error` from the planes that it stands for, as a root mean square.
    pub fn coarsen(&mut self, error: f32) -> RockPatch {
        for _ in 0..MOST_PASSES {
            // A vertex that has taken another rests until the next pass, which keeps the triangles even.
            let (mut rests, mut has_changed) = (self.is_on_rim.clone(), false);
            for from in 0..self.fans.len() {
                if !rests[from]
                    && let Some(to) = self.target(from, error.into())
                {
                    self.collapse(from, to);
                    (rests[to], has_changed) = (true, true);
                }
            }
            if !has_changed {
                break;
            }
        }
        let is_whole = |[a, b, c]: [u32; 3]| a != b && b != c && c != a;
        self.patch.keeping(is_whole)
    }

    fn target(&self, from: usize, error: f64) -> Option<usize> {
        let ((quadric, area), ring) = (self.quadrics[from], self.ring(from));
        let cost = |to: usize| {
            let place: DVec4 = self.patch.places[to].as_dvec3().extend(1.0);
            place.dot(quadric * place)
        };
        let mut choices: Vec<(f64, usize)> = ring
            .iter()
            .map(|&to| (cost(to), to))
            .filter(|&(cost, _)| cost <= error * error * area)
            .collect();
        choices.sort_by(|a, b| a.0.total_cmp(&b.0));
        choices.into_iter().map(|(_, to)| to).find(|&to| self.may_collapse(from, to, &ring))
    }

    fn may_collapse(&self, from: usize, to: usize, ring: &[usize]) -> bool {
        let others = self.ring(to);
        let (shared, gained): (Vec<usize>, Vec<usize>) =
            ring.iter().filter(|&&vertex| vertex != to).partition(|vertex| others.contains(vertex));
        // The next patch might make the same edge between two vertices of the rim.
        let spans_rim = self.is_on_rim[to] && gained.iter().any(|&vertex| self.is_on_rim[vertex]);
        let keeps_facing = |&triangle: &u32| {
            let corners = self.patch.triangles[triangle as usize].map(|corner| corner as usize);
            let [before, after] =
                [from, to].map(|moved| {
                    facing(corners.map(|corner| {
                        self.patch.places[if corner == from { moved } else { corner }]
                    }))
                });
            corners.contains(&to)
                || before.dot(after) > LEAST_FACING * before.length() * after.length()
        };
        shared.len() == 2
            && ring.len() + others.len() > 6
            && !spans_rim
            && self.fans[from].iter().all(keeps_facing)
    }

    fn collapse(&mut self, from: usize, to: usize) {
        for triangle in std::mem::take(&mut self.fans[from]) {
            let corners = &mut self.patch.triangles[triangle as usize];
            if corners.contains(&(to as u32)) {
                corners.iter().for_each(|&corner| {
                    self.fans[corner as usize].retain(|&other| other != triangle)
                });
            } else {
                self.fans[to].push(triangle);
            }
            corners
                .iter_mut()
                .filter(|corner| **corner as usize == from)
                .for_each(|corner| *corner = to as u32);
        }
        self.quadrics[to] = (
            self.quadrics[to].0 + self.quadrics[from].0,
            self.quadrics[to].1 + self.quadrics[from].1,
        );
    }
}
