//! Caves that can be walked: a tree of passages and chambers, grown from a mouth.
//!
//! Floors are planes of a limited grade, and level at each junction. A passage is kept only if it has rock all round,
//! and either meets another on the level or stays clear of it, so that none cuts a pit into another's floor.

mod drawn;
mod holes;
mod passage;

pub use passage::Knot;
pub(crate) use passage::Passage;

use crate::volume::Lumps;
use crate::{Progress, Volume};
use glam::{Vec2, Vec3};
use landwright_core::hash::Dice;
use landwright_core::maths::{max, smoothstep};
use landwright_core::{Cpu, Raster, Result};
use std::f32::consts::{PI, TAU};

/// The least rock between a cave and anything else, in cells.
const WALL: f32 = 1.5;

/// The steepest ground that a mouth opens onto.
const APRON: f32 = 0.5;

/// Places that are tried for each mouth, and ways that are tried from each junction.
const MOUTH_TRIES: usize = 60_000;
const WAY_TRIES: usize = 40;

#[derive(Clone, Debug)]
pub struct Cave {
    /// The first starts outside the mouth, and each other at the end of an earlier one.
    pub ways: Vec<Vec<Knot>>,
    /// At the end of each way. Most are no wider than it.
    pub chambers: Vec<[Knot; 2]>,
    pub is_flooded: bool,
}

impl Cave {
    pub(crate) fn passages(&self) -> impl Iterator<Item = Passage> {
        let stretches =
            self.ways.iter().flat_map(|way| way.windows(2)).map(|pair| [pair[0], pair[1]]);
        stretches.chain(self.chambers.iter().copied()).map(Passage)
    }

    fn knots(&self) -> impl Iterator<Item = &Knot> {
        self.ways.iter().flatten().chain(self.chambers.iter().flatten())
    }
}

/// Lengths are cells.
pub struct Caving<'a> {
    /// Those with mouths on hillsides, and under the sea.
    pub counts: [usize; 2],
    /// Of all the passages of one cave.
    pub length: f32,
    /// The height and the width of what is to walk them.
    pub figure: [f32; 2],
    /// Those of a usual passage, and of the widest chamber.
    pub width: f32,
    pub chamber: f32,
    pub grade: f32,
    /// The chance that a way starts from an earlier junction than the last.
    pub branching: f32,
    /// Mouths lie where this is a half or more.
    pub mask: &'a Raster,
    pub seed: u64,
    pub cpu: Cpu,
}

fn toward(angle: f32) -> Vec2 {
    libm::sincosf(angle).into()
}

struct Digger<'a> {
    plan: &'a Caving<'a>,
    volume: &'a Volume,
    sea: Option<f32>,
    dice: Dice,
    knots: Vec<Knot>,
}

impl Caving<'_> {
    /// It makes fewer than were asked for if it finds no place for more. They keep clear of any that is `drawn`.
    pub fn carve(
        &self,
        volume: &mut Volume,
        drawn: Option<Cave>,
        progress: Progress,
    ) -> Result<()> {
        let knots = volume.caves.iter().chain(&drawn).flat_map(Cave::knots).copied().collect();
        let mut digger =
            Digger { plan: self, volume, sea: volume.sea(), dice: Dice(self.seed), knots };
        let mut caves = Vec::from_iter(drawn);
        for (is_flooded, count) in [false, true].into_iter().zip(self.counts) {
            for _ in 0..count {
                progress(0.0)?;
                let Some(cave) = (0..MOUTH_TRIES).find_map(|_| digger.cave(is_flooded)) else {
                    break;
                };
                caves.push(cave);
            }
        }
        let passages: Vec<Passage> = caves.iter().flat_map(Cave::passages).collect();
        volume.caves.extend(caves);
        volume.apply(
            (&passages, false),
            &Lumps::new(self.seed, 2.2 * self.width.max(4.0), self.cpu),
            progress,
        )
    }

    /// A knot that the figure passes, whichever way the samples fall.
    fn knot(&self, at: Vec3, width: f32, height: f32) -> Knot {
        Knot {
            at,
            half_width: max(0.5 * width, 0.5 * self.figure[1] + 1.25),
            height: max(height, 1.25 * (self.figure[0] + 1.0)),
        }
    }
}

