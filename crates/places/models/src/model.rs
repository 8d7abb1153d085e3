//! A mesh, and the forms that it is built from.

use crate::{Paint, Stuff};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// Each triangle has its own stuff, for the ray tracer. A file's `Part` has one finish, and that file's axes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Linear red, green and blue.
    pub colours: Vec<Vec3>,
    /// Anticlockwise, seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle.
    pub stuffs: Vec<Stuff>,
}

/// The level direction at an angle anticlockwise from east.
pub fn bearing(radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians);
    Vec2::new(cos, sin)
}

impl Model {
    /// From a part in glTF's axes.
    pub fn of_part(part: &landwright_formats::model::Part) -> Self {
        let (mut model, upright) = (Self::default(), |[x, y, z]: [f32; 3]| Vec3::new(x, -z, y));
        for ((&at, &normal), &colour) in part.positions.iter().zip(&part.normals).zip(&part.colours)
        {
            model.vertex(upright(at), upright(normal), colour.into());
        }
        part.triangles.iter().for_each(|&corners| model.triangle(corners, Stuff::Plaster));
        model
    }

    pub fn vertex(&mut self, position: Vec3, normal: Vec3, colour: Vec3) -> u32 {
        self.positions.push(position);
        self.normals.push(normal.normalize_or(Vec3::Z));
        self.colours.push(colour);
        self.positions.len() as u32 - 1
    }

    /// It is left out if it has no area.
    pub fn triangle(&mut self, corners: [u32; 3], stuff: Stuff) {
        let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
        if (b - a).cross(c - a) != Vec3::ZERO {
            self.triangles.push(corners);
            self.stuffs.push(stuff);
        }
    }

    /// Adds another model, moved.
    pub fn add_moved(&mut self, other: &Self, by: Vec3) {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions.iter().map(|&at| at + by));
        self.normals.extend(&other.normals);
        self.colours.extend(&other.colours);
        self.triangles
            .extend(other.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
        self.stuffs.extend(&other.stuffs);
    }

    /// A flat polygon that can be fanned from its first corner.
    pub fn face(&mut self, corners: &[Vec3], paint: Paint) {
        let Some(&first) = corners.first() else { return };
        let normal = corners.windows(2).map(|pair| (pair[0] - first).cross(pair[1] - first)).sum();
        self.shaded_face(corners, normal, paint);
    }

    /// A polygon that is lit as if it faced `normal`.
    pub fn shaded_face(&mut self, corners: &[Vec3], normal: Vec3, paint: Paint) {
        let first = self.positions.len() as u32;
        for &corner in corners {
            self.vertex(corner, normal, paint.colour);
        }
        for last in first + 2..first + corners.len() as u32 {
            self.triangle([first, last - 1, last], paint.stuff);
        }
    }

    /// The sides and the top of a solid between two anticlockwise rings.
    pub fn block(&mut self, bottom: [Vec3; 4], top: [Vec3; 4], paint: Paint) {
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            self.face(&[bottom[from], bottom[to], top[to], top[from]], paint);
        }
        self.face(&top, paint);
    }

    /// A smooth tube through knots, each with its radius.
    pub fn tube(&mut self, knots: &[(Vec3, f32)], sides: usize, paint: Paint) {
        self.ribbed_tube(knots, sides, 0.0, paint);
    }

    /// Every second side is sunk by the share `ribs` of the radius.
    pub fn ribbed_tube(&mut self, knots: &[(Vec3, f32)], sides: usize, ribs: f32, paint: Paint) {
        let (first, mut aside) = (self.positions.len() as u32, Vec3::X);
        for (index, &(at, radius)) in knots.iter().enumerate() {
            let ahead = knots[(index + 1).min(knots.len() - 1)].0 - knots[index.max(1) - 1].0;
            let ahead = ahead.normalize_or(Vec3::Z);
            aside =
                aside.reject_from_normalized(ahead).normalize_or(ahead.any_orthonormal_vector());
            for side in 0..sides {
                let way = bearing(TAU * side as f32 / sides as f32);
                let out = way.x * aside + way.y * ahead.cross(aside);
                let sunk = ribs * (side % 2) as f32;
                self.vertex(
                    at + radius * (1.0 - sunk) * out,
                    out,
                    paint.colour * (1.0 - 2.0 * sunk),
                );
            }
        }
        let sides = sides as u32;
        for ring in (1..knots.len() as u32).map(|knot| first + (knot - 1) * sides) {
            for side in 0..sides {
                let [a, b] = [side, (side + 1) % sides].map(|side| ring + side);
                self.triangle([a, b, b + sides], paint.stuff);
                self.triangle([a, b + sides, a + sides], paint.stuff);
            }
        }
    }

    /// Adds another, whose east is turned to `facing`, at `place`.
    pub fn add(&mut self, other: &Self, place: Vec3, facing: Vec2) {
        let turned = |vector: &Vec3| facing.rotate(vector.truncate()).extend(vector.z);
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions.iter().map(|at| place + turned(at)));
        self.normals.extend(other.normals.iter().map(turned));
        self.colours.extend(&other.colours);
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|at| first + at)));
        self.stuffs.extend(&other.stuffs);
    }

    /// The triangles of one stuff, with only their own vertices.
    #[must_use]
    pub fn only(&self, stuff: Stuff) -> Self {
        let (mut part, mut numbers) = (Self::default(), vec![None; self.positions.len()]);
        for (corners, _) in
            self.triangles.iter().zip(&self.stuffs).filter(|(_, own)| **own == stuff)
        {
            let corners = corners.map(|at| at as usize).map(|at| {
                *numbers[at].get_or_insert_with(|| {
                    part.vertex(self.positions[at], self.normals[at], self.colours[at])
                })
            });
            part.triangle(corners, stuff);
        }
        part
    }

    /// The least and the greatest corner. They hold the origin.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.positions.iter().fold([Vec3::ZERO; 2], |[low, high], &at| [low.min(at), high.max(at)])
    }

    pub fn bytes(&self) -> usize {
        3 * size_of_val(&self.positions[..]) + size_of_val(&self.triangles[..])
    }
}
