//! Writes a build of one block straight from memory.

use super::samples::{Summary, palette, pixels, range, sample};
use super::{Build, Outcome, files_of, is_measured, legends};
use landwright_core::Result;
use landwright_formats::{copy_from, stream_png_indexed, write_geotiff, write_png_colour};
use landwright_graph::{Format, Value};
use rayon::prelude::*;

impl Build<'_> {
    pub(super) fn whole(&self) -> Result<Outcome> {
        let (folder, grid, engine) = (self.folder, &self.view.grid, &self.world.engine);
        let values = self.values(engine)?;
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
            let samples = &samples[index];
            match &values[index].1 {
                Value::Field(_) if format == Format::Tif => {
                    folder.write(&name, |out| write_geotiff(out, &samples[0], grid, &self.place))
                }
                Value::Field(_) => self.write_rows(
                    &name,
                    format,
                    ranges[index],
                    copy_from(&samples[0].values, grid.rect.width),
                ),
                Value::Image(_) => folder.write(&name, |out| {
                    let pixels = pixels(samples);
                    write_png_colour(out, grid.rect.width, grid.rect.height, pixels.as_flattened())
                }),
                Value::Classes(classes) => folder.write(&name, |out| {
                    let (pixels, size) = (pixels(samples), self.size());
                    let has_gaps = Summary::of_image(&pixels).has_gaps;
                    stream_png_indexed(
                        out,
                        size,
                        (&palette(classes), has_gaps),
                        copy_from(&pixels, size[0]),
                    )
                }),
                _ => self.write_vectors((&name, format), &values[index]),
            }
        })?;
        Ok(Outcome { ranges, legends: legends(&values), resumed: 0.0 })
    }
}
