//! The climate of a planet like Earth, by degrees from the equator, before any land changes it.
//!
//! The figures are round numbers near Earth's zonal means, with the dry belt as it is over land.

/// The year's mean at sea level.
pub const TEMPERATURE_C: &[[f32; 2]] = &[
    [0.0, 27.0],
    [15.0, 26.0],
    [30.0, 20.5],
    [45.0, 11.0],
    [60.0, 0.5],
    [75.0, -13.0],
    [90.0, -22.0],
];

/// On a level windward coast.
pub const RAIN_MM: &[[f32; 2]] = &[
    [0.0, 2900.0],
    [8.0, 2300.0],
    [16.0, 900.0],
    [23.0, 230.0],
    [29.0, 150.0],
    [35.0, 380.0],
    [43.0, 1150.0],
    [52.0, 1300.0],
    [62.0, 950.0],
    [75.0, 380.0],
    [90.0, 130.0],
];

/// The wind toward the east: trades, westerlies and polar easterlies.
pub const EASTWARD: &[[f32; 2]] = &[
    [0.0, -0.8],
    [18.0, -1.0],
    [31.0, 0.0],
    [45.0, 1.0],
    [58.0, 0.8],
    [68.0, 0.0],
    [80.0, -0.6],
    [90.0, -0.3],
];

/// The wind toward the pole.
pub const POLEWARD: &[[f32; 2]] = &[
    [0.0, 0.0],
    [12.0, -0.45],
    [28.0, -0.25],
    [38.0, 0.2],
    [60.0, 0.3],
    [76.0, -0.3],
    [90.0, -0.3],
];

/// The belts of wind and rain follow the sun by this many degrees.
pub const SEASONAL_SHIFT: f32 = 5.5;

/// The fall in temperature for each metre of height.
pub const LAPSE_C_PER_M: f32 = 0.0065;

/// Summer's warmth over the mean, for each degree of latitude: at sea, and deep inland.
pub const SWINGS_C: [f32; 2] = [0.12, 0.4];

/// How much warmer than the sea the deep interior is: at the equator, and for each degree from it.
pub const INTERIOR_C: [f32; 2] = [4.0, -0.13];

/// What the trade winds add to the coasts that they reach.
pub const MONSOON_MM: f32 = 800.0;
