//! What gives rock a grain on every rung: its beds, and the straight joints that cut them.

use crate::land::Ground;
use crate::planar::{Keep, Planar, each};
use crate::plane::index_in;
use crate::ribs::ribs;
use crate::rung::{Draw, Rung};
use crate::spots::spots;
use landwright_core::Rect;
use landwright_core::hash::Dice;
use landwright_terrain::rock::{BEDS, Sequence};
use std::sync::Arc;

/// Each square of this many cells a side holds the middle of a joint.
const SQUARE: i64 = 11;

/// Half the length of a joint, in cells: at least, and at most.
const HALF_LENGTH: [f64; 2] = [6.0, 26.0];

/// The share of the joints that follow the strike. The others cross it at this angle, and all stray by that one.
const ALONG_STRIKE: f64 = 0.6;
const CROSSING_DEGREES: f32 = 72.0;
const STRAY_DEGREES: f64 = 9.0;

/// A rung adds what is left of the beds between these blurs, in its cells' widths. Thicker ones show in its parent.
const BED_BLURS: [f32; 2] = [0.6, 3.0];

/// What holds for all the rock under a ladder.
#[derive(Clone, Default)]
pub struct Fabric {
    /// With their mean thickness.
    pub beds: Option<(Arc<Sequence>, f32)>,
    /// The way that the beds tilt down, clockwise from north.
    pub azimuth_degrees: f32,
}

/// The same, as one rung resolves it.
pub struct Resolved {
    /// The hardness through one whole sequence, and the height of that.
    beds: Option<(Vec<f32>, f32)>,
    azimuth_degrees: f32,
}

/// The rock under a canvas.
pub struct Grain<'a, P> {
    /// Noise of deviation 1.
    pub lumps: P,
    /// Noise that is drawn out down the slope, or 0 on a rung without ribs.
    pub ribs: P,
    /// About 1 along a strong joint, and 0 between them.
    pub joints: P,
    pub rock: &'a Resolved,
}

impl Fabric {
    pub(crate) fn resolved(&self, rung: &Rung) -> Resolved {
        let band = |(sequence, thickness_m): &(Arc<Sequence>, f32)| {
            let [fine, coarse] =
                BED_BLURS.map(|cells| sequence.blurred(cells * rung.guard.cell_m / thickness_m));
            let pairs = fine.samples().iter().zip(coarse.samples());
            (pairs.map(|(fine, coarse)| fine - coarse).collect(), BEDS as f32 * thickness_m)
        };
        let beds = self.beds.as_ref().filter(|_| rung.scale.is_dissected).map(band);
        Resolved { beds, azimuth_degrees: self.azimuth_degrees }
    }
}

impl Resolved {
    /// `parent_m` is the surface of the rung below. It reaches as far as [`ribs`].
    pub fn under<P: Planar>(&self, rung: &Rung, parent_m: &P, ground: &Ground<P>) -> Grain<'_, P> {
        let mut joints = ground.jointing.blank(ground.jointing.rect(), 0.0);
        let mut ribs = joints.clone();
        if rung.scale.ribs > 0.0 {
            ribs = self::ribs(rung, &parent_m.doubled(ribs.rect()));
            joints.mark(
                Keep::Greatest,
                self.joints(rung.seed(Draw::Joints), joints.rect()).into_iter(),
            );
            joints = each([&joints.blurred(1), &ground.jointing], |[joint, share]| joint * share);
        }
        Grain { lumps: joints.noise(rung.seed(Draw::Rock), 2), ribs, joints, rock: self }
    }

    /// The way of a random joint, east and south.
    pub fn joint_heading(&self, dice: &mut Dice) -> [f32; 2] {
        let crossing = if dice.roll() < ALONG_STRIKE { 0.0 } else { CROSSING_DEGREES };
        let stray = dice.within(-STRAY_DEGREES, STRAY_DEGREES) as f32;
        let (sine, cosine) = libm::sincosf((self.azimuth_degrees + crossing + stray).to_radians());
        [cosine, sine]
    }

    /// The cells along the joints, each with its weakness. That fades toward the ends.
    fn joints(&self, seed: u64, rect: Rect) -> Vec<(usize, f32)> {
        let mut marks = Vec::with_capacity(rect.area() / 3);
        for (middle, mut dice) in spots(seed, rect, SQUARE, HALF_LENGTH[1] as usize) {
            let heading = self.joint_heading(&mut dice);
            let half = dice.within(HALF_LENGTH[0], HALF_LENGTH[1]) as f32;
            let depth = dice.roll() as f32;
            for step in -(half as i32)..=half as i32 {
                let at = [0, 1].map(|axis| middle[axis] + nearest(step as f32 * heading[axis]));
                let out = step as f32 / half;
                let weakness = 2.0 * (depth * depth + 0.2) * (1.0 - out * out);
                marks.extend(index_in(&rect, at).map(|cell| (cell, weakness)));
            }
        }
        marks
    }
}

/// The nearest whole number, without the call into the C library that `round` is on a plain x86-64.
fn nearest(value: f32) -> i64 {
    i64::from((value + 0.5f32.copysign(value)) as i32)
}

impl<P: Planar> Grain<'_, P> {
    /// How much harder the bed at each height is than those around it.
    pub fn beds(&self, z: &P, ground: &Ground<P>) -> P {
        let Some((hardness, period_m)) = &self.rock.beds else { return z.blank(z.rect(), 0.0) };
        let last = (hardness.len() - 1) as f32;
        let place = each([z, &ground.bed_base_m], |[z, base]| {
            let turns = (z - base) / *period_m;
            ((turns - turns.floor()) * last).max(0.0).min(last - 0.001)
        });
        each([&place.looked_up(hardness), &ground.bed_contrast], |[bed, contrast]| bed * contrast)
    }
}
