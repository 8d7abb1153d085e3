//! Carries moisture with the wind, and drops it where the air is lifted.
//!
//! Air takes up water over the sea, and holds less the higher it is. What it cannot hold becomes
//! cloud, which falls a little further on or dries again as the air sinks. So a range has a wet side
//! and a shadow. The shares are fitted to the contrast across real ranges, and do not conserve water.

use landwright_core::maths::{clamp, lerp, max, smoothstep};
use landwright_terrain::Topology;
use rayon::prelude::*;
use std::collections::VecDeque;
use std::ops::Range;

/// Air holds e times less water for each so many metres of height.
const SCALE_HEIGHT_M: f32 = 2500.0;

/// The humidity of sea air, and the distance in which the sea restores it.
const SEA_HUMIDITY: f32 = 0.8;
const WETTING_M: f32 = 250e3;

/// The distance in which air over land comes to that land's own humidity.
const DRYING_M: f32 = 1500e3;

/// The distances in which air takes on the sea's mildness, and loses it.
const MILDNESS_M: [f32; 2] = [400e3, 700e3];

/// The distance that cloud drifts before it falls.
const DRIFT_M: f32 = 5e3;

/// Cloud from all the air's water, dropped over this distance, would double the rain.
const CLOUD_M: f32 = 150e3;

/// The share of the rain that a slope of 1 into the wind adds, and the least and most of that.
const LIFT: (f32, [f32; 2]) = (8.0, [-0.4, 0.7]);

/// Air feels the relief only down to this width.
const SMOOTHING_M: f64 = 1500.0;

/// The wind blows from its prevailing side half of the time, and from this far to each side the rest.
const VEER_DEGREES: f32 = 40.0;

/// Where winds blow in a ring, air is carried round this often.
const LAPS: usize = 3;

/// The land under the air.
pub struct Airshed<'a, T> {
    lattice: &'a T,
    is_sea: Vec<bool>,
    /// Smoothed, and 0 at sea.
    pub z: Vec<f32>,
    /// What air over each cell holds, over that at sea level.
    capacities: Vec<f32>,
    /// What air comes to deep inland.
    humidities: &'a [f32],
    /// Each cell's part of `ways_m`. On a raster, nearly all share one.
    parts: Vec<Range<u32>>,
    /// The step in number to a neighbour, and the way east and north from that.
    ways_m: Vec<(i32, [f32; 2])>,
}

/// What a wind brings to each cell.
#[derive(Clone)]
pub struct Weather {
    /// The rain, over that on a level windward coast.
    pub wetness: Vec<f32>,
    /// From 1 for sea air to 0 deep inland.
    pub mildness: Vec<f32>,
}

/// Vapour, cloud, mildness and height.
type Air = [f32; 4];

/// For each cell, the nearest that has a height.
fn nearest_known(lattice: &impl Topology, heights_m: &[f32]) -> Vec<usize> {
    let mut nearest = Vec::from_iter(0..heights_m.len());
    let (gaps, known): (Vec<usize>, Vec<usize>) =
        nearest.iter().partition(|&&cell| heights_m[cell].is_nan());
    let mut queue = VecDeque::from(if gaps.is_empty() { gaps } else { known });
    while let Some(cell) = queue.pop_front() {
        for (other, _) in lattice.neighbours(cell) {
            if heights_m[nearest[other]].is_nan() {
                nearest[other] = nearest[cell];
                queue.push_back(other);
            }
        }
    }
    nearest
}

