//! Wind that lifts sand, carries it a short way and drops it (after Werner 1995), and wears bare rock.
//!
//! It lifts most on slopes that face it and on crests, and nothing in the lee. From those rules grow
//! ridges where sand is deep, and crescents where it is scarce.

use crate::blur;
use landwright_core::maths::{clamp, lerp, max, min};
use landwright_core::{Raster, Rect, Result, hash};

/// Sand is counted in this share of a cell's width, with which slip faces stand near 33°.
const UNIT: f32 = 0.4;

/// The cells from one dune to the next, at the start.
const SPACING: f64 = 14.0;

/// What a step lifts from level sand, and how that grows with the slope and with height above the mean.
const SLAB: f32 = 0.12;
const GAINS: [f32; 2] = [4.0, 1.05];

/// The cells that sand flies in a step, and the share that then settles on rock and on sand.
const HOP: f32 = 2.0;
const SETTLING: [f32; 2] = [0.4, 0.6];

/// The lee lies under a line that falls this much a cell, and is fully calm this far below it.
const LEE: [f32; 2] = [0.2, 0.15];

/// Sand creeps by this share of any drop, and slides by that share of what exceeds this drop.
const CREEP: f32 = 0.05;
const SLIDING: (f32, f32) = (0.18, 0.62);

/// The share of the sand that damp ground keeps in a step. Water takes the rest.
const KEPT_WHEN_DAMP: f32 = 0.93;

/// A steady wind.
pub struct Wind {
    /// Where it comes from, clockwise from north.
    pub from_degrees: f32,
    pub steps: usize,
    pub cell_m: f32,
    pub seed: u64,
}

/// The cells that it blows over.
pub struct Desert<'a> {
    pub rect: Rect,
    pub rock_m: &'a Raster,
    pub sand_m: &'a Raster,
    /// 1 where sand moves, and 0 where it is lost.
    pub dryness: &'a Raster,
    /// What level, bare rock loses in all.
    pub wear_m: &'a Raster,
}

/// A function of the same cell in several rasters.
fn each<const N: usize>(rasters: [&Raster; N], of: impl Fn([f32; N]) -> f32 + Sync) -> Raster {
    Raster::from_rows(rasters[0].width, rasters[0].height, |y, out| {
        let rows = rasters.map(|raster| &raster.row(y)[..out.len()]);
        out.iter_mut()
            .enumerate()
            .for_each(|(x, out)| *out = of(std::array::from_fn(|n| rows[n][x])));
    })
}

/// The three rows around one, each with a sample more at both ends.
fn rows_around(raster: &Raster, y: usize) -> [Vec<f32>; 3] {
    [-1, 0, 1].map(|south| {
        let mut row = vec![0.0; raster.width + 2];
        raster.read_row(-1, y as i64 + south, &mut row);
        row
    })
}

impl Wind {
    /// The depth of sand, and of rock that is worn away.
    pub fn blow(
        &self,
        desert: &Desert,
        progress: impl Fn(f32) -> Result<()>,
    ) -> Result<[Raster; 2]> {
        let unit_m = UNIT * self.cell_m;
        let known = |value: f32| if value.is_nan() { 0.0 } else { value };
        let rock = each([desert.rock_m], |[z]| known(z) / self.cell_m);
        let dryness =
            each([desert.dryness, desert.rock_m], |[dryness, z]| known(dryness + 0.0 * z));
        let mut sand = each(
            [desert.sand_m, &self.ripples(desert.rect), &dryness],
            |[depth, ripple, dryness]| min(max(0.0, depth) / unit_m, 1e3) * ripple * dryness,
        );
        let (mut mean, mut lee) = (sand.clone(), each([&rock, &sand], |[rock, sand]| rock + sand));
        let (mut air, mut worn) = (each([&sand], |_| 0.0), each([&sand], |_| 0.0));
        for step in 0..self.steps {
            progress(step as f32 / self.steps as f32)?;
            let z = each([&rock, &sand], |[rock, sand]| rock + sand);
            for _ in 0..2 {
                lee = each([&z, &self.upwind(&lee, 1.0)], |[z, upwind]| max(z, upwind - LEE[0]));
            }
            mean = spread(&mean, &sand);
            let calm = each([&lee, &z], |[lee, z]| min((lee - z) / LEE[1], 1.0));
            let force = each(
                [&z, &self.upwind(&z, 1.0), &sand, &mean, &calm, &dryness],
                |[z, upwind, sand, mean, calm, dryness]| {
                    dryness
                        * (1.0 - calm)
                        * clamp(1.0 + GAINS[0] * (z - upwind) + GAINS[1] * (sand - mean), 0.0, 4.0)
                },
            );
            worn = each([&worn, &force, &sand], |[worn, force, sand]| {
                worn + force * max(0.0, 1.0 - sand / SLAB)
            });
            air = self.upwind(
                &each([&air, &sand, &force], |[air, sand, force]| air + min(sand, SLAB * force)),
                HOP,
            );
            let landed = each([&air, &calm, &sand], |[air, calm, sand]| {
                air * max(calm, lerp(SETTLING[0], SETTLING[1], clamp(sand / SLAB - 1.0, 0.0, 1.0)))
            });
            air = each([&air, &landed], |[air, landed]| air - landed);
            sand = each([&sand, &force, &landed, &dryness], |[sand, force, landed, dryness]| {
                (max(0.0, sand - SLAB * force) + landed) * lerp(KEPT_WHEN_DAMP, 1.0, dryness)
            });
            sand = slid(&rock, &sand);
        }
        let share = 1.0 / self.steps.max(1) as f32;
        Ok([
            each([&sand], |[sand]| max(0.0, sand) * unit_m),
            each([&worn, desert.wear_m], |[worn, depth]| worn * share * known(depth)),
        ])
    }

