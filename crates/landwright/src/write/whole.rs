//! Writes a build of one block straight from memory.

use super::samples::{pixels, range, sample};
use super::{Build, Outcome, files_of};
use landwright_core::Result;
use landwright_formats::{write_geotiff, write_png_colour, write_png_grey16};
use landwright_graph::Value;
use rayon::prelude::*;

impl Build<'_> {
    pub(super) fn whole(&self) -> Result<Outcome> {
        let (folder, grid, engine) = (self.folder, &self.view.grid, &self.world.engine);
        let values = self.world.values(self.outputs, engine)?;
        let samples = sample(&values, grid, engine)?;
        let heights = self.outputs.iter().position(|output| output.name == "height");
        let heights_m = heights.and_then(|index| range(&samples[index][0]));

        engine.report("writing", 0.0)?;
        folder.clear(&[])?;
        files_of(self.outputs).into_par_iter().try_for_each(|(index, name)| {
            let samples = &samples[index];
            match &values[index].1 {
                Value::Field(_) if name.ends_with(".png") => {
                    let (low, high) = heights_m.unwrap_or_default();
                    folder.write(&name, |out| write_png_grey16(out, &samples[0], low, high))
                }
                Value::Field(_) => {
                    folder.write(&name, |out| write_geotiff(out, &samples[0], grid, &self.place))
                }
                Value::Image(_) => folder.write(&name, |out| {
                    let pixels = pixels(samples);
                    write_png_colour(out, grid.rect.width, grid.rect.height, pixels.as_flattened())
                }),
                other => self.write_vectors(&name, other),
            }
        })?;
        Ok(Outcome { heights_m, resumed: 0.0 })
    }
}
