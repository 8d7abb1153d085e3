//! Every check that a recipe must pass before anything is built.

use crate::Sources;
use crate::land::MATERIALS;
use crate::targets::check_settings;
use landwright_core::Result;
use landwright_field::Engine;
use landwright_graph::{Evaluator, Graph, NodeSpec, Recipe, Resolver};
use landwright_values::{Listed, list_outputs};

/// A recipe that has passed them.
pub struct Prepared {
    pub evaluator: Evaluator,
    pub outputs: Vec<Listed>,
    pub sources: Sources,
}

/// Reads the recipe's files, but runs no simulation.
pub fn prepare(
    recipe: &Recipe,
    specs: &'static [NodeSpec],
    files: &Resolver,
    engine: &Engine,
) -> Result<Prepared> {
    let graph = Graph::check(recipe, (specs, Some(&MATERIALS)), files)?;
    let outputs = list_outputs(&graph, recipe)?;
    check_settings(recipe)?;
    let (sources, evaluator) = (Sources::find(&graph)?, Evaluator::new(graph, engine)?);
    evaluator.rehearse(engine).map(|()| Prepared { evaluator, outputs, sources })
}
