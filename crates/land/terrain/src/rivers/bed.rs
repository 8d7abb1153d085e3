//! Cuts river beds into the ground at any resolution, and measures the water over them.
//!
//! Every cell that a line passes through ends below the water there, however coarse the cells.
//! Where cells are finer than the river, its bed has a [section](super::section), and its plain has [scars].

use super::levels::{CellLevels, Descent};
use super::section::{Chains, Section, chance};
use super::{STEP_M, scars};
use landwright_core::maths::{clamp, lerp, max, min, smoothstep};
use landwright_core::{Grid, Point, Raster, Segment, SegmentIndex};
use rayon::prelude::*;

/// Rows that one thread cuts at a time.
const BAND_ROWS: usize = 64;

/// A bar in a braided river stands at most this share of the usual depth above the water.
const BRAID_BAR: f32 = 0.3;

/// A river's line can change the ground this many of its widths away.
pub const REACH_WIDTHS: f32 = 6.6;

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
        let reach_m = f64::from(max(
            self.reach_m(self.rivers.widest_m()),
            scars::REACH_WIDTHS * self.rivers.widest_m(),
        ));
        let around =
            self.rivers.near(grid, reach_m + f64::from(REACH_WIDTHS * self.rivers.widest_m()));
        let chains = Chains::new(around, grid.spacing_m() as f32);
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
            let mut braided = Vec::new();
            for segment in self.rivers.near(&band, reach_m) {
                let width_m = max(segment.from.width_m, segment.to.width_m);
                let own_m = max(self.reach_m(width_m), scars::REACH_WIDTHS * width_m);
                if segment.cells(&band, f64::from(own_m) + band.spacing_m()).next().is_some() {
                    let section = chains.section(segment.from);
                    self.cut_segment((&segment, &section), &band, ground, [beds, levels]);
                    scars::cut(&segment, &section, &band, ground, beds);
                    braided.extend(
                        Some((segment, section.braiding(width_m)))
                            .filter(|(_, share)| *share > 0.0),
                    );
                }
            }
            heap_bars(&braided, &band, levels, beds);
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
        (segment, section): (&Segment, &Section),
        band: &Grid,
        ground: &[f32],
        [beds, levels]: [&mut [f32]; 2],
    ) {
        let reach_m = self.reach_m(max(segment.from.width_m, segment.to.width_m));
        let (half_cell_m, sides) = (half_cell_m(band), section.sides());
        let [start, end] = [segment.from.position_m, segment.to.position_m];
        let diagonal_m = 1.42 * half_cell_m as f32;
        for (cell, [x, y]) in segment.cells(band, half_cell_m.max(reach_m.into())) {
            let (along, distance_m) = segment.nearest([x, y]);
            if distance_m as f32 > 1.001 * max(reach_m, diagonal_m) {
                continue;
            }
            let (here, distance_m) = (segment.at(along), distance_m as f32);
            let half_width_m = max(0.5 * here.width_m, 1e-6);
            let is_right =
                (end[0] - start[0]) * (y - start[1]) < (end[1] - start[1]) * (x - start[0]);
            let side = &sides[usize::from(is_right)];
            let crossed =
                (distance_m < diagonal_m).then(|| exit_m(segment, [x, y], half_cell_m)).flatten();
            if crossed.is_some() || distance_m < half_width_m {
                let (level_m, off_centre_m) =
                    crossed.map_or((here.height_m, distance_m), |exit_m| (exit_m, 0.0));
                let bed_m = level_m + side.rise_m(off_centre_m, half_width_m);
                let least_m =
                    if self.keeps_coast && level_m > 0.0 { 0.3 * level_m } else { f32::MIN };
                beds[cell] = min(beds[cell], max(bed_m, least_m));
                levels[cell] = min(levels[cell], level_m);
            } else {
                let bank_m = here.height_m + side.rise_m(distance_m, half_width_m);
                if bank_m >= ground[cell] || ground[cell].is_nan() {
                    continue;
                }
                let own_m = self.reach_m(here.width_m);
                let untouched =
                    smoothstep(lerp(half_width_m, own_m, side.fade()), own_m, distance_m);
                if untouched < 1.0 {
                    beds[cell] = min(beds[cell], lerp(bank_m, ground[cell], untouched));
                }
            }
        }
    }
}

/// Raises lenses of gravel on both sides of the lines of rivers, each with the share by which it is braided.
fn heap_bars(rivers: &[(Segment, f32)], band: &Grid, levels: &[f32], beds: &mut [f32]) {
    // The share of the way to the bank, the width and the braiding, by the nearest line.
    let mut nearest = vec![[1.0, 0.0, 0.0]; if rivers.is_empty() { 0 } else { beds.len() }];
    for (segment, share) in rivers {
        let width_m = segment.from.width_m;
        for (cell, centre_m) in segment.cells(band, (0.5 * width_m).into()) {
            let offer = [segment.nearest(centre_m).1 as f32 / (0.5 * width_m), width_m, *share];
            if offer < nearest[cell] {
                nearest[cell] = offer;
            }
        }
    }
    for (cell, [across, width_m, share]) in
        nearest.into_iter().enumerate().filter(|(_, own)| own[0] < 1.0)
    {
        let at = [
            band.rect.x + (cell % band.rect.width) as i64,
            band.rect.y + (cell / band.rect.width) as i64,
        ];
        let chance = chance(band.lattice.position(at.map(|at| at as f64)), 1.2 * width_m, 4);
        // The line itself stays wet.
        let clear = 1.5 * band.spacing_m() as f32 / width_m;
        let lens = clamp(4.0 * (across - clear) * (1.0 - across), 0.0, 1.0)
            * share
            * smoothstep(0.25, 0.8, chance);
        let top_m = levels[cell] + depth_m(width_m) * ((1.0 + BRAID_BAR) * lens.sqrt() - 1.0);
        if lens > 0.0 && top_m.is_finite() {
            beds[cell] = max(beds[cell], top_m);
        }
    }
}
