//! Recipes, their type check and their evaluation. It knows no particular node, and no kind of value but the field.
//!
//! A [`Recipe`] is text and overrides. Checking it against a list of [`NodeSpec`]s gives a
//! [`Graph`], and an [`Evaluator`] builds the nodes that an output needs.

pub mod argument;
mod check;
mod context;
mod controls;
mod cost;
pub mod document;
mod evaluate;
mod expand;
mod export;
mod formula;
mod frame;
mod graph;
mod implied;
mod inputs;
mod links;
mod overview;
mod own_lattice;
mod planet;
mod recipe;
mod regions;
mod settings;
mod spec;
mod value;

pub use argument::{Arg, Args, show_number};
pub use context::Context;
pub use controls::Control;
pub use cost::{Ask, Lever, Need, Outline, Workload, check_room};
pub use evaluate::Evaluator;
pub use expand::{check_name, recipe_spec};
pub use export::Places;
pub use formula::{FUNCTIONS, Function};
pub use frame::{Frame, halved_to};
pub use graph::{Graph, Output};
pub use implied::Implied;
pub use inputs::{FileKinds, InputFile, InputFiles, Resolve, Resolver};
pub use overview::Overview;
pub use recipe::{AsBuilt, FORMAT, Recipe};
pub use regions::{Regional, RegionalRasters, Solver, faded};
pub use settings::{BuildSettings, check_size};
pub use spec::{NodeSpec, Param, ParamKind, Port, Reach, TableKind, Tables};
pub use value::{Type, Value};
