//! Shows lakes on ground of any detail.
//!
//! A lake covers the ground below its level within a zone, whose border runs over cells that are at
//! least that high. Where finer ground dips there, it is banked up, so that no lake leaks.

use super::{Balance, Lake, NONE};
use crate::Topology;
use crate::rivers::STEP_M;
use landwright_core::maths::{lerp, max, min, smoothstep};
use landwright_core::{Grid, Point, Raster, Rect};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The zone reaches this many cells past the shore, if the ground allows.
const RINGS: usize = 2;

/// Salt lies up to this far above a lake that has no outlet.
const PAN_M: f32 = 4.0;

/// The radius over which cells are weighed, in spacings. It takes in no more than neighbours.
const REACH: f64 = 1.45;

/// The zone's share of the weight: where the bank's crest starts, where water does, and where the bank ends.
const SHARES: [f32; 3] = [0.1, 0.2, 0.6];

/// The height of the bank above the water.
const FREEBOARD_M: f32 = 0.2;

/// The depth of a lake on a level floor, which has none of its own to give.
const SHOAL_M: f32 = 0.2;

/// That depth, or dry ground, is reached where one side of such a floor leads by this share.
const SHOAL_SHARE: f32 = 0.3;

/// A run of this many samples is interpolated between its ends, provided that it is shorter than that many spacings.
const RUN: i64 = 16;
const RUN_SPACINGS: f64 = 0.15;

/// The number of a lake, its zone's share around a point, and the mean of the shoals there.
type Lookup = dyn Fn(Point) -> Option<(usize, f32, f32)> + Send + Sync;

/// Lakes on the cells of some lattice.
#[derive(Serialize, Deserialize)]
pub struct Zones {
    /// Each with the south-west and north-east corners of its zone.
    pub lakes: Vec<(Lake, [Point; 2])>,
    /// For each cell: the lake whose zone it lies in, and whether it lies in or beside one.
    numbers: Vec<u32>,
    is_near: Vec<bool>,
    /// On a level floor that a lake covers in part, 1 where it does and −1 where it does not. Elsewhere 0.
    shoals: Vec<i8>,
}

/// Lakes, anywhere.
#[derive(Clone)]
pub struct Shores {
    pub zones: Arc<Zones>,
    pub spacing_m: f64,
    lookup: Arc<Lookup>,
    pub bytes: usize,
}

/// What lakes make of a window.
pub struct Flooded {
    /// The level of the water, or minus infinity.
    pub levels_m: Raster,
    pub salt: Raster,
}

impl Flooded {
    pub fn dry(rect: Rect) -> Self {
        let [levels_m, salt] =
            [f32::NEG_INFINITY, 0.0].map(|value| Raster::filled(rect.width, rect.height, value));
        Self { levels_m, salt }
    }

    /// Deepens `water` over `beds` to the lakes. Returns their own depth, and the salt.
    pub fn over(self, beds: &Raster, water: &mut Raster) -> [Raster; 2] {
        let Self { levels_m: mut depths, salt } = self;
        for ((depth, water), bed) in
            depths.values.iter_mut().zip(&mut water.values).zip(&beds.values)
        {
            // A river that is still on its way down hides the lake in that cell.
            *depth = if *water > *depth - bed + STEP_M { 0.0 } else { max(0.0, *depth - bed) };
            *water = if *depth > 0.0 { *depth } else { *water };
        }
        [depths, salt]
    }
}

impl Balance {
    /// For each cell, the lake whose zone it lies in.
    fn zones(&self, lattice: &impl Topology) -> Vec<u32> {
        let z = &self.filled_m;
        let is_wet = |cell: usize| {
            self.lake_at(cell).is_some_and(|lake| z[cell] < lake.level_m || lake.outlet.is_none())
        };
        let mut front: Vec<usize> = (0..z.len()).filter(|&cell| is_wet(cell)).collect();
        let mut zones = vec![NONE; z.len()];
        front.iter().for_each(|&cell| zones[cell] = self.catchments[cell]);
        for ring in 0.. {
            let mut next = Vec::new();
            for (cell, _) in front.iter().flat_map(|&cell| lattice.neighbours(cell)) {
                let number = self.catchments[cell];
                let Some(lake) = self.lakes.get(number as usize).filter(|_| zones[cell] == NONE)
                else {
                    continue;
                };
                let holds = |(other, _)| {
                    zones[other] == number || zones[other] == NONE && z[other] >= lake.level_m
                };
                let is_wanted =
                    ring < RINGS || lake.outlet.is_none() && z[cell] < lake.level_m + 2.0 * PAN_M;
                if is_wanted && lattice.neighbours(cell).all(holds) {
                    zones[cell] = number;
                    next.push(cell);
                }
            }
            if next.is_empty() {
                break;
            }
            front = next;
        }
        zones
    }

    /// `None` if there is no lake.
    pub fn shores<T: Topology>(&self, lattice: &T) -> Option<Shores> {
        self.lakes.first()?;
        let (zones, spacing_m) = (self.zones(lattice), lattice.spacing_m());
        let nowhere = [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]];
        let mut lakes: Vec<_> = self.lakes.iter().map(|lake| (lake.clone(), nowhere)).collect();
        let mut is_near = vec![false; zones.len()];
        for cell in (0..zones.len()).filter(|&cell| zones[cell] != NONE) {
            let [low, high] = &mut lakes[zones[cell] as usize].1;
            for other in lattice.neighbours(cell).map(|(other, _)| other).chain([cell]) {
                is_near[other] = true;
                for (axis, at) in lattice.position_m(other).into_iter().enumerate() {
                    (low[axis], high[axis]) =
                        (low[axis].min(at - spacing_m), high[axis].max(at + spacing_m));
                }
            }
        }
        let mut shoals = vec![0; zones.len()];
        self.shoals.iter().for_each(|&(cell, is_wet)| shoals[cell] = if is_wet { 1 } else { -1 });
        Some(Shores::new(Arc::new(Zones { lakes, numbers: zones, is_near, shoals }), lattice))
    }
}

