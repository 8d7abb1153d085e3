//! The stages of `amplify`: the surface with its water, the reach of the sea, and the maps for masks.

use super::base::Base;
use crate::{Plane, fill_channels};
use landwright_core::maths::{max, min};
use landwright_core::{Grid, Raster, Result, SegmentIndex};
use landwright_field::Resampling::{Peaks, Smooth};
use landwright_field::{Engine, Field, Stage};
use landwright_terrain::rivers::Beds;
use landwright_water::{PathSource, restore};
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

/// The shore may stray this many root cells from a drawn coast.
const COAST_PLAY: f32 = 0.3;

/// Cuts back land that lies at sea, and raises a sea that lies inland.
fn keep_coast(ground: &mut Raster, inland_cells: &Raster, cell_m: f32) {
    ground.values.par_iter_mut().zip(&inland_cells.values).with_min_len(1 << 16).for_each(
        |(z, inland)| {
            let ashore_m = (inland - COAST_PLAY) * cell_m;
            let behind_m = (inland + COAST_PLAY) * cell_m;
            let floor_m = if ashore_m > 0.0 { min(0.002 * ashore_m, 0.04) } else { f32::MIN };
            let ceiling_m = max(2.5 * behind_m, max(0.02 * behind_m, -0.5));
            *z = max(if *inland < 2.0 { min(*z, ceiling_m) } else { *z }, floor_m);
        },
    );
}

/// The height, and with beds the water. With lakes too, their depth and the salt.
/// Its one input, if it has any, is the distance inland from a drawn coast.
pub struct SurfaceStage {
    pub base: Arc<Base>,
    pub has_beds: bool,
    pub has_lakes: bool,
}

impl Stage for SurfaceStage {
    fn check(&self, grid: &Grid) -> Result<()> {
        self.base.check(grid)
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let (base, cell_m) = (&self.base, self.base.roots.grid.spacing_m() as f32);
        let [mut ground, seaside] = base.shown(grid, [Smooth, Peaks], |grid| {
            let ground = base
                .climb(grid, engine, |ladder, grid| Ok(vec![ladder.heights(grid)?]))?
                .swap_remove(0);
            let seaside = base.seaside(grid, engine)?;
            Ok([within_data(ground, &seaside), seaside])
        })?;
        let mut means = None;
        if base.overview.applies_to(grid) {
            ground = within_data(base.held(grid, ground, engine)?, &seaside);
            means = Some(ground.clone());
        } else {
            inputs.iter().for_each(|inland| keep_coast(&mut ground, inland, cell_m));
        }
        let rivers = SegmentIndex::of_segments(base.beds(grid, engine)?);
        if !self.has_beds {
            fill_channels(grid, &rivers, &mut ground);
        }
        let flooded = self.has_lakes.then(|| base.flood(grid, &mut ground, engine)).transpose()?;
        if !self.has_beds {
            return Ok(vec![means.unwrap_or(ground)]);
        }
        let cutter = Beds {
            rivers: &rivers,
            bank_m: BANK_M.min(0.25 * cell_m),
            keeps_coast: !inputs.is_empty(),
            descent: base.descent(grid),
        };
        let [mut beds, mut water] = cutter.cut(grid, ground, &seaside);
        if let Some(means) = means {
            restore(means, &mut beds, &mut water);
        }
        let lakes = flooded.map(|flooded| flooded.over(&beds, &mut water));
        Ok([beds, water].into_iter().chain(lakes.into_iter().flatten()).collect())
    }

    fn samples(&self) -> &[Field] {
        &self.base.roots.inputs
    }
}

/// 1 wherever the sea can reach.
pub struct Seaside(pub Arc<Base>);

impl Stage for Seaside {
    fn run(&self, grid: &Grid, _: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        Ok(self.0.shown(grid, [Peaks], |grid| Ok([self.0.seaside(grid, engine)?]))?.into())
    }

    fn samples(&self) -> &[Field] {
        &self.0.roots.inputs
    }
}

/// Wear, deposit, flow and soil. They climb the ladder again, so that heights alone stay cheap.
pub struct Maps(pub Arc<Base>);

impl Stage for Maps {
    fn check(&self, grid: &Grid) -> Result<()> {
        self.0.check(grid)
    }

    fn run(&self, grid: &Grid, _: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let maps = self.0.shown(grid, [Smooth, Smooth, Peaks, Smooth], |grid| {
            let seaside = self.0.seaside(grid, engine)?;
            let mut maps =
                self.0.climb(grid, engine, |ladder, grid| ladder.maps(grid))?.into_iter();
            Ok([(); 4].map(|()| within_data(maps.next().expect("there are four maps"), &seaside)))
        })?;
        Ok(maps.into())
    }

    fn samples(&self) -> &[Field] {
        &self.0.roots.inputs
    }
}
