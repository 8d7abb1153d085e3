//! Cuts a rectangle out of the ground's mesh, for a volume to stand in.

use glam::{Vec2, Vec3};
use landwright_formats::model::Part;

/// In a model's own x and z, with y up.
pub struct Opening {
    pub corners: [Vec2; 2],
    /// Walls hang down to this height from its rim, so that no gap shows where the volume is the lower.
    pub floor: f32,
}

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
}

/// One side of the opening: the axis that it crosses, where, and the sign of the way in.
type Side = (usize, f32, f32);

/// The parts of a convex polygon that lie outside a side, and inside it (Sutherland and Hodgman 1974).
fn split(polygon: &[Vertex], (axis, at, inward): Side) -> [Vec<Vertex>; 2] {
    let depth = |vertex: &Vertex| inward * (vertex.position[axis] - at);
    let (mut outside, mut inside) = (Vec::new(), Vec::new());
    for (from, to) in edges(polygon) {
        outside.extend((depth(from) <= 0.0).then_some(*from));
        inside.extend((depth(from) >= 0.0).then_some(*from));
        if depth(from) * depth(to) < 0.0 {
            let share = depth(from) / (depth(from) - depth(to));
            let mut position = from.position.lerp(to.position, share);
            position[axis] = at;
            let normal = from.normal.lerp(to.normal, share).normalize_or(Vec3::Y);
            let crossing = Vertex { position, normal, uv: from.uv.lerp(to.uv, share) };
            outside.push(crossing);
            inside.push(crossing);
        }
    }
    [outside, inside]
}

fn edges(polygon: &[Vertex]) -> impl Iterator<Item = (&Vertex, &Vertex)> {
    polygon.iter().zip(polygon.iter().cycle().skip(1))
}

fn add(part: &mut Part, polygon: &[Vertex]) {
    if polygon.len() < 3 {
        return;
    }
    let first = part.positions.len() as u32;
    part.positions.extend(polygon.iter().map(|vertex| vertex.position.to_array()));
    part.normals.extend(polygon.iter().map(|vertex| vertex.normal.to_array()));
    part.uvs.extend(polygon.iter().map(|vertex| vertex.uv.to_array()));
    part.triangles.extend((first + 2..first + polygon.len() as u32).map(|it| [first, it - 1, it]));
}

impl Opening {
    /// `part` is textured. Its triangles are cut exactly, and its vertices within the opening stay unused.
    pub fn cut(&self, part: &mut Part) {
        let [low, high] = self.corners;
        let sides = [(0, low.x, 1.0), (0, high.x, -1.0), (2, low.y, 1.0), (2, high.y, -1.0)];
        for triangle in std::mem::take(&mut part.triangles) {
            let corners = triangle.map(|corner| Vertex {
                position: part.positions[corner as usize].into(),
                normal: part.normals[corner as usize].into(),
                uv: part.uvs[corner as usize].into(),
            });
            let is_beyond = |&(axis, at, inward): &Side| {
                corners.iter().all(|vertex| inward * (vertex.position[axis] - at) < 0.0)
            };
            if sides.iter().any(is_beyond) {
                part.triangles.push(triangle);
                continue;
            }
            let mut rest = corners.to_vec();
            for side in sides {
                let [outside, inside] = split(&rest, side);
                add(part, &outside);
                rest = inside;
            }
            for side in sides.into_iter().filter(|_| rest.len() >= 3) {
                self.hang_walls(part, &rest, side);
            }
        }
    }

    /// Below each edge of a removed polygon that lies on a side, and facing into the opening.
    fn hang_walls(&self, part: &mut Part, removed: &[Vertex], (axis, at, inward): Side) {
        let normal = inward * Vec3::AXES[axis];
        for (&from, &to) in edges(removed) {
            if from.position[axis] == at && to.position[axis] == at {
                let foot =
                    |top: Vertex| Vertex { position: top.position.with_y(self.floor), ..top };
                add(part, &[from, to, foot(to), foot(from)].map(|it| Vertex { normal, ..it }));
            }
        }
    }
}
