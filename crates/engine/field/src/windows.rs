//! Lets the windows of one request share what a stage has made, so that it is computed once.

use crate::plan::Product;
use crate::stage::Bound;
use crate::{Engine, Key};
use landwright_core::{Grid, Raster, Rect, Result};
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

    pub(crate) fn record(&self, bound: &Bound, grid: &Grid) {
        let mut all = self.rects();
        let rects = all.entry((bound.key, grid.lattice.bits())).or_default();
        rects.push_front(grid.rect);
        rects.truncate(REMEMBERED);
    }
}

/// The products that overlap a window, and the parts of it that they leave.
pub(crate) struct Patchwork {
    known: Vec<Product>,
    missing: Vec<Rect>,
}

impl Patchwork {
    /// `None` unless it reads fewer samples than running the stage on all of `grid` would.
    pub fn find(engine: &Engine, bound: &Bound, grid: &Grid) -> Option<Self> {
        let windows = engine.windows.as_ref()?;
        let mut rects = Vec::from(windows.rects().get(&(bound.key, grid.lattice.bits()))?.clone());
        // Another stage may have halos within it, which would make several parts dearer than the whole.
        rects.retain(|rect| bound.stage.has_wide_halo() || rect.contains(&grid.rect));
        rects.sort_by_key(|rect| std::cmp::Reverse(rect.intersection(&grid.rect).area()));
        let (mut known, mut missing) = (Vec::new(), vec![grid.rect]);
        for rect in rects {
            if missing.iter().any(|part| part.intersection(&rect).area() > 0)
                && let Some(product) = engine.cache.get(bound.key.on(&grid.with_rect(rect)))
            {
                known.push(Product::clone(&product));
                missing = missing.into_iter().flat_map(|part| outside(part, rect)).collect();
            }
        }
        let read = |rect: &Rect| bound.stage.reach(&grid.with_rect(*rect)).rect.area();
        (missing.iter().map(read).sum::<usize>() < read(&grid.rect))
            .then_some(Self { known, missing })
    }

    /// Runs the stage on what is missing.
    pub fn join(mut self, engine: &Engine, bound: &Arc<Bound>, grid: &Grid) -> Result<Product> {
        for rect in self.missing {
            self.known.push(engine.produce(bound, &grid.with_rect(rect))?);
        }
        if self.known.len() == 1 {
            return Ok(self.known.swap_remove(0));
        }
        let rect = grid.rect;
        let channel = |channel: usize| {
            let mut whole = Raster::filled(rect.width, rect.height, 0.0);
            for product in &self.known {
                let common = product.rect.intersection(&rect);
                let part = product.channels[channel].crop(common.relative_to(&product.rect));
                whole.paste(&part, common.relative_to(&rect));
            }
            Arc::new(whole)
        };
        Ok(Product { rect, channels: (0..self.known[0].channels.len()).map(channel).collect() })
    }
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
