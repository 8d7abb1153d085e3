//! Ground that is steeper than its talus angle slides (Musgrave, Kolb and Mace 1989).
//!
//! Debris crosses each side of a cell by how far the whole gradient there exceeds the talus slope.
//! Comparing neighbours one by one would turn a cone into a pyramid of eight faces.

use crate::rock::{Strata, steepness};
use fearless_simd::dispatch;
use landwright_core::real::{Real, Scalar, max};
use landwright_core::{Cpu, Raster, Rect, Result};
use landwright_device::{Buffer, Device, Window, launch};
use rayon::prelude::*;

/// The share of the excess drop that crosses a side in one step. Above a quarter it would oscillate.
const RATE: f32 = 0.2;

/// Rows that one thread works on at a time.
const BAND_ROWS: usize = 32;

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
            let [mut z, limit] =
                [ground, &talus_m].map(|raster| device.upload(&raster.crop(rect).values));
            for step in 0..steps {
                progress((done as f32 + step as f32 / steps as f32) / blocks.len() as f32)?;
                z = step_on(device, rect, [&z, &limit]);
            }
            let part = Raster::new(rect.width, rect.height, device.read(&z, rect.area())?);
            out.paste(&part.crop(block.relative_to(&rect)), *block);
        }
        Ok(Some(out))
    }

    /// One step from `now` into `next`. Nothing crosses the edge of the data. Ground that is no higher
    /// than `rock` is bare, and stands as its bed allows.
    pub fn step(&self, cpu: Cpu, rock: &Raster, now: &Raster, next: &mut Raster) {
        let width = now.width;
        // A row between two unknown samples, with the drop that each of its cells can bear.
        let load = |y: usize, [z, limit]: &mut [Vec<f32>; 2]| {
            if y >= now.height {
                return z.fill(f32::NAN);
            }
            z[1..=width].copy_from_slice(now.row(y));
            limit[1..=width].copy_from_slice(&self.talus_m[y * width..][..width]);
            let Some(strata) = self.strata else { return };
            for (cell, limit) in (y * width..).zip(&mut limit[1..=width]) {
                let (z, cover_m) = (now.values[cell], now.values[cell] - rock.values[cell]);
                *limit *=
                    if cover_m > 0.25 * *limit { 1.0 } else { steepness(strata.hardness(cell, z)) };
            }
        };
        next.values.par_chunks_mut(BAND_ROWS * width).enumerate().for_each(|(band, out)| {
            let mut rows = [(); 3].map(|()| [(); 2].map(|()| vec![f32::NAN; width + 2]));
            let [mut east, mut north, mut south] = [width + 1, width, width].map(|length| vec![0.0; length]);
            let first = band * BAND_ROWS;
            load(first.wrapping_sub(1), &mut rows[1]);
            load(first, &mut rows[2]);
            dispatch!(cpu.0, _ => southward(&rows[1], &rows[2], &mut south));
            for (y, out) in (first..).zip(out.chunks_mut(width)) {
                rows.rotate_left(1);
                load(y + 1, &mut rows[2]);
                std::mem::swap(&mut north, &mut south);
                dispatch!(cpu.0, _ => {
                    southward(&rows[1], &rows[2], &mut south);
                    eastward(&rows, &mut east);
                    let (z, west, east) = (&now.row(y)[..width], &east[..width], &east[1..][..width]);
                    let (north, south, out) = (&north[..width], &south[..width], &mut out[..width]);
                    for x in 0..width {
                        out[x] = z[x] + ((west[x] - east[x]) + (north[x] - south[x]));
                    }
                });
            }
        });
    }
}

fn step_on(device: &Device, rect: Rect, [z, limit]: [&Buffer; 2]) -> Buffer {
    let stepped = |index| {
        let window = Window::of(rect, index);
        let at = |buffer: &Buffer, by: [i32; 2]| window.moved(by).load_or(buffer, f32::NAN);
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
    launch(device, rect.area(), stepped).swap_remove(0)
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

#[inline(always)]
fn southward(
    [upper, upper_limit]: &[Vec<f32>; 2],
    [lower, lower_limit]: &[Vec<f32>; 2],
    out: &mut [f32],
) {
    let length = out.len() + 2;
    let (upper, lower) = (&upper[..length], &lower[..length]);
    let (upper_limit, lower_limit) = (&upper_limit[..length], &lower_limit[..length]);
    for x in 0..length - 2 {
        let along = (upper[x + 2] - upper[x]) + (lower[x + 2] - lower[x]);
        out[x] = slide(
            [upper[x + 1], upper_limit[x + 1]].map(Real),
            [lower[x + 1], lower_limit[x + 1]].map(Real),
            Real(along),
        )
        .0;
    }
}

#[inline(always)]
fn eastward([[upper, _], [own, limit], [lower, _]]: &[[Vec<f32>; 2]; 3], out: &mut [f32]) {
    let length = out.len() + 1;
    let (upper, own, lower, limit) =
        (&upper[..length], &own[..length], &lower[..length], &limit[..length]);
    for x in 0..length - 1 {
        let along = (lower[x] - upper[x]) + (lower[x + 1] - upper[x + 1]);
        out[x] =
            slide([own[x], limit[x]].map(Real), [own[x + 1], limit[x + 1]].map(Real), Real(along))
                .0;
    }
}
