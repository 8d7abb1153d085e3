//! Nodes in which water flows over the whole world.

pub mod beds;
mod blend_regions;
pub mod drainage;
pub mod fill;
pub mod rivers;
pub mod stream_power;

use crate::shared::Guided;
use landwright_core::Raster;
use landwright_graph::{Context, Routed, params};
use landwright_terrain::Topology;
use landwright_terrain::flow::Routing;

params! {
    /// Where water ends, besides the edge.
    pub struct Outlets {
        /// Whether ground at or below 0 is sea, where it joins the edge or the world is endless.
        sea: bool = true,
    }
}

impl Outlets {
    /// A region of an endless world has no edge for the sea to join, so there all low ground is sea.
    pub fn sea(&self, lattice: &impl Topology, ground: &Raster, is_region: bool) -> Vec<bool> {
        if self.sea && !is_region {
            lattice.sea(ground)
        } else {
            ground.values.iter().map(|&z| self.sea && z <= 0.0).collect()
        }
    }
}

fn route<T: Topology>(
    cx: &Context,
    lattice: T,
    ground: &Raster,
    (outlets, guided): (&Outlets, &Guided),
    deepest_hollow_m: Option<f32>,
) -> Routed<T> {
    let is_sea = outlets.sea(&lattice, ground, false);
    let guides = guided
        .drawing
        .as_ref()
        .map(|_| guided.guides(&lattice, &mut ground.clone(), |_| is_sea.clone()));
    let steering = guides.as_ref().and_then(|guides| guides.steering());
    let routing = Routing {
        sea: is_sea.contains(&true).then_some(&is_sea),
        deepest_hollow_m,
        steering,
        ..Routing::default()
    };
    let channels = steering.map(|steering| steering.channels.clone()).unwrap_or_default();
    Routed { drainage: lattice.route(cx.engine.cpu, ground, &routing), lattice, is_sea, channels }
}
