//! Lands or seas one after another, over a planet or an endless plane. Each is one of a few skeletons, turned and scaled by chance.

use super::chart::{Chart, remoteness};
use super::skeleton::Skeleton;
use super::{
    BENDING, DEEPS_M, DEGREE_M, ERODIBILITY, FRAYING, FRONT, Landmass, PLAINS_M, RANGES_M, Raised,
    Shape, UPLIFT_M, USUAL_CELL_M, ranked,
};
use crate::lattices::no_finer_than;
use crate::{Domain, settled};
use landwright_core::hash::{self, Dice};
use landwright_core::maths::{floor, max, min};
use landwright_core::{Direction, Grid, Point, Result, dot};
use landwright_field::{Field, Unary};
use landwright_graph::Context;
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

const SKELETONS: usize = 24;
const TURNS: usize = 64;

/// Half the side of a skeleton's square, over the spacing: at least, and at most.
const HALF_SIDES: [f64; 2] = [0.5, 0.8];

/// How far its middle strays, over the spacing.
const STRAY: f64 = 0.22;

/// Beyond its square, a place lies this many more widths off for each half side.
const BEYOND: f32 = 6.0;

/// The shares of land and of mountains are measured on so many samples a side, over that many spacings.
const SURVEY: (usize, f64) = (96, 12.0);

/// A planet is surveyed within this share of its map's height, where the map does not stretch it much.
const TROPICS: f64 = 0.6;

/// The distance from land is smooth, and sampled on at least this many cells for each spacing.
const SMOOTH_CELLS: f64 = 32.0;

/// So many widths from any land is open sea.
const MOST_WIDTHS: f32 = 100.0;

struct Stock {
    bodies: Vec<Vec<Chart>>,
    turns: Vec<(f64, f64)>,
    seed: u64,
}

impl Stock {
    fn new(shape: Shape, seed: u64) -> Self {
        let mut dice = Dice(seed);
        let shape = if matches!(shape, Shape::Archipelago | Shape::Continents | Shape::Atoll) {
            shape
        } else {
            Shape::Island
        };
        let charts = |_| {
            Skeleton::new(shape, 1.0, &mut dice)
                .bodies
                .iter()
                .map(|belts| Chart::new(belts))
                .collect()
        };
        let turns = (0..TURNS).map(|turn| libm::sincos(TAU * turn as f64 / TURNS as f64));
        Self { bodies: (0..SKELETONS).map(charts).collect(), turns: turns.collect(), seed }
    }

    /// From the land of one number, for a place so many spacings east and north of its home, or `least` if that is less.
    #[inline]
    fn remoteness(&self, number: u64, [x, y]: Point, least: f32) -> f32 {
        let bits = hash::derive(self.seed, number);
        let twelve = |index: u32| (bits >> (12 * index) & 0xfff) as u32;
        let draw = |index: u32| f64::from(twelve(index)) / 4096.0;
        let part = |index: u32, count: usize| (twelve(index) as usize * count) >> 12;
        let (sine, cosine) = self.turns[part(0, TURNS)];
        let half = HALF_SIDES[0] + (HALF_SIDES[1] - HALF_SIDES[0]) * draw(1);
        let strayed = |at: f64, index: u32| (at + STRAY * (2.0 * draw(index) - 1.0)) / half;
        let (x, y) = (strayed(x, 2), strayed(y, 3));
        let point = [(x * cosine + y * sine) as f32, (y * cosine - x * sine) as f32];
        let beyond = max(max(point[0].abs(), point[1].abs()) - 1.0, 0.0);
        if BEYOND * beyond >= least {
            return least;
        }
        min(least, remoteness(&self.bodies[part(4, SKELETONS)], point) + BEYOND * beyond)
    }

    fn on_plane(&self, at: Point) -> f32 {
        // The nearest come first, which spares most of the others.
        const NEAR: [[i64; 2]; 9] =
            [[0, 0], [1, 0], [0, 1], [1, 1], [-1, 0], [0, -1], [-1, 1], [1, -1], [-1, -1]];
        let nearest = [floor(at[0] + 0.5), floor(at[1] + 0.5)];
        let toward = [0, 1].map(|axis| if at[axis] < nearest[axis] { -1 } else { 1 });
        NEAR.iter().fold(f32::MAX, |least, step| {
            let home = [0, 1].map(|axis| nearest[axis] as i64 + toward[axis] * step[axis]);
            let off = [0, 1].map(|axis| at[axis] - home[axis] as f64);
            if is_too_far(off, 1.0, least) {
                least
            } else {
                self.remoteness(hash::derive(home[0] as u64, home[1] as u64), off, least)
            }
        })
    }
}

/// Whether no land whose home lies so many spacings off, divided by `over`, can be less remote than `least`.
#[inline]
fn is_too_far([x, y]: Point, over: f64, least: f32) -> bool {
    let reach =
        std::f64::consts::SQRT_2 * (STRAY + HALF_SIDES[1] * f64::from(1.001 + least / BEYOND));
    x * x + y * y > reach * reach * (over * over)
}

/// Evenly spread places on a sphere (González 2010), each with its ways east and north.
fn homes(count: usize, turn: f64) -> Vec<[[f64; 3]; 3]> {
    let home = |index: usize| {
        let up = 1.0 - (2 * index + 1) as f64 / count as f64;
        let ((sine, cosine), out) =
            (libm::sincos(turn + index as f64 * PI * (3.0 - 5f64.sqrt())), (1.0 - up * up).sqrt());
        [[out * cosine, out * sine, up], [-sine, cosine, 0.0], [-up * cosine, -up * sine, out]]
    };
    (0..count).map(home).collect()
}

