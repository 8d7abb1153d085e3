//! `delta`: distributaries and new land at the mouths of rivers.

use super::beds::Valleys;
use super::estuaries::Estuaries;
use crate::shared::{Masked, own_noise};
use landwright_core::maths::max;
use landwright_core::{Grid, Paths, Raster, Result};
use landwright_field::{Engine, Field, Stage};
use landwright_graph::{Build, Context, Lines, Seed, node};
use landwright_terrain::rivers::{self, Deposition};
use std::sync::Arc;

node! {
    /// Builds a delta where each large river meets the sea or a lake, from the sediment that it carries.
    ///
    /// The river splits into distributaries, which share its discharge, and land grows along them until it
    /// holds the sediment or has no more open water.
    pub struct Delta("delta", Global("shape the coast with `stamp` instead")) {
        /// The rivers.
        rivers: Lines,
        valleys: Valleys,
        /// What settles out of a river's water, read at its mouth.
        sediment: Field = 0.1 => unit("kg/m³") usual(0.02, 2) hard(0, 1000),
        /// How long the rivers have built.
        age: f64 = 5000 => unit("yr") usual(500, 10_000) hard(0, 1e7),
        /// From 0 for fingers of land along each channel, to 1 for a smooth fan.
        waves: f32 = 0.4 => hard(0, 1),
        /// A smaller river builds none.
        min_discharge: f32 = 2 => unit("m³/s") usual(0.5, 100) hard(0, 1e9),
        masked: Masked,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The ground with the deltas and all river beds, in metres.
        height: Field,
        /// The depth of water, in metres; 0 on dry land.
        water: Field,
        /// The rivers and their distributaries. Each of those has the id of the one that it is `from`.
        rivers: Lines,
        /// The depth of new sediment, in metres.
        deposit: Field,
    }
    example r#"
        [nodes.hills]
        op = "simplex"
        wavelength = 3000
        amplitude = 6

        [nodes.coast]
        op = "expr"
        expr = "0.006 * (y - 5500) + 0.5 * hills * smoothstep(4500, 7500, y)"

        [nodes.river]
        op = "river_from"
        height = "coast"
        springs = [[4096, 7600]]
        discharge = 30
        resolution = 128

        [nodes.mouth]
        op = "delta"
        rivers = "river"
        height = "coast"
        age = 2000
        resolution = 128

        [nodes.picture]
        op = "relief"
        height = "mouth"
        water = "mouth.water"
        rivers = "mouth"

        [outputs]
        preview = "picture"
    "#
}

impl Build for Delta {
    type Output = (Field, Field, Lines, Field);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        let (grid, ground) = self.valleys.whole.sample(&self.valleys.height, cx)?;
        let [sediment] = cx.engine.sample([&(&self.sediment * &self.masked.mask)], &grid)?;
        let mut rivers = Paths::clone(&*self.rivers.near(&grid, 0.0, cx.engine)?);
        let mut estuaries = Estuaries::new(self.rivers, &mut rivers, &grid, cx.engine)?;
        let deposition = Deposition {
            ground_m: &|point| ground.within(&grid, point),
            sediment_kg: &|point| sediment.within(&grid, point),
            years: self.age,
            waves: self.waves,
            least_discharge_m3s: self.min_discharge,
            seed: self.salt.0,
        };
        let deltas = deposition.build(&mut rivers, |mouth_m, reach_m| {
            estuaries.in_every_detail(&grid, (mouth_m, reach_m), cx.engine)
        })?;
        estuaries.take_changes(rivers);
        let rivers = Arc::new(estuaries);
        let grain_m = deltas.first().map_or(1.0, |largest| 0.3 * largest.radius_m);
        let spread =
            (own_noise(cx, (self.salt.0, 0), grain_m, 9, 0.52) * 0.55 + 1.0).clamp(0.3, 1.7);
        let [built] = cx.stage(NewLand(deltas), vec![self.valleys.height.clone(), spread]);
        let deposit = &built - &self.valleys.height;
        let [height, water] = self.valleys.cut(built, rivers.clone(), cx)?;
        Ok((height, water, rivers, deposit))
    }
}

struct NewLand(Vec<rivers::Delta>);

impl Stage for NewLand {
    fn reach(&self, grid: &Grid) -> Grid {
        *grid
    }

    fn run(&self, grid: &Grid, inputs: &[Arc<Raster>], _: &Engine) -> Result<Vec<Raster>> {
        Ok(vec![Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
            let at = grid
                .lattice
                .position([(grid.rect.x + x as i64) as f64, (grid.rect.y + y as i64) as f64]);
            let raise = |z: f32, delta: &rivers::Delta| {
                if delta.ceiling_m(at) > z {
                    max(z, delta.surface_m(at, inputs[1].at(x, y)))
                } else {
                    z
                }
            };
            self.0.iter().fold(inputs[0].at(x, y), raise)
        })])
    }
}