impl<'a, T: Topology> Airshed<'a, T> {
    /// Outside the data, the nearest land or sea goes on.
    pub fn new(lattice: &'a T, heights_m: &[f32], is_sea: &[bool], humidities: &'a [f32]) -> Self {
        let (mut parts, mut ways_m, mut latest) = (Vec::new(), Vec::new(), 0);
        for cell in 0..lattice.cells() {
            let (way_m, own) = (lattice.ways_m(lattice.position_m(cell)), ways_m.len());
            let way = |other: usize| {
                (other as i32 - cell as i32, way_m(other).map(|metres| -metres as f32))
            };
            ways_m.extend(lattice.neighbours(cell).map(|(other, _)| way(other)));
            if ways_m[latest..own] == ways_m[own..] {
                ways_m.truncate(own);
            } else {
                latest = own;
            }
            parts.push(latest as u32..ways_m.len() as u32);
        }
        let known = nearest_known(lattice, heights_m);
        let is_sea = known.iter().map(|&cell| is_sea[cell]).collect();
        let mut land = Self {
            lattice,
            is_sea,
            z: Vec::new(),
            capacities: Vec::new(),
            humidities,
            parts,
            ways_m,
        };
        let cells = SMOOTHING_M / lattice.spacing_m();
        let passes = (1.5 * cells * cells).min(100.0) as usize;
        let felt_m = known.iter().map(|&cell| clamp(max(0.0, heights_m[cell]), 0.0, 2e4));
        land.z = land.smoothed(felt_m.collect(), passes);
        land.capacities = land.z.iter().map(|z| libm::expf(-z / SCALE_HEIGHT_M)).collect();
        land
    }

    fn ways(&self, cell: usize) -> impl ExactSizeIterator<Item = (usize, [f32; 2])> {
        let Range { start, end } = self.parts[cell];
        let ways = self.ways_m[start as usize..end as usize].iter();
        ways.map(move |&(step, way_m)| (cell.wrapping_add_signed(step as isize), way_m))
    }

    fn smoothed(&self, values: Vec<f32>, passes: usize) -> Vec<f32> {
        (0..passes).fold(values, |values, _| {
            let mean = |cell: usize| {
                let sum: f32 = self.ways(cell).map(|(other, _)| values[other]).sum();
                (sum + 2.0 * values[cell]) / (self.ways(cell).len() + 2) as f32
            };
            (0..values.len()).into_par_iter().with_min_len(4096).map(mean).collect()
        })
    }

    /// Under a wind that prevails toward `east` and `north`.
    pub fn weather(&self, east: &[f32], north: &[f32]) -> Weather {
        let veers = [0.0, -VEER_DEGREES, VEER_DEGREES].into_par_iter().map(|degrees| {
            let (sin, cos) = libm::sincosf(degrees.to_radians());
            let turned = |(&east, &north): (&f32, &f32)| {
                let scale = 1.0 / (east * east + north * north + 1e-12).sqrt();
                [(east * cos - north * sin) * scale, (east * sin + north * cos) * scale]
            };
            self.blow(&east.iter().zip(north).map(turned).collect::<Vec<_>>())
        });
        let veers: Vec<Weather> = veers.collect();
        let mean = |of: fn(&Weather) -> &[f32]| {
            let mean = |cell: usize| {
                0.5 * of(&veers[0])[cell] + 0.25 * (of(&veers[1])[cell] + of(&veers[2])[cell])
            };
            self.smoothed((0..self.z.len()).map(mean).collect(), 2)
        };
        Weather {
            wetness: mean(|weather| &weather.wetness),
            mildness: mean(|weather| &weather.mildness),
        }
    }

    /// The neighbours upwind, each with its weight and the distance along the wind.
    fn donors(
        &self,
        cell: usize,
        [east, north]: [f32; 2],
    ) -> impl Iterator<Item = (usize, f32, f32)> {
        self.ways(cell).filter_map(move |(other, [x, y])| {
            let along_m = Some(x * east + y * north).filter(|&along_m| along_m > 0.0)?;
            let square = along_m * along_m / (x * x + y * y);
            (square > 0.04).then_some((other, square * square, along_m))
        })
    }

