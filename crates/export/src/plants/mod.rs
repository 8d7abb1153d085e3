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
        let at_once = (2 * rayon::current_num_threads()).min(16);
        for (index, blocks_now) in blocks.chunks(at_once).enumerate() {
            engine.report("plants", (index * at_once) as f32 / blocks.len() as f32)?;
            let made = blocks_now
                .par_iter()
                .map(|&block| self.batch(block, engine).map(&make))
                .collect::<Result<Vec<T>>>()?;
            made.into_iter().try_for_each(&mut take)?;
            if blocks.len() > 64 {
                engine.cache.shrink_to(crate::texels::KEPT_BYTES);
            }
        }
        Ok(())
    }
}
