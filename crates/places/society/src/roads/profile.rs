//! The heights along roads: as near to the ground as their grade allows.

use super::ground::{RoadGround, Standard};
use landwright_core::{Point, Vertex};
use landwright_geometry::line::{distance, turn};

/// The share of its grade that a road uses, so that rounding cannot take it over.
const MARGIN: f64 = 0.98;

/// It loses that share of it in its tightest bend, as real hairpins do.
const EASING: f64 = 0.35;

/// Its heights are smoothed over about this length.
const SMOOTHING_M: f64 = 10.0;

/// A line, with what is known of its heights.
pub struct Alignment {
    pub line: Vec<Point>,
    /// What it would like.
    wanted_m: Vec<f64>,
    /// How far it can have risen since its start.
    climb_m: Vec<f64>,
}

/// One over the radius of the circle through three points.
pub fn curvature([a, b, c]: [Point; 3]) -> f64 {
    2.0 * turn(a, b, c).abs() / (distance(a, b) * distance(b, c) * distance(a, c) + 1e-9)
}

impl Alignment {
    pub fn new(
        line: Vec<Point>,
        ground: &RoadGround,
        standard: &Standard,
        is_narrow: bool,
    ) -> Self {
        let mut wanted_m = Vec::from_iter(line.iter().map(|&at| f64::from(ground.height_m(at))));
        let mut climb_m = vec![0.0];
        for (index, pair) in line.windows(2).enumerate() {
            let around = line[index.saturating_sub(1)..(index + 3).min(line.len())].windows(3);
            let bend =
                around.map(|three| curvature([three[0], three[1], three[2]])).fold(0.0, f64::max);
            let grade = MARGIN
                * f64::from(standard.max_grade)
                * (1.0 - EASING * (bend * standard.radius_m).min(1.0));
            climb_m.push(climb_m[index] + grade * distance(pair[0], pair[1]));
        }
        for crossing in ground.crossings(&line, is_narrow) {
            let (middle_m, deck_m) = (climb_m[crossing.piece], f64::from(crossing.height_m));
            let span_m = f64::from(standard.max_grade * crossing.river_m);
            for (wanted_m, climb_m) in wanted_m.iter_mut().zip(&climb_m) {
                let ramp_m = ((climb_m - middle_m).abs() - span_m).max(0.0);
                // Only the ramps near it are bent, whatever the ground beyond them.
                if ramp_m < 2.0 {
                    *wanted_m = if crossing.is_ford {
                        wanted_m.min(deck_m + ramp_m)
                    } else {
                        wanted_m.max(deck_m - ramp_m)
                    };
                }
            }
        }
        Self { line, wanted_m, climb_m }
    }

    /// The most that its ends can differ by.
    pub fn most_rise_m(&self) -> f64 {
        self.climb_m[self.climb_m.len() - 1]
    }

    pub fn ends_m(&self) -> [f64; 2] {
        [self.wanted_m[0], self.wanted_m[self.wanted_m.len() - 1]]
    }

    /// Halfway between the highest road that is all cutting and the lowest that is all bank.
    fn balanced_m(&self, wanted_m: &[f64]) -> Vec<f64> {
        let [cut, bank] = [1.0, -1.0].map(|sign: f64| {
            let mut z = Vec::from_iter(wanted_m.iter().map(|z| sign * z));
            for index in 1..z.len() {
                z[index] =
                    z[index].min(z[index - 1] + self.climb_m[index] - self.climb_m[index - 1]);
            }
            for index in (1..z.len()).rev() {
                z[index - 1] =
                    z[index - 1].min(z[index] + self.climb_m[index] - self.climb_m[index - 1]);
            }
            z
        });
        cut.iter().zip(bank).map(|(cut, bank)| 0.5 * (cut - bank)).collect()
    }

    /// Its deepest cutting or highest bank.
    pub fn deepest_m(&self) -> f64 {
        let heights_m = self.heights_m(self.ends_m());
        let missed_m = (self.ends_m()[1] - self.ends_m()[0]).abs() - self.most_rise_m();
        heights_m
            .iter()
            .zip(&self.wanted_m)
            .map(|(z, ground)| (z - ground).abs())
            .fold(missed_m, f64::max)
    }

    fn heights_m(&self, [first_m, last_m]: [f64; 2]) -> Vec<f64> {
        let mut z = self.balanced_m(&self.wanted_m);
        let piece_m = landwright_geometry::line::length(&self.line) / self.line.len() as f64;
        for _ in 0..((SMOOTHING_M * SMOOTHING_M / (piece_m * piece_m).max(1.0)) as usize).max(1) {
            super::shape::relax(&mut z, 1, |[before, own, after]| {
                0.5 * own + 0.25 * (before + after)
            });
        }
        let within = |z: f64, end_m: f64, play_m: f64| z.max(end_m - play_m).min(end_m + play_m);
        let pinned = |(z, &climb_m): (f64, &f64)| {
            within(within(z, first_m, climb_m), last_m, self.most_rise_m() - climb_m)
        };
        self.balanced_m(&z).into_iter().zip(&self.climb_m).map(pinned).collect()
    }

    /// With ends at heights that lie within [`Self::most_rise_m`] of each other.
    pub fn vertices(&self, ends_m: [f64; 2], width_m: f32) -> Vec<Vertex> {
        let vertex =
            |(&position_m, z): (&Point, f64)| Vertex { position_m, height_m: z as f32, width_m };
        self.line.iter().zip(self.heights_m(ends_m)).map(vertex).collect()
    }
}

/// The heights of the two ends of each alignment. Those that meet agree, and each can climb from one to the other.
pub fn junctions(alignments: &[&Alignment]) -> Vec<[f64; 2]> {
    let key = |own: &Alignment, end: usize| own.line[end * (own.line.len() - 1)].map(f64::to_bits);
    let mut wanted_m = std::collections::BTreeMap::new();
    for (own, end) in alignments.iter().flat_map(|own| [(own, 0), (own, 1)]) {
        wanted_m.entry(key(own, end)).or_insert(own.ends_m()[end]);
    }
    let [cut, bank] = [1.0, -1.0].map(|sign: f64| {
        let mut z = wanted_m.clone();
        z.values_mut().for_each(|z| *z *= sign);
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for (own, end) in alignments.iter().flat_map(|own| [(own, 0), (own, 1)]) {
                let most_m = z[&key(own, 1 - end)] + own.most_rise_m();
                if most_m < z[&key(own, end)] {
                    z.insert(key(own, end), most_m);
                    is_settled = false;
                }
            }
        }
        z
    });
    alignments
        .iter()
        .map(|own| [0, 1].map(|end| 0.5 * (cut[&key(own, end)] - bank[&key(own, end)])))
        .collect()
}
