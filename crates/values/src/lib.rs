//! What passes between nodes, and how a node declares what it takes and gives.
//!
//! Each [`Kind`] of value states its name, its files and its views in one file under `kinds`.

mod declare;
mod files;
mod kind;
mod kinds;
mod listing;
pub mod memory;
mod parameters;
mod tables;
mod views;

pub use declare::Checks;
pub use files::{Files, Format, Order, Out, Storage, files_in_memory};
pub use kind::{About, Described, Kind};
pub use kinds::*;
pub use listing::{Listed, list_outputs};
pub use parameters::{Choice, NumberOr, Params, Seed};
pub use views::{Look, Shown, View};

/// For the macros.
#[doc(hidden)]
pub use landwright_graph as graph;
