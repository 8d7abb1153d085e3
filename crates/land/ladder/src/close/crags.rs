//! Bare rock, which its joints break into blocks. Those of each rung lie across those of the last, and so a cliff has
//! buttresses, ledges that end, and chutes.

use super::Scene;
use crate::planar::{Planar, each};
use crate::rung::Draw;
use crate::spots::{Plot, parcel, spots};
use landwright_core::real::{clamp, min};

/// Each square of this many cells a side holds the middle of a block. Half its length and half its width lie in these ranges.
const SQUARE: i64 = 5;
const HALVES: [[f64; 2]; 2] = [[2.0, 6.5], [1.3, 3.2]];
const BLOCK_REACH: usize = 8;

/// A block stands out or back by at most this many cells' drop, and leans by that share of the slope.
const STANDING: f32 = 0.35;
const LEANING: f32 = 0.1;

/// Its top loses this share of the slope, which its sides gain.
const LEVELLING: f32 = 0.2;

/// The depth of a chute along a strong joint, and the height of a rib, in cells' drop.
const CHUTES: f32 = 0.3;
const RIBS: f32 = 0.2;

/// Level rock has the blocks of this slope.
const LEVEL_SLOPE: f32 = 0.3;

/// The change of height. Reaches 4.
pub(super) fn blocks<P: Planar>(scene: &Scene<P>, bare: &P) -> Option<P> {
    bare.may_be_positive().then(|| {
        let (rect, cell_m, grain) = (bare.rect(), scene.cell_m(), scene.grain);
        let plots = spots(scene.rung.seed(Draw::Blocks), rect, SQUARE, BLOCK_REACH).map(
            |(middle, mut dice)| Plot {
                middle,
                heading: grain.rock.joint_heading(&mut dice),
                half: HALVES.map(|[least, most]| dice.within(least, most) as f32),
                roundness: 0.3,
                rank: 1.0 + dice.roll() as f32,
                lift: [STANDING, LEANING, LEANING].map(|most| most * dice.within(-1.0, 1.0) as f32),
            },
        );
        let [east, south, lift, _] = parcel(rect, plots).map(|plane| bare.adopt(plane));
        let [rise_east, rise_south] = &scene.rise_m;
        let uphill_m = each([&east, &south, rise_east, rise_south], |[x, y, a, b]| x * a + y * b);
        let hardness = &scene.land.ground.hardness;
        let planes = [bare, &scene.slope, hardness, &lift, &uphill_m, &grain.joints, &grain.ribs];
        each(planes, |[bare, slope, hardness, lift, uphill, joint, rib]| {
            let drop_m = cell_m * clamp(slope, LEVEL_SLOPE, 1.5);
            // Soft rock crumbles into ribs before it can stand in blocks.
            let blocks = (lift * drop_m - LEVELLING * uphill) * min(0.2 + 1.3 * hardness, 1.0);
            bare * (blocks + (RIBS * rib - CHUTES * joint) * drop_m)
        })
    })
}
