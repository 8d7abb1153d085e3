//! Lays a road out as arcs that keep to its grade and its radius, which gives long traverses and hairpins.
//!
//! This is a hybrid A* (Dolgov and others 2008) with the costs of Galin and others 2010. A state has a true place and
//! the road's own height, which follows the ground as fast as the grade allows. Of those in one cell with one heading, the cheapest stays.

use super::corridor::Corridor;
use super::ground::{RoadGround, Standard};
use crate::travel::Queue;
use landwright_core::Point;
use landwright_core::maths::clamp;
use landwright_geometry::line::{distance, distance_from};
use std::f64::consts::TAU;

const HEADINGS: i32 = 24;

/// A road is laid out at this share of its grade, and on bends this much wider than it may be, so that it can be smoothed.
const GRADE_SHARE: f32 = 0.88;
const RADIUS_PLAY: f64 = 1.15;

/// No step is shorter than this, or than the least radius times that.
const STEP: (f64, f64) = (12.0, 1.5);

/// A cut or a bank of this height, plus that share of a step's length, doubles the cost.
const EARTHWORK: (f32, f32) = (1.5, 0.03);

/// What a turn through one heading costs in steps, and what any turn of at least a third of a circle adds, in metres.
const BEND: f32 = 0.06;
const HAIRPIN_M: f32 = 260.0;

/// A road turns no further than this many headings without running on, or it would cross itself.
const MOST_TURN: f32 = 14.0;
const RUNNING_ON: f32 = 0.9;

/// After a turn through this many headings, it keeps clear of itself for that many steps. The ground between may be so steep.
const HAIRPIN_TURN: f32 = 7.0;
const WARY_STEPS: u8 = 8;
const BETWEEN_LEGS: f32 = 1.0;

/// The corridor's costs are trusted this many times over, which keeps the search narrow.
const GREED: f32 = 2.2;

#[derive(Clone, Copy)]
struct State {
    position_m: Point,
    height_m: f32,
    /// Its height over the ground.
    raised_m: f32,
    cost: f32,
    /// In headings: what it has turned through of late, and in its last step.
    turned: f32,
    turn: i8,
    heading: i8,
    /// For how many more steps it must keep clear of its own way into a hairpin.
    wary: u8,
    slot: u32,
    before: u32,
}

pub struct Traverse<'a> {
    pub ground: &'a RoadGround,
    pub standard: Standard,
}

fn way(headings: f64) -> Point {
    let (north, east) = libm::sincos(headings * TAU / f64::from(HEADINGS));
    [east, north]
}

/// Where an arc of a length leads, that starts on a heading and turns through some more.
fn arc(heading: f64, turn: f64, length_m: f64) -> Point {
    let half = 0.5 * turn * TAU / f64::from(HEADINGS);
    let chord_m = if turn == 0.0 { length_m } else { length_m * libm::sin(half) / half };
    way(heading + 0.5 * turn).map(|part| part * chord_m)
}

