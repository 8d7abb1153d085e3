//! Reads between the cells of a sphere.

use super::Sphere;
use fearless_simd::dispatch;
use landwright_core::maths::{ROUNDER, clamp, max, min, smoothstep};
use landwright_core::{Cpu, Direction, Planet, Point, Raster};
use std::cell::RefCell;

/// The cells that interpolation reads beyond a face.
const APRON: usize = 2;

/// So many points are read at a time, on vectors.
const RUN: usize = 32;

/// The first of sixteen cells, and the place east and south between the middle four.
#[inline(always)]
fn patch(side: usize, face: usize, [column, row]: Point) -> (u32, [f32; 2]) {
    // The first of four, counted from the apron's edge.
    let first = |at: f64| {
        let nearest = at + 1.0 + ROUNDER - ROUNDER;
        (nearest - f64::from(u8::from(nearest > at + 1.0))).max(0.0).min(side as f64)
    };
    let (x, y, width) = (first(column), first(row), (side + 2 * APRON) as u32);
    let [west, north] = [(x + ROUNDER).to_bits() as u32, (y + ROUNDER).to_bits() as u32];
    let cell = (face as u32 * width + north) * width + west;
    (cell, [(column + 1.0 - x) as f32, (row + 1.0 - y) as f32])
}

/// The [`patch`] of each point of a run.
#[derive(Default)]
struct Patches {
    firsts: [u32; RUN],
    easts: [f32; RUN],
    souths: [f32; RUN],
    /// As [`Sphere::depth`].
    depths: [f32; RUN],
}

impl Patches {
    #[inline(always)]
    fn new(sphere: &Sphere, directions: &[Direction]) -> Self {
        let (mut parts, mut patches) = ([[1.0; RUN]; 3], Self::default());
        for (lane, direction) in directions.iter().enumerate().take(RUN) {
            [parts[0][lane], parts[1][lane], parts[2][lane]] = *direction;
        }
        for (lane, first) in patches.firsts.iter_mut().enumerate() {
            let (face, place) =
                sphere.nearest_face([parts[0][lane], parts[1][lane], parts[2][lane]]);
            (*first, [patches.easts[lane], patches.souths[lane]]) = patch(sphere.side, face, place);
            patches.depths[lane] = sphere.depth(place);
        }
        patches
    }
}

/// Where some points lie on a sphere.
#[derive(Default)]
struct Located {
    sphere: Option<(Planet, usize)>,
    points_m: Vec<Point>,
    directions: Vec<Direction>,
    runs: Vec<Patches>,
}

impl Located {
    fn update(&mut self, (sphere, cpu): (&Sphere, Cpu), points_m: &[Point]) {
        let own = Some((sphere.planet, sphere.side));
        if self.sphere == own && self.points_m == points_m {
            return;
        }
        (self.sphere, self.directions) = (own, sphere.planet.directions(points_m));
        points_m.clone_into(&mut self.points_m);
        self.runs.clear();
        dispatch!(cpu.0, _ => for run in self.directions.chunks(RUN) {
            self.runs.push(Patches::new(sphere, run));
        });
    }
}

thread_local! {
    /// A tile reads several fields at the same points, and finding those is most of the work.
    static LATEST: RefCell<Located> = RefCell::default();
}

/// One value a cell, ready to be read between the cells: the faces one below another, each with an apron from its neighbours.
pub struct SphereValues(Raster);

impl SphereValues {
    pub fn new(sphere: &Sphere, values: &[f32]) -> Self {
        let side = sphere.side;
        let faces: Vec<Raster> =
            values.chunks(side * side).map(|face| Raster::new(side, side, face.to_vec())).collect();
        let width = side + 2 * APRON;
        Self(Raster::from_fn(width, 6 * width, |x, y| {
            let (face, y) = (y / width, y % width);
            if [x, y].iter().all(|at| (APRON..side + APRON).contains(at)) {
                return faces[face].at(x - APRON, y - APRON);
            }
            let direction = sphere.direction(face, [x, y].map(|at| at as f64 - APRON as f64));
            let (other, place) = sphere.nearest_face(direction);
            faces[other].bilinear(place)
        }))
    }

    /// At points of the planet's map.
    pub fn at_points(&self, (sphere, cpu): (&Sphere, Cpu), points_m: &[Point], values: &mut [f32]) {
        LATEST.with_borrow_mut(|located| {
            located.update((sphere, cpu), points_m);
            let runs = located.runs.iter().zip(located.directions.chunks(RUN));
            for (values, (patches, directions)) in values.chunks_mut(RUN).zip(runs) {
                let inner = dispatch!(cpu.0, _ => self.within_each(patches));
                values.copy_from_slice(&inner[..values.len()]);
                for ((value, &depth), &direction) in
                    values.iter_mut().zip(&patches.depths).zip(directions)
                {
                    // No other face reaches further.
                    if depth <= 1.0 {
                        *value = self.at(sphere, direction);
                    }
                }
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
                mean += (self.within(patch(sphere.side, face, place)) - mean) * (weight / total);
            }
        }
        mean
    }

    #[inline(always)]
    fn rows(&self, first: u32) -> [[f32; 4]; 4] {
        let width = self.0.width;
        let square = &self.0.values[first as usize..][..3 * width + 4];
        let row = |y: usize| *square[y * width..].first_chunk().expect("the square holds it");
        [row(0), row(1), row(2), row(3)]
    }

    fn within(&self, (first, [east, south]): (u32, [f32; 2])) -> f32 {
        let [a, b, c, d] = self.rows(first);
        cubic(std::array::from_fn(|x| cubic([a[x], b[x], c[x], d[x]], south)), east)
    }

    #[inline(always)]
    fn within_each(&self, patches: &Patches) -> [f32; RUN] {
        let [mut a, mut b, mut c, mut d, mut souths, mut columns] = [[[0.0; 4]; RUN]; 6];
        for (lane, &first) in patches.firsts.iter().enumerate() {
            [a[lane], b[lane], c[lane], d[lane]] = self.rows(first);
            souths[lane] = [patches.souths[lane]; 4];
        }
        let [a, b, c, d] = [a.as_flattened(), b.as_flattened(), c.as_flattened(), d.as_flattened()];
        for (at, column) in columns.as_flattened_mut().iter_mut().enumerate() {
            *column = cubic([a[at], b[at], c[at], d[at]], souths.as_flattened()[at]);
        }
        let mut values = [0.0; RUN];
        for (lane, value) in values.iter_mut().enumerate() {
            *value = cubic(columns[lane], patches.easts[lane]);
        }
        values
    }
}

/// Catmull-Rom's, kept between the two middle values so that it makes no new pit or shore.
#[inline(always)]
fn cubic([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    let [a, c, d] = [a - b, c - b, d - b];
    let rise = 0.5 * t * (c - a + t * (2.0 * a + 4.0 * c - d + t * (d - a - 3.0 * c)));
    b + clamp(rise, min(0.0, c), max(0.0, c))
}
