//! Sorts nodata into voids, sea and outside.

use crate::{Nodata, blend, counted, harmonic};
use landwright_core::Raster;
use std::collections::VecDeque;

/// A rim is a coast if its lower quartile lies this near sea level. The quartile lets most of a
/// coast be cliffs, or be a border drawn across the land.
pub const COAST_HEIGHT_M: f32 = 25.0;

#[derive(Default)]
pub struct Gaps {
    /// The ascending cell indices of each region that does not reach the edge.
    pub voids: Vec<Vec<u32>>,
    /// For each cell, if any is sea.
    pub is_sea: Option<Vec<bool>>,
    sea_cells: usize,
    outside_cells: usize,
}

impl Gaps {
    pub fn find(heights: &Raster, nodata: Nodata) -> Self {
        let mut gaps = Self::default();
        let mut is_seen = vec![false; heights.values.len()];
        for (start, height) in heights.values.iter().enumerate() {
            if !height.is_nan() || is_seen[start] {
                continue;
            }
            let mut region = Region::flood(heights, start, &mut is_seen);
            if !region.reaches_edge {
                region.cells.sort_unstable();
                gaps.voids.push(region.cells);
            } else if nodata == Nodata::Sea || (nodata == Nodata::Auto && region.has_coast()) {
                let is_sea = gaps.is_sea.get_or_insert_with(|| vec![false; is_seen.len()]);
                region.cells.iter().for_each(|&cell| is_sea[cell as usize] = true);
                gaps.sea_cells += region.cells.len();
            } else {
                gaps.outside_cells += region.cells.len();
            }
        }
        gaps
    }

    /// Fills the voids, and counts their cells.
    pub fn fill(&self, heights: &mut Raster) -> usize {
        let count = harmonic::fill(heights, &self.voids);
        if count > 0 {
            blend::blend(heights, &self.voids);
        }
        count
    }

    /// Notes what became of the nodata that reaches the edge.
    pub fn describe_edges(&self, notes: &mut Vec<String>) {
        for (count, fate) in [(self.sea_cells, "sea"), (self.outside_cells, "outside the map")] {
            if count > 0 {
                notes.push(format!("took {} at the edge as {fate}", counted(count, "nodata cell")));
            }
        }
    }
}

/// Nodata cells that are joined by their sides or corners.
#[derive(Default)]
struct Region {
    cells: Vec<u32>,
    reaches_edge: bool,
    /// The heights next to it, each once for every cell that it touches.
    rim_m: Vec<f32>,
}

impl Region {
    fn flood(heights: &Raster, start: usize, is_seen: &mut [bool]) -> Self {
        let Raster { width, height, ref values } = *heights;
        let mut region = Self::default();
        let mut frontier = VecDeque::from([start]);
        is_seen[start] = true;
        while let Some(cell) = frontier.pop_front() {
            let (x, y) = (cell % width, cell / width);
            region.cells.push(cell as u32);
            region.reaches_edge |= x == 0 || y == 0 || x == width - 1 || y == height - 1;
            for row in y.saturating_sub(1)..height.min(y + 2) {
                for column in x.saturating_sub(1)..width.min(x + 2) {
                    let next = row * width + column;
                    if !values[next].is_nan() {
                        region.rim_m.push(values[next]);
                    } else if !std::mem::replace(&mut is_seen[next], true) {
                        frontier.push_back(next);
                    }
                }
            }
        }
        region
    }

    fn has_coast(&mut self) -> bool {
        let quartile = self.rim_m.len() / 4;
        !self.rim_m.is_empty()
            && self.rim_m.select_nth_unstable_by(quartile, f32::total_cmp).1.abs() < COAST_HEIGHT_M
    }
}
