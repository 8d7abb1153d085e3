//! Bare rock, which its joints break into blocks. Those of each rung lie across those of the last, and so a cliff has
//! buttresses, ledges that end, and chutes.

use super::Scene;
use crate::planar::{Planar, each};
use crate::rock::beds;
use crate::rung::Draw;
use crate::spots::{Plot, Squares};
use landwright_core::maths;
use landwright_core::real::{clamp, min};

/// Each square holds the middle of a block. Half its length and half its width lie in these ranges.
const SQUARES: Squares = Squares { side: 5, reach: 8 };
const HALVES: [[f64; 2]; 2] = [[2.0, 6.5], [1.3, 3.2]];

/// A block stands out or back by at most this many cells' drop, and leans by that share of the slope.
const STANDING: f32 = 0.25;
const LEANING: f32 = 0.1;

/// Its top loses this share of the slope, which its sides gain.
const LEVELLING: f32 = 0.1;

/// The depth of a chute along a strong joint, and the height of a rib, in cells' drop.
const CHUTES: f32 = 0.3;
const RIBS: f32 = 0.1;

/// On narrower cells they stand out less and less, so that a block keeps its faces.
const WHOLE_M: f32 = 2.5;

/// Finer rungs only sharpen the blocks that they are given.
const FINEST_M: f32 = 1.25;

/// A rung's beds are this many cells thick. They stand out by the first share of that, and by the second more in bedded rock.
const BED_CELLS: f32 = 2.8;
const LEDGES: [f32; 2] = [0.1, 0.12];

/// They shift by this many beds for each cell that a block stands out.
const BROKEN: f32 = 0.8;

/// Level rock has the blocks of this slope.
const LEVEL_SLOPE: f32 = 0.3;

/// The change of height. Reaches 4.
pub(super) fn blocks<P: Planar>(scene: &Scene<P>, bare: &P) -> Option<P> {
    (scene.cell_m() > FINEST_M && bare.may_be_positive()).then(|| {
        let (rect, cell_m, grain) = (bare.rect(), scene.cell_m(), scene.grain);
        let plots =
            SQUARES.spots(scene.rung.seed(Draw::Blocks), rect).map(|(middle, mut dice)| Plot {
                middle,
                heading: grain.rock.joint_heading(&mut dice),
                half: HALVES.map(|[least, most]| dice.within(least, most) as f32),
                roundness: 0.3,
                rank: 1.0 + dice.roll() as f32,
                lift: [STANDING, LEANING, LEANING].map(|most| most * dice.within(-1.0, 1.0) as f32),
            });
        let [east, south, lift, _] = bare.parcel(SQUARES, plots);
        let [rise_east, rise_south] = &scene.rise_m;
        let uphill_m = each([&east, &south, rise_east, rise_south], |[x, y, a, b]| x * a + y * b);
        let size_m = cell_m * maths::min(cell_m / WHOLE_M, 1.0).sqrt();
        let hardness = &scene.land.ground.hardness;
        let (ground, bed_m, salt) =
            (&scene.land.ground, BED_CELLS * cell_m, scene.rung.seed(Draw::Blocks) as u32);
        let planes =
            [&scene.smooth_m, &ground.bed_base_m, &ground.bed_contrast, &lift, &grain.lumps];
        let ledges = each(planes, |[z, base, contrast, lift, lump]| {
            // Each block has its own, so no ledge runs on for long.
            let ledge = beds((z - base) / bed_m + BROKEN * lift + 0.08 * lump, salt);
            ledge * BED_CELLS * size_m * (LEDGES[0] + LEDGES[1] * min(3.0 * contrast, 1.0))
        });
        let planes =
            [bare, &scene.slope, hardness, &lift, &uphill_m, &grain.joints, &grain.ribs, &ledges];
        each(planes, |[bare, slope, hardness, lift, uphill, joint, rib, ledge]| {
            let drop_m = size_m * clamp(slope, LEVEL_SLOPE, 1.5);
            let blocks =
                lift * drop_m - LEVELLING * uphill * (size_m / cell_m) + ledge * min(slope, 1.0);
            // Soft rock crumbles into ribs before it can stand in blocks.
            bare * (blocks * min(0.2 + 1.3 * hardness, 1.0)
                + (RIBS * rib - CHUTES * joint) * drop_m)
        })
    })
}
