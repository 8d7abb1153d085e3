//! A volume's caves and arches as points, lines and a mask.

use crate::Volume;
use crate::arches::Arch;
use crate::caves::{Cave, Knot};
use glam::Vec3;
use landwright_core::{Attribute, Marker, Path, Paths, Raster, Vertex};
use landwright_field::{Field, Resampling};
use landwright_graph::Context;
use std::sync::Arc;

/// A passage's id is its cave's times this, plus its own number.
const WAYS: u64 = 100_000;

impl Volume {
    fn marker(&self, id: u64, place: Vec3, attribute: (&'static str, Attribute)) -> Marker {
        let [x, y, z] = self.position_m(place);
        Marker { id, position_m: [x, y], height_m: z as f32, attributes: vec![attribute] }
    }

    pub fn arch_markers(&self) -> Arc<[Marker]> {
        let mark = |(id, arch): (u64, &Arch)| {
            self.marker(id, arch.at, ("span_m", Attribute::Number(arch.span * self.cell_m())))
        };
        (1..).zip(&self.arches).map(mark).collect()
    }

    pub fn mouths(&self) -> Arc<[Marker]> {
        let kind =
            |cave: &Cave| Attribute::Text(if cave.is_flooded { "sea" } else { "hillside" }.into());
        (1..)
            .zip(&self.caves)
            .map(|(id, cave)| self.marker(id, cave.ways[0][0].at, ("kind", kind(cave))))
            .collect()
    }

    pub fn passages(&self) -> Paths {
        let vertex = |knot: &Knot| {
            let [x, y, z] = self.position_m(knot.at);
            Vertex {
                position_m: [x, y],
                height_m: z as f32,
                width_m: 2.0 * knot.half_width * self.cell_m(),
            }
        };
        let ways = (1..).zip(&self.caves).flat_map(|(id, cave)| {
            (1..).zip(&cave.ways).map(move |(number, way)| (id, number, way))
        });
        Paths(
            ways.map(|(id, number, way)| Path {
                id: id * WAYS + number,
                vertices: way.iter().map(vertex).collect(),
                attributes: vec![("cave", Attribute::Integer(id as i64))],
            })
            .collect(),
        )
    }

    /// [`Self::holes`] anywhere.
    pub fn hole_field(&self, cx: &Context) -> Field {
        // A layer's rim repeats beyond it, so that must be clear.
        let (holes, grid) = (self.holes(), self.grid.padded(1));
        let rimmed = Raster::from_fn(grid.rect.width, grid.rect.height, |x, y| {
            let is_rim = x == 0 || y == 0 || x > holes.width || y > holes.height;
            if is_rim { 0.0 } else { holes.at(x - 1, y - 1) }
        });
        cx.layer(grid, rimmed, Resampling::Peaks)
    }
}
