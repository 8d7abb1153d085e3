//! From the world's east, north and up in metres to a target's x, y and z.

use super::Part;
use crate::attribute_json;
use landwright_core::{Attribute, Path, Point};
use serde_json::{Map, Value, json};

/// Where an axis points.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Toward {
    East,
    West,
    North,
    South,
    Up,
}

use Toward::{East, North, South, Up, West};

/// Godot's too.
pub const GLTF: [Toward; 3] = [East, Up, South];
pub const UNREAL: [Toward; 3] = [East, South, Up];
pub const UNITY: [Toward; 3] = [East, Up, North];
/// Unity negates the x of an OBJ as it reads it.
pub const OBJ_FOR_UNITY: [Toward; 3] = [West, Up, North];
pub const PRINTER: [Toward; 3] = [East, North, Up];

/// A target's frame. Its up is 0 at sea level.
#[derive(Clone, Copy)]
pub struct Axes {
    pub toward: [Toward; 3],
    pub origin_m: Point,
    pub units_per_metre: f64,
}

impl Axes {
    pub fn direction(&self, [east, north, up]: [f64; 3]) -> [f64; 3] {
        // Adding 0 turns -0 into 0.
        self.toward.map(|toward| match toward { East => east, West => -east, North => north, South => -north, Up => up } + 0.0)
    }

    pub fn point(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        self.direction([x - self.origin_m[0], y - self.origin_m[1], z])
            .map(|at| at * self.units_per_metre)
    }

    /// Turns and scales parts that are in glTF's axes and metres. These must be of the same hand.
    pub fn take_from_gltf(&self, parts: &mut [Part]) {
        let turned = |[east, up, south]: [f32; 3], scale: f64| {
            self.direction([east, -south, up].map(f64::from)).map(|at| (at * scale) as f32)
        };
        for Part { positions, normals, .. } in parts {
            positions.iter_mut().for_each(|at| *at = turned(*at, self.units_per_metre));
            normals.iter_mut().for_each(|normal| *normal = turned(*normal, 1.0));
        }
    }

    /// What turns an angle that is anticlockwise from above into one about its own up.
    pub fn handedness(&self) -> f64 {
        let [east, north, up] =
            glam::DVec3::AXES.map(|axis| glam::DVec3::from(self.direction(axis.into())));
        east.cross(north).dot(up)
    }

    pub fn length(&self, metres: f32) -> f64 {
        rounded(f64::from(metres) * self.units_per_metre)
    }

    pub fn place(&self, [x, y]: Point, height_m: f32) -> [f64; 3] {
        self.point([x, y, height_m.into()]).map(rounded)
    }

    pub fn spline(&self, Path { id, vertices, attributes }: &Path) -> Value {
        let (points, widths): (Vec<_>, Vec<_>) = vertices
            .iter()
            .map(|vertex| {
                (self.place(vertex.position_m, vertex.height_m), self.length(vertex.width_m))
            })
            .unzip();
        entry(*id, attributes, json!({ "points": points, "widths": widths }))
    }

    pub fn describe(&self) -> Value {
        let [x, y, z] = self.toward.map(<&str>::from);
        json!({ "x": x, "y": y, "z": z, "units_per_metre": self.units_per_metre, "origin_m": self.origin_m })
    }
}

/// The power of two nearest to 1 that brings a length within an engine's limits.
pub fn fitting_scale(length: f64, [least, most]: [f64; 2]) -> f64 {
    let mut scale = 1.0;
    while length * scale > most {
        scale /= 2.0;
    }
    while length * scale < least {
        scale *= 2.0;
    }
    scale
}

fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

/// A thing's id and attributes, and then the keys of its `shape`.
pub fn entry(id: u64, attributes: &[(&str, Attribute)], shape: Value) -> Value {
    let mut entry = Map::from_iter([("id".into(), id.into())]);
    entry.extend(attributes.iter().map(|(name, value)| ((*name).into(), attribute_json(value))));
    entry.extend(shape.as_object().cloned().unwrap_or_default());
    Value::Object(entry)
}
