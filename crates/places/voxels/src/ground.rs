//! A height map as a volume. Each layer of a steep slope is pushed out where its rock is hard and in where it is
//! soft, as in Gamito and Musgrave's warped height fields (2001).
//!
//! A sample reads the height map no further away than the longest push, and what is added to it is clamped. So the
//! least and greatest height within that reach bound the surface in each column, and nothing beyond them is worked out.

use crate::tree::{BAND, BRICK, Brick, FULL, SAMPLES, Tree, offset, stored};
use crate::volume::Lumps;
use crate::{Geology, Progress};
use glam::Vec2;
use landwright_core::maths::{clamp, max, min, smoothstep};
use landwright_core::{Cpu, Error, Raster, Result};
use landwright_terrain::blur;
use rayon::prelude::*;

/// The most bricks that hold samples: 2 GiB.
const MOST_MIXED: usize = 1 << 15;

/// The slopes at which pushing begins, and has its full length.
const STEEP: [f32; 2] = [0.55, 1.3];

/// In cells: far more than any rounding of a bound.
const SLACK: f32 = 0.25;

/// Densities in cells for the columns of a brick, given its first sample and a layer.
pub type Added<'a> = &'a (dyn Fn([usize; 3]) -> Result<Vec<f32>> + Sync);

/// Lengths are cells.
pub struct Sculpting<'a> {
    pub ground: &'a Raster,
    pub geology: &'a Geology,
    /// The longest push in each column.
    pub overhang: &'a Raster,
    /// The height of lumps on steep ground, and their width.
    pub roughness: f32,
    pub wavelength: f32,
    /// What else to add, and the most that it counts for.
    pub added: Option<(Added<'a>, f32)>,
    pub seed: u64,
    pub cpu: Cpu,
}

/// What is known of each column before any sample is made.
struct Columns {
    /// The cosine of the slope, which turns a height above the ground into a distance.
    cosine: Raster,
    /// Uphill, and as long as the longest push.
    push: Vec<Vec2>,
    steepness: Vec<f32>,
    /// Rock lies below the first, and air above the second.
    bounds: Vec<[f32; 2]>,
}

fn gradient(heights: &Raster, x: usize, y: usize) -> Vec2 {
    let at = |east: i64, south: i64| heights.clamped(x as i64 + east, y as i64 + south);
    0.5 * Vec2::new(at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1))
}

/// The least or the greatest within `reach` samples each way.
fn extreme(raster: &Raster, reach: i64, pick: fn(f32, f32) -> f32) -> Raster {
    [[1, 0], [0, 1]].into_iter().fold(raster.clone(), |raster, [east, south]| {
        Raster::from_fn(raster.width, raster.height, |x, y| {
            (-reach..=reach)
                .map(|step| raster.clamped(x as i64 + step * east, y as i64 + step * south))
                .fold(raster.at(x, y), pick)
        })
    })
}

