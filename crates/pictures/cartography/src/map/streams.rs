//! The streams of a regional sheet, which are too small for the world's own rivers.

use super::page::Page;
use landwright_core::Point;
use landwright_geometry::line::{length, rounded};
use landwright_society::SurfaceKind;
use landwright_terrain::Topology;
use landwright_terrain::flow::Routing;

/// A stream starts where it drains this many square units of the page.
const CATCHMENT: f64 = 900.0;

/// A shorter one is a stub.
const SHORTEST: f64 = 16.0;

/// No stream is drawn in these biomes.
const ARID: [&str; 4] = ["desert", "cold_desert", "salt_pan", "ice"];

/// Each runs down the sheet's own ground, to a river, a lake, the sea or another.
pub fn trace(page: &Page) -> Vec<Vec<Point>> {
    let (samples, width) = (&page.terrain.samples, page.top_m.width);
    let mut is_wet = Vec::from_iter(
        samples
            .water_m
            .values
            .iter()
            .zip(&page.surfaces)
            .map(|(&depth_m, &surface)| depth_m > 0.0 || surface != SurfaceKind::Land),
    );
    let routing = Routing {
        sea: is_wet.contains(&true).then_some(&is_wet),
        jitter: 0.5,
        ..Routing::default()
    };
    let drainage = samples.grid.route(page.terrain.cpu, &page.top_m, &routing);
    let (drained, least) = (
        drainage.accumulate(vec![1u32; is_wet.len()]),
        CATCHMENT / (page.sample_width() * page.sample_width()),
    );
    let point = |cell: usize| {
        [cell % width, cell / width].map(|at| (at as f64 + 0.5) * page.sample_width())
    };
    let mut is_fed = vec![false; is_wet.len()];
    let links =
        Vec::from_iter(drainage.links().filter(|&(cell, _)| f64::from(drained[cell]) >= least));
    links.iter().for_each(|&(_, receiver)| is_fed[receiver] = true);
    let mut streams = Vec::new();
    for &(spring, _) in
        links.iter().filter(|&&(cell, _)| !is_fed[cell] && !ARID.contains(&page.biome(point(cell))))
    {
        let dry = Vec::from_iter(drainage.way(spring).take_while(|&cell| !is_wet[cell]));
        let line = Vec::from_iter(drainage.way(spring).take(dry.len() + 1).map(point));
        if length(&line) > SHORTEST {
            dry.into_iter().for_each(|cell| is_wet[cell] = true);
            streams.push(landwright_geometry::line::simplified(
                &rounded(&crate::lines::averaged(&line, 2), false),
                0.15,
            ));
        }
    }
    streams
}
