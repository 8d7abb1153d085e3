//! A lattice on a sphere, with no seam and no pole: the six faces of a cube, blown up.

mod values;

pub use values::SphereValues;

use landwright_core::maths::min;
use landwright_core::{Direction, Planet, Point, dot};
use rayon::prelude::*;

/// (4/π)², with which cells span nearly equal angles and need no arc tangent.
const BULGE: f64 = 1.621;

const NO_CELL: u32 = u32::MAX;

/// Six faces of `side` rows of `side` cells. Faces 2n and 2n + 1 lie at the ends of axis n.
pub struct Sphere {
    pub planet: Planet,
    side: usize,
    /// On a face's plane, whose edge lies at 1, its values count up to here.
    overreach: f64,
    /// With their distances in spacings. A cell at a corner of the cube has only seven.
    around: Vec<[(u32, f32); 8]>,
    positions_m: Vec<Point>,
}

/// From a face's even measure to its plane. Both run from −1 to 1.
fn flattened(even: f64) -> f64 {
    even / (BULGE - (BULGE - 1.0) * even * even).sqrt()
}

impl Sphere {
    /// Fewer cells would not leave room for the apron.
    pub const LEAST_SIDE: usize = 8;

    pub fn new(planet: Planet, side: usize) -> Self {
        let overreach = flattened(1.0 + 1.01 / side as f64);
        let mut sphere =
            Self { planet, side, overreach, around: Vec::new(), positions_m: Vec::new() };
        let cells = || (0..6 * side * side).into_par_iter();
        let centres: Vec<Direction> = cells().map(|cell| sphere.centre(cell)).collect();
        let scale = planet.radius_m / sphere.spacing_m();
        let around = |cell: usize| {
            [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, 1], [1, -1], [-1, 1]].map(|step| {
                let Some(other) = sphere.beside(cell, step) else { return (NO_CELL, 0.0) };
                (
                    other as u32,
                    ((2.0 - 2.0 * dot(centres[cell], centres[other])).sqrt() * scale) as f32,
                )
            })
        };
        sphere.around = cells().map(around).collect();
        sphere.positions_m = centres.par_iter().map(|&centre| planet.position_m(centre)).collect();
        sphere
    }

    pub fn side(&self) -> usize {
        self.side
    }

    pub fn cells(&self) -> usize {
        6 * self.side * self.side
    }

    /// The side of a square as large as the mean cell.
    pub fn spacing_m(&self) -> f64 {
        self.planet.radius_m * (4.0 * std::f64::consts::PI / self.cells() as f64).sqrt()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.around[..]) + size_of_val(&self.positions_m[..])
    }

    /// On the equirectangular map.
    pub fn position_m(&self, cell: usize) -> Point {
        self.positions_m[cell]
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = (usize, f32)> {
        let known = self.around[cell].iter().filter(|(other, _)| *other != NO_CELL);
        known.map(|&(other, run)| (other as usize, run))
    }

    pub fn centre(&self, cell: usize) -> Direction {
        let (face, place) = self.place(cell);
        self.direction(face, place.map(|at| at as f64))
    }

    /// Over the mean cell's.
    pub fn area(&self, cell: usize) -> f64 {
        let (face, [x, y]) = self.place(cell);
        let corner =
            |east: f64, south: f64| self.direction(face, [x as f64 + east, y as f64 + south]);
        let [a, b] = [0.5, -0.5].map(|south| {
            let (from, to) = (corner(-0.5, -south), corner(0.5, south));
            [0, 1, 2].map(|axis| to[axis] - from[axis])
        });
        0.5 * (dot(a, a) * dot(b, b) - dot(a, b) * dot(a, b)).sqrt() * self.cells() as f64
            / (4.0 * std::f64::consts::PI)
    }

    #[inline]
    pub fn cell_at(&self, direction: Direction) -> usize {
        let (face, place) = self.nearest_face(direction);
        let [x, y] = place.map(|at| ((at + 0.5).max(0.0) as i32 as usize).min(self.side - 1));
        (face * self.side + y) * self.side + x
    }

    fn place(&self, cell: usize) -> (usize, [usize; 2]) {
        (cell / (self.side * self.side), [cell % self.side, cell / self.side % self.side])
    }

    /// Of a fractional column and row, which may lie a little beyond the face.
    fn direction(&self, face: usize, place: Point) -> Direction {
        let [u, v] = place.map(|at| flattened((2.0 * at + 1.0) / self.side as f64 - 1.0));
        let out = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
        let scale = 1.0 / (1.0 + u * u + v * v).sqrt();
        let mut direction = [out, u, v].map(|part| part * scale);
        direction.rotate_right(face / 2);
        direction
    }

    /// The face that `direction` meets along an axis, and its fractional column and row there.
    #[inline(always)]
    fn on_face(&self, direction: Direction, axis: usize) -> (usize, Point) {
        let ([x, y, z], either) = (direction, std::hint::select_unpredictable::<f64>);
        // Without a branch, this runs on vectors.
        let (is_x, is_y) = (axis == 0, axis == 1);
        let out = either(is_x, x, either(is_y, y, z));
        let (u, v) = (either(is_x, y, either(is_y, z, x)), either(is_x, z, either(is_y, x, y)));
        // From the face's plane to its even measure.
        let even = |part: f64| part * (BULGE / (out * out + (BULGE - 1.0) * part * part)).sqrt();
        let scaled = |even: f64| (even + 1.0) * 0.5 * self.side as f64 - 0.5;
        (2 * axis + usize::from(out < 0.0), [scaled(even(u)), scaled(even(v))])
    }

    #[inline(always)]
    fn nearest_face(&self, direction: Direction) -> (usize, Point) {
        let (x, y, z) = (direction[0].abs(), direction[1].abs(), direction[2].abs());
        self.on_face(direction, if (z > x) & (z > y) { 2 } else { usize::from(y > x) })
    }

    /// How many cells a place lies within the outermost ones of its face.
    #[inline(always)]
    fn depth(&self, [x, y]: Point) -> f32 {
        let last = (self.side - 1) as i32 as f64;
        min(min(x as f32, (last - x) as f32), min(y as f32, (last - y) as f32))
    }

    /// Steps in whole numbers on the cube itself, so that neighbours are mutual.
    fn beside(&self, cell: usize, step: [i64; 2]) -> Option<usize> {
        let ((face, place), side) = (self.place(cell), self.side as i64);
        let [u, v] = [0, 1].map(|axis| 2 * (place[axis] as i64 + step[axis]) + 1 - side);
        if u.abs() > side && v.abs() > side {
            return None;
        }
        let depth = side - i64::from(u.abs().max(v.abs()) > side);
        let mut at = [
            if face % 2 == 0 { depth } else { -depth },
            u.clamp(-side, side),
            v.clamp(-side, side),
        ];
        at.rotate_right(face / 2);
        let axis = at.iter().position(|at| at.abs() == side)?;
        let [x, y] = [1, 2].map(|step| (at[(axis + step) % 3] + side - 1) as usize / 2);
        Some(((2 * axis + usize::from(at[axis] < 0)) * self.side + y) * self.side + x)
    }
}
