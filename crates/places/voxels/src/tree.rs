//! Densities in a shallow tree: a grid of bricks, of which only those near the surface hold samples.

use glam::{IVec3, Vec3};
use landwright_core::maths::{clamp, lerp};
use std::sync::Arc;

/// Samples along a brick's side.
pub const BRICK: usize = 32;
pub const SAMPLES: usize = BRICK * BRICK * BRICK;

/// Densities are clamped to this. So whatever is proved to lie further from the surface has a known value.
pub const BAND: f32 = 3.0;

const STEPS_A_CELL: f32 = 8192.0;
pub const FULL: i16 = (BAND * STEPS_A_CELL) as i16;

#[derive(Clone, Debug, PartialEq)]
pub enum Brick {
    /// All `FULL`, or all `-FULL`.
    Even(i16),
    Mixed(Arc<[i16]>),
}

#[inline]
pub fn stored(density: f32) -> i16 {
    (clamp(density, -BAND, BAND) * STEPS_A_CELL) as i16
}

impl Brick {
    pub fn new(samples: Vec<i16>) -> Self {
        let is_even =
            samples[0].abs() == FULL && samples.iter().all(|&sample| sample == samples[0]);
        if is_even { Self::Even(samples[0]) } else { Self::Mixed(samples.into()) }
    }

    pub fn samples(&self) -> Vec<i16> {
        match self {
            Self::Even(value) => vec![*value; SAMPLES],
            Self::Mixed(samples) => samples.to_vec(),
        }
    }
}

/// Beyond its sides, its top and its bottom is air.
#[derive(Clone, PartialEq)]
pub struct Tree {
    pub size: [usize; 3],
    pub(crate) counts: [usize; 3],
    /// East, then south, then up, as the samples within each.
    pub(crate) bricks: Vec<Brick>,
}

/// Of a sample within its brick.
#[inline]
pub fn offset([x, y, z]: [usize; 3]) -> usize {
    (z % BRICK * BRICK + y % BRICK) * BRICK + x % BRICK
}

/// The sample at or before a place. On plain x86-64, `floor` would be three calls.
#[inline]
pub fn sample_before(place: Vec3) -> IVec3 {
    let before = |at: f32| (at as i32).saturating_sub(i32::from(at < at as i32 as f32));
    IVec3::new(before(place.x), before(place.y), before(place.z))
}

impl Tree {
    pub(crate) fn of_air(size: [usize; 3]) -> Self {
        let counts = size.map(|side| side.div_ceil(BRICK));
        Self { size, counts, bricks: vec![Brick::Even(-FULL); counts.iter().product()] }
    }

    /// The number of the brick that holds a sample.
    #[inline]
    pub(crate) fn number(&self, [x, y, z]: [usize; 3]) -> usize {
        (z / BRICK * self.counts[1] + y / BRICK) * self.counts[0] + x / BRICK
    }

    /// The first sample of a brick.
    pub(crate) fn corner(&self, number: usize) -> [usize; 3] {
        let [columns, rows, _] = self.counts;
        [number % columns, number / columns % rows, number / (columns * rows)].map(|at| at * BRICK)
    }

    pub fn bytes(&self) -> usize {
        2 * SAMPLES * self.bricks.iter().filter(|brick| matches!(brick, Brick::Mixed(_))).count()
    }

    #[inline(always)]
    pub(crate) fn brick_at(&self, sample: [i32; 3]) -> Option<&Brick> {
        let sample = sample.map(|at| at as usize);
        (0..3).all(|axis| sample[axis] < self.size[axis]).then(|| &self.bricks[self.number(sample)])
    }

    #[inline(always)]
    pub fn at(&self, sample: [i32; 3]) -> f32 {
        let value = match self.brick_at(sample) {
            None => -FULL,
            Some(Brick::Even(value)) => *value,
            Some(Brick::Mixed(samples)) => samples[offset(sample.map(|at| at as usize))],
        };
        f32::from(value) / STEPS_A_CELL
    }

