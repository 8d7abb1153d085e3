//! Builds a world's outputs as files.

use crate::folder::{Folder, failed};
use crate::request::View;
use crate::{Request, World};
use landwright_core::maths::clamp;
use landwright_core::{Error, Location, Raster, Result};
use landwright_formats::{write_geojson, write_geotiff, write_png_colour, write_png_grey16};
use landwright_graph::{AsBuilt, FORMAT, Image, Output, Type, Value};
use landwright_terrain::rivers::clip;
use rayon::prelude::*;
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const RECIPE: &str = "recipe.toml";
/// Moved into place last.
const MANIFEST: &str = "world.json";

/// What a build wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Names within the folder.
    pub files: Vec<String>,
    pub width: usize,
    pub height: usize,
    pub cell_size_m: f64,
}

fn file_names(output: &Output) -> Vec<String> {
    let extensions: &[&str] = match output.kind {
        Type::Field if output.name == "height" => &["tif", "png"],
        Type::Field => &["tif"],
        Type::Image => &["png"],
        Type::Paths => &["geojson"],
        Type::Drainage => &[],
    };
    extensions.iter().map(|extension| format!("{}.{extension}", output.name)).collect()
}

impl World {
    /// Writes the outputs into `folder`, with `world.json` and the `recipe.toml` that rebuilds them.
    ///
    /// Earlier files of the same names are replaced only once all the new ones are whole.
    /// No other file is touched.
    pub fn write(&self, request: &Request, folder: impl AsRef<Path>) -> Result<Report> {
        let graph = self.evaluator.graph();
        let (view, outputs) =
            (request.view(graph, self.evaluator.frame())?, request.outputs(graph)?);
        let mut files: Vec<String> = outputs.iter().flat_map(|output| file_names(output)).collect();
        files.extend([RECIPE.into(), MANIFEST.into()]);
        let folder = Folder::open(folder.as_ref())?;
        self.spare_inputs(&folder, &files)?;
        let recipe = self.as_built(&folder, &view, &outputs)?;
        let heights_m = self.work(|| self.write_outputs(&folder, &view, &outputs))?;
        let (width, height, cell_size_m) =
            (view.grid.rect.width, view.grid.rect.height, view.grid.spacing_m());
        let manifest = json!({
            "format": FORMAT,
            "seed": graph.seed,
            "width": width,
            "height": height,
            "cell_size_m": cell_size_m,
            "height_min_m": heights_m.map(|(low, _)| f64::from(low)),
            "height_max_m": heights_m.map(|(_, high)| f64::from(high)),
            "files": files,
            "notes": self.notes(),
        });
        folder.write(RECIPE, |out| out.write_all(recipe.as_bytes()))?;
        folder.write(MANIFEST, |out| writeln!(out, "{manifest:#}"))?;
        folder.commit(&files)?;
        Ok(Report { files, width, height, cell_size_m })
    }

