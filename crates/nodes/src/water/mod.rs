//! Nodes in which water flows over the whole world.

pub mod beds;
pub mod blend_regions;
pub mod delta;
pub mod drainage;
mod estuaries;
pub mod fill;
pub mod lakes;
pub mod meander;
pub mod outlines;
pub mod river_from;
pub mod rivers;
pub mod stream_power;

use crate::shared::Guided;
use landwright_core::{Raster, Result};
use landwright_field::Field;
use landwright_graph::{Context, Routed, params};
use landwright_terrain::Topology;
use landwright_terrain::flow::Routing;
use landwright_terrain::lakes::Budget;
use std::sync::Arc;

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

pub fn route<T: Topology>(
    cx: &Context,
    lattice: T,
    ground: &Raster,
    (outlets, guided): (&Outlets, &Guided),
    deepest_hollow_m: Option<f32>,
) -> Result<Routed<T>> {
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
    Ok(Routed {
        drainage: cx.shared(|| Ok(lattice.route(cx.engine.cpu, ground, &routing)))?,
        lattice,
        is_sea,
        channels,
        water: None,
        shores: None,
    })
}

/// The share of the rain that reaches rivers, where nothing is known of evaporation.
const USUAL_RUNOFF: f32 = 0.6;

params! {
    /// What takes water away.
    pub struct Losses {
        /// From open water. With `rain`, it sets what dry land gives to rivers. Left out, 40% of the rain
        /// evaporates everywhere, and every lake spills.
        evaporation: Option<Field> => unit("mm/yr") usual(300, 2500) hard(0, 20_000),
        /// The depth of water that sinks through a river's bed, where evaporation far exceeds the rain. With it
        /// a river may dry up on its way.
        seepage: f32 = 0 => unit("m/yr") usual(0, 500) hard(0, 1e5),
    }
}

impl Losses {
    /// The runoff, the rain and the evaporation.
    pub fn fields(&self, rain: &Field) -> [Field; 3] {
        match &self.evaporation {
            Some(evaporation) => {
                [crate::climate::runoff(rain, evaporation), rain.clone(), evaporation.clone()]
            }
            None => [rain * USUAL_RUNOFF, rain.clone(), rain * (1.0 - USUAL_RUNOFF)],
        }
    }
}

/// From the samples of [`Losses::fields`].
pub fn budget(samples: &[Arc<Raster>], seepage_m: f32, has_lakes: bool) -> Budget<'_> {
    let [runoff_mm, rain_mm, evaporation_mm] = [0, 1, 2].map(|index| &samples[index].values[..]);
    Budget { runoff_mm, rain_mm, evaporation_mm, seepage_m, has_lakes }
}