    /// Between the eight samples around a place.
    #[inline(always)]
    pub fn density(&self, place: Vec3) -> f32 {
        let first = sample_before(place);
        let (cube, share) = (self.cube(first.to_array()), place - first.as_vec3());
        let row = |at: usize| lerp(cube[at], cube[at + 1], share.x);
        let layer = |at: usize| lerp(row(at), row(at + 2), share.y);
        lerp(layer(0), layer(4), share.z) / STEPS_A_CELL
    }

    /// Eight samples as they are stored, from `first` on: east, then south, then up. Most often one brick holds them all.
    #[inline(always)]
    fn cube(&self, first: [i32; 3]) -> [f32; 8] {
        let within = [first[0] as usize, first[1] as usize, first[2] as usize];
        let is_inner =
            |axis: usize| within[axis] % BRICK < BRICK - 1 && within[axis] < self.size[axis] - 1;
        if !(is_inner(0) && is_inner(1) && is_inner(2)) {
            return self.cube_across_bricks(first);
        }
        match &self.bricks[self.number(within)] {
            Brick::Even(value) => [f32::from(*value); 8],
            Brick::Mixed(samples) => {
                let from = &samples[offset(within)..][..=offset([1; 3])];
                let mut cube = [0.0; 8];
                for (corner, value) in cube.iter_mut().enumerate() {
                    let step = offset([corner & 1, corner >> 1 & 1, corner >> 2]);
                    *value = f32::from(from[step]);
                }
                cube
            }
        }
    }

    #[inline(never)]
    fn cube_across_bricks(&self, [x, y, z]: [i32; 3]) -> [f32; 8] {
        let mut cube = [0.0; 8];
        for (corner, value) in (0..).zip(&mut cube) {
            *value = self.at([x + (corner & 1), y + (corner >> 1 & 1), z + (corner >> 2)])
                * STEPS_A_CELL;
        }
        cube
    }

    /// The height of the highest rock in a column, or 0.
    pub fn top(&self, [x, y]: [i32; 2]) -> f32 {
        let highest = (0..self.size[2] as i32).rev().find(|&z| self.at([x, y, z]) > 0.0);
        highest.map_or(0.0, |z| {
            let (below, above) = (self.at([x, y, z]), self.at([x, y, z + 1]));
            z as f32 + below / (below - above)
        })
    }

    /// Whether a box, both ends included, is known to be all rock or all air.
    pub(crate) fn is_even(&self, low: [i32; 3], high: [i32; 3]) -> bool {
        let is_inside = self.brick_at(low).and(self.brick_at(high)).is_some();
        let [columns, rows, layers] = [0, 1, 2].map(|axis| {
            let within = |at: i32| at.clamp(0, self.size[axis] as i32 - 1) as usize / BRICK * BRICK;
            (within(low[axis])..=within(high[axis])).step_by(BRICK)
        });
        let first = if is_inside { stored(self.at(low)) } else { -FULL };
        layers.into_iter().all(|z| rows.clone().all(|y| columns.clone().all(|x| matches!(self.bricks[self.number([x, y, z])], Brick::Even(value) if value == first))))
    }

    /// Fills `out` with the samples from one eastward.
    pub(crate) fn read_row(&self, [mut x, y, z]: [i32; 3], mut out: &mut [f32]) {
        while !out.is_empty() {
            let brick = self.brick_at([x, y, z]);
            let in_brick = BRICK - x.rem_euclid(BRICK as i32) as usize;
            let length =
                if brick.is_some() { in_brick.min(self.size[0] - x as usize) } else { in_brick };
            let part = out.split_off_mut(..length.min(out.len())).expect("it is within the row");
            match brick {
                Some(Brick::Mixed(samples)) => {
                    let from = &samples[offset([x, y, z].map(|at| at as usize))..];
                    part.iter_mut()
                        .zip(from)
                        .for_each(|(to, &from)| *to = f32::from(from) / STEPS_A_CELL);
                }
                _ => part.fill(self.at([x, y, z])),
            }
            x += length as i32;
        }
    }
}
