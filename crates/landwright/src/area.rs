//! The part of a world that a request's size and window count in.

use landwright_core::limits::{MAX_OFFSET, MAX_SIZE};
use landwright_core::{Error, Grid, Lattice, Point, Rect, Result};
use landwright_graph::{Frame, Graph};
use landwright_society::Atlas;
use landwright_values::Kind;
use std::sync::Arc;

/// Its south-west and north-east corners, in metres.
pub(crate) type Area = [Point; 2];

/// A number of samples that lies this near to a whole one is taken for that.
const ROUNDING: f64 = 1e-6;

/// A town's last row of samples may reach this far beyond the world.
const LAST_ROW_M: f64 = 1.0;

/// The area for a request of this size, unless that is the whole world.
pub(crate) fn of_recipe(graph: &Graph, frame: &Frame, size: usize) -> Option<Area> {
    let build = &graph.build;
    build.area.as_ref().map(|(area, _)| *area).or_else(|| {
        // A settlement's recipe may bound its town by a window alone.
        let is_town = graph.kind_of("streets", "settlement").is_some()
            && graph.ports.iter().any(|port| port.kind == <Arc<Atlas>>::TYPE);
        let ((own_size, _), (window, _)) = (build.size.as_ref()?, build.window.as_ref()?);
        (is_town && size < *own_size).then(|| frame.grid(*own_size).with_rect(*window).bounds_m())
    })
}

pub(crate) fn check(frame: &Frame, [low, high]: Area) -> Result<()> {
    let [east, north] = frame.extent_m.map(|side_m| side_m * (1.0 + ROUNDING));
    if frame.is_endless
        || low[0] >= 0.0 && low[1] >= -LAST_ROW_M && high[0] <= east && high[1] <= north
    {
        return Ok(());
    }
    let help = format!("keep it within [0, 0] and [{east:.0}, {north:.0}] m");
    Err(Error::input("this area reaches outside the world", help))
}

/// All of an area, `size` samples across. Where it lies on the cells of some size of the world, it takes those.
pub(crate) fn grid(frame: &Frame, [[west, south], [east, north]]: Area, size: usize) -> Grid {
    let Grid { lattice, rect } = Grid::covering([east - west, north - south], size);
    let counts @ [across, x, y] =
        [frame.extent_m[0], west, frame.extent_m[1] - north].map(|m| m / lattice.spacing_m);
    if across >= 1.0 && counts.iter().all(|count| (count - count.round()).abs() < ROUNDING) {
        let rect = Rect { x: x.round() as i64, y: y.round() as i64, ..rect };
        return frame.grid(across.round() as usize).with_rect(rect);
    }
    Grid { lattice: Lattice { origin_m: [west, north], ..lattice }, rect }
}

/// The size whose cells come nearest to `cell_m`, across `width_m`.
pub(crate) fn size_of_cell(width_m: f64, cell_m: f64) -> Result<usize> {
    let size = (width_m / cell_m).round();
    if (1.0..=MAX_SIZE as f64).contains(&size) {
        return Ok(size as usize);
    }
    let help = format!(
        "use a width from {:.3} to {width_m} metres",
        (1000.0 * width_m / MAX_SIZE as f64).ceil() / 1000.0
    );
    Err(Error::input(format!("a cell cannot be {cell_m} m wide"), help))
}

/// The samples of `whole` that cover some ground, counted from its first.
pub(crate) fn window_over(whole: &Grid, area_m: [f64; 4], is_endless: bool) -> Result<Rect> {
    let [west, south, width, height] = area_m;
    if !(area_m.iter().all(|metres| metres.is_finite()) && width > 0.0 && height > 0.0) {
        let help = "write WEST,SOUTH,WIDTH,HEIGHT in metres, with a width and a height above 0";
        return Err(Error::input("this area is empty", help));
    }
    let edge = |at: f64| (at + 0.5).clamp(-2.0 * MAX_OFFSET as f64, 2.0 * MAX_OFFSET as f64);
    let [[left, top], [right, bottom]] =
        [[west, south + height], [west + width, south]].map(|at| whole.lattice.index(at).map(edge));
    let span = |from: f64, to: f64| {
        let first = (from + ROUNDING).floor() as i64;
        first..((to - ROUNDING).ceil() as i64).max(first + 1)
    };
    let mut rect = Rect::spanning(span(left, right), span(top, bottom));
    if !is_endless {
        // A world's last row may end up to half a cell short of its southern edge.
        let (all, overhang) = (whole.rect, bottom - whole.rect.rows().end as f64);
        rect.height -= usize::from(overhang > ROUNDING && overhang <= 0.5 && rect.height > 1);
        if !all.contains(&rect) {
            let [[west, south], [east, north]] =
                whole.bounds_m().map(|corner| corner.map(|at| at.round().max(0.0)));
            let help = format!(
                "write WEST,SOUTH,WIDTH,HEIGHT in metres, within [{west}, {south}] and [{east}, {north}]"
            );
            return Err(Error::input("this area reaches outside the land that is built", help));
        }
    }
    Ok(rect.relative_to(&whole.rect))
}
