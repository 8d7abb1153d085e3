//! Builds a world's outputs as files.

mod as_built;
mod blocks;
mod exports;
mod journal;
mod kept;
mod names;
mod progress;
pub(crate) mod samples;
mod sheet;
mod streamed;
#[cfg(test)]
mod tests;
mod timings;
mod whole;

use crate::encode::{Encoder, Range};
use crate::folder::{Change, Folder, Guard, Writer};
use crate::request::View;
use crate::shelf::Shelf;
use crate::{Request, World};
use landwright_core::{Class, Place, Raster, Result, hex};
use landwright_export::Export;
use landwright_field::Engine;
use landwright_graph::{FORMAT, Value};
use landwright_values::{
    Described, Format, Kind, Listed, Order, Storage, Triangles, check_mesh_size,
};
use names::Names;
use rayon::prelude::*;
use serde_json::json;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use timings::Timings;

const MANIFEST: &str = Writer::Build.manifest();

/// In the timings, the writer of the recipe's own outputs.
const FILES: &str = "write/files";

/// What a build wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Names within the folder, but for those of exports.
    pub files: Vec<String>,
    pub exports: Vec<Exported>,
    pub width: usize,
    pub height: usize,
    pub cell_size_m: f64,
    /// The share of the samples, from 0 to 1, that an interrupted build had already made.
    pub resumed: f64,
    /// The files in the folder that builds of other worlds have left, with `/`.
    pub left_over: Vec<String>,
    /// What a user should know of the folder, such as that those files are there.
    pub remarks: Vec<String>,
}

/// What one export wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// Its name, which is that of its folder.
    pub target: String,
    /// Paths from the build's folder, with `/`.
    pub files: Vec<String>,
    /// The values to type into the target's dialog.
    pub instructions: String,
}

/// A request that has passed its checks.
pub(crate) struct BuildPlan<'a> {
    view: View,
    outputs: Vec<&'a Listed>,
    exports: Vec<Export>,
}

/// An output with its value.
type Named<'a> = (&'a Listed, Value);

/// The index of a file's output, its name and its format.
type OutputFile = (usize, String, Format);

/// What one call of [`World::write`] is to make, and where.
struct Build<'a> {
    world: &'a World,
    folder: &'a Folder,
    view: &'a View,
    outputs: &'a [&'a Listed],
    place: Place,
    shelf: Arc<Shelf>,
}

/// What is learnt by making the outputs.
struct Outcome {
    /// The least and greatest sample of each output that [`is_measured`].
    ranges: Vec<Option<(f32, f32)>>,
    legends: serde_json::Value,
    resumed: f64,
}

impl<'a> Build<'a> {
    /// The value of each output. Simulations and searches run now.
    fn values(&self, engine: &Engine) -> Result<Vec<Named<'a>>> {
        // An unpacked world has a store of its own, which holds its simulations.
        let store = engine.store.clone().unwrap_or_else(|| self.shelf.clone());
        let engine = Engine { store: Some(store), ..engine.clone() };
        let named =
            |&output: &&'a Listed| Ok((output, self.world.evaluator.value(output, &engine)?));
        self.outputs.iter().map(named).collect()
    }

    fn encoder(&self) -> Encoder<'_> {
        Encoder { grid: &self.view.grid, place: &self.place }
    }

    /// Files to write at once. In an endless world documents take turns, since each may simulate regions on all threads.
    fn side_by_side(&self, files: Vec<OutputFile>) -> impl ParallelIterator<Item = OutputFile> {
        let takes_turns = |&(index, ..): &OutputFile| {
            self.world.evaluator.frame().is_endless
                && self.outputs[index].kind.about().storage() == Storage::Document
        };
        let (in_turn, others): (Vec<_>, Vec<_>) = files.into_iter().partition(takes_turns);
        others.into_par_iter().map(|file| vec![file]).chain([in_turn]).flatten_iter()
    }

    /// Writes a file from memory. A document's first file brings all its others.
    fn write_file(
        &self,
        (name, format): (&str, Format),
        (output, value): &Named,
        samples: (&[Arc<Raster>], Range),
    ) -> Result<()> {
        let about = output.kind.about();
        if about.storage() != Storage::Document {
            let legend = about.legend(value);
            return self
                .folder
                .write(name, |out| self.encoder().whole(out, format, legend.as_deref(), samples));
        }
        if format != output.formats[0] {
            return Ok(());
        }
        let order = Order {
            grid: &self.view.grid,
            place: &self.place,
            name: &output.name,
            formats: &output.formats,
            engine: &self.world.engine,
            sink: &|format, write| {
                self.folder.write(&format!("{}.{format}", output.name), |out| write(out))
            },
        };
        about.write(value, &order)
    }
}

