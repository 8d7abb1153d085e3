//! Moves one reach by its curvature, here and a little upstream (Howard and Knutson 1984).

use super::{Meandering, NARROWEST_M, WIDEST_BELT};
use crate::rivers::depth_m;
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
use landwright_core::{Point, Segment, Vertex, hash};
use landwright_geometry::line::{Pieces, densified, distance};
use std::ops::Range;

/// The weights of the curvature here, and of its mean upstream.
const WEIGHTS: [f64; 2] = [-1.0, 2.5];

/// A wavelength along the valley, over the distance upstream that a bend is felt.
const WAVELENGTH_IN_LAGS: f64 = 5.0;

/// All that follows is in widths. A step's move for a curvature of 1; any more would be unstable.
const RATE: f64 = 0.17;
const GREATEST_MOVE: f64 = 0.1;

/// The random move of each step, from which bends grow.
const KICK: f64 = 0.04;

/// Bends move downstream as they grow, which would leave the head of a reach straight. So that is swayed.
const SWAY: f64 = 0.025;

/// Knots lie this far apart, at least and at most.
const GAPS: [f64; 2] = [0.65, 1.4];

/// A loop is cut off where its neck is this narrow. The steps between looks cannot close that.
const NECK: f64 = 2.0;
const STEPS_A_LOOK: usize = 4;
const SHORTEST_LOOP: usize = 8;

/// A channel that lies this many wavelengths from its old line is drawn back by this much a step. The pull
/// grows with the square of the distance, as the flood plain's older, firmer ground would resist.
const BELT: (f64, f64) = (0.5, 0.02);

/// How far a knot may stray from where its room was last measured.
const LEASH: f64 = 1.5;

/// Rivers meander freely on the first slope, and not at all on the second.
const SLOPES: [f32; 2] = [0.004, 0.02];

/// Older loops than this share of all the steps have silted up.
const OXBOW_AGE: f32 = 0.6;

#[derive(Clone, Copy)]
struct Knot {
    /// Its level and width are those of the old line beside it.
    vertex: Vertex,
    /// It may lie anywhere within a radius of this point, before its room is measured again.
    room: (Point, f64),
    speed: f64,
    /// The nearest point of the old line.
    home: Point,
}

impl Knot {
    fn at(&self) -> Point {
        self.vertex.position_m
    }

    fn width_m(&self) -> f64 {
        max(self.vertex.width_m, NARROWEST_M).into()
    }
}

/// A reach's new line, and its oxbows.
pub(super) type Moved = (Vec<Vertex>, Vec<Vec<Vertex>>);

/// One reach as it was, among all the others.
struct Reach<'a> {
    law: &'a Meandering<'a>,
    line: &'a [Vertex],
    own: Pieces,
    all: &'a Pieces,
    /// Its own among those.
    numbers: Range<usize>,
}

/// From 0 where a piece is too steep to meander, to 1.
pub(super) fn gentleness(Segment { from, to }: Segment) -> f32 {
    let run_m = distance(from.position_m, to.position_m).max(1e-6) as f32;
    smoothstep(SLOPES[1], SLOPES[0], (from.height_m - to.height_m) / run_m)
}

/// Moves `line`, whose pieces have these `numbers` among `all`.
pub(super) fn moved(
    law: &Meandering,
    line: &[Vertex],
    (all, numbers): (&Pieces, Range<usize>),
) -> Moved {
    let own = Pieces::of_line(&Vec::from_iter(line.iter().map(|vertex| vertex.position_m)));
    Reach { law, line, own, all, numbers }.run()
}

