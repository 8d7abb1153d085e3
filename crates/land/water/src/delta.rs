//! Distributaries and new land at the mouths of rivers.

use crate::estuaries::Estuaries;
use crate::{Lines, Valleys, Watered};
use landwright_core::maths::max;
use landwright_core::{Paths, Raster, Result};
use landwright_field::Field;
use landwright_graph::Context;
use landwright_terrain::rivers::{Delta, Deposition};
use std::sync::Arc;

/// As in [`Deposition`].
pub struct Depositing {
    pub sediment: Field,
    pub years: f64,
    pub waves: f32,
    pub least_discharge_m3s: f32,
    pub seed: u64,
}

impl Depositing {
    /// Also gives the depth of the new sediment.
    pub fn build(self, source: Lines, valleys: &Valleys, cx: &Context) -> Result<(Watered, Field)> {
        let Self { sediment, years, waves, least_discharge_m3s, seed } = self;
        let (grid, [ground, sediment]) = valleys.sample(&sediment, cx)?;
        let mut rivers = Paths::clone(&*source.near(&grid, 0.0, cx.engine)?);
        let mut estuaries = Estuaries::new(source, &mut rivers, &grid, cx.engine)?;
        let deposition = Deposition {
            ground_m: &|point| ground.within(&grid, point),
            sediment_kg: &|point| sediment.within(&grid, point),
            years,
            waves,
            least_discharge_m3s,
            seed,
        };
        let deltas = deposition.build(&mut rivers, |mouth_m, reach_m| {
            estuaries.in_every_detail(&grid, (mouth_m, reach_m), cx.engine)
        })?;
        estuaries.take_changes(rivers);
        let grain_m = deltas.first().map_or(1.0, |largest| 0.3 * largest.radius_m);
        let spread = (cx.own_noise((seed, 0), grain_m, 9, 0.52) * 0.55 + 1.0).clamp(0.3, 1.7);
        let [built] =
            cx.local([valleys.height.clone(), spread], 0, move |grid, [ground, spread], _| {
                Ok([Raster::from_fn(ground.width, ground.height, |x, y| {
                    let at = grid.position_of(x, y);
                    let raise = |z: f32, delta: &Delta| {
                        if delta.ceiling_m(at) > z {
                            max(z, delta.surface_m(at, spread.at(x, y)))
                        } else {
                            z
                        }
                    };
                    deltas.iter().fold(ground.at(x, y), raise)
                })])
            });
        let deposit = &built - &valleys.height;
        Ok((valleys.cut(built, Arc::new(estuaries), cx)?, deposit))
    }
}
