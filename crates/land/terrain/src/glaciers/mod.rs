//! Glaciers in their steady state, and the land that they leave.
//!
//! Snow gathers above the snow line and melts below it, and what is left flows down the valleys. The flux sets a
//! glacier's width and thickness, as in the scaling of Bahr and others (1997). Each stretch of it cuts a parabolic
//! trough (Graf 1970), deeper where the flux is greater (MacGregor and others 2000). The rest follows from that: small
//! glaciers hang above large ones, troughs meet in arêtes and horns, and a floor that rises toward the snout holds a
//! lake or a fjord.

mod carving;
mod flowlines;

use crate::flow::Drainage;
use landwright_core::Raster;
use landwright_core::maths::max;

pub use carving::{Carved, carve, ice};
use flowlines::Stretch;

/// How much colder the air is for each metre up, in °C.
const LAPSE: f32 = 0.0065;

/// How much warmer summer is than the year.
const SUMMER: f32 = 7.0;

/// The height above which snow lasts, from the year's mean temperature at sea level and its rain and snow.
/// It inverts the fit of Ohmura and others (1992) for the summer's warmth T there: P = 645 + 296 T + 9 T².
pub fn snow_line_m(sea_level_celsius: f32, rain_mm: f32) -> f32 {
    let summer = (max(296.0 * 296.0 + 36.0 * (rain_mm - 645.0), 0.0).sqrt() - 296.0) / 18.0;
    (sea_level_celsius + SUMMER - summer) / LAPSE
}

/// Land under one climate. Each slice has a value for each cell.
pub struct Icefield<'a> {
    pub height_m: &'a Raster,
    pub cell_m: f32,
    pub drainage: &'a Drainage,
    pub is_sea: &'a [bool],
    pub snow_line_m: &'a [f32],
    pub rain_mm: &'a [f32],
}
