//! Hachures: rows of strokes down the slope, heavier where it is steep (Lehmann 1799) or in shadow.

use super::page::Page;
use crate::lines::{paced, shifted};
use crate::svg::Trace;
use landwright_core::Point;
use landwright_core::hash::Dice;
use landwright_core::maths::max;
use landwright_geometry::line::distance;
use landwright_society::SurfaceKind;
use landwright_society::cells::quantile;
use landwright_society::survey::slopes;
use rayon::prelude::*;

/// Between neighbours in a row.
const PITCH: f64 = 1.9;

/// The length of a stroke on steep ground, and the most on any.
const LENGTHS: [f64; 2] = [3.6, 10.0];

/// Ground that is gentler than this share of the steep stays blank.
const GENTLEST: f64 = 0.17;

const WIDTHS: [f64; 7] = [0.14, 0.22, 0.32, 0.44, 0.58, 0.75, 0.95];
const MOST_ROWS: usize = 160;

pub fn draw(page: &Page) -> String {
    let heights = page.blurred(&page.top_m, 2.6);
    // In metres for each unit of the page.
    let slope = slopes(&heights, page.sample_width());
    let on_land = slope
        .values
        .iter()
        .zip(&page.surfaces)
        .filter(|(_, surface)| **surface == SurfaceKind::Land);
    let steep = f64::from(max(
        quantile(on_land.map(|(&slope, _)| slope), 0.95),
        (0.02 / page.units_per_metre) as f32,
    ));
    let (low_m, high_m) = heights.range().unwrap_or_default();
    let interval_m = (steep * LENGTHS[0]).max(f64::from(high_m - low_m) / MOST_ROWS as f64);

    let downhill = |at: Point| {
        let fall = [[1.0, 0.0], [0.0, 1.0]].map(|axis| {
            page.read(&heights, shifted(at, axis, -0.5))
                - page.read(&heights, shifted(at, axis, 0.5))
        });
        let steepness = distance(fall, [0.0; 2]).max(1e-12);
        (fall.map(|part| part / steepness), steepness / steep)
    };
    let stroke = |top: Point, floor_m: f64, dice: &mut Dice| {
        let (mut line, mut steepness) = (vec![top], Vec::new());
        while line.len() as f64 <= LENGTHS[1] * dice.within(0.8, 1.0) {
            let (way, share) = downhill(line[line.len() - 1]);
            let next = shifted(line[line.len() - 1], way, 1.0);
            if share < GENTLEST * dice.within(0.8, 1.2)
                || page.read(&heights, next) < floor_m
                || page.surface(next) != SurfaceKind::Land
            {
                break;
            }
            // What faces south-east lies in shadow.
            steepness.push(share * (0.8 + 0.3 * (way[0] + way[1])));
            line.push(next);
        }
        let weight = steepness.iter().sum::<f64>() / steepness.len() as f64;
        let points = if line.len() > 5 {
            vec![top, line[line.len() / 2], line[line.len() - 1]]
        } else {
            vec![top, line[line.len() - 1]]
        };
        (line.len() > 1).then(|| (((weight * 5.2) as usize).min(WIDTHS.len() - 1), points))
    };
    let row = |row: usize| {
        let level_m = f64::from(low_m) + row as f64 * interval_m;
        let mut dice = Dice(row as u64);
        let mut traces = WIDTHS.map(|_| Trace::default());
        for top in page
            .rings(&heights, level_m as f32)
            .iter()
            .flat_map(|ring| paced(ring, PITCH))
            .filter(|&top| page.holds(top, 0.5))
        {
            if let Some((width, points)) = stroke(top, level_m - 1.08 * interval_m, &mut dice) {
                traces[width].line(&points);
            }
        }
        traces
    };
    let rows = (1..=(f64::from(high_m - low_m) / interval_m) as usize)
        .into_par_iter()
        .map(row)
        .collect::<Vec<_>>();
    let mut out = String::new();
    for (index, width) in WIDTHS.into_iter().enumerate() {
        rows.iter().for_each(|traces| {
            traces[index].stroke(&mut out, "#4a3d30", width, r#"stroke-linecap="butt""#)
        });
    }
    out
}
