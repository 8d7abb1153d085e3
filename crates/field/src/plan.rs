//! The planner. It walks from a request up through its stages, adding their halos and joining
//! what is asked of each, so that each stage runs once for each lattice.

use crate::compile::compile;
use crate::program::Program;
use crate::stage::Bound;
use crate::{Engine, Key};
use landwright_core::{Error, Grid, Raster, Rect, Result, limits};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// What a stage made, and the samples that it covers.
#[derive(Clone)]
pub(crate) struct Product {
    pub rect: Rect,
    pub channels: Vec<Arc<Raster>>,
}

/// A stage on a lattice. Deeper stages sort last, and come after all those that they read.
type Slot = (usize, Key, [u64; 3]);

fn slot(bound: &Bound, grid: &Grid) -> Slot {
    (bound.depth, bound.key, grid.lattice.bits())
}

struct Step {
    bound: Arc<Bound>,
    grid: Grid,
    /// The program for the stage's inputs, and their grid.
    inputs: (Program, Grid),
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

/// Runs `stages` and all that they read. Each product covers at least `grid`.
pub(crate) fn run(engine: &Engine, stages: &[Arc<Bound>], grid: &Grid) -> Result<Vec<Product>> {
    let (mut demands, mut steps) = (Demands::default(), Vec::new());
    let (mut products, mut readers) = (HashMap::new(), HashMap::<Slot, usize>::new());
    demands.add(stages, grid);
    while let Some((at, (bound, grid))) = demands.0.pop_last() {
        if let Some(product) = engine.cache.get::<Product>(bound.key.on(&grid)) {
            products.insert(at, Product::clone(&product));
            continue;
        }
        bound.stage.check(&grid)?;
        let reach = bound.stage.reach(&grid);
        if reach.rect.area() as u64 > 2 * limits::MAX_SAMPLES {
            let message = format!("`{}` needs too wide a margin around this window", bound.owner);
            return Err(Error::input(message, "ask for a smaller size or window"));
        }
        let program = compile(&bound.inputs, reach.lattice, engine.fuse)?;
        demands.add(&program.stages, &reach);
        program.stages.iter().for_each(|read| *readers.entry(slot(read, &reach)).or_default() += 1);
        steps.push(Step { bound, grid, inputs: (program, reach) });
    }
    stages.iter().for_each(|read| *readers.entry(slot(read, grid)).or_default() += 1);

    let mut take = |products: &mut HashMap<Slot, Product>,
                    stages: &[Arc<Bound>],
                    grid: &Grid|
     -> Vec<Product> {
        let take_one = |bound: &Arc<Bound>| {
            let at = slot(bound, grid);
            let product = products[&at].clone();
            if *readers.entry(at).and_modify(|count| *count -= 1).or_default() == 0 {
                products.remove(&at);
            }
            product
        };
        stages.iter().map(take_one).collect()
    };
    for Step { bound, grid, inputs: (program, reach) } in steps.into_iter().rev() {
        let inputs =
            engine.execute(&program, &reach, &take(&mut products, &program.stages, &reach))?;
        engine.report(&bound.owner, 0.0)?;
        let channels = engine.timed(&bound.owner, || bound.stage.run(&grid, &inputs, engine))?;
        let bytes = channels.iter().map(Raster::bytes).sum();
        let product =
            Product { rect: grid.rect, channels: channels.into_iter().map(Arc::new).collect() };
        engine.cache.put(bound.key.on(&grid), Arc::new(product.clone()), bytes);
        products.insert(slot(&bound, &grid), product);
    }
    Ok(take(&mut products, stages, grid))
}
