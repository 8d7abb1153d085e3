//! Points that keep their distance, the same in any window of an endless plane.
//!
//! In each round every empty cell throws one dart. It stays if it clears the points of earlier rounds, and outranks
//! the nearby darts that do so too. A round looks two cells out twice, so a known halo makes any window exact.

use fearless_simd::dispatch;
use landwright_core::{Cpu, Point, Rect, hash};
use std::f64::consts::SQRT_2;

/// They give 0.63 points for each square spacing. No number gives more than 0.70.
const ROUNDS: usize = 14;

/// Places along a cell's side. A spacing is its diagonal, so a cell holds one point.
const STEPS: i32 = 1 << 12;

#[derive(Clone, Copy)]
struct Throw {
    at: [i16; 2],
    rank: u32,
}

/// It lies too far from its own cell to be near any dart.
const EMPTY: Throw = Throw { at: [6 * STEPS as i16, 0], rank: 0 };

pub struct Dart {
    pub position_m: Point,
    /// Its own random number.
    pub luck: u64,
}

/// The cells that touch one.
const NEAREST: usize = 8;

/// `other`'s cell lies so many steps east and north of `own`'s.
#[inline(always)]
fn is_near(own: Throw, other: Throw, [east, north]: [i32; 2]) -> bool {
    let x = east + i32::from(other.at[0]) - i32::from(own.at[0]);
    let y = north + i32::from(other.at[1]) - i32::from(own.at[1]);
    x * x + y * y <= 2 * STEPS * STEPS
}

/// Those of a row, from a column on.
#[inline(always)]
fn throw(seed: u64, first: i64, darts: &mut [Throw]) {
    for (column, dart) in darts.iter_mut().enumerate() {
        let bits = hash::mix(seed ^ (first + column as i64) as u64);
        let place = |shift: u32| (bits >> shift) as i16 & (STEPS - 1) as i16;
        *dart = Throw { at: [place(0), place(12)], rank: (bits >> 32) as u32 };
    }
}

/// Those from the south-west corner up to the north-east one, in rows from the south.
pub fn within([low, high]: [Point; 2], spacing_m: f64, seed: u64) -> Vec<Dart> {
    let cell_m = spacing_m / SQRT_2;
    let span = |axis: usize| {
        (low[axis] / cell_m).floor() as i64 - 1..(high[axis] / cell_m).floor() as i64 + 2
    };
    let wanted = Rect::spanning(span(0), span(1));
    let all = wanted.padded(4 * ROUNDS);
    let mut around: Vec<[i32; 2]> = (0..25)
        .map(|at| [at % 5 - 2, at / 5 - 2])
        .filter(|[x, y]| (1..8).contains(&(x * x + y * y)))
        .collect();
    around.sort_by_key(|[x, y]| x * x + y * y);
    let around: Vec<_> = around
        .into_iter()
        .map(|[x, y]| (y as isize * all.width as isize + x as isize, x * STEPS, y * STEPS))
        .collect();
    let meets = |cells: &[Throw], cell: usize, own: Throw| {
        around.iter().any(|&(step, east, north)| {
            let other = cells[cell.wrapping_add_signed(step)];
            is_near(own, other, [east, north]) & (other.rank >= own.rank)
        })
    };
    let (mut kept, mut flying, mut clear) =
        (vec![EMPTY; all.area()], vec![EMPTY; all.area()], Vec::new());
    let (mut darts, mut misses) = (vec![EMPTY; all.width], vec![0; all.width]);
    for round in 0..ROUNDS {
        let edge = 4 * round + 2;
        let (darts, misses) =
            (&mut darts[..all.width - 2 * edge], &mut misses[..all.width - 2 * edge]);
        for row in edge..all.height - edge {
            let row_seed =
                hash::derive(hash::derive(seed, round as u64), (all.y + row as i64) as u64);
            let first = row * all.width + edge;
            // On vectors, the nearest cells stop nearly every dart.
            dispatch!(Cpu::best().0, _ => {
                throw(row_seed, all.x + edge as i64, darts);
                misses.iter_mut().zip(&kept[first..]).for_each(|(miss, own)| *miss = own.rank);
                for &(step, east, north) in &around[..NEAREST] {
                    let others = &kept[first.wrapping_add_signed(step)..];
                    for ((miss, own), other) in misses.iter_mut().zip(&*darts).zip(others) {
                        *miss |= u32::from(is_near(*own, *other, [east, north]));
                    }
                }
            });
            for (column, _) in misses.iter().enumerate().filter(|(_, miss)| **miss == 0) {
                if !meets(&kept, first + column, darts[column]) {
                    flying[first + column] = darts[column];
                    clear.push(first + column);
                }
            }
        }
        for &cell in clear.iter().filter(|&&cell| !meets(&flying, cell, flying[cell])) {
            kept[cell] = Throw { rank: u32::MAX, ..flying[cell] };
        }
        clear.drain(..).for_each(|cell| flying[cell] = EMPTY);
    }
    let cells = wanted.rows().flat_map(|y| wanted.columns().map(move |x| [x, y]));
    let dart = |cell @ [x, y]: [i64; 2]| {
        let Throw { at, rank } = kept[(y - all.y) as usize * all.width + (x - all.x) as usize];
        let position_m = [0, 1]
            .map(|axis| (cell[axis] as f64 + f64::from(at[axis]) / f64::from(STEPS)) * cell_m);
        let is_wanted =
            rank > 0 && (0..2).all(|axis| (low[axis]..high[axis]).contains(&position_m[axis]));
        is_wanted.then(|| Dart {
            position_m,
            luck: hash::derive(hash::derive(!seed, y as u64), x as u64),
        })
    };
    cells.filter_map(dart).collect()
}
