//! Writes a build of one block straight from memory.

use super::kept::KeptFiles;
use super::samples::{range, sample};
use super::{Build, Outcome, files_of, is_measured, legends};
use landwright_core::Result;
use landwright_export::Export;
use landwright_field::Engine;
use rayon::prelude::*;
use std::collections::BTreeMap;

impl Build<'_> {
    pub(super) fn whole(&self, exports: &[Export]) -> Result<Outcome> {
        let (folder, grid, engine) = (self.folder, &self.view.grid, &self.world.engine);
        Engine::keep_freed_memory();
        let values = self.values(engine)?;
        let land = self.world.land();
        exports.iter().try_for_each(|export| export.expect(&land, grid))?;
        folder.clear(&[])?;
        let (keys, mut places) = (land.evaluator.keys()?, Vec::new());
        let mut missing = Vec::new();
        for (index, output) in self.outputs.iter().enumerate() {
            let place = KeptFiles::of(self, output, &keys);
            if !place.as_ref().map_or(Ok(false), KeptFiles::restore)? {
                missing.push(index);
                places.extend(place);
            }
        }
        let wanted = Vec::from_iter(missing.iter().map(|&index| values[index].clone()));
        let samples = BTreeMap::from_iter(missing.into_iter().zip(sample(&wanted, grid, engine)?));
        let measure =
            |(index, output)| range(samples.get(&index)?.first().filter(|_| is_measured(output))?);
        let ranges = Vec::from_iter(self.outputs.iter().copied().enumerate().map(measure));

        engine.report("writing", 0.0)?;
        let mut files = files_of(self.outputs);
        files.retain(|(index, ..)| samples.contains_key(index));
        self.side_by_side(files).try_for_each(|(index, name, format)| {
            self.write_file((&name, format), &values[index], (&samples[&index], ranges[index]))
        })?;
        places.par_iter().for_each(KeptFiles::keep);
        Ok(Outcome { ranges, legends: legends(&values), resumed: 0.0 })
    }
}
