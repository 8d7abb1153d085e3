//! An ice age, and the ice that is left of it, on a whole world or region by region.

use crate::{Bedding, Constraints, with_bedding};
use landwright_core::maths::{lerp, max, smoothstep};
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field, named};
use landwright_graph::{Context, RegionalRasters};
use landwright_terrain::flow::Routing;
use landwright_terrain::glaciers::{Icefield, carve, ice, snow_line_m};
use landwright_terrain::{Topology, rock};
use std::sync::Arc;

/// The length of the basins and sills along a trough, and how much their depths differ.
const BASINS: (f64, f32) = (7000.0, 0.4);

/// The length of the bays and spurs in a trough's walls.
const BAYS_M: f64 = 2200.0;

/// The length of the stretches that keep their lakes, and the depth of those.
const LAKES: (f64, f32) = (20_000.0, 300.0);

/// Ice minds the hardness of rock this share as much as rivers do.
const ROCK_SHARE: f32 = 0.35;

/// What is left of the gullies on scoured ground.
const SCOURED_GULLYING: f32 = 0.22;

/// Ice this thick hides the rock.
const HIDING_M: f32 = 20.0;

/// The node `glaciers` describes these.
pub struct Glaciation {
    pub cooling: f32,
    pub keeps_ice: bool,
    pub bedding: Option<Bedding>,
    pub constraints: Constraints,
    pub seed: u64,
}

pub struct Glaciated {
    pub height: Field,
    pub ice: Field,
    pub gullying: Field,
    pub moraine: Field,
    pub wear: Field,
}

impl Glaciation {
    /// From the ground, the temperature, the rain and the depth.
    pub fn build(
        self,
        [height, temperature, rain, depth]: [Field; 4],
        grid: Grid,
        cx: &Context,
    ) -> Result<Glaciated> {
        let depth = depth * (cx.own_noise((self.seed, 0), BASINS.0, 2, 0.5) * BASINS.1 + 1.0);
        let ragged = cx.own_noise((self.seed, 1), BAYS_M, 3, 0.7);
        let spared = cx.own_noise((self.seed, 2), LAKES.0, 2, 0.4).smoothstep(0.15, 0.7) * LAKES.1;
        let inputs = with_bedding(
            [height.clone(), temperature, rain, depth, ragged, spared],
            self.bedding.as_ref(),
        );
        let keeps_ice = self.keeps_ice;
        let run = move |grid: &Grid, is_region, inputs: &[_], engine: &_| {
            Ok(self.run(grid, is_region, inputs, engine))
        };
        let [before, after, scour, moraine, ice] =
            RegionalRasters::new(cx, grid, inputs, run)?.fields(cx);
        let (scour, ice) = (scour.clamp(0.0, 1.0), ice.max(0.0));
        let bare = if keeps_ice { ice.smoothstep(HIDING_M, 0.0) } else { 1.0.into() };
        let top = if keeps_ice { &after + &ice } else { after.clone() };
        // What detail the cells could not see is ground away with the rock that held it.
        let wear = (&before - after).max(0.0);
        let detail = (height - before) * wear.smoothstep(HIDING_M, 0.0) * &bare;
        let gullying = (scour * (SCOURED_GULLYING - 1.0) + 1.0) * bare;
        Ok(Glaciated {
            height: top.or_finer(&(&top + detail)),
            ice,
            gullying,
            moraine: moraine.max(0.0),
            wear,
        })
    }

    fn run(
        &self,
        grid: &Grid,
        is_region: bool,
        inputs: &[Arc<Raster>],
        engine: &Engine,
    ) -> Vec<Arc<Raster>> {
        let ([before, temperature, rain, depth, ragged, spared_m], rest) = named(inputs);
        let (strata, cell_m) =
            (self.bedding.as_ref().map(|beds| beds.on(rest)), grid.spacing_m() as f32);
        let under = |ground: &Raster, cooling: f32, shape: &mut dyn FnMut(&Icefield)| {
            let mut height_m = ground.clone();
            let guides = self.constraints.guides(grid, &mut height_m, is_region);
            let routing = Routing { jitter: 0.3, seed: self.seed, ..guides.routing() };
            let climates = temperature.values.iter().zip(&rain.values);
            shape(&Icefield {
                height_m: &height_m,
                cell_m,
                drainage: &grid.route(engine.cpu, &height_m, &routing),
                is_sea: &guides.is_sea,
                snow_line_m: &Vec::from_iter(
                    climates.map(|(&mean, &rain)| snow_line_m(mean - cooling, rain)),
                ),
                rain_mm: &rain.values,
            });
        };
        let depth = |cell: usize, z: f32| {
            let softness =
                strata.as_ref().map_or(1.0, |strata| rock::erodibility(strata.hardness(cell, z)));
            depth.values[cell] * lerp(1.0, softness.min(2.5), ROCK_SHARE)
        };
        let mut rasters = vec![before.clone()];
        under(before, self.cooling, &mut |field| {
            let mut carved = carve(field, depth, &ragged.values);
            carved.silt_up(&grid.filled(engine.cpu, &carved.height_m), &spared_m.values);
            rasters.extend([carved.height_m, carved.scour, carved.moraine_m].map(Arc::new));
        });
        under(&rasters[1].clone(), 0.0, &mut |field| {
            // No lake lies on the ice.
            let (ground, mut ice_m) = (field.height_m, ice(field));
            let top = Raster::from_fn(ground.width, ground.height, |x, y| {
                ground.at(x, y) + ice_m.at(x, y)
            });
            let filled = grid.filled(engine.cpu, &top);
            for (cell, ice_m) in ice_m.values.iter_mut().enumerate() {
                *ice_m += max(0.0, filled.values[cell] - top.values[cell])
                    * smoothstep(0.0, HIDING_M, *ice_m);
            }
            rasters.push(ice_m.into());
        });
        rasters
    }
}
