//! Reads between the cells of a sphere.

use super::Sphere;
use glam::Vec4;
use landwright_core::maths::{clamp, max, min, smoothstep};
use landwright_core::{Direction, Planet, Point, Raster};
use std::cell::RefCell;

/// The cells that interpolation reads beyond a face.
const APRON: usize = 2;

/// Sixteen cells of a face, and a place between the middle four.
#[derive(Clone, Copy)]
struct Patch {
    face: u32,
    first: u32,
    east: f32,
    south: f32,
}

impl Patch {
    #[inline(always)]
    fn new(side: usize, face: usize, [column, row]: Point) -> Self {
        // The first of four, counted from the apron's edge.
        let first = |at: f64| ((at + 1.0) as i32).clamp(0, side as i32);
        let (x, y) = (first(column), first(row));
        Self {
            face: face as u32,
            first: (y * (side + 2 * APRON) as i32 + x) as u32,
            east: (column + 1.0 - f64::from(x)) as f32,
            south: (row + 1.0 - f64::from(y)) as f32,
        }
    }
}

/// Where some points lie on a sphere.
#[derive(Default)]
struct Located {
    sphere: Option<(Planet, usize)>,
    points_m: Vec<Point>,
    /// None where faces meet.
    patches: Vec<Option<Patch>>,
}

impl Located {
    /// Each step is a short loop, so that the CPU overlaps many points.
    fn update(&mut self, sphere: &Sphere, points_m: &[Point]) {
        let own = Some((sphere.planet, sphere.side));
        if self.sphere == own && self.points_m == points_m {
            return;
        }
        self.sphere = own;
        points_m.clone_into(&mut self.points_m);
        let directions =
            Vec::from_iter(points_m.iter().map(|&point_m| sphere.planet.direction(point_m)));
        let places =
            Vec::from_iter(directions.iter().map(|&direction| sphere.nearest_face(direction)));
        self.patches.clear();
        self.patches.extend(places.into_iter().map(|(face, place)| {
            // No other face reaches so far.
            (sphere.depth(place) > 1.0).then(|| Patch::new(sphere.side, face, place))
        }));
    }
}

thread_local! {
    /// A tile reads several fields at the same points, and finding those is most of the work.
    static LATEST: RefCell<Located> = RefCell::default();
}

/// One value a cell, ready to be read between the cells: each face with an apron from its neighbours.
pub struct SphereValues(Vec<Raster>);

impl SphereValues {
    pub fn new(sphere: &Sphere, values: &[f32]) -> Self {
        let side = sphere.side;
        let faces: Vec<Raster> =
            values.chunks(side * side).map(|face| Raster::new(side, side, face.to_vec())).collect();
        let padded = |face: usize| {
            Raster::from_fn(side + 2 * APRON, side + 2 * APRON, |x, y| {
                if [x, y].iter().all(|at| (APRON..side + APRON).contains(at)) {
                    return faces[face].at(x - APRON, y - APRON);
                }
                let direction = sphere.direction(face, [x, y].map(|at| at as f64 - APRON as f64));
                let (other, place) = sphere.nearest_face(direction);
                faces[other].bilinear(place)
            })
        };
        Self((0..6).map(padded).collect())
    }

    /// At points of the planet's map.
    pub fn at_points(&self, sphere: &Sphere, points_m: &[Point], values: &mut [f32]) {
        LATEST.with_borrow_mut(|located| {
            located.update(sphere, points_m);
            for ((value, patch), &point_m) in values.iter_mut().zip(&located.patches).zip(points_m)
            {
                *value = match *patch {
                    Some(patch) => self.within(patch),
                    None => self.at(sphere, sphere.planet.direction(point_m)),
                };
            }
        });
    }

    /// Cubic within a face. Faces fade into each other between their outermost cells.
    pub fn at(&self, sphere: &Sphere, direction: Direction) -> f32 {
        let longest = direction[0].abs().max(direction[1].abs()).max(direction[2].abs());
        let (mut mean, mut total) = (0.0, 0.0);
        for axis in 0..3 {
            if direction[axis].abs() * sphere.overreach < longest {
                continue;
            }
            let (face, place) = sphere.on_face(direction, axis);
            let weight = smoothstep(-1.0, 0.0, sphere.depth(place));
            if weight > 0.0 {
                total += weight;
                mean +=
                    (self.within(Patch::new(sphere.side, face, place)) - mean) * (weight / total);
            }
        }
        mean
    }

    #[inline(always)]
    fn within(&self, Patch { face, first, east, south }: Patch) -> f32 {
        let Raster { width, values, .. } = &self.0[face as usize];
        let square = &values[first as usize..][..3 * width + 4];
        let row = |y: usize| Vec4::from_slice(&square[y * width..]);
        let (b, [a, c, d]) = (row(1), [row(0) - row(1), row(2) - row(1), row(3) - row(1)]);
        // As `cubic`, down all four columns at once.
        let rise =
            0.5 * south * (c - a + south * (2.0 * a + 4.0 * c - d + south * (d - a - 3.0 * c)));
        let (low, high) = (
            Vec4::select(c.cmplt(Vec4::ZERO), c, Vec4::ZERO),
            Vec4::select(c.cmpgt(Vec4::ZERO), c, Vec4::ZERO),
        );
        let rise = Vec4::select(low.cmpgt(rise), low, rise);
        cubic((b + Vec4::select(high.cmplt(rise), high, rise)).into(), east)
    }
}

/// Catmull-Rom's, kept between the two middle values so that it makes no new pit or shore.
#[inline(always)]
fn cubic([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    let [a, c, d] = [a - b, c - b, d - b];
    let rise = 0.5 * t * (c - a + t * (2.0 * a + 4.0 * c - d + t * (d - a - 3.0 * c)));
    b + clamp(rise, min(0.0, c), max(0.0, c))
}
