//! Nodes that make land to order.

pub mod evolve_terrain;
pub mod rts_map;
pub mod terrain_agents;

use crate::prelude::*;
use landwright_field::Key;
use landwright_search::resume::Run;

/// For an endless world.
const BOUNDED: &str = "use noise, such as `simplex`, or remove `endless`";

/// `settings` are all that the search depends on, besides the world's frame.
fn run<'a>(cx: &'a Context, name: &'a str, settings: String, generations: usize) -> Run<'a> {
    let key = Key::default().with(format!("{settings} {:?}", cx.frame));
    Run { engine: cx.engine, name, key, generations }
}

/// Cells in all, and cells times candidates judged. The second is some hours on one core.
const MOST_CELLS: f64 = 4_194_304.0;
const MOST_JUDGED: f64 = 1e12;

/// Refuses a search of so many candidates that is too large.
fn check_size(cx: &Context, resolution: usize, candidates: usize) -> Result<()> {
    let cells = cx.lattice(Some(resolution), &0.0.into())?.rect.area() as f64;
    cx.check_work("resolution", ("the cells of this world", cells), MOST_CELLS)?;
    let judged = ("generations × population × cells", cells * candidates as f64);
    cx.check_work("generations", judged, MOST_JUDGED)
}
