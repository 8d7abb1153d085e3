//! Nodes in which water flows over the whole world.

pub mod beds;
mod blend_regions;
pub mod drainage;
pub mod fill;
pub mod rivers;
pub mod stream_power;

use landwright_core::{Grid, Raster};
use landwright_graph::{Context, Flow, params};
use landwright_terrain::flow::{Drainage, Routing};
use landwright_terrain::sea;

params! {
    /// Where water ends, besides the edge.
    pub struct Outlets {
        /// Whether ground at or below 0 is sea, where it joins the edge or the world is endless.
        sea: bool = true,
    }
}

impl Outlets {
    /// A region of an endless world has no edge for the sea to join, so there all low ground is sea.
    pub fn sea(&self, ground: &Raster, is_region: bool) -> Vec<bool> {
        if self.sea && !is_region {
            sea::find(ground)
        } else {
            ground.values.iter().map(|&z| self.sea && z <= 0.0).collect()
        }
    }
}

fn route(
    cx: &Context,
    grid: Grid,
    ground: &Raster,
    outlets: &Outlets,
    deepest_hollow_m: Option<f32>,
) -> Flow {
    let is_sea = outlets.sea(ground, false);
    let routing = Routing {
        sea: is_sea.contains(&true).then_some(&is_sea),
        deepest_hollow_m,
        ..Routing::default()
    };
    Flow { grid, drainage: Drainage::route(cx.engine.cpu, ground, &routing), is_sea }
}
