//! Uplift against erosion by rivers, on a whole world or region by region.

use crate::lattices::Cells;
use crate::{Bedding, Constraints, Domain, on_lattice, with_bedding};
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field, named};
use landwright_graph::{Context, RegionalRasters};
use landwright_terrain::Topology;
use landwright_terrain::flow::Routing;
use landwright_terrain::stream_power::{self, StreamPower};
use std::sync::Arc;

/// Behind a margin of this many cells, no interpolation brings the edge into view.
const HIDING_CELLS: f64 = 4.0;

pub struct Uplifting {
    /// Its fields and its strata are filled in for each lattice.
    pub law: StreamPower<'static>,
    pub steps: usize,
    pub jitter: f32,
    pub seed: u64,
    pub bedding: Option<Bedding>,
    pub constraints: Constraints,
    pub name: Arc<str>,
    pub margin_m: f64,
}

impl Uplifting {
    /// What becomes of the ground, given also the uplift and the erodibility.
    pub fn erode(self, fields: [Field; 3], domain: Domain, cx: &Context) -> Result<Field> {
        let (height, inputs) = (fields[0].clone(), with_bedding(fields, self.bedding.as_ref()));
        if let Domain::Raster(grid) = domain {
            let run = move |grid: &Grid, is_region, inputs: &[_], engine: &_| {
                self.run(grid, is_region, inputs, engine)
            };
            return Ok(RegionalRasters::new(cx, grid, inputs, run)?.changed(&height, cx));
        }
        on_lattice!(domain, |cells| {
            let samples =
                cx.shared(|| self.run(&cells, false, &cells.sample(&inputs, cx)?, cx.engine))?;
            Ok(cells.changed(&height, named(&samples).0.clone(), cx))
        })
    }

    /// The heights before and after.
    fn run(
        &self,
        lattice: &impl Topology,
        is_region: bool,
        inputs: &[Arc<Raster>],
        engine: &Engine,
    ) -> Result<Vec<Arc<Raster>>> {
        let ([before, uplift, erodibility], rest) = named(inputs);
        let mut after = Raster::clone(before);
        let strata = self.bedding.as_ref().map(|beds| beds.on(rest));
        let law = StreamPower {
            uplift_m_per_year: &uplift.values,
            erodibility: &erodibility.values,
            strata: strata.as_ref(),
            ..self.law
        };
        let mut guides = self.constraints.guides(lattice, &mut after, is_region);
        guides.spare_the_edge(lattice, &after.values);
        let routing = Routing { jitter: self.jitter, seed: self.seed, ..guides.routing() };
        let rises_m = law.rises_m(lattice, &after.values, &guides.is_sea);
        let mut powers = Vec::new();
        for step in 0..self.steps {
            engine.report(&self.name, step as f32 / self.steps as f32)?;
            law.step((lattice, engine.cpu), &mut after, &rises_m, &routing, &mut powers);
            guides.impose(&mut after.values);
        }
        let shows_edge = self.margin_m < HIDING_CELLS * lattice.spacing_m()
            || after.values.iter().any(|z| z.is_nan());
        if !is_region && shows_edge {
            stream_power::lower_walls(lattice, &before.values, &mut after.values, &guides.is_sea);
        }
        Ok(vec![before.clone(), after.into()])
    }
}
