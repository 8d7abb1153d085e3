//! Random places that are the same in any window, and the plots of ground around them.

use crate::plane::{Plane, index_in};
use crate::workspace;
use fearless_simd::dispatch;
use landwright_core::Rect;
use landwright_core::hash::{self, Dice};
use landwright_core::real::{Flag, Lanes, Real};

/// Squares of `side` cells. What starts in one reaches at most `reach` cells from there.
#[derive(Clone, Copy)]
pub struct Squares {
    pub side: i64,
    pub reach: usize,
}

impl Squares {
    /// The numbers of those that can reach `rect`.
    pub fn near(self, rect: Rect) -> Rect {
        let wide = rect.padded(self.reach + 1);
        let numbers = |cells: std::ops::Range<i64>| {
            cells.start.div_euclid(self.side)..cells.end.div_euclid(self.side) + 1
        };
        Rect::spanning(numbers(wide.columns()), numbers(wide.rows()))
    }

    /// A cell in each of those, row by row, with draws of its own.
    pub fn spots(self, seed: u64, rect: Rect) -> impl Iterator<Item = ([i64; 2], Dice)> {
        let (near, side) = (self.near(rect), self.side);
        near.rows().flat_map(move |y| {
            near.columns().map(move |x| {
                let mut dice = Dice(hash::derive(hash::derive(seed, x as u64), y as u64));
                ([x, y].map(|square| square * side + dice.below(side as usize) as i64), dice)
            })
        })
    }
}

/// A plot of ground that moves as one.
pub struct Plot {
    pub middle: [i64; 2],
    /// The way of its length, east and south.
    pub heading: [f32; 2],
    /// Half its length and half its width, in cells.
    pub half: [f32; 2],
    /// From 0, a rectangle, to 1, nearly an ellipse.
    pub roundness: f32,
    /// Above 0. Where plots overlap, the greatest lies on top.
    pub rank: f32,
    /// How far it rises at its middle, and for each cell east and south.
    pub lift: [f32; 3],
}

impl Plot {
    /// The columns and the rows that it reaches from its middle.
    #[inline(always)]
    pub fn reach(&self) -> [i64; 2] {
        let Self { heading: [cosine, sine], half, .. } = *self;
        [[cosine, sine], [sine, cosine]]
            .map(|[along, across]| (along.abs() * half[0] + across.abs() * half[1]) as i64)
    }

    /// What [`covers`] takes.
    #[inline(always)]
    pub fn outline(&self) -> [f32; 5] {
        let Self { heading, half, roundness, .. } = *self;
        [heading[0], heading[1], half[0].recip(), half[1].recip(), 0.6 * roundness]
    }
}

/// Whether a plot holds the cell that lies so far east and south of its middle.
#[inline(always)]
pub fn covers<T: Lanes>(outline: [Real<T>; 5], [east, south]: [Real<T>; 2]) -> Flag<T> {
    let [cosine, sine, per_length, per_width, rounding] = outline;
    let along = ((east * cosine + south * sine) * per_length).abs();
    let across = ((south * cosine - east * sine) * per_width).abs();
    let (far, close) = (along.max(across), along.min(across));
    (far + rounding * close * close).lt(1.0)
}

/// [`Planar::parcel`](crate::Planar::parcel) in memory.
pub fn parcel(rect: Rect, plots: impl Iterator<Item = Plot>) -> [Plane; 4] {
    let mut plots: Vec<Plot> = plots.collect();
    plots.sort_by(|a, b| a.rank.total_cmp(&b.rank));
    // For each cell, the number of the plot on top, from 1. The spare cells let a row be painted in whole vectors.
    let mut tops = vec![0; rect.area() + LANES];
    dispatch!(workspace::cpu().0, _ => paint(&plots, rect, &mut tops));
    let mut planes = [(); 4].map(|()| Plane::scratch(rect));
    let [easts, souths, lifts, ranks] = planes.each_mut().map(|plane| &mut plane.values[..]);
    for (row, y) in rect.rows().enumerate() {
        for (cell, x) in (row * rect.width..).zip(rect.columns()) {
            [easts[cell], souths[cell], lifts[cell], ranks[cell]] =
                match plots.get((tops[cell] as usize).wrapping_sub(1)) {
                    Some(Plot { middle, lift, rank, .. }) => {
                        let (east, south) = ((x - middle[0]) as f32, (y - middle[1]) as f32);
                        [east, south, lift[0] + lift[1] * east + lift[2] * south, *rank]
                    }
                    None => [0.0; 4],
                };
        }
    }
    planes
}

const LANES: usize = 8;

#[inline(always)]
fn paint(plots: &[Plot], rect: Rect, tops: &mut [u32]) {
    for (number, plot) in (1..).zip(plots) {
        let (middle, reach, outline) = (plot.middle, plot.reach(), plot.outline().map(Real));
        let span = |axis: usize| middle[axis] - reach[axis]..middle[axis] + reach[axis] + 1;
        let near = Rect::spanning(span(0), span(1)).intersection(&rect);
        let (west, end) = ((near.x - middle[0]) as f32, (near.columns().end - middle[0]) as f32);
        for y in near.rows() {
            let Some(first) = index_in(&rect, [near.x, y]) else { continue };
            let south = (y - middle[1]) as f32;
            for start in (0..near.width).step_by(LANES) {
                let (cells, west) = (&mut tops[first + start..][..LANES], west + start as f32);
                for (lane, top) in cells.iter_mut().enumerate() {
                    let east = west + lane as f32;
                    let is_within = covers(outline, [Real(east), Real(south)]) & Real(east).lt(end);
                    // Without a branch, this runs on vectors.
                    *top = std::hint::select_unpredictable(is_within.count().0 > 0.0, number, *top);
                }
            }
        }
    }
}
