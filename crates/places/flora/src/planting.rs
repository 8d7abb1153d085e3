//! Plants on their ground, block by block.

use crate::{Plant, Plants, Species};
use landwright_core::{Point, Rect, Result};
use landwright_field::{Cache, Engine, Field, StretchedGrid};
use rayon::prelude::*;
use std::sync::Arc;

/// The area that is prepared at once, in a storey's largest blocks: about the cells of one block of a large build.
const DISTRICT_BLOCKS: f64 = 20.0;

/// The plants within some bounds, on the heights of a sheet.
pub struct Planting<'a> {
    pub plants: &'a Plants,
    pub height: &'a Field,
    pub sheet: StretchedGrid,
    pub bounds_m: [Point; 2],
}

/// The plants of one storey in one block, each with the height of its ground.
pub struct Batch<'a> {
    pub storey: usize,
    /// Whether any storey is.
    pub is_tilted: bool,
    pub species: &'a [(Arc<Species>, f32)],
    pub plants: Vec<(Plant, f32)>,
}

impl Planting<'_> {
    pub fn batch(
        &self,
        (storey, block): (usize, [Point; 2]),
        engine: &Engine,
    ) -> Result<Batch<'_>> {
        let stand = &self.plants.stands[storey];
        let [[west, south], [east, north]] =
            block.map(|corner| self.sheet.index(corner).map(|at| at as i64));
        let rect =
            Rect::spanning(west..east + 2, north..south + 2).intersection(&self.sheet.rect());
        let heights_m = self
            .sheet
            .sample(std::slice::from_ref(self.height), rect, &engine.quiet())?
            .swap_remove(0);
        let grounded = |plant: Plant| {
            let [x, y] = self.sheet.index(plant.position_m);
            Some((plant, heights_m.bilinear([x - rect.x as f64, y - rect.y as f64])))
                .filter(|(_, ground_m)| !ground_m.is_nan())
        };
        Ok(Batch {
            storey,
            is_tilted: self.plants.is_tilted(),
            species: &stand.ecosystem.species,
            plants: stand
                .within(block, &engine.quiet())?
                .into_iter()
                .filter_map(grounded)
                .collect(),
        })
    }

    /// Makes something of each batch on all threads, and hands those on in order. Memory stays flat.
    pub fn stream<T: Send>(
        &self,
        engine: &Engine,
        make: impl Fn(Batch) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let blocks = self
            .plants
            .blocks(self.bounds_m, 1024.0 * self.sheet.steps_m()[0].min(self.sheet.steps_m()[1]))?;
        let (at_once, mut done) = ((2 * rayon::current_num_threads()).min(16), 0);
        while done < blocks.len() {
            let stand = &self.plants.stands[blocks[done].0];
            let (count, bounds_m) = district(&blocks[done..], stand.block_m());
            stand.prepare(bounds_m, engine)?;
            for blocks_now in blocks[done..][..count].chunks(at_once) {
                engine.report("plants", done as f32 / blocks.len() as f32)?;
                let batch = |&block| self.batch(block, engine).map(&make);
                let grow = || blocks_now.par_iter().map(batch).collect::<Result<Vec<T>>>();
                engine.timed(&stand.owner, grow)?.into_iter().try_for_each(&mut take)?;
                done += blocks_now.len();
            }
            if blocks.len() > 64 {
                engine.cache.shrink_to(Cache::KEPT_BYTES);
            }
        }
        Ok(())
    }
}

/// How many of the first blocks are of one storey and lie close enough to be prepared together, and their bounds.
fn district(blocks: &[(usize, [Point; 2])], block_m: f64) -> (usize, [Point; 2]) {
    let (storey, first_m) = blocks[0];
    let own = blocks.iter().take_while(|block| block.0 == storey);
    let hulls = own.scan(first_m, |[low, high], (_, [from, to])| {
        for axis in 0..2 {
            (low[axis], high[axis]) = (low[axis].min(from[axis]), high[axis].max(to[axis]));
        }
        Some([*low, *high])
    });
    let is_small = |[low, high]: &[Point; 2]| {
        (high[0] - low[0]) * (high[1] - low[1]) <= DISTRICT_BLOCKS * block_m * block_m
    };
    (1..).zip(hulls.take_while(is_small)).last().unwrap_or((1, first_m))
}
