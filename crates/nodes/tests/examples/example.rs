//! A node's example, ready to be built in any way.

use landwright::{Request, World};
use landwright_core::{Grid, Raster, Rect, Result};
use landwright_field::Engine;
use landwright_graph::{Evaluator, Graph, NodeSpec, Output, Recipe};
use landwright_nodes::{NODES, example_recipe};
use landwright_values::{Described, Format, Storage, files_in_memory};
use rayon::ThreadPoolBuilder;
use std::fs;
use std::sync::{Arc, LazyLock, OnceLock};
use tempfile::TempDir;
use toml_edit::DocumentMut;

/// More than two tiles across, and no multiple of a tile or a vector.
pub const SIZE: usize = 150;

/// Writes the `valley.tif` that the example of `import` names.
const VALLEY: &str = r#"
    format = 1
    world.extent = [6000, 4500]
    nodes.valley = { op = "expr", expr = "0.2 * abs(x - 3000 - 400 * sin(y / 500)) + 0.03 * y" }
    outputs.valley = "valley"
"#;

pub struct Example {
    pub spec: &'static NodeSpec,
    /// The name of a node in it that has the op.
    pub node: String,
    document: DocumentMut,
    folder: TempDir,
}

/// All, or that of the op which `LANDWRIGHT_OP` names.
pub fn examples() -> impl Iterator<Item = Example> {
    let wanted = std::env::var("LANDWRIGHT_OP").ok();
    NODES
        .iter()
        .filter(move |spec| wanted.as_ref().is_none_or(|op| op == spec.op))
        .map(Example::new)
}

impl Example {
    /// Every output of the node is added to the recipe's, so that none escapes the suite.
    pub fn new(spec: &'static NodeSpec) -> Self {
        let mut document: DocumentMut = example_recipe(spec).parse().unwrap();
        let node = nodes(&document).find(|(_, op)| *op == spec.op);
        let node = node.unwrap_or_else(|| panic!("{}: its example does not use it", spec.op)).0;
        let node = node.to_owned();
        for port in &spec.outputs {
            if port.kind.about().storage() != Storage::None {
                document["outputs"][format!("own_{}", port.name)] =
                    toml_edit::value(format!("{node}.{}", port.name));
            }
        }
        let folder = TempDir::new().unwrap();
        if spec.op == "import" {
            let world = World::new(&landwright::Recipe::parse(VALLEY).unwrap()).unwrap();
            world.write(&Request::new().size(200), &folder).unwrap();
        }
        Self { spec, node, document, folder }
    }

    pub fn ops(&self) -> impl Iterator<Item = &str> {
        nodes(&self.document).map(|(_, op)| op)
    }

    /// The names of its nodes of one op.
    pub fn nodes_of(&self, op: &str) -> impl Iterator<Item = &str> {
        nodes(&self.document).filter(move |(_, own)| *own == op).map(|(name, _)| name)
    }

    /// The example with these overrides, built as far as its lazy fields.
    pub fn try_build(&self, overrides: &[&str], engine: Engine) -> Result<Built> {
        let mut recipe = Recipe::parse(self.spec.op, self.document.to_string().as_bytes())?;
        overrides.iter().try_for_each(|assignment| recipe.set(assignment))?;
        let folder = self.folder.path().to_owned();
        let files = std::sync::Arc::new(move |path: &str| fs::read(folder.join(path)));
        let graph = Graph::check(&recipe, (&NODES, None), &(files as _))?;
        Ok(Built { evaluator: Evaluator::new(graph, &engine)?, engine })
    }

    pub fn build(&self, engine: Engine) -> Built {
        self.try_build(&[], engine).unwrap_or_else(|error| panic!("{error}"))
    }

    /// What it gives in the usual way, which all tests share.
    pub fn usual(&self) -> &'static Results {
        static ALL: LazyLock<Vec<OnceLock<Results>>> =
            LazyLock::new(|| NODES.iter().map(|_| OnceLock::new()).collect());
        let index = NODES.iter().position(|spec| spec.op == self.spec.op).unwrap();
        ALL[index].get_or_init(|| self.results(Engine::default(), 5))
    }

    pub fn results(&self, engine: Engine, threads: usize) -> Results {
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let built = self.build(engine);
            let (samples, files) = (built.whole(), built.files("own_"));
            let is_unseen = samples.0.is_empty() && files.is_empty();
            Results { samples, files, views: if is_unseen { built.files("") } else { Vec::new() } }
        })
    }
}

/// Each node's name and op.
fn nodes(document: &DocumentMut) -> impl Iterator<Item = (&str, &str)> {
    let nodes = document["nodes"].as_table().unwrap().iter();
    nodes.map(|(name, node)| (name, node["op"].as_str().unwrap()))
}

pub struct Built {
    evaluator: Evaluator,
    engine: Engine,
}

#[derive(PartialEq)]
pub struct Results {
    pub samples: Samples,
    /// The first file of each of the node's outputs that has no samples.
    pub files: Vec<(Format, Vec<u8>)>,
    /// If the node shows nothing itself, the files of what the example makes of it.
    pub views: Vec<(Format, Vec<u8>)>,
}

impl Built {
    fn files(&self, prefix: &str) -> Vec<(Format, Vec<u8>)> {
        let (grid, place) =
            (self.grid(SIZE), self.evaluator.frame().place.clone().unwrap_or_default());
        let file = |output: &Output| {
            let (value, format) = (
                self.evaluator.value(output, &self.engine).unwrap(),
                output.kind.about().formats()[1][0],
            );
            let [bytes] = files_in_memory(
                (output.kind, &value),
                (&output.name, [format]),
                (&grid, &place),
                &self.engine,
            )
            .unwrap();
            (format, bytes)
        };
        let own =
            self.evaluator.graph().outputs.iter().filter(|output| output.name.starts_with(prefix));
        own.filter(|output| output.kind.about().storage() == Storage::Document).map(file).collect()
    }

    pub fn grid(&self, size: usize) -> Grid {
        self.evaluator.frame().grid(size)
    }

    pub fn try_sample(&self, grid: &Grid) -> Result<Samples> {
        let mut fields = Vec::new();
        for output in &self.evaluator.graph().outputs {
            let own = self.evaluator.value(output, &self.engine)?.fields;
            fields.extend(own.into_iter().take(output.kind.about().storage().channels()));
        }
        self.engine.sample_all(&fields, grid).map(Samples)
    }

    pub fn sample(&self, grid: &Grid) -> Samples {
        self.try_sample(grid).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn whole(&self) -> Samples {
        self.sample(&self.grid(SIZE))
    }
}

/// A raster for each field of each output. They are equal only if every bit is.
pub struct Samples(pub Vec<Arc<Raster>>);

impl Samples {
    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.0.iter().flat_map(|raster| raster.values.iter().copied())
    }

    pub fn crop(&self, rect: Rect) -> Self {
        Self(self.0.iter().map(|raster| raster.crop(rect).into()).collect())
    }
}

impl PartialEq for Samples {
    fn eq(&self, other: &Self) -> bool {
        self.values().map(f32::to_bits).eq(other.values().map(f32::to_bits))
    }
}
