//! Recipes, their type check and their evaluation. It knows no particular node.
//!
//! A [`Recipe`] is text and overrides. Checking it against a list of [`NodeSpec`]s gives a
//! [`Graph`], and an [`Evaluator`] builds the nodes that an output needs.

mod argument;
mod check;
mod context;
mod cost;
mod declare;
mod document;
mod edits;
mod evaluate;
mod expand;
mod export;
mod features;
mod formats;
mod formula;
pub mod goals;
mod graph;
mod inputs;
mod links;
mod planet;
mod recipe;
mod regions;
mod settings;
mod spec;
mod standing;
mod table;
mod value;

pub use argument::show_number;
pub use context::{Context, Frame};
pub use cost::{Ask, Cells, Lever, Need, Outline, check_room};
pub use declare::{Arg, Args, Build, Choice, NumberOr, Params, Seed};
pub use evaluate::Evaluator;
pub use expand::recipe_spec;
pub use export::Places;
pub use formats::Format;
pub use formula::{FUNCTIONS, Function};
pub use graph::{Graph, Output};
pub use inputs::{FileKinds, InputFile, InputFiles, Resolve, Resolver};
pub use recipe::{AsBuilt, FORMAT, Recipe};
pub use regions::{Regional, Solver};
pub use settings::{BuildSettings, check_size};
pub use spec::{Kind, NodeSpec, Param, Port, Reach};
pub use standing::{Flora, Plants, Settled, Shape, Stand, squares};
pub use value::{
    Areas, Atlas, Beds, Classes, Flow, Gazetteer, Hexes, Image, Levels, Lines, Map, Materials,
    Order, PathSource, Payload, Picture, Press, Routed, Surface, Svg, Text, Tiles, Triangles, Type,
    Value, Written,
};
