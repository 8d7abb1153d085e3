//! Boulders and mounds, each about a cell wide: fallen from cliffs, weathered out of jointed rock, or heaped by the roots
//! of trees and around desert shrubs.

use super::{Cover, Scene};
use crate::planar::{Planar, each};
use crate::rung::Draw;
use landwright_core::maths;
use landwright_core::real::{lerp, max, min, smoothstep};

/// None is wider than the first of these, and all sizes below the second are as common for their cells.
const WIDEST_M: [f32; 2] = [6.0, 1.8];

/// The share of the cells that hold one: on deep soil, and at most on scree, on thin soil over jointed rock, and in a desert.
const MOUNDS: f32 = 0.12;
const FALLEN: f32 = 0.1;
const WEATHERED: f32 = 0.22;
const SHRUBS: f32 = 0.01;

/// The height of the least and of the greatest, in cells. Most are small.
const HEIGHTS: [f32; 2] = [0.04, 0.14];

/// They stand out this much more for each unit of slope, as the soil slips away below them.
const BULGING: f32 = 1.4;

/// The share of them that lie in groups.
const HUDDLING: f32 = 0.4;

/// The value of [`Cover::rock`] on a stone. A mound is soil.
const BOULDER: f32 = 0.2;

/// The change of height. Reaches 1.
pub(super) fn strew<P: Planar>(scene: &Scene<P>, cover: &mut Cover<P>) -> Option<P> {
    let (land, cell_m, ground) = (scene.land, scene.cell_m(), &scene.land.ground);
    let common = maths::smoothstep(WIDEST_M[0], WIDEST_M[1], cell_m);
    (common > 0.0).then(|| {
        let planes = [
            &cover.rock,
            &cover.scree,
            &cover.patches,
            &ground.hardness,
            &ground.jointing,
            &ground.rain,
        ];
        let share = each(planes, |[rock, scree, patch, hardness, jointing, rain]| {
            let stony = smoothstep(
                0.25,
                1.0,
                hardness * (0.4 + jointing) + 0.16 * patch + 0.5 * min(rock + 0.3, 0.3),
            );
            let shrubs = SHRUBS * smoothstep(0.8, 0.4, rain) * smoothstep(-1.5, 1.0, patch);
            MOUNDS * smoothstep(-2.0, 1.5, patch)
                + FALLEN * scree
                + WEATHERED * stony * stony
                + shrubs
        });
        let draws = share.hashed(share.rect(), scene.rung.seed(Draw::Stones), |bits| {
            (bits >> 8).counted() * (1.0 / (1 << 24) as f32)
        });
        let planes = [
            &draws,
            &share,
            &land.rock_m,
            &land.plain_m,
            &scene.slope,
            &cover.brook,
            &scene.grain.lumps,
        ];
        let stones = each(planes, |[draw, share, rock, plain, slope, brook, lump]| {
            // Floods bury them on a level plain.
            let open = rock.gt(plain).select(1.0, 0.15 + 0.6 * smoothstep(0.04, 0.2, slope));
            let open = open * (1.0 - HUDDLING + 4.0 * HUDDLING * smoothstep(0.2, 1.5, lump));
            let size = 1.0 - draw / (share * open * (common * common * common) + 1e-9);
            let height = HEIGHTS[0]
                + (HEIGHTS[1] - HEIGHTS[0]) * size * size * size * min(0.5 + 8.0 * share, 1.0);
            (size.gt(0.0) & brook.le(0.0)).select(height * (1.0 + BULGING * min(slope, 1.0)), 0.0)
        });
        let around = stones.blurred(1);
        cover.rock = each([&cover.rock, &around, &share], |[rock, around, share]| {
            max(
                rock,
                lerp(
                    rock,
                    rock.like(BOULDER),
                    smoothstep(0.01, 0.05, around) * share.gt(MOUNDS).count(),
                ),
            )
        });
        each([&stones, &around], |[own, around]| (0.7 * own + 1.6 * around) * cell_m)
    })
}