impl Landmass {
    /// For a whole planet or an endless world, whose lands lie about `spacing_m` apart.
    pub fn scatter(self, spacing_m: f64, cx: &Context) -> Result<Raised> {
        let (stock, extent_m) = (Arc::new(Stock::new(self.shape, self.seed)), cx.frame.extent_m);
        let noise = |draw, wavelength: f64, octaves, gain| {
            cx.own_noise((self.seed, draw), wavelength * spacing_m, octaves, gain)
        };
        let (widths, survey) = if let Some(planet) = cx.frame.sphere() {
            let radii = extent_m[0] / TAU / spacing_m;
            let homes = homes(
                (4.0 * PI * radii * radii).clamp(2.0, 400.0) as usize,
                TAU * f64::from(hash::unit(self.seed)),
            );
            let on_sphere = move |at: Point| {
                let way = planet.direction(at);
                let of_home = |least: f32, number: usize| {
                    let [up, east, north] = homes[number];
                    // A stereographic map keeps shapes.
                    let (up, scale) = (dot(up, way), 2.0 * radii);
                    let (off, by) = ([scale * dot(east, way), scale * dot(north, way)], 1.001 + up);
                    if is_too_far(off, by, least) {
                        least
                    } else {
                        stock.remoteness(number as u64, [off[0] / by, off[1] / by], least)
                    }
                };
                // The nearest comes first, which spares most of the others.
                let nearer = |best: (f64, usize), (number, home): (usize, &[Direction; 3])| {
                    let up = dot(home[0], way);
                    if up > best.0 { (up, number) } else { best }
                };
                let (_, nearest) = homes.iter().enumerate().fold((-1.0, 0), nearer);
                let others = (0..homes.len()).filter(|&number| number != nearest);
                others.fold(of_home(f32::MAX, nearest), of_home)
            };
            let mut survey = Grid::covering([extent_m[0], TROPICS * extent_m[1]], 2 * SURVEY.0);
            survey.lattice.origin_m[1] += 0.5 * (1.0 - TROPICS) * extent_m[1];
            // Noise gives the coast its detail.
            let widths = Field::function(on_sphere).min(MOST_WIDTHS);
            let [widths] = settled([widths], Domain::of(None, &0.0.into(), cx)?, cx)?;
            (widths, survey)
        } else {
            let bends =
                [6, 7].map(|draw| noise(draw, 0.6, 3, 0.45) * (BENDING * 0.6 * spacing_m as f32));
            let widths = Field::function(move |at| stock.on_plane(at.map(|at| at / spacing_m)));
            let lattice = cx.frame.halved_to(spacing_m / SMOOTH_CELLS);
            let [widths] = no_finer_than([widths.warped(bends).min(MOST_WIDTHS)], lattice, cx);
            (widths, Grid::covering([SURVEY.1 * spacing_m; 2], SURVEY.0))
        };
        let rank = |field: &Field, among: &Field, share: f32| {
            let [values, among] = cx.engine.quiet().sample([field, among], &survey)?;
            let all = ranked(
                values
                    .values
                    .iter()
                    .zip(&among.values)
                    .filter(|(_, among)| **among > 0.0)
                    .map(|(value, _)| *value),
                0,
            );
            Result::Ok(
                all.get((share.max(0.0) * all.len() as f32) as usize)
                    .or(all.last())
                    .copied()
                    .unwrap_or(1.0),
            )
        };

        let (share, is_sea) = (self.share(), self.shape == Shape::InlandSea);
        let far = (widths + 1e-3) * (noise(3, 0.35, 9, 0.62) * FRAYING).unary(Unary::Exp);
        let coast = rank(&far, &1.0.into(), if is_sea { 1.0 - share } else { share })?;
        let outline = match &self.own {
            Some(own) => own.clone(),
            None if self.shape == Shape::Landlocked => 1.0.into(),
            None => (Field::from(1.0) - far / coast) * if is_sea { -1.0 } else { 1.0 },
        }
        .clamp(-1.0, 1.0);
        let crests = noise(5, 0.9, 4, 0.5) + &self.bias + &outline * 0.5;
        let [foot, top] = [-FRONT, FRONT].map(|step| {
            rank(&crests, &outline, (1.0 - self.mountains) * (1.0 + 2.0 * FRONT) - FRONT + step)
        });
        let (foot, top) = (foot?, top?);
        let ranges = crests.smoothstep(foot, top + 1e-3) * outline.smoothstep(0.0, 0.25);
        let (rock, relief) = (noise(1, 0.15, 4, 0.65), Self::relief(spacing_m));
        let land_m = &outline * PLAINS_M + &ranges * (&rock * 0.3 + 1.0) * RANGES_M;
        let cell_m = spacing_m / super::usual_resolution(spacing_m);
        Ok(Raised {
            height: outline.max(0.0).select(&land_m, &(&outline * (0.6 * DEEPS_M))) * relief,
            uplift: (&ranges * UPLIFT_M[1] + UPLIFT_M[0]) * relief,
            erodibility: (rock * 0.15 + 1.0)
                * (ERODIBILITY.0 * libm::pow(cell_m / USUAL_CELL_M, ERODIBILITY.1) as f32),
            ranges,
            latitude: ((Field::position(1) - 0.5 * extent_m[1] as f32) / DEGREE_M
                + if cx.frame.is_endless { 45.0 } else { 0.0 })
            .clamp(-85.0, 85.0),
            land_share: share.into(),
            outline,
        })
    }
}
