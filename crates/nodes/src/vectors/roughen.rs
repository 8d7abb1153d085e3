//! `roughen`: midpoint displacement of outlines (Fournier, Fussell and Carpenter 1982).

use crate::shared::Masked;
use landwright_core::{Path, Paths, Point, Regions, Result, Segment};
use landwright_field::Field;
use landwright_geometry::MAX_POINTS;
use landwright_geometry::line::length;
use landwright_geometry::roughen::Roughening;
use landwright_graph::{Areas, Build, Context, Lines, Seed, node};
use landwright_terrain::Topology;

/// The samples across the world at which the roughness is read.
const SAMPLES: usize = 512;

/// Roughening gives up to about this many points for each `detail` of a line's length.
const POINTS_A_DETAIL: f64 = 4.0;

node! {
    /// Makes outlines and lines ragged, by splitting each edge and moving its middle aside.
    ///
    /// Nothing comes to cross anything that it did not cross before. Old points stay, polygons that share
    /// an edge still do, and the world's edge stays straight.
    pub struct Roughen("roughen", Global("use `warp` on a field instead")) {
        /// Polygons to roughen.
        regions: Option<Areas>,
        /// Lines to roughen.
        paths: Option<Lines>,
        /// How far the middles move.
        roughness: Field = 0.6 => hard(0, 1),
        /// Longer edges are split. Left out, it is a thousandth of the world's width.
        detail: Option<f64> => unit("m") usual(5, 200) hard(0.05, 1e9),
        masked: Masked,
        /// Nodes with the same salt draw the same random numbers. Left out, it is the node's name.
        salt: Seed,
    }
    outputs {
        /// The polygons.
        regions: Areas,
        /// The lines, or if none were given, the polygons' rings.
        paths: Lines,
    }
    example r#"
        [nodes.cells]
        op = "automaton"
        chance = "0.7 - hypot(x - 4096, y - 4096) / 14000"
        cell_size = 256

        [nodes.blocks]
        op = "contours"
        input = "cells"
        level = 0.5

        [nodes.coast]
        op = "roughen"
        regions = "blocks"
        detail = 20

        [nodes.land]
        op = "rasterize"
        regions = "coast"

        [outputs]
        land = "land"
        coast = "coast"
    "#
}

impl Build for Roughen {
    type Output = (Areas, Lines);

    fn build(self, cx: &Context) -> Result<Self::Output> {
        if self.regions.is_none() && self.paths.is_none() {
            return Err(cx.invalid(
                "regions",
                "`roughen` has nothing to roughen",
                "give it `regions`, `paths` or both",
            ));
        }
        let [width_m, height_m] = cx.frame.extent_m;
        let grid = cx.lattice(
            Some((SAMPLES as f64 * (width_m / height_m).min(1.0)).ceil() as usize),
            &self.roughness,
        )?;
        let [roughness] = cx.engine.sample([&(self.roughness * self.masked.mask)], &grid)?;
        let regions = self.regions.map(|areas| areas(&grid, cx.engine)).transpose()?;
        let mut regions = Regions::clone(&regions.unwrap_or_default());
        let paths = self.paths.map(|lines| lines.near(&grid, 0.0, cx.engine)).transpose()?;

        let rings = regions
            .0
            .iter()
            .flat_map(|region| &region.rings)
            .map(|ring| [&ring[..], &ring[..1]].concat());
        let given = || paths.iter().flat_map(|paths| &paths.0);
        let lines: Vec<Vec<Point>> = rings
            .chain(
                given().map(|path| path.vertices.iter().map(|vertex| vertex.position_m).collect()),
            )
            .collect();
        let detail_m = self.detail.unwrap_or((width_m / 1000.0).max(0.05));
        let least_m = POINTS_A_DETAIL * lines.iter().map(|line| length(line)).sum::<f64>()
            / MAX_POINTS as f64;
        if detail_m < least_m {
            return Err(cx.invalid(
                "detail",
                format!("this could make more than {MAX_POINTS} points"),
                format!("set `detail` to {} m or more", least_m.ceil()),
            ));
        }
        let bounds_m =
            [[-cx.frame.margin_m; 2], cx.frame.extent_m.map(|side| side + cx.frame.margin_m)];
        let roughening = Roughening {
            roughness: &|point| roughness.values[grid.cell_at(point)],
            detail_m,
            bounds_m,
            seed: self.salt.0,
        };
        let mut lines = roughening.apply(&lines).into_iter();

        for (ring, stops) in
            regions.0.iter_mut().flat_map(|region| &mut region.rings).zip(&mut lines)
        {
            *ring = stops[..stops.len() - 1].iter().map(|&(point, _)| point).collect();
        }
        let roughened = given().zip(lines).map(|(path, stops)| {
            let vertex = |(position_m, along): (Point, f64)| {
                let index = (along as usize).min(path.vertices.len() - 2);
                let piece = Segment { from: path.vertices[index], to: path.vertices[index + 1] };
                landwright_core::Vertex { position_m, ..piece.at(along - index as f64) }
            };
            Path {
                id: path.id,
                vertices: stops.into_iter().map(vertex).collect(),
                attributes: path.attributes.clone(),
            }
        });
        let paths = if paths.is_some() { Paths(roughened.collect()) } else { regions.outlines() };
        Ok(super::shared(regions, paths, cx))
    }
}
