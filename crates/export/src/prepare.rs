//! Every check that a recipe must pass before anything is built.

use crate::Sources;
use crate::targets::check_settings;
use landwright_core::Result;
use landwright_field::Engine;
use landwright_graph::{Evaluator, Graph, Recipe, Resolver};
use landwright_nodes::NODES;

/// Reads the recipe's files, but runs no simulation.
pub fn prepare(recipe: &Recipe, files: &Resolver, engine: &Engine) -> Result<(Evaluator, Sources)> {
    let mut graph = Graph::check(recipe, &NODES, files)?;
    check_settings(recipe)?;
    let sources = Sources::find(&mut graph)?;
    let evaluator = Evaluator::new(graph, engine)?.weighing(landwright_nodes::need);
    evaluator.rehearse(engine).map(|()| (evaluator, sources))
}
