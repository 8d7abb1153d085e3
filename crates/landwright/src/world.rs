//! A checked recipe that answers requests.

use crate::encode::Encoder;
use crate::folder::failed;
use crate::request::find_output;
use crate::write::samples::{field_count, fields, range};
use crate::{Options, Recipe, Request};
use landwright_core::{Error, Grid, Rect, Result};
use landwright_export::{ChunkSource, Prepared, Sources, prepare};
use landwright_field::Engine;
use landwright_graph::{Ask, Evaluator};
use landwright_nodes::NODES;
use landwright_values::{
    Described, Kind, Listed, Storage, Triangles, check_mesh_size, files_in_memory,
};
use rayon::ThreadPool;
use std::collections::BTreeMap;
use std::fmt;
use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, Mutex};

/// The world of one recipe and seed. It keeps what it has built, and any thread may use it.
pub struct World {
    pub(crate) recipe: Recipe,
    pub(crate) evaluator: Evaluator,
    pub(crate) outputs: Vec<Listed>,
    pub(crate) engine: Engine,
    pub(crate) sources: Sources,
    pub(crate) pool: Option<Arc<ThreadPool>>,
    /// The name of its device, if that may differ from the CPU.
    pub(crate) inexact: Option<String>,
    /// Made for its first chunk.
    pub(crate) chunk_source: Mutex<Option<Arc<ChunkSource>>>,
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("recipe", &self.recipe).finish_non_exhaustive()
    }
}

/// Samples at cell centres, in rows from north to south. NaN lies outside an imported file's data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    pub width: usize,
    pub height: usize,
    pub cell_size_m: f64,
    pub values: Vec<f32>,
}