impl Reach<'_> {
    fn run(&self) -> Moved {
        let points = self.line.windows(2).flat_map(|pair| {
            let mut points = densified(
                &[pair[0].position_m, pair[1].position_m],
                max(pair[1].width_m, NARROWEST_M).into(),
            );
            points.pop();
            points
        });
        let last = self.line[self.line.len() - 1];
        let knots: Vec<Knot> = points.chain([last.position_m]).map(|at| self.knot(at)).collect();
        let mut knots = self.respaced(&knots);
        if knots.len() < SHORTEST_LOOP || knots.iter().all(|knot| knot.speed == 0.0) {
            return (self.line.to_vec(), Vec::new());
        }
        let seed = last.position_m.map(f64::to_bits).into_iter().fold(self.law.seed, hash::derive);
        let mut loops = Vec::new();
        for step in 0..self.law.steps {
            self.migrate(
                &mut knots,
                hash::derive(seed, step as u64),
                f64::from(hash::unit(seed)) + step as f64 / self.period(),
            );
            if step % STEPS_A_LOOK == STEPS_A_LOOK - 1 || step + 1 == self.law.steps {
                let is_recent = (self.law.steps - step) as f32 <= OXBOW_AGE * self.law.steps as f32;
                loops.extend(cut_necks(&mut knots).into_iter().filter(|_| is_recent));
                knots = self.respaced(&knots);
            }
        }
        let mut line: Vec<Vertex> =
            uncrossed(&knots).into_iter().map(|at| self.knot(at).vertex).collect();
        let count = line.len();
        (line[0], line[count - 1]) = (self.line[0], last);
        for index in 1..count {
            line[index].height_m = min(line[index].height_m, line[index - 1].height_m);
        }
        let oxbows = oxbows(&line, loops);
        (line, oxbows)
    }

    fn knot(&self, at: Point) -> Knot {
        let nearest = self.own.nearest(at);
        let part = Segment { from: self.line[nearest.piece], to: self.line[nearest.piece + 1] };
        let mut knot = Knot {
            vertex: Vertex { position_m: at, ..part.at(part.nearest(at).0) },
            room: (at, 0.0),
            speed: 0.0,
            home: nearest.point,
        };
        let width_m = knot.width_m();
        let limit_m = nearest.distance + 2.0 * (1.0 + LEASH) * width_m;
        let other_m = self.all.distance_to(at, limit_m, |piece| !self.numbers.contains(&piece));
        let belt_m = WIDEST_BELT * self.law.wavelength * width_m;
        knot.room.1 = (0.5 * (other_m - nearest.distance) - width_m).min(belt_m - nearest.distance);
        // Slowing before the end of its room keeps a bend round.
        let ease = smoothstep(-0.3, LEASH as f32, (knot.room.1 / width_m) as f32);
        knot.speed = f64::from(max(0.0, gentleness(part) * ease * (self.law.freedom)(at)));
        knot
    }

    /// How far the ground at a point is from being the floor of the valley.
    fn misfit_m(&self, at: Point, knot: &Knot) -> f32 {
        let (ground_m, Vertex { height_m, width_m, .. }) = ((self.law.ground_m)(at), knot.vertex);
        // Above the sea's level, it does not wander out to sea.
        let lowest_m = max(height_m - depth_m(width_m), min(height_m, 0.0));
        if ground_m.is_nan() {
            f32::MAX
        } else {
            max(max(ground_m - height_m - self.law.valley_m, lowest_m - ground_m), 0.0)
        }
    }

    /// The steps in which bends move downstream by one wavelength.
    fn period(&self) -> f64 {
        2.0 * self.law.wavelength * self.law.wavelength
    }

    /// `phase` counts the periods so far.
    fn migrate(&self, knots: &mut [Knot], seed: u64, phase: f64) {
        let (mut before, mut upstream, count) = (knots[0].at(), 0.0, knots.len());
        for index in 1..count - 1 {
            let (knot, after) = (knots[index], knots[index + 1].at());
            let (here, width_m) = (knot.at(), knot.width_m());
            if knot.speed == 0.0 {
                (before, upstream) = (here, 0.0);
                continue;
            }
            let a = [here[0] - before[0], here[1] - before[1]];
            let b = [after[0] - here[0], after[1] - here[1]];
            let [back_m, on_m, across_m] = [[before, here], [here, after], [before, after]]
                .map(|[from, to]| distance(from, to).max(1e-6));
            // Positive where it turns left.
            let bend = 2.0 * (a[0] * b[1] - a[1] * b[0]) / (back_m * on_m * across_m) * width_m;
            upstream += (bend - upstream) * back_m
                / (0.5 * back_m + self.law.wavelength / WAVELENGTH_IN_LAGS * width_m);
            before = here;
            let mut kick = KICK * f64::from(hash::unit(hash::mix(seed ^ index as u64)) - 0.5);
            let bends = index as f64 / (1.5 * self.law.wavelength);
            if bends < 2.0 {
                kick +=
                    SWAY * (1.0 - 0.5 * bends) * libm::sin(std::f64::consts::TAU * (bends - phase));
            }
            let taper = f64::from(smoothstep(0.0, 5.0, index.min(count - 1 - index) as f32));
            let away = [0, 1].map(|axis| {
                (here[axis] - knot.home[axis]) / (BELT.0 * self.law.wavelength * width_m)
            });
            let pull = BELT.1
                * distance(away, [0.0; 2])
                * (away[0] * (a[1] + b[1]) - away[1] * (a[0] + b[0]))
                / across_m;
            let outward = (RATE * (WEIGHTS[0] * bend + WEIGHTS[1] * upstream) + kick - pull)
                .clamp(-GREATEST_MOVE, GREATEST_MOVE);
            let scale = outward * knot.speed * taper * width_m / across_m;
            let to = [here[0] + (a[1] + b[1]) * scale, here[1] - (a[0] + b[0]) * scale];
            let misfit_m = self.misfit_m(to, &knot);
            if misfit_m > 0.0 && misfit_m > self.misfit_m(here, &knot) {
                continue;
            }
            if distance(to, knot.room.0) < knot.room.1 {
                knots[index].vertex.position_m = to;
            } else {
                let moved = self.knot(to);
                knots[index] = if moved.room.1 > 0.0 { moved } else { knot };
            }
        }
    }

    /// Drops the knots that crowd, and adds one on the cubic through four where they have spread.
    fn respaced(&self, knots: &[Knot]) -> Vec<Knot> {
        let mut even = vec![knots[0]];
        for (index, knot) in knots.iter().enumerate().skip(1) {
            let last = even[even.len() - 1];
            let gap = distance(last.at(), knot.at()) / knot.width_m();
            if gap < GAPS[0] && index + 1 < knots.len() && knot.speed > 0.0 {
                continue;
            }
            if gap > GAPS[1] {
                let outer = [
                    even[even.len().max(2) - 2].at(),
                    knots[(index + 1).min(knots.len() - 1)].at(),
                ];
                let weight = if knot.room.1.min(last.room.1) > 0.0 && gap < 2.0 * GAPS[0] + 0.5 {
                    0.0625
                } else {
                    0.0
                };
                even.push(self.knot([0, 1].map(|axis| {
                    (0.5 + weight) * (last.at()[axis] + knot.at()[axis])
                        - weight * (outer[0][axis] + outer[1][axis])
                })));
            }
            even.push(*knot);
        }
        even
    }
}

