//! Turns rough routes into roads that a cart can climb.

use super::corridor::Corridor;
use super::ground::{NARROW_M, RoadGround, Standard};
use super::profile::{Alignment, curvature, junctions};
use super::shape::relax;
use super::traverse::Traverse;
use landwright_core::{Point, Vertex};
use landwright_geometry::line::{between, densified, distance};
use rayon::prelude::*;

/// A route stays as it is while no cutting or bank passes this height, plus that share of a cell of the ground.
const TOLERANCE: (f64, f64) = (2.0, 0.06);

/// A road may stray this far from its route, or that many steps. If it finds no way, it may stray so many times as far.
const CORRIDOR: (f64, f64) = (260.0, 5.0);
const WIDENING: f64 = 3.0;

/// Its points lie this share of its least radius apart, but no closer than that share of a cell of the ground.
const SPACING: (f64, f64) = (0.3, 0.12);

#[derive(Clone, Copy)]
pub struct Engineer<'a> {
    pub ground: &'a RoadGround,
    pub standard: Standard,
    /// Multiplies the cost at a place.
    pub hindrance: &'a (dyn Fn(Point) -> f32 + Sync),
}

impl Engineer<'_> {
    /// A road for each route and width. It has that route's ends, where it meets the others at one height.
    pub fn build(&self, routes: &[(Vec<Point>, f32)]) -> Vec<Vec<Vertex>> {
        let alignments: Vec<Alignment> = routes
            .par_iter()
            .map(|(route, width_m)| self.aligned(route, *width_m < NARROW_M))
            .collect();
        let ends_m = junctions(&Vec::from_iter(&alignments));
        alignments
            .iter()
            .zip(ends_m)
            .zip(routes)
            .map(|((own, ends_m), route)| own.vertices(ends_m, route.1))
            .collect()
    }

    /// How many bridges a road has, and how many fords.
    pub fn crossings(&self, road: &[Vertex]) -> [usize; 2] {
        let line = Vec::from_iter(road.iter().map(|vertex| vertex.position_m));
        let crossings = self.ground.crossings(&line, true);
        let fords = crossings
            .iter()
            .filter(|own| own.is_ford && road[own.piece].width_m < NARROW_M)
            .count();
        [crossings.len() - fords, fords]
    }

    fn aligned(&self, route: &[Point], is_narrow: bool) -> Alignment {
        let (Self { ground, standard, .. }, cell_m) = (*self, self.ground.grid.spacing_m());
        let align = |line| Alignment::new(line, ground, &standard, is_narrow);
        let is_smooth = route
            .windows(3)
            .all(|three| curvature([three[0], three[1], three[2]]) * standard.radius_m <= 1.0);
        let plain = align(densified(route, cell_m));
        if is_smooth && plain.deepest_m() <= TOLERANCE.0 + TOLERANCE.1 * cell_m {
            return plain;
        }
        let traverse = Traverse { ground, standard };
        let step_m = traverse.step_m();
        let parts =
            (step_m / (SPACING.0 * standard.radius_m).max(SPACING.1 * cell_m)).ceil() as usize;
        let ends = [route[0], route[route.len() - 1]];
        let lines = [1.0, WIDENING]
            .into_iter()
            .filter(|_| distance(ends[0], ends[1]) > 2.0 * step_m)
            .filter_map(|widening| {
                let half_m = widening * CORRIDOR.0.max(CORRIDOR.1 * step_m);
                let corridor = Corridor::new(
                    ground,
                    route,
                    (0.7 * step_m, half_m),
                    standard.max_grade,
                    self.hindrance,
                );
                traverse.line(&corridor, ends, parts)
            });
        lines.map(|line| align(eased(line, parts, standard.radius_m))).next().unwrap_or(plain)
    }
}

/// The line less the wobble of its arcs. Hairpins keep their radius.
fn eased(mut line: Vec<Point>, parts: usize, radius_m: f64) -> Vec<Point> {
    for _ in 0..2 * parts * parts {
        relax(&mut line, 1, |[before, own, after]| {
            let is_tight = curvature([before, own, after]) * radius_m > 0.25;
            between(own, between(before, after, 0.5), if is_tight { 0.05 } else { 0.5 })
        });
    }
    line
}
