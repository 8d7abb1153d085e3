//! Ground that is steeper than its talus angle slides (Musgrave, Kolb and Mace 1989).
//!
//! Debris crosses each side of a cell by how far the whole gradient there exceeds the talus slope.
//! Comparing neighbours one by one would turn a cone into a pyramid of eight faces.

use crate::rock::{Strata, steepness};
use fearless_simd::dispatch;
use landwright_core::real::{Real, Scalar, max};
use landwright_core::{Cpu, Raster, Rect, Result};
use landwright_device::{Buffer, Device, Window, Work};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// The share of the excess drop that crosses a side in one step. Above a quarter it would oscillate.
const RATE: f32 = 0.2;

/// A thread takes a square of this side through so many steps at a time, while it lies in the cache.
const SIDE: usize = 176;
const ROUND: usize = 8;

/// Rows are filled up to whole vectors.
const LANES: usize = 8;

/// The steps in which debris spreads this many cells. Each step reaches one.
pub fn steps_for(cells: f64) -> usize {
    (0.5 * cells * cells / f64::from(RATE)).ceil() as usize
}

/// The law and its coefficients, with one value of each slice for each cell.
pub struct Thermal<'a> {
    /// The greatest drop across a cell at which debris rests.
    pub talus_m: &'a [f32],
    pub strata: Option<&'a Strata>,
}

impl Thermal<'_> {
    /// All steps on a device, block by block. None, where it has beds to follow or no room for the halo.
    pub fn run_on(
        &self,
        device: &Device,
        ground: &Raster,
        steps: usize,
        progress: &dyn Fn(f32) -> Result<()>,
    ) -> Result<Option<Raster>> {
        let (whole, side) = (Rect::sized(ground.width, ground.height), device.most_words().isqrt());
        if self.strata.is_some() || 4 * steps > side {
            return Ok(None);
        }
        let mut out = ground.clone();
        let talus_m = Raster::new(whole.width, whole.height, self.talus_m.into());
        let blocks = whole.blocks(side - 2 * steps);
        for (done, block) in blocks.iter().enumerate() {
            let rect = block.padded(steps).intersection(&whole);
            let work = Work::on(device);
            let [mut z, limit] =
                [ground, &talus_m].map(|raster| work.upload(raster.crop(rect).values));
            for step in 0..steps {
                progress((done as f32 + step as f32 / steps as f32) / blocks.len() as f32)?;
                z = step_on(&work, rect, [z, limit]);
            }
            let part = Raster::new(rect.width, rect.height, work.read(&[z])?.swap_remove(0));
            out.paste(&part.crop(block.relative_to(&rect)), *block);
        }
        Ok(Some(out))
    }

    /// All steps on the CPU. Nothing crosses the edge of the data.
    pub fn run(
        &self,
        cpu: Cpu,
        ground: &Raster,
        steps: usize,
        progress: &dyn Fn(f32) -> Result<()>,
    ) -> Result<Raster> {
        let whole = Rect::sized(ground.width, ground.height);
        let (blocks, columns) = (whole.blocks(SIDE), ground.width.div_ceil(SIDE));
        let (mut now, mut next) = (ground.clone(), ground.clone());
        let mut has_moved = vec![true; blocks.len()];
        for done in (0..steps).step_by(ROUND) {
            progress(done as f32 / steps as f32)?;
            let count = ROUND.min(steps - done);
            // Where nothing has moved within reach, nothing will.
            let is_awake = |block: usize| {
                let near = |at: usize| at.saturating_sub(1)..=at + 1;
                let row = |y: usize| {
                    near(block % columns).filter(|&x| x < columns).map(move |x| y * columns + x)
                };
                near(block / columns).flat_map(row).any(|other| has_moved.get(other) == Some(&true))
            };
            let out = Mutex::new(&mut next);
            let advance = |(number, block): (usize, &Rect)| {
                if !is_awake(number) {
                    return false;
                }
                let rect = block.padded(count).intersection(&whole);
                let (after, has_moved) = self.slid(cpu, [ground, &now], rect, count);
                let part = cut(&after.values, after.width, block.relative_to(&rect));
                out.lock().unwrap_or_else(PoisonError::into_inner).paste(&part, *block);
                has_moved
            };
            has_moved = blocks.par_iter().enumerate().map(advance).collect();
            std::mem::swap(&mut now, &mut next);
        }
        Ok(now)
    }

    /// A part of `now` after some steps, and whether any of it has moved. Each step spoils a rim of one cell, but at the edge of the data.
    fn slid(
        &self,
        cpu: Cpu,
        [rock, now]: [&Raster; 2],
        rect: Rect,
        steps: usize,
    ) -> (Raster, bool) {
        // Nothing slides into its rim, which is unknown.
        let run = rect.width.next_multiple_of(LANES);
        let (width, start) = (run + 2, run + 3);
        let length = width * (rect.height + 2);
        let rows = || {
            (0..rect.height)
                .map(|y| ((y + 1) * width + 1, (rect.y as usize + y) * now.width + rect.x as usize))
        };
        let rimmed = |values: &[f32]| {
            let mut own = vec![f32::NAN; length];
            rows().for_each(|(to, from)| {
                own[to..][..rect.width].copy_from_slice(&values[from..][..rect.width])
            });
            own
        };
        let (mut z, mut limit) = (rimmed(&now.values), rimmed(self.talus_m));
        let [mut east, mut south] = [(); 2].map(|()| vec![0.0; length]);
        let mut has_moved = false;
        for _ in 0..steps {
            if let Some(strata) = self.strata {
                for (to, cell) in rows().flat_map(|(to, from)| (to..to + rect.width).zip(from..)) {
                    // Ground that is no higher than the rock is bare, and stands as its bed allows.
                    let is_covered = z[to] - rock.values[cell] > 0.25 * self.talus_m[cell];
                    let factor =
                        if is_covered { 1.0 } else { steepness(strata.hardness(cell, z[to])) };
                    limit[to] = self.talus_m[cell] * factor;
                }
            }
            // A row settles once the next has read it, while both are still in the cache.
            let moves = dispatch!(cpu.0, _ => {
                let mut moves = false;
                for first in (start..).step_by(width).take(rect.height + 1) {
                    if first < start + rect.height * width {
                        crossings([&z, &limit], first, [1, width], &mut east[first..][..run]);
                        crossings([&z, &limit], first, [width, 1], &mut south[first..][..run]);
                    }
                    if first > start {
                        moves |= settle(&mut z, [&east, &south], first - width..first - width + run, width);
                    }
                }
                moves
            });
            if !moves {
                break;
            }
            has_moved = true;
        }
        (cut(&z, width, Rect { x: 1, y: 1, ..rect }), has_moved)
    }
}

