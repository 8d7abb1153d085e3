//! Nodes that make and use polygons, lines and meshes.

pub mod contours;
pub mod draw;
pub mod rasterize;
pub mod roughen;
pub mod voronoi;

use landwright_core::{Paths, Regions};
use landwright_graph::{Areas, Context, Lines};
use std::sync::Arc;

fn shared(regions: Regions, paths: Paths, cx: &Context) -> (Areas, Lines) {
    cx.holds(regions.bytes() + paths.bytes());
    let regions = Arc::new(regions);
    (Arc::new(move |_, _| Ok(regions.clone())), Arc::new(Arc::new(paths)))
}