/// Removes each loop whose neck is narrow, and returns those.
fn cut_necks(knots: &mut Vec<Knot>) -> Vec<Vec<Knot>> {
    let widest_m = knots.iter().map(Knot::width_m).fold(0.0, f64::max);
    let (mut loops, mut from) = (Vec::new(), 0);
    while from + SHORTEST_LOOP < knots.len() {
        let mut to = from + SHORTEST_LOOP;
        while to < knots.len() && knots[from].speed > 0.0 {
            let spare_m = distance(knots[from].at(), knots[to].at()) - NECK * knots[from].width_m();
            if spare_m < 0.0 && knots[to].speed > 0.0 {
                loops.push(knots.drain(from + 1..to).collect());
                break;
            }
            // No knot before that one can be near enough.
            to += 1 + (spare_m / (NECK * widest_m)) as usize;
        }
        from += 1;
    }
    loops
}

/// The points of the knots, less any loop too tight to have had a neck.
fn uncrossed(knots: &[Knot]) -> Vec<Point> {
    let mut points: Vec<Point> = knots.iter().map(Knot::at).collect();
    loop {
        let pieces = Pieces::of_line(&points);
        let crossing = (0..points.len() - 1).find_map(|index| {
            let later =
                pieces.crossings([points[index], points[index + 1]]).map(|(other, _)| other).max();
            later.filter(|&other| other > index + 1).map(|other| index + 1..other + 1)
        });
        let Some(between) = crossing else { return points };
        points.drain(between);
    }
}

/// The longest part of each loop that neither the river nor a later loop has crossed, as still water.
fn oxbows(river: &[Vertex], loops: Vec<Vec<Knot>>) -> Vec<Vec<Vertex>> {
    let pieces = |line: &[Vertex]| {
        Pieces::of_line(&line.iter().map(|vertex| vertex.position_m).collect::<Vec<_>>())
    };
    let (mut newer, mut oxbows) = (vec![pieces(river)], Vec::new());
    for knots in loops.iter().rev() {
        let is_taken = |knot: &Knot| {
            let gap_m = NECK * knot.width_m();
            newer.iter().any(|line| {
                line.is_near(knot.at(), gap_m) && line.nearest(knot.at()).distance < gap_m
            })
        };
        let Some(left) = knots
            .split(is_taken)
            .max_by_key(|part| part.len())
            .filter(|part| part.len() >= SHORTEST_LOOP)
        else {
            continue;
        };
        let height_m = left.iter().map(|knot| knot.vertex.height_m).fold(f32::MAX, min);
        let vertex = |(index, knot): (usize, &Knot)| {
            let horn = clamp(index.min(left.len() - 1 - index) as f32 / 4.0, 0.0, 1.0);
            Vertex { height_m, width_m: knot.vertex.width_m * lerp(0.3, 0.9, horn), ..knot.vertex }
        };
        let line: Vec<Vertex> = left.iter().enumerate().map(vertex).collect();
        newer.push(pieces(&line));
        oxbows.push(line);
    }
    oxbows
}
