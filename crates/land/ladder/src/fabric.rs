//! What gives rock a grain on every rung: its beds, and the straight joints that cut them.

use crate::land::Ground;
use crate::planar::{Keep, Planar, each};
use crate::plane::index_in;
use crate::rung::{Draw, Rung};
use landwright_core::{Rect, hash};
use landwright_terrain::rock::{BEDS, Sequence};
use std::sync::Arc;

/// Each square of this many cells a side holds the middles of two joints.
const SQUARE: i64 = 16;

/// Half the length of a joint, in cells: at least, and at most.
const HALF_LENGTH: [f32; 2] = [6.0, 26.0];

/// The share of the joints that follow the strike. The others cross it at this angle, and all stray by that one.
const ALONG_STRIKE: f32 = 0.6;
const CROSSING_DEGREES: f32 = 72.0;
const STRAY_DEGREES: f32 = 9.0;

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
    /// About 1 along a strong joint, and 0 between them.
    pub joints: P,
    rock: &'a Resolved,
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
    /// Its joints reach 1.
    pub fn under<P: Planar>(&self, rung: &Rung, ground: &Ground<P>) -> Grain<'_, P> {
        let mut joints = ground.jointing.blank(ground.jointing.rect(), 0.0);
        if rung.scale.clefts > 0.0 {
            joints.mark(
                Keep::Greatest,
                self.joints(rung.seed(Draw::Joints), joints.rect()).into_iter(),
            );
            joints = each([&joints.blurred(1), &ground.jointing], |[joint, share]| joint * share);
        }
        Grain { lumps: joints.noise(rung.seed(Draw::Rock), 2), joints, rock: self }
    }

    /// The cells along the joints, each with its weakness. That fades toward the ends.
    fn joints(&self, seed: u64, rect: Rect) -> Vec<(usize, f32)> {
        let (wide, mut marks) = (rect.padded(HALF_LENGTH[1] as usize + 1), Vec::new());
        let squares = |cells: std::ops::Range<i64>| {
            cells.start.div_euclid(SQUARE)..=cells.end.div_euclid(SQUARE)
        };
        for (x, y) in
            squares(wide.rows()).flat_map(|y| squares(wide.columns()).map(move |x| (x, y)))
        {
            for joint in 0..2 {
                let place = [x as u64, y as u64, joint].into_iter().fold(seed, hash::derive);
                let [set, stray, length, east, south, depth] =
                    [0, 1, 2, 3, 4, 5].map(|draw| hash::unit(hash::derive(place, draw)));
                let crossing = if set < ALONG_STRIKE { 0.0 } else { CROSSING_DEGREES };
                let degrees = self.azimuth_degrees + crossing + STRAY_DEGREES * (2.0 * stray - 1.0);
                let (sine, cosine) = libm::sincosf(degrees.to_radians());
                let half = HALF_LENGTH[0] + (HALF_LENGTH[1] - HALF_LENGTH[0]) * length;
                for step in -(half as i32)..=half as i32 {
                    let along = |square: i64, middle: f32, part: f32| {
                        square * SQUARE
                            + (middle * SQUARE as f32 + step as f32 * part).floor() as i64
                    };
                    let out = step as f32 / half;
                    let weakness = 2.0 * (depth * depth + 0.2) * (1.0 - out * out);
                    let cell = index_in(&rect, [along(x, east, cosine), along(y, south, sine)]);
                    marks.extend(cell.map(|cell| (cell, weakness)));
                }
            }
        }
        marks
    }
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
