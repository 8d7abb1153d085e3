//! Winds, rain, snow and biomes, as plain functions. Units are °C and millimetres a year.

pub mod belts;
pub mod biomes;
pub mod moisture;
pub mod snow;
pub mod table;