    /// Returns the range of `height`, if that is among the outputs.
    fn write_outputs(
        &self,
        folder: &Folder,
        view: &View,
        outputs: &[&Output],
    ) -> Result<Option<(f32, f32)>> {
        let (grid, place) = (&view.grid, self.evaluator.frame().place.clone().unwrap_or_default());
        let values = outputs
            .iter()
            .map(|output| self.evaluator.value(output, &self.engine))
            .collect::<Result<Vec<_>>>()?;
        let fields = values.iter().flat_map(Value::fields).cloned().collect::<Vec<_>>();
        let mut rasters = self.engine.sample_all(&fields, grid)?.into_iter();
        let samples: Vec<Vec<_>> = values
            .iter()
            .map(|value| rasters.by_ref().take(value.fields().len()).collect())
            .collect();
        let heights = outputs.iter().position(|output| output.name == "height");
        let heights_m = heights.and_then(|index| samples[index][0].range());

        self.engine.report("writing", 0.0)?;
        let jobs = outputs.iter().zip(values.iter().zip(&samples));
        let jobs: Vec<_> = jobs
            .flat_map(|(output, made)| file_names(output).into_iter().map(move |name| (name, made)))
            .collect();
        jobs.into_par_iter().try_for_each(|(name, (value, samples))| {
            folder.write(&name, |out| match value {
                Value::Field(_) if name.ends_with(".png") => {
                    let (low, high) = heights_m.unwrap_or_default();
                    write_png_grey16(out, &samples[0], low, high)
                }
                Value::Field(_) => write_geotiff(out, &samples[0], grid, &place),
                Value::Image(Image(_)) => {
                    write_png_colour(out, grid.rect.width, grid.rect.height, &pixels(samples))
                }
                Value::Paths(paths) if view.window.is_some() => {
                    write_geojson(out, &clip(paths, grid), &place)
                }
                Value::Paths(paths) => write_geojson(out, paths, &place),
                Value::Drainage(_) => unreachable!("it has no file"),
            })
        })?;
        Ok(heights_m)
    }

    /// Refuses to write over an imported file, or over a recipe that a build did not write.
    fn spare_inputs(&self, folder: &Folder, files: &[String]) -> Result<()> {
        let graph = self.evaluator.graph();
        let imported = graph
            .files()
            .flat_map(|(_, _, file)| file.with_sidecars())
            .map(|file| self.recipe.folder.join(&file.path));
        let is_as_built = graph.build.size.is_some() && graph.build.outputs.is_some();
        for input in imported.chain(self.recipe.file.clone().filter(|_| !is_as_built)) {
            if input
                .canonicalize()
                .is_ok_and(|input| files.iter().any(|name| folder.path().join(name) == input))
            {
                let error = Error::input(
                    "the build would write over this, its own input",
                    "name another folder with --out",
                );
                return Err(error.at(Location::named(input.display().to_string())));
            }
        }
        Ok(())
    }

    fn as_built(&self, folder: &Folder, view: &View, outputs: &[&Output]) -> Result<String> {
        let graph = self.evaluator.graph();
        let (mut paths, mut hashes) = (Vec::new(), Vec::new());
        for (node, param, file) in graph.files() {
            paths.push((node, param, self.relocate(&file.path, folder)?));
            for file in file.with_sidecars() {
                hashes.push((self.relocate(&file.path, folder)?, file.hash.as_str()));
            }
        }
        let outputs: Vec<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
        Ok(self.recipe.inner.as_built(&AsBuilt {
            seed: graph.seed,
            size: view.size,
            window: view.window,
            outputs: &outputs,
            paths,
            hashes,
        }))
    }

    /// The way from `folder` to an input. Its own name stays, even if it is a link: a name can hold a position.
    fn relocate(&self, path: &str, folder: &Folder) -> Result<String> {
        let input = Path::new(".").join(&self.recipe.folder).join(path);
        let parent = input.parent().unwrap_or(&input).canonicalize().map_err(failed(&input))?;
        let way: PathBuf = pathdiff::diff_paths(&parent, folder.path()).unwrap_or(parent);
        let way = way.join(input.file_name().unwrap_or_default());
        Ok(way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

/// Packs four channels into bytes. A pixel outside the data is clear.
fn pixels(channels: &[Arc<Raster>]) -> Vec<u8> {
    let mut bytes = vec![0; 4 * channels[0].values.len()];
    for (index, channel) in channels.iter().enumerate() {
        for (pixel, &value) in bytes.chunks_exact_mut(4).zip(&channel.values) {
            pixel[index] = (clamp(value, 0.0, 1.0) * 255.0 + 0.5) as u8;
        }
    }
    for (pixel, red) in bytes.chunks_exact_mut(4).zip(&channels[0].values) {
        pixel[3] = if red.is_nan() { 0 } else { pixel[3] };
    }
    bytes
}
