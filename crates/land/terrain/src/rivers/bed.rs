//! Cuts river beds into the ground at any resolution, and measures the water over them.
//!
//! Every cell that a line passes through ends below the water there, however coarse the cells.
//! Where cells are finer than the river, its bed is a parabola between sloping banks.

use super::STEP_M;
use super::levels::{CellLevels, Descent};
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
use landwright_core::{Grid, Point, Raster, Segment, SegmentIndex};
use rayon::prelude::*;

/// Rows that one thread cuts at a time.
const BAND_ROWS: usize = 64;

/// The rise of a bank for each metre, where the ground beside it is higher still.
const BANK_SLOPE: f32 = 0.6;

/// The least depth of the sea, so that ground at exactly 0 is wet, as it is in SRTM.
const SHALLOWEST_SEA_M: f32 = 0.01;

/// The depth in the middle of a channel: about 0.3 m for a brook, and 3 m for a river 100 m wide.
pub fn depth_m(width_m: f32) -> f32 {
    0.05 + 0.3 * width_m.sqrt()
}

/// Rivers, ready to be cut into any window.
pub struct Beds<'a> {
    pub rivers: &'a SegmentIndex,
    /// The least reach of a bank from the water. A wide river's banks reach as far as it is wide.
    pub bank_m: f32,
    /// Whether beds grow shallow toward the sea, so that no estuary moves the coast.
    pub keeps_coast: bool,
    /// `rivers` must reach its margin beyond the window.
    pub descent: Descent,
}

/// A little over half a cell, so that a line on a border, or rounded in a file, is covered.
pub(super) fn half_cell_m(grid: &Grid) -> f64 {
    0.501 * grid.spacing_m() + 0.001
}

/// The level of a segment where it leaves the cell around `centre`, if it passes through that.
pub(super) fn exit_m(segment: &Segment, [x, y]: Point, half_m: f64) -> Option<f32> {
    let [_, exit] = segment.within([x - half_m, y - half_m], [x + half_m, y + half_m])?;
    Some(segment.at(exit).height_m)
}

impl Beds<'_> {
    /// The lowered ground, and the depth of water on it. `near_sea` is 1 where low ground is sea.
    pub fn cut(&self, grid: &Grid, ground: Raster, near_sea: &Raster) -> [Raster; 2] {
        let (width, mut water) = (ground.width, Raster::filled(ground.width, ground.height, 0.0));
        let mut beds = ground;
        let lowered = CellLevels::lowered(grid, self.rivers, self.descent);
        let bands = beds
            .values
            .par_chunks_mut(BAND_ROWS * width)
            .zip(water.values.par_chunks_mut(BAND_ROWS * width));
        bands.enumerate().for_each(|(band, (beds, levels))| {
            let rect = landwright_core::Rect {
                y: grid.rect.y + (band * BAND_ROWS) as i64,
                height: beds.len() / width,
                ..grid.rect
            };
            let start = band * BAND_ROWS * width;
            let (band, ground) = (grid.with_rect(rect), &beds.to_vec());
            levels.fill(f32::INFINITY);
            for segment in self.rivers.near(&band, self.reach_m(self.rivers.widest_m()).into()) {
                self.cut_segment(&segment, &band, ground, beds, levels);
            }
            for &(cell, level_m) in &lowered {
                if let Some(cell) = cell.checked_sub(start).filter(|&cell| cell < beds.len()) {
                    beds[cell] -= max(0.0, levels[cell] - level_m);
                    levels[cell] = min(levels[cell], level_m);
                }
            }
            for (cell, (level, &bed)) in levels.iter_mut().zip(&*beds).enumerate() {
                let is_sea = ground[cell] <= 0.0 && near_sea.values[start + cell] > 0.0;
                let river_m = if level.is_finite() { max(0.0, *level - bed) } else { 0.0 };
                // From any higher, a river reaches the sea as a waterfall, which has no depth.
                let is_running_in = *level > STEP_M && *level <= grid.spacing_m() as f32;
                *level =
                    if is_sea && !is_running_in { max(SHALLOWEST_SEA_M, -bed) } else { river_m };
            }
        });
        [beds, water]
    }

    fn reach_m(&self, width_m: f32) -> f32 {
        0.5 * width_m + max(width_m, self.bank_m)
    }

    /// Only lowers `beds` and `levels`, so the order of segments has no effect.
    fn cut_segment(
        &self,
        segment: &Segment,
        band: &Grid,
        ground: &[f32],
        beds: &mut [f32],
        levels: &mut [f32],
    ) {
        let reach_m = self.reach_m(max(segment.from.width_m, segment.to.width_m));
        let half_cell_m = half_cell_m(band);
        for (cell, [x, y]) in segment.cells(band, half_cell_m.max(reach_m.into())) {
            let (along, distance_m) = segment.nearest([x, y]);
            let (here, distance_m) = (segment.at(along), distance_m as f32);
            let half_width_m = 0.5 * here.width_m;
            let crossed = exit_m(segment, [x, y], half_cell_m);
            let (level_m, off_centre) = match crossed {
                Some(exit_m) => (exit_m, max(0.0, distance_m - 1.42 * half_cell_m as f32)),
                None => (here.height_m, distance_m),
            };
            if crossed.is_some() || distance_m < half_width_m {
                let across = clamp(off_centre / max(half_width_m, 1e-6), 0.0, 1.0);
                let bed_m = level_m - depth_m(here.width_m) * (1.0 - across * across);
                let bed_m = if self.keeps_coast && level_m > 0.0 {
                    max(bed_m, 0.3 * level_m)
                } else {
                    bed_m
                };
                beds[cell] = min(beds[cell], bed_m);
                levels[cell] = min(levels[cell], level_m);
            } else {
                let bank_m = level_m + (distance_m - half_width_m) * BANK_SLOPE;
                let untouched = smoothstep(half_width_m, self.reach_m(here.width_m), distance_m);
                if untouched < 1.0 && bank_m < ground[cell] {
                    beds[cell] = min(beds[cell], lerp(bank_m, ground[cell], untouched));
                }
            }
        }
    }
}
