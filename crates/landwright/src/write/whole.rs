//! Writes a build of one block straight from memory.

use super::samples::{Summary, palette, pixels, range, sample};
use super::{Build, Outcome, files_of, legends};
use landwright_core::Result;
use landwright_formats::{
    copy_from, stream_png_indexed, write_geotiff, write_png_colour, write_png_grey16,
};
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
                Value::Classes(classes) => folder.write(&name, |out| {
                    let (pixels, size) = (pixels(samples), [grid.rect.width, grid.rect.height]);
                    let has_gaps = Summary::of_image(&pixels).has_gaps;
                    stream_png_indexed(
                        out,
                        size,
                        (&palette(classes), has_gaps),
                        copy_from(&pixels, size[0]),
                    )
                }),
                other => self.write_vectors(&name, other),
            }
        })?;
        Ok(Outcome { heights_m, legends: legends(&values), resumed: 0.0 })
    }
}
