//! The stages of `amplify`: the surface with its water, the reach of the sea, and the maps for masks.

use super::base::Base;
use super::slots::restore_walls;
use crate::close::brook_depth_m;
use crate::{Plane, fill_channels};
use landwright_core::maths::{max, min};
use landwright_core::{Grid, Raster, Result, SegmentIndex};
use landwright_field::Resampling::{Peaks, Smooth};
use landwright_field::{Engine, Field, Stage};
use landwright_terrain::rivers::{Beds, STEP_M};
use landwright_water::{PathSource, restore};
use rayon::prelude::*;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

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
/// Its inputs are the distance inland from any drawn coast, and then the fields of any slots.
pub struct SurfaceStage {
    pub base: Arc<Base>,
    pub has_beds: bool,
    pub has_coast: bool,
    pub slot_reach_m: Option<f64>,
    pub has_lakes: bool,
}

impl Stage for SurfaceStage {
    fn check(&self, grid: &Grid) -> Result<()> {
        self.base.check(grid)
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let (base, cell_m) = (&self.base, self.base.roots.grid.spacing_m() as f32);
        let brooks = OnceLock::new();
        let [mut ground, seaside] = base.shown(grid, [Smooth, Peaks], |own| {
            let mut planes = base.climb(own, engine, |ladder, grid| ladder.surface(grid))?;
            if planes.len() > 1 && own == grid {
                brooks.get_or_init(|| planes.remove(1));
            }
            let (ground, grid) = (planes.remove(0), own);
            let seaside = base.seaside(grid, engine)?;
            Ok([within_data(ground, &seaside), seaside])
        })?;
        let mut means = None;
        if base.overview.applies_to(grid) {
            ground = within_data(base.held(grid, ground, engine)?, &seaside);
            base.traces.iter().for_each(|traces| traces.cap(grid, cell_m, &mut ground.values));
            means = Some(ground.clone());
        } else {
            base.traces.iter().for_each(|traces| traces.cap(grid, cell_m, &mut ground.values));
            let (coast, slots) = inputs.split_at(self.has_coast.into());
            coast.iter().for_each(|inland| keep_coast(&mut ground, inland, cell_m));
            if let Some(reach_m) = self.slot_reach_m {
                let rivers = base.beds(grid, reach_m, engine)?;
                restore_walls(
                    grid,
                    (&rivers, reach_m),
                    [0, 1, 2, 3].map(|input| &*slots[input]),
                    &mut ground,
                );
            }
        }
        let rivers = SegmentIndex::of_segments(base.beds(grid, 0.0, engine)?);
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
            keeps_coast: self.has_coast,
            descent: base.descent(grid),
        };
        let [mut beds, mut water] = cutter.cut(grid, ground, &seaside);
        if let Some(brooks) = brooks.get() {
            let cells = water.values.iter_mut().zip(&beds.values).zip(&brooks.values);
            for ((depth_m, _), &brook) in
                cells.filter(|((depth_m, z), _)| **depth_m == 0.0 && **z > STEP_M)
            {
                *depth_m = brook_depth_m(brook);
            }
        }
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

/// Wear, deposit, flow, soil and scree. Only once they are asked for does a climb make them, so that heights alone stay cheap.
pub struct Maps(pub Arc<Base>);

impl Stage for Maps {
    fn check(&self, grid: &Grid) -> Result<()> {
        self.0.check(grid)
    }

    fn expect(&self) {
        self.0.has_maps.store(true, Ordering::Relaxed);
    }

    fn run(&self, grid: &Grid, _: &[Arc<Raster>], engine: &Engine) -> Result<Vec<Raster>> {
        let maps = self.0.shown(grid, [Smooth, Smooth, Peaks, Smooth, Smooth], |grid| {
            let seaside = self.0.seaside(grid, engine)?;
            let mut maps =
                self.0.climb(grid, engine, |ladder, grid| ladder.maps(grid))?.into_iter();
            Ok([(); 5].map(|()| within_data(maps.next().expect("there are five maps"), &seaside)))
        })?;
        Ok(maps.into())
    }

    fn samples(&self) -> &[Field] {
        &self.0.roots.inputs
    }
}