/// For each output of classes, what the indices of its picture stand for.
fn legends(values: &[Named]) -> serde_json::Value {
    let entry = |(index, class): (usize, &Class)| json!({ "index": index, "name": class.name, "color": hex(class.colour) });
    let legend = |(output, value): &Named| {
        let legend = output.kind.about().legend(value)?;
        Some((
            output.name.clone(),
            legend.iter().enumerate().map(entry).collect::<serde_json::Value>(),
        ))
    };
    values.iter().filter_map(legend).collect()
}

/// Whether `world.json` states its range.
fn is_measured(output: &Listed) -> bool {
    let is_ranged = [Format::Png, Format::Raw].iter().any(|format| output.formats.contains(format));
    output.kind.about().storage() == Storage::Numbers && (output.name == "height" || is_ranged)
}

/// Each file to write.
fn files_of(outputs: &[&Listed]) -> Vec<OutputFile> {
    let formats = outputs
        .iter()
        .enumerate()
        .flat_map(|(index, output)| output.formats.iter().map(move |&format| (index, format)));
    formats
        .map(|(index, format)| (index, format!("{}.{format}", outputs[index].name), format))
        .collect()
}

impl World {
    /// Writes the outputs into `folder`, with `world.json` and the `recipe.toml` that rebuilds them.
    ///
    /// Earlier files of the same names are replaced only once all the new ones are whole.
    /// No other file is touched, but for those of an earlier export that a new one outdates.
    /// If no build wrote one of those files, or it has changed since, the build is refused before
    /// any work, unless [`Request::force`] allows it.
    ///
    /// A large build goes block by block, in flat memory. If it is cancelled, killed or fails, the
    /// same build into the same folder carries on from the blocks that it finished.
    pub fn write(&self, request: &Request, folder: impl AsRef<Path>) -> Result<Report> {
        let view = request.view(self.evaluator.graph(), self.evaluator.frame())?;
        let side = blocks::side_for(view.grid.rect, self.engine.device.is_some());
        self.write_in_blocks(request, folder.as_ref(), side)
    }

    /// Refuses a folder into which none of this world's [sites](Self::site) can be written.
    /// To find a site takes simulations, and this takes none.
    pub fn check_site_folder(&self, request: &Request, folder: impl AsRef<Path>) -> Result<()> {
        let folder = Folder::open(folder.as_ref())?;
        let guard = Guard::new(&folder, Writer::Build, self.inputs(), request.is_forced);
        self.work(|| guard.check(&[Writer::Build.recipe().into()]))
    }

