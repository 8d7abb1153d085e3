//! Slumps. A patch of deep soil on a steep slope turns as it slides, and leaves a scar above and a hummocky toe below.

use super::{Cover, Scene};
use crate::planar::{Planar, each};
use crate::rung::Draw;
use crate::spots::{Plot, Squares};
use landwright_core::real::{max, smoothstep};

/// The rungs of these cells have slumps.
const CELLS_M: std::ops::Range<f32> = 3.0..14.0;

/// Each square may hold one, whose half width lies in that range.
const SQUARES: Squares = Squares { side: 30, reach: 2 * HALF_WIDTH[1] as usize };
const HALF_WIDTH: [f64; 2] = [2.5, 7.0];

/// Soil begins to fail at the first of these slopes, and fails readily at the second.
const SLOPES: [f32; 2] = [0.15, 0.35];

/// The share of its slope that a slump loses, and the height of its hummocks in cells.
const TURNING: f32 = 0.3;
const HUMMOCKS: f32 = 0.045;

/// The change of height. Reaches 5.
pub(super) fn slide<P: Planar>(scene: &Scene<P>, bare: &P, cover: &mut Cover<P>) -> Option<P> {
    let (rect, cell_m, land) = (bare.rect(), scene.cell_m(), scene.land);
    CELLS_M.contains(&cell_m).then(|| {
        let plots = SQUARES.spots(scene.rung.seed(Draw::Slumps), rect).map(|(middle, mut dice)| {
            let (sine, cosine) = libm::sincosf(dice.within(0.0, std::f64::consts::PI) as f32);
            let half = dice.within(HALF_WIDTH[0], HALF_WIDTH[1]);
            Plot {
                middle,
                heading: [cosine, sine],
                half: [half, half * dice.within(0.6, 1.0)].map(|cells| cells as f32),
                roundness: 1.0,
                rank: dice.within(0.01, 1.0) as f32,
                lift: [0.0; 3],
            }
        });
        let [east, south, _, rank] = bare.parcel(SQUARES, plots);
        let (licence, ground) = (scene.licence(), &land.ground);
        let planes = [&rank, &scene.slope, bare, &ground.hardness, &ground.rain];
        let failed = each(planes, |[rank, slope, bare, hardness, rain]| {
            // Wet, soft rock has the most.
            let share = smoothstep(0.95, 0.1, hardness) * smoothstep(0.3, 1.2, rain);
            licence
                * smoothstep(0.0, 0.15, rank * 1.15 - (1.15 - share))
                * smoothstep(SLOPES[0], SLOPES[1], slope)
                * (1.0 - bare)
        });
        let [rise_east, rise_south] = &scene.rise_m;
        let uphill_m = each([&east, &south, rise_east, rise_south], |[x, y, a, b]| x * a + y * b);
        cover.broken = each(
            [
                &cover.broken,
                &each([&failed, &uphill_m], |[failed, uphill]| {
                    failed * smoothstep(0.0, 0.5 * cell_m, uphill)
                })
                .blurred(1),
            ],
            |[broken, scar]| max(broken, smoothstep(0.0, 0.3, scar)),
        );
        each([&failed, &uphill_m, &scene.grain.lumps], |[failed, uphill, lump]| {
            // The toe is lower than the scar, since it spreads.
            failed
                * (HUMMOCKS * cell_m * lump
                    - TURNING * max(uphill, 0.25 * uphill) * (1.0 + 0.3 * lump))
        })
    })
}
