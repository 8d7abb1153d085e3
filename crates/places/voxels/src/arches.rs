//! Natural arches. Each springs from a cliff where it can, as the remnant of a fin or a headland does.

use crate::forms::Form;
use crate::volume::Lumps;
use crate::{Progress, Volume};
use glam::{Vec2, Vec3};
use landwright_core::hash::Dice;
use landwright_core::maths::{clamp, lerp, min};
use landwright_core::{Cpu, Raster, Result};
use std::f32::consts::{PI, TAU};

const TRIES: usize = 12_000;
const RIBS: usize = 22;

/// The most that relief moves an arch's surface, as a share of its thickness. Its core is never cut.
const WEATHERING: f32 = 0.42;

/// In cells: a thinner one could fall between the samples.
const THINNEST: f32 = 2.2;

#[derive(Clone, Debug)]
pub struct Arch {
    /// The middle of its opening, on the ground.
    pub at: Vec3,
    /// From its foot in the cliff to its free one.
    pub way: Vec2,
    pub span: f32,
    /// Of the middle of its crown, over `at`.
    pub rise: f32,
    /// The radius of its crown.
    thickness: f32,
    /// The heights at which its legs end.
    feet: [f32; 2],
}

/// A part of an arch between two places, each with its radius in the arch's plane.
pub(crate) struct Rib {
    ends: [(Vec3, f32); 2],
    across: Vec3,
}

/// An arch is this much broader than it is thick.
const BREADTH: f32 = 1.25;

impl Form for Rib {
    #[inline]
    fn depth(&self, place: Vec3, relief: f32) -> f32 {
        let [(from, first), (to, last)] = self.ends;
        let share = clamp((place - from).dot(to - from) / (to - from).length_squared(), 0.0, 1.0);
        let away = place - from.lerp(to, share);
        let aside = away.dot(self.across);
        let [a, b] = [aside * aside / (BREADTH * BREADTH), away.length_squared() - aside * aside];
        // Halfway from a round section to a square one.
        lerp(first, last, share) * (1.0 + WEATHERING * relief) - (a * a + b * b).sqrt().sqrt()
    }

    fn bounds(&self, margin: f32) -> [Vec3; 2] {
        let [(from, first), (to, last)] = self.ends;
        let out =
            (1.0 + BREADTH * BREADTH).sqrt() * (first.max(last) * (1.0 + WEATHERING) + margin);
        [from.min(to) - out, from.max(to) + out]
    }
}

impl Arch {
    pub(crate) fn ribs(&self) -> impl Iterator<Item = Rib> {
        let end = |step: usize| {
            let (up, along) = libm::sincosf(PI * step as f32 / RIBS as f32);
            let up = libm::powf(up.abs(), 0.75);
            let along = -libm::powf(along.abs(), 0.8).copysign(along);
            let foot = self.feet[usize::from(along > 0.0)];
            // It thickens toward its feet, and most toward the cliff.
            let radius = self.thickness
                * (1.0 + 0.75 * (1.0 - up) + if along < 0.0 { 0.9 } else { 0.2 } * along * along);
            let out = along * (0.5 * self.span + radius);
            (
                (self.at.truncate() + out * self.way).extend(lerp(foot, self.at.z + self.rise, up)),
                radius,
            )
        };
        (0..RIBS).map(move |step| Rib {
            ends: [step, step + 1].map(end),
            across: self.way.perp().extend(0.0),
        })
    }

    pub(crate) fn is_near(&self, place: Vec3, margin: f32) -> bool {
        self.ribs().any(|rib| rib.is_near(place, margin))
    }
}

/// Lengths are cells.
pub struct Arching<'a> {
    pub count: usize,
    /// The least and the greatest width of an opening.
    pub spans: [f32; 2],
    /// That of the crown, as a share of the span.
    pub thickness: f32,
    /// Arches stand where this is a half or more.
    pub mask: &'a Raster,
    pub seed: u64,
    pub cpu: Cpu,
}

