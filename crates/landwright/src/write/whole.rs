//! Writes a build of one block straight from memory.

use super::samples::{range, sample};
use super::{Build, Outcome, files_of, is_measured, legends};
use crate::World;
use landwright_core::Result;
use landwright_export::{Export, Exportable};
use landwright_field::Engine;
use rayon::prelude::*;

impl Build<'_> {
    pub(super) fn whole(&self, exports: &[Export]) -> Result<Outcome> {
        let (folder, grid, engine) = (self.folder, &self.view.grid, &self.world.engine);
        Engine::keep_freed_memory();
        let values = self.values(engine)?;
        let World { sources, evaluator, .. } = self.world;
        let land = Exportable { sources, evaluator, engine, sites: None };
        exports.iter().try_for_each(|export| export.expect(&land, grid))?;
        let samples = sample(&values, grid, engine)?;
        let measured = self
            .outputs
            .iter()
            .zip(&samples)
            .map(|(output, samples)| samples.first().filter(|_| is_measured(output)));
        let ranges: Vec<_> = measured.map(|raster| range(raster?)).collect();

        engine.report("writing", 0.0)?;
        folder.clear(&[])?;
        files_of(self.outputs).into_par_iter().try_for_each(|(index, name, format)| {
            self.write_file((&name, format), &values[index], (&samples[index], ranges[index]))
        })?;
        Ok(Outcome { ranges, legends: legends(&values), resumed: 0.0 })
    }
}
