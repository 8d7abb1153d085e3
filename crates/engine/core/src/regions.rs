//! Areas with attributes.

use crate::{Attribute, Grid, Path, Paths, Vertex};

/// East and north, in world metres.
pub type Point = [f64; 2];

/// A polygon, perhaps with holes.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub id: u64,
    /// The outline runs anticlockwise, and then each hole clockwise. No ring repeats its first point.
    pub rings: Vec<Vec<Point>>,
    pub attributes: Vec<(&'static str, Attribute)>,
}

/// A set of areas, such as the islands of a coast.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Regions(pub Vec<Region>);

/// The sides of a ring, the closing one included.
pub fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

impl Region {
    /// Whether its bounds meet those of `grid`.
    pub fn is_near(&self, grid: &Grid) -> bool {
        let [low, high] = grid.bounds_m();
        let outline = || self.rings.iter().take(1).flatten();
        (0..2).all(|axis| {
            outline().any(|at| at[axis] > low[axis]) && outline().any(|at| at[axis] < high[axis])
        })
    }
}

impl Regions {
    /// Each ring as a line that ends where it starts.
    pub fn outlines(&self) -> Paths {
        let rings =
            self.0.iter().flat_map(|region| region.rings.iter().map(move |ring| (region, ring)));
        let path = |(id, (region, ring)): (u64, (&Region, &Vec<Point>))| {
            let vertex = |&position_m| Vertex { position_m, height_m: 0.0, width_m: 0.0 };
            let vertices = ring.iter().chain(ring.first()).map(vertex).collect();
            Path { id, vertices, attributes: region.attributes.clone() }
        };
        Paths((0..).zip(rings).map(path).collect())
    }

    pub fn bytes(&self) -> usize {
        let ring = |ring: &Vec<Point>| size_of::<Region>() + size_of_val(&ring[..]);
        self.0.iter().flat_map(|region| &region.rings).map(ring).sum()
    }
}

/// The least and the greatest corner around some points.
pub fn bounds(points: impl Iterator<Item = Point>) -> [Point; 2] {
    let widen = |[low, high]: [Point; 2], at: Point| {
        [[low[0].min(at[0]), low[1].min(at[1])], [high[0].max(at[0]), high[1].max(at[1])]]
    };
    points.fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], widen)
}
