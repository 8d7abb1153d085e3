//! Random places that are the same in any window, and the plots of ground around them.

use crate::plane::{Plane, index_in};
use crate::workspace;
use fearless_simd::dispatch;
use landwright_core::Rect;
use landwright_core::hash::{self, Dice};
use landwright_core::maths::{max, min};

/// A cell in each square of `side` cells that comes within `reach` of `rect`, with draws of its own.
pub fn spots(
    seed: u64,
    rect: Rect,
    side: i64,
    reach: usize,
) -> impl Iterator<Item = ([i64; 2], Dice)> {
    let wide = rect.padded(reach + 1);
    let squares = move |cells: std::ops::Range<i64>| {
        cells.start.div_euclid(side)..=cells.end.div_euclid(side)
    };
    squares(wide.rows()).flat_map(move |y| {
        squares(wide.columns()).map(move |x| {
            let mut dice = Dice(hash::derive(hash::derive(seed, x as u64), y as u64));
            ([x, y].map(|square| square * side + dice.below(side as usize) as i64), dice)
        })
    })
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

/// For each cell, how far east and south of its plot's middle it lies, that plot's lift there, and its rank.
/// All are 0 between the plots.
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
    for (number, &Plot { middle, heading: [cosine, sine], half, roundness, .. }) in (1..).zip(plots)
    {
        let span = |axis: usize, [along, across]: [f32; 2]| {
            let reach = (along.abs() * half[0] + across.abs() * half[1]) as i64;
            middle[axis] - reach..middle[axis] + reach + 1
        };
        let near = Rect::spanning(span(0, [cosine, sine]), span(1, [sine, cosine]));
        let (near, inverse) = (near.intersection(&rect), half.map(f32::recip));
        let (west, end) = ((near.x - middle[0]) as f32, (near.columns().end - middle[0]) as f32);
        for y in near.rows() {
            let Some(first) = index_in(&rect, [near.x, y]) else { continue };
            let south = (y - middle[1]) as f32;
            for start in (0..near.width).step_by(LANES) {
                let (cells, west) = (&mut tops[first + start..][..LANES], west + start as f32);
                for (lane, top) in cells.iter_mut().enumerate() {
                    let east = west + lane as f32;
                    let along = ((east * cosine + south * sine) * inverse[0]).abs();
                    let across = ((south * cosine - east * sine) * inverse[1]).abs();
                    let (far, close) = (max(along, across), min(along, across));
                    let is_within = (far + 0.6 * roundness * close * close < 1.0) & (east < end);
                    // Without a branch, this runs on vectors.
                    *top = std::hint::select_unpredictable(is_within, number, *top);
                }
            }
        }
    }
}
