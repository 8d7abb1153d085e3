//! What flow needs to know of a lattice, so that it is written once for rasters, meshes and spheres.
//!
//! The values of the last two lie in a raster of one row.

use crate::flow::{self, Drainage, Links, Network, Receivers, Routing, STEPS};
use crate::sea;
use landwright_core::{Cpu, Grid, Point, Raster, dot};
use landwright_geometry::line::distance;
use landwright_geometry::{Mesh, Sphere};
use std::f32::consts::SQRT_2;
use std::sync::Arc;

/// Numbered cells with neighbours.
pub trait Topology: Clone + Send + Sync + 'static {
    type Network: Network + Send + Sync + serde::Serialize + serde::de::DeserializeOwned;

    /// The mean of [`Self::weights`].
    const MEAN_WEIGHT: u32;

    /// How many spacings a line may stray from a cell's position, along each axis, and stay by it.
    const PLAY: f64;

    fn cells(&self) -> usize;

    /// The side of a square as large as the mean cell.
    fn spacing_m(&self) -> f64;

    /// Each with its distance, in spacings.
    fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, f32)>;

    fn is_edge(&self, cell: usize) -> bool;

    fn position_m(&self, cell: usize) -> Point;

    /// The cell that holds a point, or the nearest on the edge.
    fn cell_at(&self, point_m: Point) -> usize;

    /// A number under 2⁴⁰ that depends on the cell's place alone.
    fn id(&self, cell: usize) -> u64;

    /// Each cell's area as a whole number, so that sums are the same in any order.
    fn weights(&self) -> Vec<u32>;

    /// Routes water over raw heights: downhill, across flats, and out of each hollow by its lowest pass.
    fn route(&self, cpu: Cpu, heights: &Raster, routing: &Routing) -> Drainage<Self::Network>;

    /// The lowest surface, at or above `heights`, from which water reaches the edge without climbing.
    fn filled(&self, cpu: Cpu, heights: &Raster) -> Raster;

    /// Marks the ground at or below 0 that joins the edge of the data.
    fn sea(&self, heights: &Raster) -> Vec<bool>;

    /// The way east and north from a point to each cell near it.
    fn ways_m(&self, from: Point) -> impl Fn(usize) -> Point {
        move |cell| {
            let to = self.position_m(cell);
            [to[0] - from[0], to[1] - from[1]]
        }
    }

    /// On a map whose ends meet, the copy of a point that lies nearest to another.
    fn beside(&self, point_m: Point, _other_m: Point) -> Point {
        point_m
    }

    /// The area of a weight of 1.
    fn unit_m2(&self) -> f64 {
        self.spacing_m() * self.spacing_m() / f64::from(Self::MEAN_WEIGHT)
    }

    /// The area that drains through each cell.
    fn drained_m2(&self, drainage: &Drainage<Self::Network>) -> Vec<f32> {
        let unit_m2 = self.unit_m2() as f32;
        drainage
            .accumulate(self.weights())
            .into_iter()
            .map(|sum| sum as i32 as f32 * unit_m2)
            .collect()
    }

    /// Whether water leaves the data at this cell.
    fn is_outlet(&self, z: &[f32], cell: usize) -> bool {
        self.is_edge(cell)
            || z[cell].is_nan()
            || self.neighbours(cell).any(|(other, _)| z[other].is_nan())
    }
}

/// A cell's column and row on its lattice.
fn place(grid: &Grid, cell: usize) -> [i64; 2] {
    [grid.rect.x + (cell % grid.rect.width) as i64, grid.rect.y + (cell / grid.rect.width) as i64]
}

impl Topology for Grid {
    type Network = Receivers;
    const MEAN_WEIGHT: u32 = 1;
    const PLAY: f64 = 0.45;

    fn cells(&self) -> usize {
        self.rect.area()
    }

    fn spacing_m(&self) -> f64 {
        self.lattice.spacing_m
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, f32)> {
        let (width, height) = (self.rect.width, self.rect.height);
        let (x, y) = (cell % width, cell / width);
        STEPS.iter().filter_map(move |&(east, south)| {
            let (x, y) = (x.wrapping_add_signed(east), y.wrapping_add_signed(south));
            (x < width && y < height)
                .then(|| (y * width + x, if east * south == 0 { 1.0 } else { SQRT_2 }))
        })
    }

    fn is_edge(&self, cell: usize) -> bool {
        let width = self.rect.width;
        cell < width || cell + width >= self.cells() || [0, width - 1].contains(&(cell % width))
    }

    fn position_m(&self, cell: usize) -> Point {
        self.lattice.position(place(self, cell).map(|at| at as f64))
    }

    fn cell_at(&self, point_m: Point) -> usize {
        let ([x, y], rect) = (self.lattice.index(point_m), self.rect);
        let within = |at: f64, first: i64, count: usize| {
            // Halves round away from 0.
            let nearest = (at + 0.5f64.next_down().copysign(at)) as i64;
            nearest.saturating_sub(first).clamp(0, count as i64 - 1) as usize
        };
        within(y, rect.y, rect.height) * rect.width + within(x, rect.x, rect.width)
    }

