//! The planner. It walks from a request up through its stages, adding their halos and joining
//! what is asked of each, so that each stage runs once for each lattice.

use crate::compile::compile;
use crate::program::Program;
use crate::stage::Bound;
use crate::windows::Patchwork;
use crate::{Engine, Key};
use landwright_core::{Error, Grid, Raster, Rect, Result, limits};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// A request is halved only if neither half reads more than this share of what the whole does.
/// Past that, the halos that both halves compute would cost more time than the memory is worth.
const WORTH_HALVING: f64 = 0.6;

/// What a stage made, and the samples that it covers.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Product {
    pub rect: Rect,
    pub channels: Vec<Arc<Raster>>,
}

impl Product {
    pub(crate) fn new(rect: Rect, channels: Vec<Raster>) -> Self {
        Self { rect, channels: channels.into_iter().map(Arc::new).collect() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.channels.iter().map(|channel| channel.bytes()).sum()
    }
}

/// A stage on a lattice. Deeper stages sort last, and come after all those that they read.
type Slot = (usize, Key, [u64; 3]);

fn slot(bound: &Bound, grid: &Grid) -> Slot {
    (bound.depth, bound.key, grid.lattice.bits())
}

struct Step {
    bound: Arc<Bound>,
    grid: Grid,
    work: Work,
}

enum Work {
    /// The program for the stage's inputs, and their grid.
    Run(Program, Grid),
    /// Earlier windows hold much of it.
    Join(Patchwork),
}

#[derive(Default)]
struct Demands(BTreeMap<Slot, (Arc<Bound>, Grid)>);

impl Demands {
    fn add(&mut self, stages: &[Arc<Bound>], grid: &Grid) {
        for bound in stages {
            let (_, wanted) =
                self.0.entry(slot(bound, grid)).or_insert_with(|| (bound.clone(), *grid));
            wanted.rect = wanted.rect.union(&grid.rect);
        }
    }
}

/// Products, each kept until its last reader has taken it.
#[derive(Default)]
struct Stock {
    products: HashMap<Slot, Product>,
    readers: HashMap<Slot, usize>,
}

impl Stock {
    fn reserve(&mut self, stages: &[Arc<Bound>], grid: &Grid) {
        stages.iter().for_each(|read| *self.readers.entry(slot(read, grid)).or_default() += 1);
    }

    fn take(&mut self, stages: &[Arc<Bound>], grid: &Grid) -> Vec<Product> {
        let take_one = |bound: &Arc<Bound>| {
            let at = slot(bound, grid);
            let product = self.products[&at].clone();
            if *self.readers.entry(at).and_modify(|count| *count -= 1).or_default() == 0 {
                self.products.remove(&at);
            }
            product
        };
        stages.iter().map(take_one).collect()
    }
}

/// What must run for some stages to cover a grid. Nothing has run yet.
pub(crate) struct Plan<'a> {
    engine: &'a Engine,
    stages: &'a [Arc<Bound>],
    grid: Grid,
    /// Each comes before those that it reads.
    steps: Vec<Step>,
    stock: Stock,
}

impl<'a> Plan<'a> {
    pub fn new(engine: &'a Engine, stages: &'a [Arc<Bound>], grid: &Grid) -> Result<Self> {
        let (mut demands, mut steps, mut stock) =
            (Demands::default(), Vec::new(), Stock::default());
        demands.add(stages, grid);
        stock.reserve(stages, grid);
        while let Some((at, (bound, grid))) = demands.0.pop_last() {
            if let Some(product) = engine.cache.get::<Product>(bound.key.on(&grid)) {
                stock.products.insert(at, Product::clone(&product));
                continue;
            }
            bound.stage.check(&grid)?;
            let reach = bound.stage.reach(&grid);
            if reach.rect.area() as u64 > 2 * limits::MAX_SAMPLES {
                let message =
                    format!("`{}` needs too wide a margin around this window", bound.owner);
                return Err(Error::input(message, "ask for a smaller size or window"));
            }
            let work = match Patchwork::of_stage(engine, &bound, &grid) {
                Some(patchwork) => Work::Join(patchwork),
                None => {
                    bound.stage.expect();
                    let program = compile(&bound.inputs, reach.lattice, engine.fuse)?;
                    demands.add(&program.stages, &reach);
                    stock.reserve(&program.stages, &reach);
                    Work::Run(program, reach)
                }
            };
            steps.push(Step { bound, grid, work });
        }
        Ok(Self { engine, stages, grid: *grid, steps, stock })
    }

