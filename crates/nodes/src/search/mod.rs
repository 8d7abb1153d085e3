//! Nodes that make land to order.

pub mod evolve_terrain;
pub mod rts_map;
pub mod terrain_agents;

use crate::pictures::png_of;
use landwright_core::maths::byte;
use landwright_core::{Grid, Raster, Result};
use landwright_field::{Engine, Field, Key};
use landwright_graph::Context;
use landwright_paper::contact::Card;
use landwright_render::{Relief, Sun};
use landwright_search::resume::Run;

/// For an endless world.
const BOUNDED: &str = "use noise, such as `simplex`, or remove `endless`";

/// `settings` are all that the search depends on, besides the world's frame.
fn run<'a>(cx: &'a Context, name: &'a str, settings: String, generations: usize) -> Run<'a> {
    let key = Key::default().with(format!("{settings} {:?}", cx.frame));
    Run { engine: cx.engine, name, key, generations }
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
        png_of(&pixels, grid.rect.width)?,
        [grid.rect.width, grid.rect.height].map(|side| side as f64),
        caption,
    ))
}