    fn id(&self, cell: usize) -> u64 {
        place(self, cell).iter().fold(0, |id, &at| id << 20 | (at as u64 & 0xf_ffff))
    }

    fn weights(&self) -> Vec<u32> {
        vec![1; self.cells()]
    }

    fn route(&self, cpu: Cpu, heights: &Raster, routing: &Routing) -> Drainage {
        Drainage::route(
            cpu,
            &routing.steered(self, heights),
            &Routing { corner: [self.rect.x, self.rect.y], ..*routing },
        )
    }

    fn filled(&self, cpu: Cpu, heights: &Raster) -> Raster {
        flow::filled_raster(cpu, heights)
    }

    fn sea(&self, heights: &Raster) -> Vec<bool> {
        sea::find(heights)
    }
}

impl Topology for Arc<Mesh> {
    type Network = Links;
    const MEAN_WEIGHT: u32 = 256;
    const PLAY: f64 = 0.2;

    fn cells(&self) -> usize {
        Mesh::cells(self)
    }

    fn spacing_m(&self) -> f64 {
        Mesh::spacing_m(self)
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, f32)> {
        let (site, per_metre) = (self.site(cell), 1.0 / Mesh::spacing_m(self));
        Mesh::neighbours(self, cell)
            .map(move |other| (other, (distance(site, self.site(other)) * per_metre) as f32))
    }

    fn is_edge(&self, cell: usize) -> bool {
        Mesh::is_edge(self, cell)
    }

    fn position_m(&self, cell: usize) -> Point {
        self.site(cell)
    }

    fn cell_at(&self, point_m: Point) -> usize {
        Mesh::cell_at(self, point_m)
    }

    fn id(&self, cell: usize) -> u64 {
        cell as u64
    }

    fn weights(&self) -> Vec<u32> {
        let per_m2 = (1.0 / self.unit_m2()) as f32;
        self.areas_m2().iter().map(|area| ((area * per_m2 + 0.5) as u32).max(1)).collect()
    }

    fn route(&self, _: Cpu, heights: &Raster, routing: &Routing) -> Drainage<Links> {
        flow::route_any(self, &routing.steered(self, heights).values, routing)
    }

    fn filled(&self, _: Cpu, heights: &Raster) -> Raster {
        Raster::new(heights.width, 1, flow::filled_any(self, &heights.values))
    }

    fn sea(&self, heights: &Raster) -> Vec<bool> {
        let (z, mut is_sea) = (&heights.values, vec![false; self.cells()]);
        let mut pending: Vec<usize> =
            (0..z.len()).filter(|&cell| z[cell] <= 0.0 && self.is_outlet(z, cell)).collect();
        while let Some(cell) = pending.pop() {
            if z[cell] <= 0.0 && !std::mem::replace(&mut is_sea[cell], true) {
                pending.extend(Mesh::neighbours(self, cell));
            }
        }
        is_sea
    }
}

/// It has no edge, so all its low ground is sea. Without a sea, water ends at its lowest point.
impl Topology for Arc<Sphere> {
    type Network = Links;
    const MEAN_WEIGHT: u32 = 64;
    const PLAY: f64 = 0.4;

    fn cells(&self) -> usize {
        Sphere::cells(self)
    }

    fn spacing_m(&self) -> f64 {
        Sphere::spacing_m(self)
    }

    fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, f32)> {
        Sphere::neighbours(self, cell)
    }

    fn is_edge(&self, _: usize) -> bool {
        false
    }

    fn position_m(&self, cell: usize) -> Point {
        Sphere::position_m(self, cell)
    }

    fn cell_at(&self, point_m: Point) -> usize {
        Sphere::cell_at(self, self.planet.direction(point_m))
    }

    fn id(&self, cell: usize) -> u64 {
        cell as u64
    }

    fn weights(&self) -> Vec<u32> {
        let weight = |cell| (self.area(cell) * f64::from(Self::MEAN_WEIGHT) + 0.5) as u32;
        // The faces are alike.
        (0..self.side() * self.side()).map(weight).collect::<Vec<_>>().repeat(6)
    }

    fn route(&self, _: Cpu, heights: &Raster, routing: &Routing) -> Drainage<Links> {
        flow::route_any(self, &routing.steered(self, heights).values, routing)
    }

    fn filled(&self, _: Cpu, heights: &Raster) -> Raster {
        Raster::new(heights.width, 1, flow::filled_any(self, &heights.values))
    }

    fn sea(&self, heights: &Raster) -> Vec<bool> {
        heights.values.iter().map(|&z| z <= 0.0).collect()
    }

    fn ways_m(&self, from: Point) -> impl Fn(usize) -> Point {
        let [east, north, _] = self.planet.axes_at(from);
        move |cell| {
            let to = self.centre(cell);
            [east, north].map(|axis| dot(axis, to) * self.planet.radius_m)
        }
    }

    fn beside(&self, [x, y]: Point, other_m: Point) -> Point {
        let width_m = self.planet.extent_m()[0];
        [x - width_m * ((x - other_m[0]) / width_m).round(), y]
    }
}
