//! Ground that is steeper than its talus angle slides (Musgrave, Kolb and Mace 1989).
//!
//! Debris crosses each side of a cell by how far the whole gradient there exceeds the talus slope.
//! Comparing neighbours one by one would turn a cone into a pyramid of eight faces.

use crate::rock::{Strata, steepness};
use fearless_simd::dispatch;
use landwright_core::maths::max;
use landwright_core::{Cpu, Raster};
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

/// What slides from one cell to the next, given each one's height and limit, and four times the rise along their side.
#[inline(always)]
fn slide([from, from_limit]: [f32; 2], [to, to_limit]: [f32; 2], along: f32) -> f32 {
    let known = |value: f32| if value.is_nan() { 0.0 } else { value };
    let (drop, along) = (known(from - to), 0.25 * known(along));
    let limit = if drop > 0.0 { from_limit } else { to_limit };
    RATE * drop * max(0.0, 1.0 - limit / (drop * drop + along * along).sqrt())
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
        out[x] =
            slide([upper[x + 1], upper_limit[x + 1]], [lower[x + 1], lower_limit[x + 1]], along);
    }
}

#[inline(always)]
fn eastward([[upper, _], [own, limit], [lower, _]]: &[[Vec<f32>; 2]; 3], out: &mut [f32]) {
    let length = out.len() + 1;
    let (upper, own, lower, limit) =
        (&upper[..length], &own[..length], &lower[..length], &limit[..length]);
    for x in 0..length - 1 {
        let along = (lower[x] - upper[x]) + (lower[x + 1] - upper[x + 1]);
        out[x] = slide([own[x], limit[x]], [own[x + 1], limit[x + 1]], along);
    }
}
