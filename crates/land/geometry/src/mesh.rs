//! A Voronoi mesh over a rectangle, held as each site's Delaunay neighbours in order around it.

use crate::line::{area_and_centroid, between, squared_distance, turn};
use crate::on_millimetres;
use delaunator::{EMPTY, next_halfedge, triangulate};
use landwright_core::{Point, Region, Regions, edges};
use rayon::prelude::*;

/// Sites far outside, which close the cells of the rim. They come after all others.
const GHOSTS: usize = 4;

/// A position this many spacings from a site is that site, since fields are read at `f32` offsets.
const SNAP: f64 = 1e-4;

/// Cells that tile the rectangle from the origin to an extent.
pub struct Mesh {
    extent_m: [f64; 2],
    sites: Vec<Point>,
    /// Where each cell's neighbours start in `around`.
    starts: Vec<u32>,
    /// Anticlockwise, with ghosts.
    around: Vec<u32>,
    areas_m2: Vec<f32>,
    /// For each square of two spacings, row by row from the south, a cell in or near it.
    guesses: Vec<u32>,
}

impl Mesh {
    /// `sites` must include the corners, as those of [`scatter`](crate::voronoi::scatter) do.
    pub fn new(extent_m: [f64; 2], mut sites: Vec<Point>) -> Self {
        let (cells, far_m) = (sites.len(), 2.0 * (extent_m[0] + extent_m[1]));
        sites.extend(
            [[-1.0, -1.0], [2.0, -1.0], [2.0, 2.0], [-1.0, 2.0]]
                .map(|at: Point| at.map(|at| at * far_m)),
        );
        let (starts, around) = neighbours(&sites);
        let mut mesh =
            Self { extent_m, sites, starts, around, areas_m2: Vec::new(), guesses: Vec::new() };
        let area = |outline: &mut Vec<Point>, cell: usize| {
            mesh.outline(cell, outline);
            if outline.is_empty() { 0.0 } else { area_and_centroid(outline).0 as f32 }
        };
        mesh.areas_m2 = (0..cells).into_par_iter().map_init(Vec::new, area).collect();
        let mut guesses = vec![u32::MAX; mesh.square_of(extent_m) + 1];
        for cell in (0..cells).filter(|&cell| !mesh.ring(cell).is_empty()) {
            guesses[mesh.square_of(mesh.sites[cell])] = cell as u32;
        }
        for square in 1..guesses.len() {
            if guesses[square] == u32::MAX {
                guesses[square] = guesses[square - 1];
            }
        }
        Self { guesses, ..mesh }
    }

    pub(crate) fn spacing_of(extent_m: [f64; 2], cells: usize) -> f64 {
        (extent_m[0] * extent_m[1] / cells as f64).sqrt()
    }

    pub(crate) fn columns_of(extent_m: [f64; 2], cells: usize) -> usize {
        (extent_m[0] / Self::spacing_of(extent_m, cells)).round().max(1.0) as usize
    }

    pub fn cells(&self) -> usize {
        self.sites.len() - GHOSTS
    }

    pub fn extent_m(&self) -> [f64; 2] {
        self.extent_m
    }

    /// The side of a square as large as the mean cell.
    pub fn spacing_m(&self) -> f64 {
        Self::spacing_of(self.extent_m, self.cells())
    }

    /// Cells are numbered roughly as those of a raster with this many columns.
    pub fn columns(&self) -> usize {
        Self::columns_of(self.extent_m, self.cells())
    }

    pub fn site(&self, cell: usize) -> Point {
        self.sites[cell]
    }

    pub fn areas_m2(&self) -> &[f32] {
        &self.areas_m2
    }

    pub fn is_edge(&self, cell: usize) -> bool {
        (0..2).any(|axis| [0.0, self.extent_m[axis]].contains(&self.sites[cell][axis]))
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.ring(cell).iter().map(|&other| other as usize).filter(|&other| other < self.cells())
    }

    pub fn bytes(&self) -> usize {
        24 * self.sites.len() + 4 * (self.around.len() + self.guesses.len())
    }