impl Traverse<'_> {
    pub fn step_m(&self) -> f64 {
        self.ground.grid.spacing_m().max(STEP.0).max(STEP.1 * self.standard.radius_m)
    }

    /// A line between two places, with so many points in each step. `None` if the corridor has no room for one.
    pub fn line(
        &self,
        corridor: &Corridor,
        [from, to]: [Point; 2],
        parts: usize,
    ) -> Option<Vec<Point>> {
        let (states, last) = self.search(corridor, [from, to])?;
        let back = std::iter::successors(Some(last), |&at| {
            Some(states[at].before as usize).filter(|&before| before != at)
        });
        let chain = Vec::from_iter(back.map(|at| states[at]));
        let mut line = vec![from];
        for pair in chain.windows(2).rev() {
            let (end, start) = (pair[0], pair[1]);
            line.extend((1..=parts).map(|part| {
                let share = part as f64 / parts as f64;
                let step =
                    arc(start.heading.into(), f64::from(end.turn) * share, self.step_m() * share);
                [0, 1].map(|axis| start.position_m[axis] + step[axis])
            }));
        }
        // What is left to the end is shared among the last steps.
        let (end, eased) = (line[line.len() - 1], (6 * parts).min(line.len() - 1));
        let first = line.len() - eased;
        for (index, point) in line[first..].iter_mut().enumerate() {
            let share = (index + 1) as f64 / eased as f64;
            *point = [0, 1].map(|axis| point[axis] + (to[axis] - end[axis]) * share * share);
        }
        line.pop();
        line.push(to);
        (eased > 0).then_some(line)
    }

    /// Whether a step from a state leaves room for a bank between it and the way that led there.
    fn is_clear(&self, states: &[State], from: usize, position_m: Point, height_m: f32) -> bool {
        let back =
            std::iter::successors(Some(states[from]), |state| Some(states[state.before as usize]));
        back.skip(1).take(2 * usize::from(WARY_STEPS)).all(|state| {
            let before = states[state.before as usize];
            let room_m = f64::from(
                1.6 * self.standard.width_m + (height_m - state.height_m).abs() / BETWEEN_LEGS,
            );
            distance_from(position_m, [before.position_m, state.position_m])
                >= room_m.min(1.5 * self.step_m())
        })
    }

    fn search(&self, corridor: &Corridor, [from, to]: [Point; 2]) -> Option<(Vec<State>, usize)> {
        let (step_m, grade) = (self.step_m(), GRADE_SHARE * self.standard.max_grade);
        let most = (step_m / (RADIUS_PLAY * self.standard.radius_m) * f64::from(HEADINGS) / TAU)
            .min(11.0) as i32;
        let turns = Vec::from_iter(
            (-most..=most).filter(|turn| [0, 1, 2, 4, 7, most].contains(&turn.abs())),
        );
        let steps = Vec::from_iter((0..HEADINGS).map(|heading| {
            Vec::from_iter(
                turns.iter().map(|&turn| (turn, arc(heading.into(), turn.into(), step_m))),
            )
        }));
        let (run_m, earthwork_m) = (step_m as f32, EARTHWORK.0 + EARTHWORK.1 * step_m as f32);
        let (mut states, mut queue) = (Vec::<State>::new(), Queue::default());
        let mut best = vec![f32::INFINITY; corridor.cells() * HEADINGS as usize];
        let (start, _) = corridor.under(from)?;
        for heading in 0..HEADINGS {
            let (slot, before) =
                ((start * HEADINGS as usize) as u32 + heading as u32, heading as u32);
            let height_m = self.ground.height_m(from);
            states.push(State {
                position_m: from,
                height_m,
                raised_m: 0.0,
                cost: 0.0,
                turned: 0.0,
                turn: 0,
                wary: 0,
                heading: heading as i8,
                slot,
                before,
            });
            queue.push(0.0, heading as usize);
        }
        let end_m = self.ground.height_m(to);
        // A road that has left the ground must still work its way back to it.
        let debt = |raised_m: f32| 2.0 * raised_m.abs() / grade;
        while let Some((_, index)) = queue.pop() {
            let state = states[index];
            if state.cost + debt(state.raised_m) > best[state.slot as usize] {
                continue;
            }
            if distance(state.position_m, to) < 0.75 * step_m
                && (state.height_m - end_m).abs() < earthwork_m
            {
                return Some((states, index));
            }
            for &(turn, step) in &steps[state.heading as usize] {
                let position_m = [0, 1].map(|axis| state.position_m[axis] + step[axis]);
                let turned = RUNNING_ON * state.turned + turn as f32;
                let Some((cell, [metre, rest])) =
                    corridor.under(position_m).filter(|_| turned.abs() <= MOST_TURN)
                else {
                    continue;
                };
                let (ground_m, sharpness) =
                    (self.ground.height_m(position_m), (turn * turn) as f32 / (most * most) as f32);
                let rise_m = grade * run_m * (1.0 - 0.3 * sharpness);
                let height_m = clamp(ground_m, state.height_m - rise_m, state.height_m + rise_m);
                let (raised_m, heading) =
                    (height_m - ground_m, (i32::from(state.heading) + turn).rem_euclid(HEADINGS));
                let hairpin = |turned: f32| clamp(turned.abs() / 4.0 - 1.0, 0.0, 1.0);
                let cost = state.cost
                    + run_m * (metre + (raised_m / earthwork_m) * (raised_m / earthwork_m))
                    + run_m * BEND * (turn.abs() + (turn - i32::from(state.turn)).abs()) as f32
                    + HAIRPIN_M * (hairpin(turned) - hairpin(state.turned)).max(0.0);
                let slot = cell * HEADINGS as usize + heading as usize;
                let wary = if turned.abs() > HAIRPIN_TURN {
                    WARY_STEPS
                } else {
                    state.wary.saturating_sub(1)
                };
                if cost + debt(raised_m) < best[slot]
                    && (wary == 0 || self.is_clear(&states, index, position_m, height_m))
                {
                    best[slot] = cost + debt(raised_m);
                    queue.push(best[slot] + GREED * rest, states.len());
                    states.push(State {
                        position_m,
                        height_m,
                        raised_m,
                        cost,
                        turned,
                        turn: turn as i8,
                        wary,
                        heading: heading as i8,
                        slot: slot as u32,
                        before: index as u32,
                    });
                }
            }
        }
        None
    }
}
