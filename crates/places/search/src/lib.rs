//! Land to order: terrain agents, evolved formulas, fair strategy maps, and the tuning of any recipe.
//!
//! A search draws each generation's random numbers from its seed and that generation's number, and
//! only the scoring runs in parallel. So threads and interruptions change nothing.

pub mod agents;
pub mod arena;
mod canvas;
pub mod nsga;
pub mod resume;
mod statistics;
pub mod trees;
pub mod tune;
pub mod walk;

pub use canvas::SampledInputs;
