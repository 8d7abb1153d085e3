//! Shares a rectangle's work among threads.

use crate::plane::Plane;
use crate::workspace;
use landwright_core::{Cpu, Error, Rect, Result};
use rayon::prelude::*;
use std::sync::{Mutex, OnceLock, PoisonError};

/// The longest side of one thread's tile. Smaller ones waste more on halos, and larger ones leave the cache.
const TILE: usize = 384;

/// A thinner tile would be mostly halo.
const LEAST_ROWS: usize = 96;

/// Splits a rectangle evenly, row by row, into parts whose sides are at most `side`. It adds a row or two where that lets `threads` finish together.
pub fn split(rect: Rect, side: usize, threads: usize) -> Vec<Rect> {
    let (columns, rows) = (rect.width.div_ceil(side), rect.height.div_ceil(side));
    let is_even =
        |rows: &usize| (rows * columns).is_multiple_of(threads) && rect.height / rows >= LEAST_ROWS;
    let rows = (rows..rows + 3).find(is_even).unwrap_or(rows);
    let cuts = |start: i64, length: usize, parts: usize| {
        let cut = move |part: usize| start + (length * part / parts) as i64;
        (0..parts).map(move |part| cut(part)..cut(part + 1))
    };
    let row = |rows: std::ops::Range<i64>| {
        cuts(rect.x, rect.width, columns).map(move |columns| Rect::spanning(columns, rows.clone()))
    };
    cuts(rect.y, rect.height, rows).flat_map(row).collect()
}

/// Joins the planes that `work` makes for each tile of `rect`, on all threads. They may be larger than the tile.
pub fn tiled(
    cpu: Cpu,
    rect: Rect,
    work: impl Fn(Rect) -> Result<Vec<Plane>> + Sync,
) -> Result<Vec<Plane>> {
    let tiles = split(rect, TILE, rayon::current_num_threads());
    let threads = rayon::current_num_threads().min(tiles.len());
    let (tiles, whole) = (Mutex::new(tiles.into_iter()), OnceLock::<Vec<_>>::new());
    let next = || tiles.lock().unwrap_or_else(PoisonError::into_inner).next();
    let blank = || Mutex::new(Plane { rect, values: vec![0.0; rect.area()] });

    (0..threads).into_par_iter().with_max_len(1).try_for_each(|_| {
        workspace::with(cpu, || {
            while let Some(tile) = next() {
                let parts = work(tile)?;
                for (whole, part) in
                    whole.get_or_init(|| parts.iter().map(|_| blank()).collect()).iter().zip(&parts)
                {
                    whole.lock().unwrap_or_else(PoisonError::into_inner).paste(part, tile);
                }
            }
            Ok::<_, Error>(())
        })
    })?;
    let planes = whole.into_inner().into_iter().flatten();
    Ok(planes.map(|plane| plane.into_inner().unwrap_or_else(PoisonError::into_inner)).collect())
}