impl Arching<'_> {
    /// It raises fewer than were asked for if it finds no place for more.
    pub fn raise(&self, volume: &mut Volume, progress: Progress) -> Result<()> {
        let (mut dice, before, sea) = (Dice(self.seed), volume.arches.len(), volume.sea());
        let mut sites: Vec<(f32, Arch)> =
            (0..TRIES).filter_map(|_| self.site(volume, sea, &mut dice)).collect();
        sites.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, arch) in sites {
            let is_apart =
                |other: &Arch| other.at.distance(arch.at) > 2.0 * (other.span + arch.span);
            let mut knots = volume
                .caves
                .iter()
                .flat_map(|cave| cave.ways.iter().flatten().chain(cave.chambers.iter().flatten()));
            let is_in_the_way = |knot: &crate::caves::Knot| {
                knot.at.distance(arch.at) < 3.0 * arch.span + 3.0 * knot.height
                    && arch.is_near(knot.at, 2.0 * knot.reach()[0].max(knot.reach()[1]))
            };
            if volume.arches.len() - before < self.count
                && volume.arches.iter().all(is_apart)
                && !knots.any(is_in_the_way)
            {
                volume.arches.push(arch);
            }
        }
        let ribs: Vec<Rib> = volume.arches[before..].iter().flat_map(Arch::ribs).collect();
        volume.apply(
            (&ribs, true),
            &Lumps::new(self.seed, (0.6 * self.spans[1]).max(6.0), self.cpu),
            progress,
        )
    }

    /// An arch at some place, if it would be open, and how well it would look there.
    fn site(&self, volume: &Volume, sea: Option<f32>, dice: &mut Dice) -> Option<(f32, Arch)> {
        let [x, y] = [0, 1].map(|axis| dice.below(volume.tree.size[axis]));
        let [span, angle, wish] = [self.spans, [0.0, TAU], [0.8, 1.1]]
            .map(|[low, high]| dice.within(low.into(), high.into()) as f32);
        let (way, thickness): (Vec2, _) =
            (libm::sincosf(angle).into(), (0.5 * self.thickness * span).max(THINNEST));
        let at = Vec3::new(x as f32, y as f32, volume.ground.at(x, y));
        let ground = |along: f32, aside: f32| {
            volume.ground_at(at + (along * way + aside * way.perp()).extend(0.0))
        };
        let (leg, floor) = (0.5 * span + 2.2 * thickness, sea.map_or(at.z, |sea| at.z.max(sea)));
        let cliff = ground(-leg - 1.5 * thickness, 0.0) - floor;
        let crown = floor
            + if cliff > 0.7 * span {
                min(cliff - 1.2 * thickness, 1.3 * span)
            } else {
                wish * span
            };
        let under = [-0.25, 0.0, 0.3]
            .into_iter()
            .flat_map(|along| [-0.7, 0.0, 0.7].map(|aside| ground(along * span, aside * span)));
        let opening = crown - 1.5 * thickness - under.fold(floor, f32::max);
        let is_inside = (0..2).all(|axis| {
            (leg + 4.0 * thickness..volume.tree.size[axis] as f32 - leg - 4.0 * thickness)
                .contains(&at[axis])
        });
        let is_shallow = floor - ground(leg, 0.0) < 0.6 * span;
        let is_overhung =
            (2..opening as usize + 2).any(|up| volume.tree.density(at + up as f32 * Vec3::Z) > 0.0);
        if self.mask.at(x, y) < 0.5
            || opening < (0.35 * span).max(2.0 * THINNEST)
            || is_overhung
            || !is_inside
            || !is_shallow
            || crown + 3.0 * thickness > volume.tree.size[2] as f32
        {
            return None;
        }
        let feet = [-leg, leg].map(|along| min(ground(along, 0.0), at.z) - thickness);
        let abuts = clamp(cliff / (crown - floor), 0.0, 1.0);
        Some((
            3.0 * abuts + min(opening / span, 0.8) + 0.3 * span / self.spans[1],
            Arch { at, way, span, rise: crown - at.z, thickness, feet },
        ))
    }
}