    pub(crate) fn plan(&self, request: &Request) -> Result<BuildPlan<'_>> {
        let (graph, frame) = (self.evaluator.graph(), self.evaluator.frame());
        let (view, outputs) = (request.view(graph, frame)?, request.outputs(graph, &self.outputs)?);
        if let Some(mesh) = outputs.iter().find(|output| output.kind == Triangles::TYPE) {
            check_mesh_size(&view.grid).map_err(|error| error.at(mesh.at.clone()))?;
        }
        let plan =
            |target| Export::plan(target, &self.recipe.inner, (&view.grid, frame), &self.sources);
        let exports = request.targets(graph)?.into_iter().map(plan).collect::<Result<_>>()?;
        let fields = outputs.iter().map(|output| samples::field_count(output.kind)).sum();
        let side = blocks::side_for(view.grid.rect, self.engine.device.is_some());
        let block = blocks::split(view.grid.rect, side, usize::max(fields, 1))[0];
        self.check_cost(&outputs, &view.grid, (block, 2))?;
        Ok(BuildPlan { view, outputs, exports })
    }

    fn write_in_blocks(&self, request: &Request, folder: &Path, side: usize) -> Result<Report> {
        let plan = self.plan(request)?;
        let BuildPlan { view, outputs, exports } = &plan;
        let folder = Folder::open(folder)?;
        let recipe = self.as_built(&folder, &plan)?;
        let identity = format!("{recipe}{:?}", self.inexact);
        let (folder, inputs, is_forced) =
            (folder.begin(&identity)?, self.inputs(), request.is_forced);
        let mut guard = Guard::new(&folder, Writer::Build, inputs.clone(), is_forced);
        let names = Names::new(self, &plan, &recipe, &folder, &guard);
        let at_stake = names.at_stake(self, &plan, &guard);
        self.work(|| guard.check(&at_stake))?;
        let timings =
            request.timings.as_deref().map(|file| Timings { file, inputs: &inputs, is_forced });
        if let Some(timings) = &timings {
            let taken = at_stake.iter().map(String::as_str).chain([MANIFEST]);
            timings.check(taken.map(|name| folder.path().join(name)))?;
        }

        let place = self.evaluator.frame().place.clone().unwrap_or_default();
        let shelf = Arc::new(Shelf::within(&folder, self, inputs.clone()));
        let build = Build { world: self, folder: &folder, view, outputs, place, shelf };
        let fields = outputs.iter().map(|output| samples::field_count(output.kind)).sum();
        let blocks = blocks::split(view.grid.rect, side, fields);
        // The exports share the windows of the outputs.
        let (Outcome { ranges, legends, resumed }, exports) =
            self.work(|| -> Result<(_, Vec<_>)> {
                let outcome = self.engine.timed(FILES, || match blocks.len() {
                    1 => build.whole(exports),
                    _ => build.streamed(&blocks, &identity),
                })?;
                let timed = |export: &Export| {
                    self.engine
                        .timed(&format!("write/{}", export.name), || self.export(export, &folder))
                };
                Ok((outcome, exports.iter().map(timed).collect::<Result<_>>()?))
            })?;
        let ranges: Vec<_> = outputs
            .iter()
            .zip(ranges)
            .filter_map(|(output, range)| Some((output.name.as_str(), range?)))
            .collect();
        let heights_m = ranges.iter().find(|(name, _)| *name == "height").map(|&(_, range)| range);
        let (width, height, cell_size_m) =
            (view.grid.rect.width, view.grid.rect.height, view.grid.spacing_m());
        let files = [&names.files[..], &[MANIFEST.into()]].concat();
        let manifest = json!({
            "format": FORMAT,
            "seed": self.evaluator.graph().seed,
            "width": width,
            "height": height,
            "cell_size_m": cell_size_m,
            "height_min_m": heights_m.map(|(low, _)| f64::from(low)),
            "height_max_m": heights_m.map(|(_, high)| f64::from(high)),
            "files": files,
            "ranges": ranges.iter().map(|&(name, (low, high))| (name, json!([low, high]))).collect::<serde_json::Value>(),
            "exports": exports.iter().map(|export| export.target.as_str()).collect::<Vec<_>>(),
            "legends": legends,
            "notes": self.notes(),
            "inexact": self.inexact.is_some(),
            "device": self.inexact,
        });
        for (path, bytes) in &self.recipe.files {
            folder.write(&as_built::held_name(path), |out| out.write_all(bytes))?;
        }
        if let Some(name) = names.recipe {
            folder.write(name, |out| out.write_all(recipe.as_bytes()))?;
        }

        let exported = exports.iter().flat_map(|export| &export.files);
        let written: Vec<String> = exported.chain(&names.files).cloned().collect();
        let (world, outdated) = (self.id(), names.outdated(&plan, &written, &guard));
        let commit = || {
            guard.commit(Change {
                world: &world,
                written: &written,
                standing: names.standing,
                outdated: &outdated,
                manifest,
                // It is too late to cancel.
                step: &|| drop(self.engine.report("finishing", 1.0)),
            })
        };
        self.work(|| self.engine.timed(FILES, commit))?;
        // The recipe of an unfinished search leaves that search to be carried on.
        if !self.recipe.file.as_ref().is_some_and(|file| build.shelf.holds(file)) {
            build.shelf.clear();
        }
        timings.iter().try_for_each(|timings| timings.write(&self.timings()))?;
        let left_over = guard.left_from_others(&world);
        let remarks = names.remarks(&folder, guard.kept_recipe, &left_over);
        Ok(Report { files, exports, width, height, cell_size_m, resumed, left_over, remarks })
    }
}
