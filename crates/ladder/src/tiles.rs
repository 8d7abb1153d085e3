//! Shares a rectangle's work among threads.

use crate::plane::Plane;
use landwright_core::{Rect, Result};
use rayon::prelude::*;

/// The longest side of one thread's tile. Smaller ones waste more on halos, and larger ones leave the cache.
const TILE: usize = 448;

/// Splits a rectangle evenly, row by row, into parts whose sides are at most `side`.
pub fn split(rect: Rect, side: usize) -> Vec<Rect> {
    let cuts = |start: i64, length: usize| {
        let parts = length.div_ceil(side);
        let cut = move |part: usize| start + (length * part / parts) as i64;
        (0..parts).map(move |part| cut(part)..cut(part + 1))
    };
    let row = |rows: std::ops::Range<i64>| {
        cuts(rect.x, rect.width).map(move |columns| Rect::spanning(columns, rows.clone()))
    };
    cuts(rect.y, rect.height).flat_map(row).collect()
}

/// Joins the planes that `work` makes for each tile of `rect`, on all threads. They may be larger than the tile.
pub fn tiled(rect: Rect, work: impl Fn(Rect) -> Result<Vec<Plane>> + Sync) -> Result<Vec<Plane>> {
    let tiles = split(rect, TILE);
    let parts =
        tiles.par_iter().with_max_len(1).map(|&tile| work(tile)).collect::<Result<Vec<_>>>()?;
    let join = |index: usize| {
        let mut values = Vec::with_capacity(rect.area());
        let placed: Vec<_> = tiles.iter().zip(&parts).collect();
        for band in placed.chunk_by(|a, b| a.0.y == b.0.y) {
            for y in band[0].0.rows() {
                band.iter()
                    .for_each(|(tile, part)| values.extend_from_slice(part[index].row(tile, y)));
            }
        }
        Plane { rect, values }
    };
    Ok((0..parts[0].len()).into_par_iter().map(join).collect())
}