impl Shores {
    /// `lattice` is that of the zones.
    pub fn new<T: Topology>(zones: Arc<Zones>, lattice: &T) -> Self {
        let (own, lattice, spacing_m) = (zones.clone(), lattice.clone(), lattice.spacing_m());
        let lookup = move |point: Point| {
            let Zones { numbers: zones, is_near, shoals, .. } = &*own;
            let nearest = Some(lattice.cell_at(point)).filter(|&cell| is_near[cell])?;
            let (way_m, mut total, mut shoal) = (lattice.ways_m(point), 1e-9, 0.0);
            // No more than two zones lie beside a cell that matters.
            let mut sums = [(NONE, 0.0); 2];
            for cell in lattice.neighbours(nearest).map(|(other, _)| other).chain([nearest]) {
                let [x, y] = way_m(cell).map(|metres| metres / (REACH * spacing_m));
                let near = max(0.0, 1.0 - (x * x + y * y) as f32);
                total += near * near;
                shoal += near * near * f32::from(shoals[cell]);
                let slot = sums.iter_mut().find(|(zone, _)| [NONE, zones[cell]].contains(zone));
                if let Some(slot) = slot.filter(|_| zones[cell] != NONE) {
                    *slot = (zones[cell], slot.1 + near * near);
                }
            }
            let (zone, sum) = if sums[1].1 > sums[0].1 { sums[1] } else { sums[0] };
            (sum > 0.0).then(|| (zone as usize, sum / total, shoal / total))
        };
        Self { bytes: 6 * zones.numbers.len(), zones, spacing_m, lookup: Arc::new(lookup) }
    }

    /// The number of the lake whose zone holds a point.
    pub fn number_at(&self, point_m: Point) -> Option<usize> {
        (self.lookup)(point_m).map(|(lake, ..)| lake)
    }

    /// Banks up `ground`, and notes the lakes, at those samples of `grid` that are `wanted`.
    pub fn flood(
        &self,
        grid: &Grid,
        wanted: impl Fn(Point) -> bool + Sync,
        ground: &mut Raster,
        flooded: &mut Flooded,
    ) {
        let rows = [ground, &mut flooded.levels_m, &mut flooded.salt]
            .map(|raster| raster.values.par_chunks_mut(grid.rect.width));
        let [ground, levels, salt] = rows;
        let has_runs = RUN as f64 * grid.lattice.spacing_m < RUN_SPACINGS * self.spacing_m;
        (ground, levels, salt).into_par_iter().enumerate().for_each(
            |(row, (ground, levels, salt))| {
                let row = (grid.rect.y + row as i64) as f64;
                let y = grid.lattice.position([0.0, row])[1];
                if !self.zones.lakes.iter().any(|(_, [low, high])| (low[1]..=high[1]).contains(&y))
                {
                    return;
                }
                let point_at = |column: i64| grid.lattice.position([column as f64, row]);
                let look_up = |column| (self.lookup)(point_at(column));
                let mut ends = None;
                for (x, column) in grid.rect.columns().enumerate() {
                    let step = column.rem_euclid(RUN);
                    if has_runs && (x == 0 || step == 0) {
                        ends = Some([column - step, column - step + RUN].map(look_up));
                    }
                    let found = match ends {
                        Some([None, None]) => None,
                        Some([Some(from), Some(to)]) if from.0 == to.0 => {
                            let along = step as f32 / RUN as f32;
                            Some((from.0, lerp(from.1, to.1, along), lerp(from.2, to.2, along)))
                        }
                        _ => look_up(column),
                    };
                    let Some((lake, share, shoal)) = found.filter(|_| wanted(point_at(column)))
                    else {
                        continue;
                    };
                    let lake = &self.zones.lakes[lake].0;
                    let z = shoaled(ground[x], lake, shoal);
                    let bank =
                        smoothstep(0.0, SHARES[0], share) * smoothstep(SHARES[2], SHARES[1], share);
                    ground[x] = max(z, lerp(z, lake.level_m + FREEBOARD_M, bank));
                    if share > SHARES[1] && lake.area_m2 > 0.0 {
                        levels[x] = lake.level_m;
                    }
                    if lake.outlet.is_none() {
                        salt[x] = smoothstep(PAN_M, 0.6 * PAN_M, z - lake.level_m)
                            * smoothstep(SHARES[1], SHARES[2], share);
                    }
                }
            },
        );
    }
}

/// Sinks a level floor a little under its lake, and brings the rest of it up to the water.
fn shoaled(z: f32, lake: &Lake, shoal: f32) -> f32 {
    if shoal == 0.0 || lake.area_m2 == 0.0 {
        return z;
    }
    let goal_m = if shoal > 0.0 { min(z, lake.level_m - SHOAL_M) } else { max(z, lake.level_m) };
    lerp(goal_m, z, smoothstep(SHOAL_SHARE, 0.0, shoal.abs()))
}