/// As [`Raster::crop`], on one thread.
fn cut(values: &[f32], width: usize, part: Rect) -> Raster {
    let mut own = Vec::with_capacity(part.area());
    for row in values.chunks(width).skip(part.y as usize).take(part.height) {
        own.extend_from_slice(&row[part.x as usize..][..part.width]);
    }
    Raster::new(part.width, part.height, own)
}

fn step_on(work: &Work, rect: Rect, [z, limit]: [Buffer; 2]) -> Buffer {
    let stepped = |index| {
        let window = Window::of(rect, index);
        let at = |buffer: Buffer, by: [i32; 2]| window.moved(by).load_or(buffer, f32::NAN);
        let cell = |by: [i32; 2]| [z, limit].map(|buffer| at(buffer, by));
        // Across the side that lies east of a cell, or south of it.
        let crossing = |[x, y]: [i32; 2], [east, south]: [i32; 2]| {
            let rise =
                |[x, y]: [i32; 2]| at(z, [x + south, y + east]) - at(z, [x - south, y - east]);
            let next = [x + east, y + south];
            slide(cell([x, y]), cell(next), rise([x, y]) + rise(next))
        };
        let gain =
            |way @ [east, south]: [i32; 2]| crossing([-east, -south], way) - crossing([0, 0], way);
        [at(z, [0, 0]) + (gain([1, 0]) + gain([0, 1]))]
    };
    work.launch(rect.area(), stepped).swap_remove(0)
}

/// What slides from one cell to the next, given each one's height and limit, and four times the rise along their side.
#[inline(always)]
fn slide<T: Scalar>(
    [from, from_limit]: [Real<T>; 2],
    [to, to_limit]: [Real<T>; 2],
    along: Real<T>,
) -> Real<T> {
    let known = |value: Real<T>| value.is_nan().select(0.0, value);
    let (drop, along) = (known(from - to), known(along) * 0.25);
    let limit = drop.gt(0.0).select(from_limit, to_limit);
    drop * RATE * max(0.0, 1.0 - limit / (drop * drop + along * along).sqrt())
}

/// What slides from each cell, from the `first`, to the one that lies `ahead` cells on. Those `aside` from them lie along their common side.
#[inline(always)]
fn crossings([z, limit]: [&[f32]; 2], first: usize, [ahead, aside]: [usize; 2], out: &mut [f32]) {
    let (length, next) = (out.len(), first + ahead);
    let from =
        [&z[first - aside..][..length], &z[first..][..length], &z[first + aside..][..length]];
    let to = [&z[next - aside..][..length], &z[next..][..length], &z[next + aside..][..length]];
    let (from_limit, to_limit) = (&limit[first..][..length], &limit[next..][..length]);
    for x in 0..length {
        let along = (from[2][x] - from[0][x]) + (to[2][x] - to[0][x]);
        out[x] = slide(
            [Real(from[1][x]), Real(from_limit[x])],
            [Real(to[1][x]), Real(to_limit[x])],
            Real(along),
        )
        .0;
    }
}

/// Adds what has crossed into some cells, and tells whether any has changed.
#[inline(always)]
fn settle(z: &mut [f32], [east, south]: [&[f32]; 2], cells: Range<usize>, width: usize) -> bool {
    let (west, north) =
        (&east[cells.start - 1..][..cells.len()], &south[cells.start - width..][..cells.len()]);
    let (east, south, mut changes) = (&east[cells.clone()], &south[cells.clone()], 0);
    for (x, z) in z[cells].iter_mut().enumerate() {
        let after = *z + ((west[x] - east[x]) + (north[x] - south[x]));
        changes |= after.to_bits() ^ z.to_bits();
        *z = after;
    }
    changes != 0
}
