//! The diamond-square algorithm (Fournier, Fussell and Carpenter 1982), on any part of an endless lattice.
//!
//! A new point is the cubic through twelve around it. The mean of four would leave spikes and creases
//! along the grid (Miller 1986).

use landwright_core::{Raster, Rect, hash};

/// The points that the two steps of a level read on each side.
const REACH: usize = 5;

pub struct DiamondSquare {
    pub seed: u64,
    /// Each level's displacement over the last one's.
    pub roughness: f32,
    /// It repeats after this many of the first level's squares, east and south.
    pub period: Option<[i64; 2]>,
}

impl DiamondSquare {
    /// Some of the points of a level. Level 0 has one for each square, within ±1, and each next twice as many.
    pub fn points(&self, level: u32, rect: Rect) -> Raster {
        let seed = hash::derive(self.seed, level.into());
        let draw = |rect: &Rect, x: usize, y: usize| {
            let at = [rect.x + x as i64, rect.y + y as i64];
            let [x, y] = self
                .period
                .map_or(at, |period| [0, 1].map(|axis| at[axis].rem_euclid(period[axis] << level)));
            2.0 * hash::unit(hash::mix(hash::mix(seed ^ y as u64) ^ x as u64)) - 1.0
        };
        if level == 0 {
            return Raster::from_fn(rect.width, rect.height, |x, y| draw(&rect, x, y));
        }
        let wide = rect.padded(REACH);
        let halved = |cells: std::ops::Range<i64>| cells.start >> 1..(cells.end >> 1) + 1;
        let coarse = Rect::spanning(halved(wide.columns()), halved(wide.rows()));
        let corners = self.points(level - 1, coarse);
        let fine = Rect {
            x: 2 * coarse.x,
            y: 2 * coarse.y,
            width: 2 * coarse.width,
            height: 2 * coarse.height,
        };
        let scale = |half_levels: u32| libm::powf(self.roughness, 0.5 * half_levels as f32);
        let (diamond, square) = (scale(2 * level - 1), scale(2 * level));

        let centres = Raster::from_fn(coarse.width, coarse.height, |x, y| {
            let at = |east: i64, south: i64| {
                corners.clamped(x as i64 + ((east + 1) >> 1), y as i64 + ((south + 1) >> 1))
            };
            cubic(|a, b| at(a - b, a + b)) + diamond * draw(&fine, 2 * x + 1, 2 * y + 1)
        });
        let known = |x: usize, y: usize| [&corners, &centres][x & 1].at(x >> 1, y >> 1);
        let part = rect.relative_to(&fine);
        Raster::from_fn(rect.width, rect.height, |x, y| {
            match (x + part.x as usize, y + part.y as usize) {
                (x, y) if (x ^ y) & 1 == 0 => known(x, y),
                (x, y) => {
                    let at = |east: i64, south: i64| {
                        known(
                            x.wrapping_add_signed(east as isize),
                            y.wrapping_add_signed(south as isize),
                        )
                    };
                    cubic(at) + square * draw(&fine, x, y)
                }
            }
        })
    }
}

/// The value at (0, 0), from those whose coordinates have an odd sum.
#[inline(always)]
fn cubic(at: impl Fn(i64, i64) -> f32) -> f32 {
    let turned = |a: i64, b: i64| (at(a, b) + at(-a, -b)) + (at(-b, a) + at(b, -a));
    (10.0 * turned(1, 0) - (turned(2, 1) + turned(1, 2))) / 32.0
}
