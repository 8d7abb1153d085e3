//! Plates, and the relief that their motion makes where they meet.
//!
//! A plate is the land nearest to a point. Between two, what counts is how fast they close: the
//! lighter rides up as a range or an arc over the other's trench. Where they part there is a rift,
//! or a ridge under the sea.

use landwright_core::maths::{clamp, lerp, max, smoothstep};
use landwright_core::{Direction, dot, hash};
use serde::{Deserialize, Serialize};

/// Only this many of the nearest plates can shape a place.
const NEAREST: usize = 4;

struct Plate {
    centre: Direction,
    /// On a plane its velocity, and on a sphere its spin.
    motion: Direction,
    /// From −1 for ocean floor to 1 for a continent.
    buoyancy: f32,
}

/// Plates on the unit sphere, or on a plane where the third coordinate is 0.
pub struct Plates {
    plates: Vec<Plate>,
    is_sphere: bool,
    /// The half-width of a range.
    belt: f64,
}

/// What the plates do at one place.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tectonics {
    pub plate: usize,
    /// That of its plate, fading into its neighbour's.
    pub buoyancy: f32,
    /// What is added to a continent, and to the ocean's floor.
    pub on_land_m: f32,
    pub at_sea_m: f32,
    /// Up to 1 on a border where plates close, and down to −1 where they part.
    pub closing: f32,
}

fn difference(a: Direction, b: Direction) -> Direction {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

/// 1 at `middle`, about a third at `width` from it, and 0 at twice that.
fn hump(at: f32, middle: f32, width: f32) -> f32 {
    let near = max(0.0, 1.0 - (at - middle) * (at - middle) / (4.0 * width * width));
    near * near * near * near
}

impl Plates {
    /// `extent` is that of the plane, or `None` for the sphere.
    pub fn new(count: usize, extent: Option<[f64; 2]>, belt: f64, seed: u64) -> Self {
        let point = |seed: u64, extent: Option<[f64; 2]>| {
            let [u, v] = [0, 1].map(|index| f64::from(hash::unit(hash::derive(seed, index))));
            let ((sin, cos), z) = (libm::sincos(u * std::f64::consts::TAU), 2.0 * v - 1.0);
            let out = (1.0 - z * z).sqrt();
            extent.map_or([out * cos, out * sin, z], |[width, height]| [u * width, v * height, 0.0])
        };
        let mut plates: Vec<Plate> = Vec::new();
        for index in 0..count {
            let seed = hash::derive(seed, index as u64);
            // The best of a few leaves plates of many sizes, but no slivers.
            let room = |centre: &Direction| {
                plates
                    .iter()
                    .map(|plate| difference(plate.centre, *centre))
                    .map(|way| dot(way, way))
                    .fold(f64::MAX, f64::min)
            };
            let offers = (0..3).map(|offer| point(hash::derive(seed, offer), extent));
            let centre = offers.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default();
            let strength = lerp(0.5, 1.0, hash::unit(hash::derive(seed, 4)));
            let buoyancy = if index % 5 % 2 == 1 { strength } else { -strength };
            plates.push(Plate { centre, motion: point(hash::derive(seed, 3), None), buoyancy });
        }
        Self { plates, is_sphere: extent.is_none(), belt }
    }

    fn velocity(&self, plate: &Plate, [x, y, z]: Direction) -> Direction {
        let [a, b, c] = plate.motion;
        if self.is_sphere { [b * z - c * y, c * x - a * z, a * y - b * x] } else { [a, b, 0.0] }
    }

    pub fn at(&self, point: Direction) -> Tectonics {
        let mut nearest = [(f64::MAX, 0); NEAREST];
        for (index, plate) in self.plates.iter().enumerate() {
            let way = difference(plate.centre, point);
            if dot(way, way) < nearest[NEAREST - 1].0 {
                nearest[NEAREST - 1] = (dot(way, way), index);
                nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        let nearest = &nearest[..NEAREST.min(self.plates.len())];
        // How far the point lies on the first one's side of their border, in belts, and the way across.
        let side = |(near, a): (f64, usize), (far, b): (f64, usize)| {
            let across = difference(self.plates[b].centre, self.plates[a].centre);
            let length = dot(across, across).sqrt().max(1e-12);
            (((far - near) / (2.0 * length * self.belt)) as f32, across.map(|part| part / length))
        };
        let (mut sides, mut ranked) = ([[(0.0, [0.0; 3]); NEAREST]; NEAREST], [(0, 0); NEAREST]);
        for (rank, &own) in nearest.iter().enumerate() {
            ranked[rank] = (rank, own.1);
            for (before, &other) in nearest[..rank].iter().enumerate() {
                let (inside, [x, y, z]) = side(own, other);
                (sides[rank][before], sides[before][rank]) =
                    ((inside, [x, y, z]), (-inside, [-x, -y, -z]));
            }
        }
        let nearest = &ranked[..nearest.len()];
        let side = |(own, _): (usize, usize), (other, _): (usize, usize)| sides[own][other];
        let mut here = Tectonics { plate: nearest[0].1, ..Tectonics::default() };
        let mut total = 0.0;
        for &own in nearest {
            let others = || nearest.iter().copied().filter(move |other| other.1 != own.1);
            let plate = &self.plates[own.1];
            let share: f32 =
                others().map(|other| smoothstep(-5.0, 5.0, side(own, other).0)).product();
            (here.buoyancy, total) = (here.buoyancy + share * plate.buoyancy, total + share);
            for under in others()
                .filter(|other| (self.plates[other.1].buoyancy, other.1) < (plate.buoyancy, own.1))
            {
                // A border ends where a third plate is nearer than either.
                let third =
                    |third| smoothstep(-1.5, 0.5, side(own, third).0.max(side(under, third).0));
                let ends =
                    |third| smoothstep(-4.0, 0.0, side(own, third).0.min(side(under, third).0));
                let weight: f32 = others()
                    .filter(|other| other.1 != under.1)
                    .map(|other| third(other) * ends(other))
                    .product();
                let ((inside, across), other) = (side(own, under), &self.plates[under.1]);
                let closing = dot(
                    difference(self.velocity(plate, point), self.velocity(other, point)),
                    across,
                );
                here.add(
                    inside,
                    clamp(2.2 * closing as f32, -1.0, 1.0) * weight,
                    other.buoyancy > 0.0,
                );
            }
        }
        Tectonics { buoyancy: here.buoyancy / max(total, 1e-6), ..here }
    }
}

impl Tectonics {
    /// One border, at `inside` belts into the lighter plate.
    fn add(&mut self, inside: f32, closing: f32, is_collision: bool) {
        let [push, pull] = [max(0.0, closing), max(0.0, -closing)];
        let plateau_m = if is_collision {
            2200.0 * hump(inside, 2.0, 1.8)
        } else {
            500.0 * hump(inside, 2.0, 1.5)
        };
        let rift_m = 900.0 * hump(inside.abs(), 0.8, 0.5) - 1000.0 * hump(inside, 0.0, 0.35);
        self.on_land_m += push * (3800.0 * hump(inside, 0.8, 0.9) + plateau_m) + pull * rift_m;
        let ridge_m = 1100.0 * hump(inside, 0.0, 3.0) + 900.0 * hump(inside, 0.0, 0.8)
            - 400.0 * hump(inside, 0.0, 0.2);
        self.at_sea_m += push
            * (4600.0 * hump(inside, 0.8, 0.55) - 4000.0 * hump(inside, -0.2, 0.35))
            + pull * ridge_m;
        self.closing += closing * hump(inside, 0.0, 1.5);
    }
}
