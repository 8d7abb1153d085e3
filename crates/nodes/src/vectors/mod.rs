//! Nodes that make and use polygons, lines and meshes.

pub mod contours;
pub mod draw;
pub mod rasterize;
pub mod roughen;
pub mod sculpt;
pub mod voronoi;

use crate::prelude::*;
use landwright_core::Regions;

fn shared(regions: Regions, paths: Paths, cx: &Context) -> (Areas, Lines) {
    cx.holds(regions.bytes() + paths.bytes());
    (fixed_areas(regions), fixed_lines(paths))
}