    /// Each cell after its donors, and whether a ring made that impossible.
    fn downwind(&self, winds: &[[f32; 2]]) -> (Vec<u32>, bool) {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Waiting,
            Done,
        }
        let (mut states, mut order, mut has_ring) =
            (vec![State::New; winds.len()], Vec::with_capacity(winds.len()), false);
        let mut pending: Vec<(u32, bool)> =
            (0..winds.len() as u32).rev().map(|cell| (cell, false)).collect();
        while let Some((cell, is_ready)) = pending.pop() {
            if is_ready {
                states[cell as usize] = State::Done;
                order.push(cell);
            } else if states[cell as usize] == State::New {
                states[cell as usize] = State::Waiting;
                pending.push((cell, true));
                for (donor, ..) in self.donors(cell as usize, winds[cell as usize]) {
                    has_ring |= states[donor] == State::Waiting;
                    pending.extend((states[donor] == State::New).then_some((donor as u32, false)));
                }
            }
        }
        (order, has_ring)
    }

    /// The air that enters from beyond the map.
    fn fresh(&self, cell: usize) -> Air {
        [
            SEA_HUMIDITY * self.capacities[cell],
            0.0,
            if self.is_sea[cell] { 1.0 } else { 0.7 },
            self.z[cell],
        ]
    }

    fn blow(&self, winds: &[[f32; 2]]) -> Weather {
        let (order, has_ring) = self.downwind(winds);
        let mut airs: Vec<Air> = (0..winds.len()).map(|cell| self.fresh(cell)).collect();
        let mut wetness = vec![0.0; winds.len()];
        for cell in
            (0..if has_ring { LAPS } else { 1 }).flat_map(|_| &order).map(|&cell| cell as usize)
        {
            let (mut sum, mut total, mut run_m) =
                ([0.0; 4], 1e-9, 1e-9 * self.lattice.spacing_m() as f32);
            for (donor, weight, along_m) in self.donors(cell, winds[cell]) {
                (0..4).for_each(|part| sum[part] += weight * airs[donor][part]);
                (total, run_m) = (total + weight, run_m + weight * along_m);
            }
            // Along an edge the wind finds air like that beside it. Only across one does it find fresh.
            let (fresh, carried) = (self.fresh(cell), smoothstep(0.02, 0.3, total));
            let arriving =
                std::array::from_fn(|part| lerp(fresh[part], sum[part] / total, carried));
            (airs[cell], wetness[cell]) = self.cross(cell, arriving, run_m / total);
        }
        Weather { wetness, mildness: airs.iter().map(|air| air[2]).collect() }
    }

    /// The air after a step into a cell, and the wetness there.
    fn cross(&self, cell: usize, [vapour, cloud, mildness, from_m]: Air, run_m: f32) -> (Air, f32) {
        let (capacity, share) = (self.capacities[cell], |length_m: f32| run_m / (run_m + length_m));
        let (vapour, mildness) = if self.is_sea[cell] {
            (
                lerp(vapour, SEA_HUMIDITY, share(WETTING_M)),
                lerp(mildness, 1.0, share(MILDNESS_M[0])),
            )
        } else {
            (
                lerp(vapour, self.humidities[cell] * capacity, share(DRYING_M)),
                mildness * (1.0 - share(MILDNESS_M[1])),
            )
        };
        let (vapour, cloud) = ((vapour + cloud).min(capacity), max(0.0, vapour + cloud - capacity));
        let (fall, humidity) = (cloud * share(DRIFT_M), vapour / (capacity * SEA_HUMIDITY));
        let lift = clamp(LIFT.0 * (self.z[cell] - from_m) / run_m, LIFT.1[0], LIFT.1[1]);
        let steady = vapour / SEA_HUMIDITY * (0.25 + 0.75 * humidity * humidity) * (1.0 + lift);
        // A wide cell hides ranges whose rain counts for all of it.
        ([vapour, cloud - fall, mildness, self.z[cell]], steady + fall * (CLOUD_M / run_m + 1.5))
    }
}
