//! The triangles of water, cut off at the terrain's edges.

use landwright_core::{Point, Vertex};
use landwright_formats::model::Part;
use landwright_formats::model::axes::Axes;
use landwright_geometry::line::{distance, turn};
use std::collections::HashMap;

/// A river's ribbon is this much wider than the river, so that its edges lie within the banks.
const TUCK: f64 = 1.25;

/// The fall of a lake's hem for each metre, which keeps it from flickering where it overlaps.
const HEM_SLOPE: f64 = 0.002;

/// The width that a texture on still water spans.
const TEXTURE_M: f64 = 100.0;

/// East, north and up in metres, and then u and v.
type Corner = [f64; 5];

pub struct WaterMesh {
    pub part: Part,
    axes: Axes,
    bounds_m: [Point; 2],
    numbers: HashMap<[u32; 5], u32>,
}

/// The unit vector to the right of the way between two points.
fn right(from: Point, to: Point) -> Point {
    let length = distance(from, to).max(1e-9);
    [(to[1] - from[1]) / length, (from[0] - to[0]) / length]
}

impl WaterMesh {
    pub fn new(axes: Axes, bounds_m: [Point; 2]) -> Self {
        Self { part: Part::default(), axes, bounds_m, numbers: HashMap::new() }
    }

    fn still(&self, [x, y]: Point, level_m: f64) -> Corner {
        let [[west, _], [_, north]] = self.bounds_m;
        [x, y, level_m, (x - west) / TEXTURE_M, (north - y) / TEXTURE_M]
    }

    /// At sea level.
    pub fn add_rectangle(&mut self, [[west, south], [east, north]]: [Point; 2]) {
        self.add(
            &[[west, south], [east, south], [east, north], [west, north]]
                .map(|at| self.still(at, 0.0)),
        );
    }

    /// A hem of `hem_m` runs on under the shore, which other samples than the outline's have shaped.
    pub fn add_lake(&mut self, rings: &[Vec<Point>], level_m: f64, hem_m: f64) {
        let (points, mut corners) = (rings.concat(), Vec::<u32>::new());
        let ends = rings[..rings.len() - 1].iter().scan(0, |end, ring| {
            *end += ring.len() as u32;
            Some(*end)
        });
        earcut::Earcut::new().earcut(
            points.iter().copied(),
            &ends.collect::<Vec<_>>(),
            &mut corners,
        );
        for triangle in corners.as_chunks::<3>().0 {
            self.add(&triangle.map(|corner| self.still(points[corner as usize], level_m)));
        }
        for ring in rings {
            let at = |index: usize| ring[index % ring.len()];
            let hem = |index: usize| {
                let out = right(at(index + ring.len() - 1), at(index + 1));
                let edge = [0, 1].map(|axis| at(index)[axis] + out[axis] * hem_m);
                [self.still(at(index), level_m), self.still(edge, level_m - HEM_SLOPE * hem_m)]
            };
            self.add_strip(&(0..=ring.len()).map(hem).collect::<Vec<_>>());
        }
    }

    /// Its u runs across from the left bank, and its v downstream, in widths.
    pub fn add_river(&mut self, vertices: &[Vertex]) {
        let mut along = 0.0;
        let banks = |(index, vertex): (usize, &Vertex)| {
            let [before, after] = [index.max(1) - 1, (index + 1).min(vertices.len() - 1)]
                .map(|index| vertices[index].position_m);
            let ([x, y], [east, north]) = (vertex.position_m, right(before, after));
            let width_m = TUCK * f64::from(vertex.width_m);
            along += distance(before, vertex.position_m) / width_m.max(1e-3);
            [0.0, 1.0].map(|u| {
                [
                    x + east * (u - 0.5) * width_m,
                    y + north * (u - 0.5) * width_m,
                    vertex.height_m.into(),
                    u,
                    along,
                ]
            })
        };
        self.add_strip(&vertices.iter().enumerate().map(banks).collect::<Vec<_>>());
    }

    fn add_strip(&mut self, rungs: &[[Corner; 2]]) {
        for pair in rungs.windows(2) {
            self.add(&[pair[0][0], pair[0][1], pair[1][1]]);
            self.add(&[pair[0][0], pair[1][1], pair[1][0]]);
        }
    }

    /// Adds the part of a convex polygon within the bounds, facing up (Sutherland and Hodgman 1974).
    fn add(&mut self, polygon: &[Corner]) {
        let mut polygon = polygon.to_vec();
        for (axis, end, sign) in [(0, 0, 1.0), (1, 0, 1.0), (0, 1, -1.0), (1, 1, -1.0)] {
            let inside_m = |corner: &Corner| sign * (corner[axis] - self.bounds_m[end][axis]);
            let cut = |(from, to): (&Corner, &Corner)| {
                let share = inside_m(from) / (inside_m(from) - inside_m(to));
                let crossing =
                    || std::array::from_fn(|part| from[part] + share * (to[part] - from[part]));
                (inside_m(from) >= 0.0)
                    .then_some(*from)
                    .into_iter()
                    .chain((inside_m(from) * inside_m(to) < 0.0).then(crossing))
            };
            polygon = polygon.iter().zip(polygon.iter().cycle().skip(1)).flat_map(cut).collect();
        }
        for pair in polygon.get(1..).unwrap_or_default().windows(2) {
            let [a, b, c] = [polygon[0], pair[0], pair[1]];
            let is_up = turn([a[0], a[1]], [b[0], b[1]], [c[0], c[1]]) > 0.0;
            let [a, b, c] =
                if is_up { [a, b, c] } else { [a, c, b] }.map(|corner| self.number(corner));
            self.part.triangles.extend((a != b && b != c && c != a).then_some([a, b, c]));
        }
    }

    fn number(&mut self, [east, north, up, u, v]: Corner) -> u32 {
        let [x, y, z] = self.axes.point([east, north, up]);
        let numbers @ [x, y, z, u, v] = [x, y, z, u, v].map(|number| number as f32);
        *self.numbers.entry(numbers.map(f32::to_bits)).or_insert_with(|| {
            self.part.positions.push([x, y, z]);
            self.part.normals.push(self.axes.direction([0.0, 0.0, 1.0]).map(|part| part as f32));
            self.part.uvs.push([u, v]);
            self.part.positions.len() as u32 - 1
        })
    }
}
