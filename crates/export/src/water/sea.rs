//! Where the sea's surface may lie: everywhere but over ground below 0 that the sea does not reach.

use crate::session::Session;
use landwright_core::{Grid, Point, Rect, Result};
use std::ops::Range;

/// The sea is looked for on at most about this many samples a side.
const MOST_SAMPLES: usize = 1536;

/// Ground or water that lies lower than this under 0 would show the sea's surface above it.
const LEVEL_M: f32 = 0.05;

/// A single one covers the view, unless it has dry basins below 0. There are none if it has no sea.
pub fn rectangles(session: &Session, view: &Grid) -> Result<Vec<[Point; 2]>> {
    let factor =
        view.rect.width.max(view.rect.height).div_ceil(MOST_SAMPLES).next_power_of_two() as i64;
    let coarse =
        |cells: Range<i64>| cells.start.div_euclid(factor)..(cells.end - 1).div_euclid(factor) + 1;
    let rect = Rect::spanning(coarse(view.rect.columns()), coarse(view.rect.rows()));
    let grid = Grid { lattice: view.lattice.scaled(factor as f64), rect };
    let water = session.land.water()?;
    let [ground, depth, sea] =
        session.engine.sample([&session.land.height()?, water.depth(), &water.sea()], &grid)?;
    if !sea.values.contains(&1.0) {
        return Ok(Vec::new());
    }
    let runs = |y: usize| {
        let is_open: Vec<bool> = ground
            .row(y)
            .iter()
            .zip(depth.row(y))
            .map(|(z, depth_m)| z + depth_m > -LEVEL_M)
            .collect();
        let (mut runs, mut x) = (Vec::new(), rect.x);
        for run in is_open.chunk_by(bool::eq) {
            runs.extend(run[0].then_some(x..x + run.len() as i64));
            x += run.len() as i64;
        }
        runs
    };
    let (rows, mut y): (Vec<_>, _) = ((0..rect.height).map(runs).collect(), rect.y);
    let mut rectangles = Vec::new();
    for alike in rows.chunk_by(Vec::eq) {
        let span = y..y + alike.len() as i64;
        rectangles.extend(
            alike[0]
                .iter()
                .map(|run| grid.with_rect(Rect::spanning(run.clone(), span.clone())).bounds_m()),
        );
        y = span.end;
    }
    Ok(rectangles)
}
