//! How good each place is to live in.

use super::HARBOUR_CELLS;
use crate::{Settlement, SurfaceKind, Survey};
use landwright_core::hash;
use landwright_core::maths::{max, min, smoothstep};
use landwright_terrain::blur::smoothed;
use landwright_terrain::rivers::width_m;
use rayon::prelude::*;

/// A river within this many cells runs by the town.
const RIVER_CELLS: f32 = 2.5;

/// The slope that is half as good as level ground.
const GENTLE: f32 = 0.05;

/// For steady merits: ground is as good as level up to the first slope, and no good from the second.
const LEVEL: [f32; 2] = [0.03, 0.12];

/// What each of a site's merits counts for. Each merit runs from 0 to 1.
pub struct Weights {
    pub river: f32,
    pub harbour: f32,
    pub fertility: f32,
    pub flat: f32,
    pub spacing: f32,
    pub edge: f32,
    pub chance: f32,
}

/// Exponential, with a mean of 1/2. The luckiest of many like cells then leads the next by a clear margin,
/// so a small change to the land seldom moves a town.
pub(super) fn luck(bits: u64) -> f32 {
    -0.5 * libm::logf(1.0 - hash::unit(bits))
}

/// The logarithm of how many times as many people a place feeds as is usual for its rank.
pub(super) fn fortune(survey: &Survey, settlement: &Settlement, seed: u64) -> f32 {
    /// The fields that feed it lie within this many cells.
    const HINTERLAND_CELLS: f32 = 8.0;
    /// What its fields, a harbour, a river of that width in metres and luck each count for.
    const FIELDS: f32 = 0.9;
    const HARBOUR: f32 = 0.5;
    const RIVER: (f32, f32) = (0.5, 12.0);
    const LUCK: f32 = 0.8;
    /// That of a usual place.
    const USUAL: f32 = 1.35;
    let around = |radius| survey.cells.around(settlement.cell, radius).map(|(cell, _)| cell);
    let crop = |cell: usize| {
        let level = smoothstep(2.0 * LEVEL[1], LEVEL[0], survey.slope.values[cell]);
        if survey.is_land(cell) {
            max(0.0, survey.cover.fertility.values[cell]) * level
        } else {
            0.0
        }
    };
    let fields =
        around(HINTERLAND_CELLS).map(crop).sum::<f32>() / around(HINTERLAND_CELLS).count() as f32;
    let river_m = around(RIVER_CELLS).map(|cell| survey.river_m.values[cell]).fold(0.0, max);
    FIELDS * fields
        + HARBOUR * f32::from(settlement.anchorage.is_some())
        + RIVER.0 * river_m / (river_m + RIVER.1)
        + LUCK * hash::unit(hash::derive(hash::salted(seed, "fortune"), settlement.name_id))
        - USUAL
}

impl Weights {
    /// Each cell where a settlement can stand, rising, and its score but for the spacing.
    /// Merits that are `steady` ignore the slightest slopes and the bends of rivers, which a far stroke may change.
    pub(super) fn sites(&self, survey: &Survey, seed: u64, steady: bool) -> Vec<(usize, f32)> {
        let (cells, rect) = (survey.cells, survey.cells.0.rect);
        let shelter = smoothed(
            &cells.raster(|cell| f32::from(survey.surface[cell] != SurfaceKind::Sea)),
            6.0,
        );
        // That of the river from a four-hundredth of the world, at 600 mm of runoff.
        let usual_m =
            width_m(cells.count() as f64 * cells.spacing_m() * cells.spacing_m() / 400.0 * 1.9e-8);
        let score = |cell: usize| {
            let (mut widest_m, mut harbour, mut wet) = (0.0, 0.0, 0.0);
            for (near, distance) in cells.around(cell, HARBOUR_CELLS) {
                let river_m = survey.river_m.values[near];
                widest_m = max(widest_m, if distance <= RIVER_CELLS { river_m } else { 0.0 });
                wet += f32::from(river_m > 0.0);
                harbour = max(
                    harbour,
                    match survey.surface[near] {
                        SurfaceKind::Sea => {
                            0.35 + 0.65 * smoothstep(0.35, 0.75, shelter.values[near])
                        }
                        SurfaceKind::Lake => 0.35,
                        _ => 0.0,
                    },
                );
            }
            // Much river on all sides is a confluence or a bend.
            let meeting = if steady { 0.5 } else { smoothstep(5.0, 11.0, wet) };
            let river = widest_m / (widest_m + usual_m) * (1.0 + 0.3 * meeting);
            let ([x, y], slope) = (cells.place(cell), survey.slope.values[cell]);
            let flat = match steady {
                true => self.flat * smoothstep(LEVEL[1], LEVEL[0], slope),
                false => self.flat / (1.0 + (slope / GENTLE) * (slope / GENTLE)),
            };
            let inside = x.min(y).min(rect.width as i32 - 1 - x).min(rect.height as i32 - 1 - y);
            self.river * min(river, 1.0)
                + self.harbour * harbour
                + self.fertility * max(0.0, survey.cover.fertility.values[cell])
                + flat
                + self.edge
                    * smoothstep(0.0, 0.06 * rect.width.min(rect.height) as f32, inside as f32)
                + self.chance * luck(hash::derive(seed, cells.id(cell)))
        };
        let safe = (0..cells.count())
            .into_par_iter()
            .filter(|&cell| survey.is_safe[cell] && survey.is_land(cell));
        safe.map(|cell| (cell, score(cell))).collect()
    }
}
