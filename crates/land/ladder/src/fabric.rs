//! What gives rock a grain on every rung: its beds, and the straight joints that cut them.

use crate::land::Ground;
use crate::planar::{Keep, Planar, each};
use crate::ribs::ribs;
use crate::rung::{Draw, Rung};
use crate::spots::Squares;
use landwright_core::Rect;
use landwright_core::hash::Dice;
use landwright_core::real::{Real, Scalar};
use landwright_terrain::rock::{BEDS, Sequence};
use std::sync::Arc;

/// Each square holds the middle of a joint.
const SQUARES: Squares = Squares { side: 11, reach: HALF_LENGTH[1] as usize };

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
            let lines = self.joints(rung.seed(Draw::Joints), joints.rect());
            joints.stroke(Keep::Greatest, lines, along_joint);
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

    /// What [`along_joint`] takes.
    fn joints(&self, seed: u64, rect: Rect) -> impl Iterator<Item = [f32; 7]> {
        SQUARES.spots(seed, rect).map(move |([x, y], mut dice)| {
            let [east, south] = self.joint_heading(&mut dice);
            let half = dice.within(HALF_LENGTH[0], HALF_LENGTH[1]) as f32;
            let depth = dice.roll() as f32;
            let [x, y] = [x - rect.x, y - rect.y].map(|at| at as f32);
            [(2 * half as i32 + 1) as f32, x, y, east, south, half, 2.0 * (depth * depth + 0.2)]
        })
    }
}

/// A cell of a joint with its weakness, which fades toward the ends.
#[inline(always)]
fn along_joint<T: Scalar>(joint: [Real<T>; 7], step: Real<T>) -> [Real<T>; 3] {
    let [count, _, _, east, south, half, weakness] = joint;
    let step = step - (count - 1.0) * 0.5;
    let nearest = |run: Real<T>| run + run.lt(0.0).select(-0.5, 0.5);
    let out = step / half;
    [nearest(step * east), nearest(step * south), weakness * (1.0 - out * out)]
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