fn on<T: Send>(pool: Option<&Arc<ThreadPool>>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

impl World {
    /// Checks the recipe and reads its files. No simulation runs until a request needs it.
    pub fn new(recipe: &Recipe) -> Result<Self> {
        Self::with_options(recipe, &Options::new())
    }

    pub fn with_options(recipe: &Recipe, options: &Options) -> Result<Self> {
        let world = Self::with_engine(recipe, options.engine()?, options.pool()?.map(Arc::new))?;
        Ok(Self { inexact: options.inexact_device(&world.engine), ..world })
    }

    /// The world of another recipe, such as a [site's](Self::site), with the same options. What the two share is built once.
    pub fn with_recipe(&self, recipe: &Recipe) -> Result<Self> {
        let world = Self::with_engine(recipe, self.engine.clone(), self.pool.clone())?;
        Ok(Self { inexact: self.inexact.clone(), ..world })
    }

    /// For the editor, which shares one cache between all versions of a recipe. Paths start from `folder`.
    #[doc(hidden)]
    pub fn sharing(text: &str, folder: &Path, engine: Engine) -> Result<Self> {
        Self::with_engine(&Recipe { folder: folder.into(), ..Recipe::parse(text)? }, engine, None)
    }

    pub(crate) fn with_engine(
        recipe: &Recipe,
        engine: Engine,
        pool: Option<Arc<ThreadPool>>,
    ) -> Result<Self> {
        let Prepared { evaluator, outputs, sources } = on(pool.as_ref(), || {
            prepare(&recipe.inner, &NODES, &(Arc::new(recipe.anchored()) as _), &engine)
        })?;
        let engine = Engine { windows: Some(Arc::default()), ..engine };
        Ok(Self {
            recipe: recipe.anchored(),
            evaluator,
            outputs,
            engine,
            sources,
            pool,
            inexact: None,
            chunk_source: Mutex::default(),
        })
    }

    pub(crate) fn work<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        // Each request computes its own windows, so that comparing two of them tests the halos.
        self.engine.windows.iter().for_each(|windows| windows.clear());
        on(self.pool.as_ref(), work)
    }

    /// Refuses what cannot fit in memory, if so many copies of the outputs' samples in `block` are held at once.
    pub(crate) fn check_cost(
        &self,
        outputs: &[&Listed],
        window: &Grid,
        (block, copies): (Rect, usize),
    ) -> Result<()> {
        let fields: usize = outputs.iter().map(|output| field_count(output.kind)).sum();
        // Lines and documents take no samples of the window, but a mesh takes all of them.
        let block_samples = match outputs.iter().any(|output| output.kind == Triangles::TYPE) {
            true => window.rect.area(),
            false => fields.min(1) * block.area(),
        };
        let sample_bytes = copies * fields * size_of::<f32>();
        let ask = Ask { window: *window, block_samples, sample_bytes };
        let outputs = Vec::from_iter(outputs.iter().map(|listed| &listed.output));
        on(self.pool.as_ref(), || self.evaluator.check_cost(&outputs, Some(&ask)))
    }

    /// The world's width and height in metres.
    pub fn extent_m(&self) -> [f64; 2] {
        self.evaluator.frame().extent_m
    }

    /// The names under the recipe's `[outputs]`.
    pub fn outputs(&self) -> Vec<&str> {
        self.evaluator.graph().outputs.iter().map(|output| output.name.as_str()).collect()
    }

    /// Checks a request for [`Self::write`] without building anything.
    pub fn check(&self, request: &Request) -> Result<()> {
        self.plan(request).map(drop)
    }

    /// The samples of the output `name`, which must be a field, or biomes. Those give their indices.
    pub fn layer(&self, name: &str, request: &Request) -> Result<Layer> {
        let graph = self.evaluator.graph();
        let output = find_output(&self.outputs, name)?;
        let grid = request.layer_view(graph, self.evaluator.frame())?.grid;
        if field_count(output.kind) != 1 {
            let message = format!("`{name}` has the type `{}`", output.kind.name);
            return Err(Error::input(message, "ask for a field, such as `height`"));
        }
        self.check_cost(&[output], &grid, (grid.rect, 1))?;
        let [raster] = self.work(|| {
            self.engine.sample([&self.evaluator.value(output, &self.engine)?.fields[0]], &grid)
        })?;
        let values = Arc::unwrap_or_clone(raster).values;
        Ok(Layer {
            width: grid.rect.width,
            height: grid.rect.height,
            cell_size_m: grid.spacing_m(),
            values,
        })
    }

    /// The bytes of one file of an output, such as `rivers.geojson` or `preview.png`, in any format that the output can take.
    pub fn file(&self, name: &str, request: &Request) -> Result<Vec<u8>> {
        let (graph, frame) = (self.evaluator.graph(), self.evaluator.frame());
        let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
        let output = find_output(&self.outputs, stem)?;
        let grid = request.layer_view(graph, frame)?.grid;
        let (about, [all, _]) = (output.kind.about(), output.kind.about().formats());
        let formats = || all.iter().chain(&output.formats).copied();
        let format = formats()
            .find(|format| extension.eq_ignore_ascii_case(format.into()))
            .ok_or_else(|| {
                let known = Vec::from_iter(all.iter().map(|format| format!("{stem}.{format}")));
                let help = format!("use one of: {}", known.join(", "));
                Error::input(format!("there is no file `{name}`"), help)
            })?;
        if output.kind == Triangles::TYPE {
            check_mesh_size(&grid)?;
        }
        self.check_cost(&[output], &grid, (grid.rect, 2))?;
        let (place, engine) = (&frame.place.clone().unwrap_or_default(), &self.engine);
        self.work(|| {
            let value = self.evaluator.value(output, engine)?;
            if about.storage() == Storage::Document {
                return files_in_memory(
                    (output.kind, &value),
                    (stem, [format]),
                    (&grid, place),
                    engine,
                )
                .map(|[bytes]| bytes);
            }
            let samples = engine.sample_all(fields(output.kind, &value), &grid)?;
            let mut bytes = Cursor::new(Vec::new());
            let (encoder, legend) = (Encoder { grid: &grid, place }, about.legend(&value));
            encoder
                .whole(&mut bytes, format, legend.as_deref(), (&samples, range(&samples[0])))
                .map_err(failed(Path::new(name)))?;
            Ok(bytes.into_inner())
        })
    }

    /// The samples that a request comes to: the first column and row, the width and the height.
    pub fn window(&self, request: &Request) -> Result<(i64, i64, usize, usize)> {
        let view = request.any_view(self.evaluator.graph(), self.evaluator.frame())?;
        let Rect { x, y, width, height } =
            view.window.unwrap_or(Rect { x: 0, y: 0, ..view.grid.rect });
        Ok((x, y, width, height))
    }

    /// The size that a request comes to.
    pub fn size_of(&self, request: &Request) -> Result<usize> {
        Ok(request.any_view(self.evaluator.graph(), self.evaluator.frame())?.size)
    }

    /// The metres between the samples of a request.
    pub fn cell_size_m(&self, request: &Request) -> Result<f64> {
        Ok(request.any_view(self.evaluator.graph(), self.evaluator.frame())?.grid.spacing_m())
    }

    /// The samples across the world's width, or its recipe's `area`, for a request that names no size.
    pub fn size(&self) -> usize {
        self.evaluator
            .graph()
            .build
            .size
            .as_ref()
            .map_or(self.evaluator.frame().size, |(size, _)| *size)
    }

    /// What was assumed or changed so far, such as voids that an import filled.
    pub fn notes(&self) -> Vec<String> {
        self.evaluator.notes()
    }

    /// Seconds spent so far in each node that has run, if [`Options::timings`] asked for them.
    /// Nodes that are fused share their time by that of their own instructions.
    pub fn timings(&self) -> BTreeMap<String, f64> {
        self.engine.ledger.as_ref().map(|ledger| ledger.seconds()).unwrap_or_default()
    }
}
