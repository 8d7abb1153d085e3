//! What glaciers do to the ground, and the ice that lies on it.

use super::{Icefield, Stretch};
use crate::blur::smoothed;
use landwright_core::Raster;
use landwright_core::maths::{lerp, max, min, smoothstep};
use std::collections::HashMap;

/// A trough is cut this share of the ice's thickness below the valley's floor, and a cirque that much more.
const DEEPENING: f32 = 0.7;
const CIRQUE: f32 = 1.15;

/// A cirque is so much wider than its glacier. It forms where the noise passes these.
const CIRQUE_WIDENING: f32 = 0.55;
const CIRQUE_SITES: [f32; 2] = [-0.1, 0.25];

/// It keeps this share of the relief that it replaces, or its tarn would be a circle.
const INHERITED: f32 = 0.22;

/// The slope of a trough's wall at the edge of the ice, and the steepest that it gets above that.
const WALL_SLOPES: [f32; 2] = [1.0, 1.35];

/// Its walls are cut back out to this many half widths, and less and less from that many on.
const REACH: [f32; 2] = [2.3, 1.5];

/// How much the width of a trough varies.
const RAGGEDNESS: f32 = 0.16;

/// Glaciers of these half widths leave tarns, and basins that their rivers then fill with gravel.
const SILTED_M: [f32; 2] = [480.0, 680.0];

/// A moraine's height, over the half width of its glacier, and its own half width.
const MORAINE: (f32, f32) = (0.07, 170.0);

/// Snow scours the ground from this far below the snow line, and fully from that far above it.
const SNOWFIELD_M: [f32; 2] = [-250.0, 150.0];

/// The surface of ice is blurred by this much.
const SMOOTH_M: f32 = 120.0;

/// The depth of snow on a level field.
const FIRN_M: f32 = 35.0;

pub struct Carved {
    pub height_m: Raster,
    /// From 0 to 1: how far ice has shaped the ground.
    pub scour: Raster,
    pub moraine_m: Raster,
    /// Half the width of the widest glacier over each cell.
    widest_m: Vec<f32>,
}

impl Carved {
    /// Fills the basins of the great troughs up to their sills, less the depth that is `spared` for a lake.
    /// `filled` is the ground with every hollow full. Those under the sea stay.
    pub fn silt_up(&mut self, filled: &Raster, spared_m: &[f32]) {
        // The cells of one basin share a sill.
        let mut widest_m = HashMap::new();
        let hollows = Vec::from_iter(
            (0..filled.values.len())
                .filter(|&cell| filled.values[cell] > max(self.height_m.values[cell], 0.0)),
        );
        for &cell in &hollows {
            let widest_m = widest_m.entry(filled.values[cell].to_bits()).or_insert(0.0);
            *widest_m = max(*widest_m, self.widest_m[cell]);
        }
        for cell in hollows {
            let (sill_m, z) = (filled.values[cell], &mut self.height_m.values[cell]);
            let share = smoothstep(SILTED_M[0], SILTED_M[1], widest_m[&sill_m.to_bits()]);
            *z += share * max(0.0, sill_m - spared_m[cell] - *z);
        }
    }
}

impl Stretch {
    /// Visits the cells within `reach` half widths, each with its distance in those.
    fn around(&self, field: &Icefield, reach: f32, mut visit: impl FnMut(usize, f32)) {
        let (width, cells) = (field.height_m.width, self.half_width_m / field.cell_m);
        let span = |at: f32, count: usize| {
            (at - reach * cells).ceil() as usize..((at + reach * cells) as usize + 1).min(count)
        };
        for y in span(self.at[1], field.height_m.height) {
            for x in span(self.at[0], width) {
                let [east, south] = [x as f32 - self.at[0], y as f32 - self.at[1]];
                visit(y * width + x, (east * east + south * south).sqrt() / cells);
            }
        }
    }
}

/// The rise of a trough's side, in half widths: a parabola, which runs on as a straight wall.
fn side(out: f32) -> f32 {
    let knee = WALL_SLOPES[1] / WALL_SLOPES[0];
    0.5 * WALL_SLOPES[0] * min(out, knee) * min(out, knee) + WALL_SLOPES[1] * max(out - knee, 0.0)
}