impl Digger<'_> {
    fn within(&mut self, low: f32, high: f32) -> f32 {
        self.dice.within(low.into(), high.into()) as f32
    }

    fn cave(&mut self, is_flooded: bool) -> Option<Cave> {
        let (mouth, heading) = self.mouth(is_flooded)?;
        let before = self.knots.len();
        let mut cave = Cave { ways: Vec::new(), chambers: Vec::new(), is_flooded };
        let (mut junctions, mut length) = (vec![(mouth, heading)], 0.0);
        while (cave.ways.is_empty() || length < self.plan.length) && !junctions.is_empty() {
            let branches = self.within(0.0, 1.0) < self.plan.branching;
            let index =
                if branches { self.dice.below(junctions.len()) } else { junctions.len() - 1 };
            let ((start, heading), is_first) = (junctions[index], cave.ways.is_empty());
            let tries = if is_first { 4 } else { WAY_TRIES };
            let found = (0..tries).find_map(|tried| {
                let spread = if is_first { 0.15 } else { 0.5 + 2.0 * tried as f32 / tries as f32 }
                    + if branches && !is_first { 1.0 } else { 0.0 };
                let heading = heading + self.within(-spread, spread);
                self.way(start, heading, [is_first, is_flooded])
            });
            if found.is_none() || is_first {
                junctions.remove(index);
            }
            let Some((way, chamber, heading)) = found else { continue };
            length += way.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum::<f32>();
            junctions.push((chamber[0], heading));
            self.knots.extend(way.iter().chain(&chamber));
            cave.ways.push(way);
            cave.chambers.push(chamber);
        }
        if cave.ways.is_empty() || length < (0.4 * self.plan.length).min(30.0 * self.plan.width) {
            self.knots.truncate(before);
            return None;
        }
        Some(cave)
    }

    /// Gentle ground at the foot of a slope, and the heading into that.
    fn mouth(&mut self, is_flooded: bool) -> Option<(Knot, f32)> {
        let (volume, plan) = (self.volume, self.plan);
        let [x, y] = [0, 1].map(|axis| self.dice.below(volume.tree.size[axis]));
        let mut mouth = plan.knot(
            Vec3::new(x as f32, y as f32, volume.ground.at(x, y)),
            1.3 * plan.width,
            1.1 * plan.width,
        );
        let [out, roof] = mouth.reach();
        let is_level_right = match self.sea {
            Some(sea) if is_flooded => mouth.at.z + mouth.height < sea,
            Some(sea) => mouth.at.z > sea + 2.0,
            None => !is_flooded,
        };
        if !is_level_right || plan.mask.at(x, y) < 0.5 {
            return None;
        }
        let rise = |heading: f32| {
            volume.ground_at(mouth.at + (3.0 * out * toward(heading)).extend(0.0)) - mouth.at.z
        };
        let heading = (0..16)
            .map(|step| step as f32 * TAU / 16.0)
            .max_by(|&a, &b| rise(a).total_cmp(&rise(b)))?;
        let is_apart = self.knots.iter().all(|knot| knot.at.distance(mouth.at) > 8.0 * out)
            && volume.arches.iter().all(|arch| !arch.is_near(mouth.at, 3.0 * out));
        if rise(heading) < 1.3 * roof || !is_apart {
            return None;
        }
        let top = |step: Vec2| {
            volume.tree.top((mouth.at.truncate() + step).round().as_ivec2().to_array())
        };
        let (floor, behind) = (top(Vec2::ZERO), -toward(heading));
        let is_gentle = [behind, behind.perp(), -behind.perp()].into_iter().all(|way| {
            [0.5 * out, out + 1.0]
                .into_iter()
                .all(|far| (top(way * far) - floor).abs() < APRON * far)
        });
        let is_open = (floor - mouth.at.z).abs() < 2.0;
        mouth.at.z = floor;
        (is_gentle && is_open).then_some((mouth, heading))
    }

    /// A passage, the chamber at its end, and its last heading.
    fn way(
        &mut self,
        start: Knot,
        mut heading: f32,
        [is_first, is_flooded]: [bool; 2],
    ) -> Option<(Vec<Knot>, [Knot; 2], f32)> {
        let (plan, usual) = (self.plan, self.plan.knot(start.at, self.plan.width, self.plan.width));
        let is_hall = self.within(0.0, 1.0) < 0.4;
        let span = if is_hall { plan.chamber * self.within(0.55, 1.0) } else { plan.width };
        let mut chamber =
            plan.knot(start.at, span, max(0.9 * plan.width, span * self.within(0.4, 0.65)));
        // It is level as far as either end can reach.
        let [leave, arrive] = [start, chamber].map(|end| end.reach()[0] + 0.5 * usual.reach()[0]);
        let leave = if is_first { 3.0 * start.reach()[0] } else { leave };
        let slope = usual.half_width * self.within(8.0, 20.0);
        let [low, high] = if is_flooded { [-0.3, 1.0] } else { [-1.0, 0.8] };
        let (grade, step) = (plan.grade * self.within(low, high), usual.half_width);
        let (mut bend, mut girth, mut at) = (0.0, if is_first { 1.3 } else { 1.0 }, start.at);
        let mut way = vec![if is_first { start } else { usual }];
        for count in 1..=((leave + slope + arrive) / step).ceil() as usize {
            let gone = (count as f32 - 0.5) * step;
            let ease = smoothstep(leave, leave + 3.0 * step, gone)
                * smoothstep(leave + slope, leave + slope - 3.0 * step, gone);
            if gone > leave || !is_first {
                bend = 0.8 * bend + self.within(-0.11, 0.11);
                girth = 0.7 * girth + 0.3 * self.within(0.3, 1.7);
            }
            heading += bend;
            at += step * toward(heading).extend(grade * ease);
            let knot = plan.knot(at, girth * plan.width, (0.35 + 0.55 * girth) * plan.width);
            let is_dry = is_flooded || self.sea.is_none_or(|sea| at.z > sea + 1.0);
            let is_porch = is_first && gone < leave + 2.0 * step;
            let crosses_itself = way.iter().rev().skip(8).any(|other| are_near(&knot, other));
            if !is_dry || crosses_itself || !self.is_sound(&knot, is_porch) {
                return None;
            }
            way.push(knot);
        }
        chamber.at = at;
        let lobe = Knot {
            at: at
                + (0.5 * chamber.half_width * toward(heading + self.within(-0.5 * PI, 0.5 * PI)))
                    .extend(0.0),
            ..plan.knot(at, 0.8 * span, 0.8 * chamber.height)
        };
        let is_new = !self.knots.iter().any(|other| are_near(&chamber, other));
        (is_new && self.is_sound(&chamber, false) && self.is_sound(&lobe, false)).then_some((
            way,
            [chamber, lobe],
            heading,
        ))
    }

    /// Whether it has a floor, walls and a roof, and spoils no other. A porch needs only the floor.
    fn is_sound(&self, knot: &Knot, is_porch: bool) -> bool {
        let [out, roof] = knot.reach().map(|reach| reach + WALL);
        let is_rock = |step: Vec3| self.volume.tree.density(knot.at + step) > 0.0;
        let ring = |far: f32, up: f32| {
            (0..8).all(|step| is_rock((far * toward(step as f32 * TAU / 8.0)).extend(up)))
        };
        let has_floor = is_rock(-0.6 * Vec3::Z)
            && is_rock(-2.0 * WALL * Vec3::Z)
            && ring(0.6 * knot.half_width, -WALL);
        let is_walled = || {
            is_rock(roof * Vec3::Z)
                && ring(out, 0.0)
                && ring(out, 0.4 * roof)
                && ring(0.7 * out, 0.8 * roof)
        };
        has_floor
            && (is_porch || is_walled())
            && !self
                .knots
                .iter()
                .any(|other| (other.at.z - knot.at.z).abs() > 0.2 && are_near(knot, other))
    }
}

fn are_near(a: &Knot, b: &Knot) -> bool {
    let (low, high) = if a.at.z < b.at.z { (a, b) } else { (b, a) };
    let reach = a.reach()[0] + b.reach()[0];
    high.at.z - low.at.z < low.reach()[1] + 2.0 * WALL
        && (a.at - b.at).truncate().length_squared() < reach * reach
}
