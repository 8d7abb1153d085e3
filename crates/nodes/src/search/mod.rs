//! Nodes that make land to order.

pub mod evolve_terrain;
pub mod rts_map;
pub mod terrain_agents;

use crate::shared::check_work;
use landwright_cartography::contact::Card;
use landwright_core::maths::byte;
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field, Key};
use landwright_formats::png_of;
use landwright_graph::Context;
use landwright_search::resume::Run;
use landwright_shading::{Relief, Sun};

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
    check_work(cx, "resolution", ("the cells of this world", cells), MOST_CELLS)?;
    let judged = ("generations × population × cells", cells * candidates as f64);
    check_work(cx, "generations", judged, MOST_JUDGED)
}

/// A world's cells, with so many along its longer side.
fn cells(extent_m: [f64; 2], count: usize) -> Grid {
    Grid::covering(extent_m, (count as f64 * (extent_m[0] / extent_m[1]).min(1.0)).ceil() as usize)
}

/// Shaded relief of heights that reach to about `relief_m`.
fn card(
    height: &Field,
    relief_m: f32,
    grid: &Grid,
    caption: String,
    engine: &Engine,
) -> Result<Card> {
    let [ground, water] =
        engine.quiet().sample([height, &(height * -1.0).max(0.0)], &grid.padded(1))?;
    let look = Relief {
        range_m: [0.0, relief_m],
        palette: Vec::new(),
        deep_m: relief_m,
        dryness: 0.0,
        exaggeration: 1.0,
        sun: Sun::new(315.0, 45.0),
    };
    let none = Raster::filled(ground.width, ground.height, 0.0);
    let channels = look.paint(grid, [&ground, &water, &none, &none], None);
    let pixels = Vec::from_iter(
        (0..grid.rect.area()).map(|at| [0, 1, 2].map(|channel| byte(channels[channel].values[at]))),
    );
    Ok(Card::new(
        png_of(&pixels, grid.rect.width, |pixel| pixel)?,
        [grid.rect.width, grid.rect.height].map(|side| side as f64),
        caption,
    ))
}