    /// Wavy ridges across the wind, with a mean of 1. From level sand, dunes would take ten times the steps.
    fn ripples(&self, rect: Rect) -> Raster {
        let noise = |draw: u64, grain: f64| {
            let (wide, seed) = (rect.padded(blur::halo(grain)), hash::derive(self.seed, draw));
            // The blur divides the deviation by 2√π × grain, and that of an even draw is 1/√12.
            let white = Raster::from_fn(wide.width, wide.height, |x, y| {
                let place = [wide.x + x as i64, wide.y + y as i64].map(|at| at as u64);
                12.3 * grain as f32 * (hash::unit(place.into_iter().fold(seed, hash::derive)) - 0.5)
            });
            blur::gaussian(&white, grain)
        };
        let (bends, kinks, heaps) = (noise(0, 7.0), noise(1, 2.5), noise(2, 5.0));
        let (east, north) = libm::sincos(f64::from(self.from_degrees).to_radians());
        Raster::from_fn(rect.width, rect.height, |x, y| {
            let downwind = (rect.y + y as i64) as f64 * north - (rect.x + x as i64) as f64 * east;
            let phase =
                downwind / SPACING + f64::from(0.35 * bends.at(x, y) + 0.12 * kinks.at(x, y));
            let within = (phase - phase.floor()) as f32;
            max(0.0, 1.0 + 0.25 * heaps.at(x, y))
                * (0.2 + 1.6 * min(within / 0.7, (1.0 - within) / 0.3))
        })
    }

    /// What lies so many cells upwind of each.
    fn upwind(&self, raster: &Raster, cells: f32) -> Raster {
        let (east, north) = libm::sincosf(self.from_degrees.to_radians());
        let (east, south) = (east * cells, -north * cells);
        let (x, y) = (east.floor(), south.floor());
        Raster::from_rows(raster.width, raster.height, |row, out| {
            let [upper, lower] = [0, 1].map(|below| {
                let mut line = vec![0.0; out.len() + 1];
                raster.read_row(x as i64, row as i64 + y as i64 + below, &mut line);
                line
            });
            for ((out, [a, b]), [c, d]) in
                out.iter_mut().zip(upper.array_windows()).zip(lower.array_windows())
            {
                *out = lerp(lerp(*a, *b, east - x), lerp(*c, *d, east - x), south - y);
            }
        })
    }
}

/// The mean depth around each cell, which spreads and slowly follows the sand.
fn spread(mean: &Raster, sand: &Raster) -> Raster {
    Raster::from_rows(mean.width, mean.height, |y, out| {
        let [north, own, south] = rows_around(mean, y);
        let columns: Vec<f32> =
            north.iter().zip(own).zip(south).map(|((a, b), c)| a + b + c).collect();
        for ((out, [a, b, c]), &sand) in
            out.iter_mut().zip(columns.array_windows()).zip(sand.row(y))
        {
            *out = lerp((a + b + c) / 9.0, sand, 0.01);
        }
    })
}

/// The sand after it has crept and slid for a step. No cell gives more than it has.
fn slid(rock: &Raster, sand: &Raster) -> Raster {
    Raster::from_rows(sand.width, sand.height, |y, out| {
        let [rock_north, rock, rock_south] = rows_around(rock, y);
        let [north, own, south] = rows_around(sand, y);
        let count = out.len();
        let sides = [
            (&rock[..count], &own[..count]),
            (&rock[2..], &own[2..]),
            (&rock_north[1..], &north[1..]),
            (&rock_south[1..], &south[1..]),
        ];
        out.copy_from_slice(&own[1..=count]);
        for (other_rock, other_sand) in sides {
            let here = rock[1..].iter().zip(&own[1..]);
            let there = other_rock.iter().zip(other_sand);
            for ((out, (rock, sand)), (other_rock, other_sand)) in
                out.iter_mut().zip(here).zip(there)
            {
                let rise = (other_rock + other_sand) - (rock + sand);
                let gain = CREEP * rise + SLIDING.0 * (rise - clamp(rise, -SLIDING.1, SLIDING.1));
                *out += clamp(gain, -0.25 * sand, 0.25 * other_sand);
            }
        }
    })
}
