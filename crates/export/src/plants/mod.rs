//! Plants and buildings, each standing on the ground that is exported with it.

mod engine;
mod list;
mod model;

pub use engine::{standing_files, write_standing};
pub use list::write_plant_list;
pub use model::{Planted, standing_model};

use crate::sheet::Sheet;
use landwright_core::{Point, Rect, Result};
use landwright_field::{Engine, Field};
use landwright_flora::{Plant, Species};
use landwright_graph::Plants;
use rayon::prelude::*;
use std::sync::Arc;

pub const NOTE: &str = "If there are plants, each row of plants.csv has a model in plants/, its place in these axes, its yaw in degrees and \
    its scale. A density map there has north at the top. Place town.glb, if there is one, at 0, 0, 0.";

/// The area that is prepared at once, in a storey's largest blocks: about the cells of one block of a large build.
const DISTRICT_BLOCKS: f64 = 20.0;

/// The plants within some bounds, on the heights of a sheet.
struct Planting<'a> {
    plants: &'a Plants,
    height: &'a Field,
    sheet: Sheet,
    bounds_m: [Point; 2],
}

/// The plants of one storey in one block, each with the height of its ground.
struct Batch<'a> {
    storey: usize,
    species: &'a [(Arc<Species>, f32)],
    plants: Vec<(Plant, f32)>,
}

impl Planting<'_> {
    fn batch(&self, (storey, block): (usize, [Point; 2]), engine: &Engine) -> Result<Batch<'_>> {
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
            species: &stand.ecosystem().species,
            plants: stand
                .within(block, &engine.quiet())?
                .into_iter()
                .filter_map(grounded)
                .collect(),
        })
    }

    /// Makes something of each batch on all threads, and hands those on in order. Memory stays flat.
    fn stream<T: Send>(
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
                engine.timed(stand.owner(), grow)?.into_iter().try_for_each(&mut take)?;
                done += blocks_now.len();
            }
            if blocks.len() > 64 {
                engine.cache.shrink_to(crate::texels::KEPT_BYTES);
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