impl Sculpting<'_> {
    fn columns(&self) -> Columns {
        let ground @ &Raster { width, height, .. } = self.ground;
        let longest = self.overhang.range().map_or(0.0, |(_, most)| most);
        let sigma = f64::from(max(1.5, 0.8 * longest));
        let broad = blur::smoothed(ground, sigma);
        let (push, steepness): (Vec<Vec2>, Vec<f32>) = (0..width * height)
            .into_par_iter()
            .map(|column| {
                let rise = gradient(&broad, column % width, column / width);
                let steepness = smoothstep(STEEP[0], STEEP[1], rise.length());
                (
                    rise.normalize_or_zero() * steepness * max(0.0, self.overhang.values[column]),
                    steepness,
                )
            })
            .unzip();
        let cosine = Raster::from_fn(width, height, |x, y| {
            1.0 / (1.0 + gradient(ground, x, y).length_squared()).sqrt()
        });
        // A pushed place is read between samples, so one more counts.
        let reach = longest.ceil() as i64 + 1;
        let lowest = extreme(ground, reach, min);
        let highest = extreme(ground, reach, max);
        let flattest = extreme(&cosine, reach, min);
        let most = BAND + self.roughness + self.added.map_or(0.0, |(_, most)| most) + SLACK;
        let bounds = |column: usize| {
            let (low, high, cosine) = match push[column] == Vec2::ZERO {
                true => (ground.values[column], ground.values[column], cosine.values[column]),
                false => (lowest.values[column], highest.values[column], flattest.values[column]),
            };
            [low - most / max(cosine, LEAST_COSINE), high + most / max(cosine, LEAST_COSINE)]
        };
        Columns { bounds: (0..width * height).map(bounds).collect(), cosine, push, steepness }
    }

    /// A tree with so many layers.
    pub fn tree(&self, layers: usize, progress: Progress) -> Result<Tree> {
        let mut tree = self.unsettled(layers, &self.columns(), progress)?;
        tree.settle();
        Ok(tree)
    }

    fn unsettled(&self, layers: usize, columns: &Columns, progress: Progress) -> Result<Tree> {
        let mut tree = Tree::of_air([self.ground.width, self.ground.height, layers]);
        let stack = |number: usize| {
            let own =
                self.columns_of(tree.corner(number)).map(|(_, column)| columns.bounds[column]);
            own.fold([f32::MAX, f32::MIN], |[low, high], [from, to]| {
                [min(low, from), max(high, to)]
            })
        };
        let (stacks, mut mixed): (Vec<[f32; 2]>, _) =
            ((0..tree.counts[0] * tree.counts[1]).map(stack).collect(), Vec::new());
        for number in 0..tree.bricks.len() {
            let (corner, [low, high]) = (tree.corner(number), stacks[number % stacks.len()]);
            if ((corner[2] + BRICK) as f32) < low {
                tree.bricks[number] = Brick::Even(FULL);
            } else if corner[2] as f32 <= high {
                mixed.push((number, corner));
            }
        }
        if mixed.len() > MOST_MIXED {
            let help = "raise `cell_size`, or give it a smaller `extent`";
            return Err(Error::input("this volume's surface would take more than 2 GiB", help));
        }
        let lumps = Lumps::new(self.seed, self.wavelength, self.cpu);
        for (done, batch) in mixed.chunks(64).enumerate() {
            progress((64 * done) as f32 / mixed.len() as f32)?;
            let bricks: Result<Vec<Brick>> =
                batch.par_iter().map(|&(_, corner)| self.brick(corner, columns, &lumps)).collect();
            batch.iter().zip(bricks?).for_each(|(&(number, _), brick)| tree.bricks[number] = brick);
        }
        Ok(tree)
    }

    /// The place and the number of each column of a brick. Beyond the edge, the last one repeats.
    fn columns_of(
        &self,
        [west, north, _]: [usize; 3],
    ) -> impl Iterator<Item = ([usize; 2], usize)> {
        let Raster { width, height, .. } = *self.ground;
        let places =
            (north..north + BRICK).flat_map(move |y| (west..west + BRICK).map(move |x| [x, y]));
        places.map(move |[x, y]| ([x, y], y.min(height - 1) * width + x.min(width - 1)))
    }

    fn brick(&self, corner: [usize; 3], columns: &Columns, lumps: &Lumps) -> Result<Brick> {
        let (lumps, layers) = (lumps.in_brick(corner), corner[2]..corner[2] + BRICK);
        let mut added = Vec::new();
        if let Some((layer, most)) = self.added {
            for z in layers.clone() {
                added.extend(
                    layer([corner[0], corner[1], z])?
                        .into_iter()
                        .map(|value| if value.is_nan() { 0.0 } else { clamp(value, -most, most) }),
                );
            }
        }
        let mut samples = vec![-FULL; SAMPLES];
        for ([x, y], column) in self.columns_of(corner) {
            let ([low, high], push) = (columns.bounds[column], columns.push[column]);
            let roughness = self.roughness * (0.15 + 0.85 * columns.steepness[column]);
            for z in layers.clone().take_while(|&z| z as f32 <= high) {
                let (at, up) = (offset([x, y, z]), z as f32);
                // The lowest layer is what holds the rest.
                if up < low || z == 0 {
                    samples[at] = FULL;
                    continue;
                }
                let (ground, cosine) = if push == Vec2::ZERO {
                    (self.ground.values[column], columns.cosine.values[column])
                } else {
                    let out =
                        clamp(1.7 * self.geology.strength(column, up) + 0.8 * lumps[at], -1.0, 1.0);
                    let pushed =
                        (Vec2::new(x as f32, y as f32) + out * push).to_array().map(f64::from);
                    (self.ground.bilinear(pushed), columns.cosine.bilinear(pushed))
                };
                samples[at] = stored(
                    (ground - up) * max(cosine, LEAST_COSINE)
                        + roughness * lumps[at]
                        + added.get(at).unwrap_or(&0.0),
                );
            }
        }
        Ok(Brick::new(samples))
    }
}

/// Under a sheer wall, a smaller one would let a lump reach far up and down.
const LEAST_COSINE: f32 = 0.2;

#[cfg(test)]
mod tests {
    use super::*;
    use landwright_core::hash;
    use landwright_terrain::rock::Sequence;

    #[test]
    fn skipping_by_the_bounds_changes_no_sample() {
        for seed in 0..3 {
            let spike =
                |x: usize, y: usize| hash::unit(hash::derive(seed, (x / 9 * 99 + y / 7) as u64));
            let ground = Raster::from_fn(96, 64, |x, y| {
                if x < 40 { 50.0 + 0.1 * y as f32 } else { 40.0 + 70.0 * spike(x, y) }
            });
            let geology = Geology {
                sequence: Sequence::new(seed),
                thickness: 5.0,
                base: Raster::filled(96, 64, 0.0),
                contrast: Raster::filled(96, 64, 1.0).into(),
                colours: Vec::new(),
            };
            let wild = |[x, _, z]: [usize; 3]| {
                Ok(vec![if (x + z) % 3 == 0 { 1e9 } else { -1e9 }; BRICK * BRICK])
            };
            let overhang = Raster::filled(96, 64, 4.5);
            let sculpting = Sculpting {
                ground: &ground,
                geology: &geology,
                overhang: &overhang,
                roughness: 2.0,
                wavelength: 9.0,
                added: Some((&wild, 1.5)),
                seed,
                cpu: Cpu::best(),
            };
            let mut columns = sculpting.columns();
            let sparse = sculpting.unsettled(192, &columns, &|_| Ok(())).unwrap();
            let skipped: f32 = columns.bounds.iter().map(|[low, high]| 192.0 - (high - low)).sum();
            assert!(skipped > 0.4 * (96 * 64 * 192) as f32);
            columns.bounds.fill([-1e9, 1e9]);
            assert!(sparse == sculpting.unsettled(192, &columns, &|_| Ok(())).unwrap());
        }
    }
}
