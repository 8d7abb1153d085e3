//! Nodes in which water flows over the whole world.

mod beds;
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
        /// Whether ground at or below 0 that joins the edge is sea. If not, it is land like any other.
        sea: bool = true,
    }
}

impl Outlets {
    fn sea(&self, ground: &Raster) -> Vec<bool> {
        if self.sea { sea::find(ground) } else { vec![false; ground.values.len()] }
    }
}

fn route(
    cx: &Context,
    grid: Grid,
    ground: &Raster,
    outlets: &Outlets,
    deepest_hollow_m: Option<f32>,
) -> Flow {
    let is_sea = outlets.sea(ground);
    let routing = Routing {
        sea: is_sea.contains(&true).then_some(&is_sea),
        deepest_hollow_m,
        ..Routing::default()
    };
    Flow { grid, drainage: Drainage::route(cx.engine.cpu, ground, &routing), is_sea }
}