    /// The most samples that any stage reads.
    fn widest(&self) -> usize {
        let read = |step: &Step| step.bound.stage.reach(&step.grid).rect.area();
        self.steps.iter().map(read).max().unwrap_or(0)
    }

    /// Parts of the grid for which no stage reads more than [`Engine::samples_at_once`], as far
    /// as halos allow. Without them, a small picture of a fine simulation would hold all of its cells.
    pub fn parts(&self) -> Result<Vec<Rect>> {
        let (widest, rect) = (self.widest(), self.grid.rect);
        if widest <= self.engine.samples_at_once || rect.area() == 1 {
            return Ok(vec![rect]);
        }
        let plan = |half| Self::new(self.engine, self.stages, &self.grid.with_rect(half));
        let halves = halves(rect).into_iter().map(plan).collect::<Result<Vec<_>>>()?;
        if halves.iter().any(|half| half.widest() as f64 > WORTH_HALVING * widest as f64) {
            return Ok(vec![rect]);
        }
        Ok(halves.iter().map(Self::parts).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Runs only the stages that have wide halos, and what those read.
    pub fn run_wide_stages(self) -> Result<()> {
        let is_wanted = |step: &&Step| {
            let stage = &step.bound.stage;
            stage.has_wide_halo()
                && stage.reach(&step.grid).rect.area() <= self.engine.samples_at_once
        };
        let mut wanted = self.steps.iter().filter(is_wanted);
        wanted.try_for_each(|step| self.engine.produce(&step.bound, &step.grid).map(drop))
    }

    /// The product of each stage, which covers at least the grid.
    pub fn run(self) -> Result<Vec<Product>> {
        let Self { engine, stages, grid, steps, mut stock } = self;
        for Step { bound, grid, work } in steps.into_iter().rev() {
            let product = match work {
                Work::Join(patchwork) => patchwork
                    .join(grid.rect, |rect| engine.produce(&bound, &grid.with_rect(rect)))?,
                Work::Run(program, reach) => {
                    let inputs =
                        engine.execute(&program, &reach, &stock.take(&program.stages, &reach))?;
                    run_stage(engine, &bound, &grid, &inputs)?
                }
            };
            stock.products.insert(slot(&bound, &grid), product);
        }
        Ok(stock.take(stages, &grid))
    }
}

fn run_stage(
    engine: &Engine,
    bound: &Bound,
    grid: &Grid,
    inputs: &[Arc<Raster>],
) -> Result<Product> {
    engine.report(&bound.owner, 0.0)?;
    let channels = engine.timed(&bound.owner, || bound.stage.run(grid, inputs, engine))?;
    let product = Product::new(grid.rect, channels);
    if engine.keeps_stages || bound.stage.has_wide_halo() {
        engine.remember(bound.key, grid, &product);
    }
    Ok(product)
}

/// Cut across its longer side.
fn halves(rect: Rect) -> Vec<Rect> {
    let (columns, rows) = (rect.columns(), rect.rows());
    let (x, y) = (rect.x + rect.width as i64 / 2, rect.y + rect.height as i64 / 2);
    if rect.width > rect.height {
        vec![Rect::spanning(columns.start..x, rows.clone()), Rect::spanning(x..columns.end, rows)]
    } else {
        vec![Rect::spanning(columns.clone(), rows.start..y), Rect::spanning(columns, y..rows.end)]
    }
}
