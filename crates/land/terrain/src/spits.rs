//! Spits: sand that drifts along the shore, and runs on across the mouth of a bay.
//!
//! A disc that is rolled along the coast traces the line that waves would give it. Where that line leaves the land,
//! a spit follows it from the headland on the waves' side, and stops short of the other to leave an inlet.

use crate::distance::to_marked;
use landwright_core::Raster;

/// The disc's radius. A wider bay has no spit.
const BAY_M: f32 = 2200.0;

/// The most cells in that radius, which keeps the regions of an endless world alike, and the least that can show a spit.
const BAY_CELLS: [f32; 2] = [3.0, 40.0];

/// Sand cannot fill water that is deeper than this.
const DEEPEST_M: f32 = 75.0;

/// A spit is at least this wide, and no narrower than a line of cells that holds together.
const WIDTH_M: f32 = 200.0;
const WIDTH_CELLS: f32 = 1.4;

/// The inlet is at least so many cells wide.
const INLET_CELLS: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Drift {
    /// The share of a bay's mouth that a spit closes.
    pub share: f32,
    /// Where the waves mostly come from, clockwise from north.
    pub from_degrees: f32,
}

impl Drift {
    /// The cells of the sea that become land.
    pub fn spits(&self, z: &Raster, is_sea: &[bool], cell_m: f32) -> Vec<usize> {
        let (width, height, radius) = (z.width, z.height, (BAY_M / cell_m).min(BAY_CELLS[1]));
        if self.share <= 0.0 || radius < BAY_CELLS[0] {
            return Vec::new();
        }
        let is_land =
            Vec::from_iter(is_sea.iter().zip(&z.values).map(|(&sea, z)| !sea && !z.is_nan()));
        let offshore = to_marked(width, height, &is_land);
        let is_open = Vec::from_iter(offshore.values.iter().map(|&cells| cells > radius));
        let inshore = to_marked(width, height, &is_open);
        let half_width = 0.5 * (WIDTH_M / cell_m).max(WIDTH_CELLS);
        let (east, north) = libm::sincosf(self.from_degrees.to_radians());

        // The cells along the line to the land, with the sea on one hand or on the other.
        let follow = |mut at: [f32; 2], hand: f32| {
            (0..(3.0 * radius) as usize).find(|&step| {
                let [x, y] = at.map(|at| at.round() as i64);
                let [across, down] = gradient(&inshore, x, y);
                let astray = radius - inshore.clamped(x, y);
                at[0] += hand * down + 0.5 * astray * across;
                at[1] += -hand * across + 0.5 * astray * down;
                // The line leaves the land at a slant, so it may start beside it.
                offshore.clamped(x, y) < if step as f32 >= INLET_CELLS - 1.0 { 1.2 } else { 0.5 }
            })
        };
        let is_spit = |&cell: &usize| {
            let is_on_line = (inshore.values[cell] - radius - 0.5).abs() < half_width;
            is_sea[cell] && is_on_line && z.values[cell] > -DEEPEST_M && {
                let at = [cell % width, cell / width].map(|at| at as f32);
                let [across, down] = gradient(&inshore, at[0] as i64, at[1] as i64);
                let hand = (down * east + across * north).signum();
                // The waves must reach this shore, and strike it aslant.
                let facing = down * north - across * east;
                let ends = follow(at, hand).zip(follow(at, -hand));
                facing > -0.5
                    && ends.is_some_and(|(updrift, downdrift)| {
                        downdrift as f32 >= INLET_CELLS
                            && (updrift as f32) < self.share * (updrift + downdrift) as f32
                    })
            }
        };
        (0..is_sea.len()).filter(is_spit).collect()
    }
}

/// The direction, east and south, in which a distance grows.
fn gradient(distance: &Raster, x: i64, y: i64) -> [f32; 2] {
    let rise = [(2, 0), (0, 2)]
        .map(|(a, b)| distance.clamped(x + a, y + b) - distance.clamped(x - a, y - b));
    let length = (rise[0] * rise[0] + rise[1] * rise[1]).sqrt();
    rise.map(|part| if length > 0.0 { part / length } else { 0.0 })
}
