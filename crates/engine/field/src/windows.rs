//! Lets the windows of one request share what a stage has made, so that it is computed once.

use crate::plan::Product;
use crate::stage::Bound;
use crate::{Engine, Key};
use landwright_core::{Grid, Raster, Rect, Result};
use rayon::prelude::*;
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The latest windows of each stage that are remembered. The cache has most likely dropped older ones.
const REMEMBERED: usize = 64;

/// By the key of a stage and the bits of a lattice.
type Rects = HashMap<(Key, [u64; 3]), VecDeque<Rect>>;

/// The windows that stages have made. Their samples lie in the cache.
#[derive(Default)]
pub struct Windows(Mutex<Rects>);

impl Windows {
    fn rects(&self) -> MutexGuard<'_, Rects> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn clear(&self) {
        self.rects().clear();
    }
}

impl Engine {
    pub(crate) fn remember(&self, key: Key, grid: &Grid, product: &Product) {
        self.cache.put(key.on(grid), Arc::new(product.clone()), product.bytes());
        if let Some(windows) = &self.windows {
            let mut all = windows.rects();
            let rects = all.entry((key, grid.lattice.bits())).or_default();
            rects.push_front(grid.rect);
            rects.truncate(REMEMBERED);
        }
    }

    /// The channels that `make` gives for at least `grid`, taken as far as that pays from its earlier windows, or
    /// from an earlier run. Each call of it costs as much as if it covered `halo` more cells all around.
    /// If it must be called at all, it covers about `slack` more.
    pub fn reusing(
        &self,
        key: Key,
        grid: &Grid,
        [halo, slack]: [usize; 2],
        make: impl Fn(Rect) -> Result<Vec<Raster>>,
    ) -> Result<Product> {
        let produce = |rect: Rect| {
            let grid = grid.with_rect(rect);
            let disk = self.disk.as_ref();
            let product = match disk.and_then(|disk| disk.load(key.on(&grid))) {
                Some(product) => product,
                None => {
                    let product = Product::new(rect, make(rect)?);
                    let admitted = disk.filter(|disk| disk.admits(product.bytes() as u64));
                    admitted.inspect(|disk| disk.save(key.on(&grid), &product));
                    product
                }
            };
            self.remember(key, &grid, &product);
            Ok(product)
        };
        let find =
            |grid: &Grid| Patchwork::find(self, (key, grid), true, |rect| rect.padded(halo).area());
        let wide = grid.with_rect(widened(grid.rect, slack));
        match find(grid).filter(|patchwork| patchwork.missing.is_empty()).or_else(|| find(&wide)) {
            Some(patchwork) => patchwork.join(grid.rect, produce),
            None => produce(wide.rect),
        }
    }
}

/// The products that overlap a window, and the parts of it that they leave.
pub(crate) struct Patchwork {
    known: Vec<Product>,
    missing: Vec<Rect>,
}

impl Patchwork {
    pub fn of_stage(
        engine: &Engine,
        Bound { stage, key, .. }: &Bound,
        grid: &Grid,
    ) -> Option<Self> {
        let read = |rect: &Rect| stage.reach(&grid.with_rect(*rect)).rect.area();
        // Another stage may have halos within it, which would make several parts dearer than the whole.
        Self::find(engine, (*key, grid), stage.has_wide_halo(), read)
    }

    /// `None` unless what is missing costs less than all of `grid`.
    fn find(
        engine: &Engine,
        (key, grid): (Key, &Grid),
        takes_parts: bool,
        cost: impl Fn(&Rect) -> usize,
    ) -> Option<Self> {
        let windows = engine.windows.as_ref()?;
        let mut rects = Vec::from(windows.rects().get(&(key, grid.lattice.bits()))?.clone());
        rects.retain(|rect| takes_parts || rect.contains(&grid.rect));
        rects.sort_by_key(|rect| std::cmp::Reverse(rect.intersection(&grid.rect).area()));
        let (mut known, mut missing) = (Vec::new(), vec![grid.rect]);
        for rect in rects {
            if missing.iter().any(|part| part.intersection(&rect).area() > 0)
                && let Some(product) = engine.cache.get(key.on(&grid.with_rect(rect)))
            {
                known.push(Product::clone(&product));
                missing = missing.into_iter().flat_map(|part| outside(part, rect)).collect();
            }
        }
        (missing.iter().map(&cost).sum::<usize>() < cost(&grid.rect))
            .then_some(Self { known, missing })
    }

    /// Has what is missing of `rect` made.
    pub fn join(
        mut self,
        rect: Rect,
        produce: impl Fn(Rect) -> Result<Product>,
    ) -> Result<Product> {
        for rect in self.missing {
            self.known.push(produce(rect)?);
        }
        if self.known.len() == 1 {
            return Ok(self.known.swap_remove(0));
        }
        let channel = |channel: usize| {
            let mut whole = Raster::filled(rect.width, rect.height, 0.0);
            for product in &self.known {
                let common = product.rect.intersection(&rect);
                if common.area() == 0 {
                    continue;
                }
                let [from, to] = [product.rect, rect].map(|outer| common.relative_to(&outer));
                let rows = whole.values.chunks_mut(rect.width).skip(to.y as usize);
                for (y, row) in from.rows().zip(rows) {
                    let row = &mut row[to.x as usize..][..to.width];
                    product.channels[channel].read_row(from.x, y, row);
                }
            }
            Arc::new(whole)
        };
        Ok(Product {
            rect,
            channels: (0..self.known[0].channels.len()).into_par_iter().map(channel).collect(),
        })
    }
}

/// By about `slack`. Windows that differ only by their halos become the same, and so find each other on disk.
fn widened(rect: Rect, slack: usize) -> Rect {
    const LEAST_STEP: usize = 8;
    let step = if slack > 0 { LEAST_STEP.max(slack.next_power_of_two()) as i64 } else { 1 };
    // An edge that is far from a round number is no world's, and would lose its slack by moving.
    let nearest = |at: i64| {
        Some((at + step / 2).div_euclid(step) * step)
            .filter(|to| 3 * (to - at).abs() <= step)
            .unwrap_or(at)
    };
    let span = |cells: std::ops::Range<i64>| nearest(cells.start)..nearest(cells.end);
    Rect::spanning(span(rect.columns()), span(rect.rows())).padded(slack).union(&rect)
}

/// The parts of `rect` that `hole` does not cover.
fn outside(rect: Rect, hole: Rect) -> Vec<Rect> {
    let hole = hole.intersection(&rect);
    if hole.area() == 0 {
        return vec![rect];
    }
    let parts = [
        Rect::spanning(rect.columns(), rect.y..hole.y),
        Rect::spanning(rect.columns(), hole.rows().end..rect.rows().end),
        Rect::spanning(rect.x..hole.x, hole.rows()),
        Rect::spanning(hole.columns().end..rect.columns().end, hole.rows()),
    ];
    parts.into_iter().filter(|part| part.area() > 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_world_with_any_usual_halo_is_widened_alike() {
        let world = Rect::sized(1024, 512);
        assert!((0..=20).all(|halo| widened(world.padded(halo), 36) == world.padded(36)));
        for (x, slack) in (-70..70).flat_map(|x| [0, 1, 2, 9, 36].map(|slack| (x, slack))) {
            let rect = Rect { x, y: 3, width: 5, height: 90 };
            let wide = widened(rect, slack);
            assert!(wide.contains(&rect) && rect.padded(2 * slack + 2).contains(&wide));
        }
    }
}
