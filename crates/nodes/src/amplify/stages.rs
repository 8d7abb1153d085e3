//! The two stages of `amplify`: the surface with its water, and the maps for masks.

use super::base::Base;
use landwright_core::{Grid, Raster, Result, SegmentIndex};
use landwright_field::{Engine, Field, Stage};
use landwright_ladder::Plane;
use landwright_terrain::rivers::Beds;
use rayon::prelude::*;
use std::sync::Arc;

/// The least reach of a bank from the water. The ladder has shaped all that lies further.
const BANK_M: f32 = 3.0;

/// NaN wherever `seaside` is.
fn within_data(plane: Plane, seaside: &Raster) -> Raster {
    let mut raster = plane.into_raster();
    raster.values.par_iter_mut().zip(&seaside.values).with_min_len(1 << 16).for_each(
        |(value, known)| {
            *value = if known.is_nan() { f32::NAN } else { *value };
        },
    );
    raster
}

/// Height and water.
pub struct Surface(pub Arc<Base>);

impl Stage for Surface {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn run(&self, grid: &Grid, _: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let ground = self.0.climb(engine, |ladder| ladder.heights(grid))?;
        let (seaside, rivers) = rayon::join(
            || self.0.seaside(grid, engine),
            || self.0.beds(grid, engine).map(SegmentIndex::of_segments),
        );
        let (seaside, rivers) = (seaside?, rivers?);
        let bank_m = BANK_M.min(0.25 * self.0.roots.grid.spacing_m() as f32);
        Ok(Beds { rivers: &rivers, bank_m }
            .cut(grid, within_data(ground, &seaside), &seaside)
            .into())
    }

    fn samples(&self) -> &[Field] {
        &self.0.roots.inputs
    }
}

/// Wear, deposit, flow and soil. They climb the ladder again, so that heights alone stay cheap.
pub struct Maps(pub Arc<Base>);

impl Stage for Maps {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn run(&self, grid: &Grid, _: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let seaside = self.0.seaside(grid, engine)?;
        let maps = self.0.climb(engine, |ladder| ladder.maps(grid))?;
        Ok(maps.into_iter().map(|map| within_data(map, &seaside)).collect())
    }

    fn samples(&self) -> &[Field] {
        &self.0.roots.inputs
    }
}