    fn ring(&self, cell: usize) -> &[u32] {
        &self.around[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    fn square_of(&self, point: Point) -> usize {
        let per_metre = 0.5 / self.spacing_m();
        let index = |metres: f64| (metres * per_metre) as usize;
        index(point[1]) * (index(self.extent_m[0]) + 1) + index(point[0])
    }

    fn within(&self, point: Point) -> Point {
        [0, 1].map(|axis| point[axis].clamp(0.0, self.extent_m[axis]))
    }

    /// Replaces `corners` with those of a cell, anticlockwise. Neighbours share theirs exactly.
    pub fn outline(&self, cell: usize, corners: &mut Vec<Point>) {
        let ring = self.ring(cell);
        corners.clear();
        corners.extend(ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| {
            let (low, high) = (a.min(b).min(cell as u32), a.max(b).max(cell as u32));
            circumcentre(
                [low, a ^ b ^ cell as u32 ^ low ^ high, high].map(|site| self.sites[site as usize]),
            )
        }));
        for axis in (0..2).filter(|_| self.is_edge(cell)) {
            *corners = clipped(&clipped(corners, axis, 0.0, 1.0), axis, self.extent_m[axis], -1.0);
        }
    }

    /// Every cell as a polygon, with its number as its id.
    pub fn polygons(&self) -> Regions {
        let polygon = |cell: usize| {
            let mut ring = Vec::new();
            self.outline(cell, &mut ring);
            ring.iter_mut().for_each(|corner| *corner = on_millimetres(*corner));
            let ring: Vec<Point> = edges(&ring).filter(|[a, b]| a != b).map(|[a, _]| a).collect();
            (ring.len() > 2).then(|| Region {
                id: cell as u64,
                rings: vec![ring],
                attributes: Vec::new(),
            })
        };
        Regions((0..self.cells()).into_par_iter().filter_map(polygon).collect())
    }

    /// The cell that holds a point, or the nearest on the edge.
    pub fn cell_at(&self, point: Point) -> usize {
        let point = self.within(point);
        let away = |cell: usize| (squared_distance(self.sites[cell], point), cell);
        let mut best = away(self.guesses[self.square_of(point)] as usize);
        loop {
            let next =
                self.neighbours(best.1).map(away).fold(best, |a, b| if b.0 < a.0 { b } else { a });
            if next.1 == best.1 {
                return best.1;
            }
            best = next;
        }
    }

    /// One value a cell, interpolated over the triangles between the sites.
    pub fn interpolate(&self, values: &[f32], point: Point) -> f32 {
        let (point, cell) = (self.within(point), self.cell_at(point));
        let snap_m = SNAP * self.spacing_m();
        if squared_distance(self.sites[cell], point) < snap_m * snap_m {
            return values[cell];
        }
        let Some((corners, weights)) = self.triangle_at(cell, point) else { return values[cell] };
        let [a, b, c] = corners.map(|corner| f64::from(values[corner]));
        let value = a + ((b - a) * weights[1] + (c - a) * weights[2]) / weights.iter().sum::<f64>();
        if value.is_nan() { values[cell] } else { value as f32 }
    }

    /// Walks from a cell across whichever side faces the point. Gives corners and their weights.
    fn triangle_at(&self, cell: usize, point: Point) -> Option<([usize; 3], [f64; 3])> {
        let left_of = |from: usize, to: usize| {
            let ring = self.ring(from);
            let third = ring
                [(ring.iter().position(|&other| other as usize == to)? + 1) % ring.len()]
                as usize;
            (third < self.cells()).then_some([from, to, third])
        };
        let mut corners = self.neighbours(cell).find_map(|other| left_of(cell, other))?;
        loop {
            let side = |corner: usize| [corners[(corner + 1) % 3], corners[(corner + 2) % 3]];
            let weights =
                [0, 1, 2].map(side).map(|[a, b]| turn(self.sites[a], self.sites[b], point));
            let Some([a, b]) = weights.iter().position(|&weight| weight < 0.0).map(side) else {
                return Some((corners, weights));
            };
            corners = left_of(b, a)?;
        }
    }
}

/// The fields `starts` and `around` of a mesh.
fn neighbours(sites: &[Point]) -> (Vec<u32>, Vec<u32>) {
    let points: Vec<_> = sites.iter().map(|&[x, y]| delaunator::Point { x, y }).collect();
    let delaunay = triangulate(&points);
    let (cells, corners) = (sites.len() - GHOSTS, &delaunay.triangles);
    let mut starts = vec![0u32; sites.len() + 1];
    corners.iter().for_each(|&site| starts[site + 1] += 1);
    (0..sites.len()).for_each(|site| starts[site + 1] += starts[site]);
    // Each ring is walked when one of its edges is first met, while its triangles are in cache.
    let (mut around, mut is_done) = (vec![0u32; starts[cells] as usize], vec![false; cells]);
    for (first, &site) in corners.iter().enumerate().filter(|(_, site)| **site < cells) {
        if !std::mem::replace(&mut is_done[site], true) {
            let mut edge = first;
            for neighbour in &mut around[starts[site] as usize..starts[site + 1] as usize] {
                *neighbour = corners[next_halfedge(edge)] as u32;
                debug_assert_ne!(delaunay.halfedges[edge], EMPTY, "only ghosts lie on the hull");
                edge = next_halfedge(delaunay.halfedges[edge]);
            }
        }
    }
    (starts, around)
}

fn circumcentre([a, b, c]: [Point; 3]) -> Point {
    let [b, c] = [b, c].map(|at| [at[0] - a[0], at[1] - a[1]]);
    let [bb, cc] = [b, c].map(|at| squared_distance(at, [0.0; 2]));
    let scale = 0.5 / (b[0] * c[1] - b[1] * c[0]);
    [a[0] + (c[1] * bb - b[1] * cc) * scale, a[1] + (b[0] * cc - c[0] * bb) * scale]
}

/// The part of a convex ring on the side of `limit` that `sign` gives (Sutherland and Hodgman 1974).
fn clipped(ring: &[Point], axis: usize, limit: f64, sign: f64) -> Vec<Point> {
    let (mut kept, is_in) = (Vec::new(), |at: Point| (at[axis] - limit) * sign >= 0.0);
    for [from, to] in edges(ring) {
        kept.extend(is_in(from).then_some(from));
        if is_in(from) != is_in(to) {
            let (inner, outer) = if is_in(from) { (from, to) } else { (to, from) };
            let mut cut =
                between(inner, outer, (limit - inner[axis]) / (outer[axis] - inner[axis]));
            cut[axis] = limit;
            kept.push(cut);
        }
    }
    kept
}
