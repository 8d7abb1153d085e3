//! Winds, rain, snow and biomes. Units are °C and millimetres a year.

pub mod belts;
pub mod biomes;
mod classify;
mod latitude;
mod model;
pub mod moisture;
pub mod paint;
pub mod snow;
mod snowfall;
pub mod table;
pub mod units;

pub use classify::{Classes, dampness, enter};
pub use latitude::latitude;
pub use model::{Climate, Forcing, runoff};
pub use snowfall::Snowfall;