/// `depth` multiplies the deepening under each cell, given the height of its floor. `ragged` is noise of about ±1.
pub fn carve(field: &Icefield, depth: impl Fn(usize, f32) -> f32, ragged: &[f32]) -> Carved {
    let before = field.height_m;
    let (mut height_m, mut scour) = (before.clone(), before.mapped(|_| 0.0));
    // The metres outside the nearest ice, and the height of the moraine that this leaves.
    let mut margins = vec![(f32::MAX, 0.0); before.values.len()];
    let mut widest_m = vec![0.0; margins.len()];
    for stretch in field.stretches() {
        let Stretch { cell, bed_m, half_width_m, thickness_m, vigour, youth, .. } = stretch;
        let depth = max(0.0, depth(cell, bed_m));
        // Only some heads grow into cirques, at the cost of those beside them.
        let cirque = youth * smoothstep(CIRQUE_SITES[0], CIRQUE_SITES[1], ragged[cell]);
        let half_width_m = half_width_m * (1.0 + CIRQUE_WIDENING * cirque);
        let stretch = Stretch { half_width_m, ..stretch };
        let floor_m = bed_m - depth * thickness_m * (DEEPENING * vigour + CIRQUE * cirque);
        let moraine_m = if stretch.is_melting { MORAINE.0 * half_width_m } else { 0.0 };
        stretch.around(field, REACH[0], |cell, out| {
            let z = before.values[cell];
            let trough_m = floor_m
                + cirque * INHERITED * (z - bed_m)
                + half_width_m * side(out * (1.0 + RAGGEDNESS * ragged[cell]));
            let cut_m =
                lerp(z, trough_m, smoothstep(REACH[0], REACH[1], out) * min(4.0 * depth, 1.0));
            if cut_m < height_m.values[cell] {
                height_m.values[cell] = cut_m;
            }
            scour.values[cell] = max(scour.values[cell], smoothstep(REACH[0], 1.2, out));
            widest_m[cell] = max(widest_m[cell], half_width_m * (1.0 - cirque));
            let outside_m = (out - 1.0) * half_width_m;
            if outside_m < margins[cell].0 {
                // Till does not stay on a valley's wall.
                margins[cell] =
                    (outside_m, moraine_m * smoothstep(0.4, 0.1, (z - bed_m) / half_width_m));
            }
        });
    }
    let spread_m = max(MORAINE.1, field.cell_m);
    let ridge = |&(outside_m, height_m): &(f32, f32)| {
        height_m * smoothstep(2.0 * spread_m, 0.0, outside_m.abs())
    };
    let mut moraine_m =
        Raster::new(before.width, before.height, margins.iter().map(ridge).collect());
    for (cell, &z) in before.values.iter().enumerate() {
        moraine_m.values[cell] *= f32::from(!field.is_sea[cell]);
        height_m.values[cell] += moraine_m.values[cell];
        let snowfield = smoothstep(SNOWFIELD_M[0], SNOWFIELD_M[1], z - field.snow_line_m[cell]);
        scour.values[cell] = max(scour.values[cell], snowfield);
    }
    Carved { height_m, scour, moraine_m, widest_m }
}

/// The thickness of the ice on the ground as it is.
pub fn ice(field: &Icefield) -> Raster {
    let ground = field.height_m;
    let mut top_m = ground.clone();
    for stretch in field.stretches() {
        stretch.around(field, 1.0, |cell, out| {
            // It fills its trough, and does not stand out over a fall of the ground.
            let bed_m = min(stretch.bed_m, ground.values[cell]);
            let ice_m = bed_m + 0.6 * stretch.thickness_m * (1.0 - out * out * out * out);
            if ice_m > top_m.values[cell] {
                top_m.values[cell] = ice_m;
            }
        });
    }
    let smooth_m = smoothed(&top_m, f64::from(min(SMOOTH_M / field.cell_m, 12.0)));
    Raster::from_fn(ground.width, ground.height, |x, y| {
        let (cell, z) = (y * ground.width + x, ground.at(x, y));
        let rise = |east: i64, south: i64| {
            let (x, y) = (x as i64, y as i64);
            (top_m.clamped(x + east, y + south) - top_m.clamped(x - east, y - south))
                / (2.0 * field.cell_m)
        };
        let slope = (rise(1, 0) * rise(1, 0) + rise(0, 1) * rise(0, 1)).sqrt();
        let firn_m = FIRN_M
            * smoothstep(0.0, 150.0, z - field.snow_line_m[cell])
            * smoothstep(0.6, 0.3, slope);
        let glacier_m = (smooth_m.at(x, y) - z) * smoothstep(0.0, 20.0, top_m.at(x, y) - z);
        if field.is_sea[cell] { 0.0 } else { max(0.0, max(glacier_m, firn_m)) }
    })
}
