//! Where to stand for each kind of picture.

use super::rays::hit;
use crate::Volume;
use glam::{Vec2, Vec3};

/// What a picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Look {
    Whole,
    Arch,
    Mouth,
    Inside,
}

pub struct Camera {
    pub eye: Vec3,
    pub ahead: Vec3,
    /// Half the picture's width, one cell ahead.
    pub spread: f32,
    pub is_underground: bool,
}

fn turned(way: Vec2, degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    way.rotate(Vec2::new(cos, sin))
}

/// Of some places at a distance from `target`, the one that sees most of what lies around it.
fn facing(volume: &Volume, (target, size): (Vec3, f32), ways: &[Vec2]) -> Camera {
    let lowest = volume.sea().map_or(f32::MIN, |sea| sea + 2.0);
    let mut best = (f32::MIN, target + size);
    for (way, far) in ways.iter().flat_map(|&way| [3.6, 2.8, 2.0].map(|far| (way, far * size))) {
        for (degrees, up) in [-25.0, 25.0, 0.0, -45.0, 45.0]
            .into_iter()
            .flat_map(|degrees| [0.12, 0.3, 0.6].map(|up| (degrees, up)))
        {
            let eye = (target + far * turned(way, degrees).extend(up)).max(Vec3::new(
                f32::MIN,
                f32::MIN,
                lowest,
            ));
            let aside = way.perp().extend(0.0);
            let marks = [-0.7, 0.0, 0.7]
                .into_iter()
                .flat_map(|x| [0.0, 0.5].map(|z| target + size * (x * aside + z * Vec3::Z)));
            let seen = marks
                .filter(|&mark| {
                    hit(
                        (&volume.tree, None),
                        eye,
                        (mark - eye).normalize(),
                        0.75 * eye.distance(mark),
                    )
                    .is_none()
                })
                .count();
            let is_over_land =
                (0..2).all(|axis| (0.0..volume.tree.size[axis] as f32).contains(&eye[axis]));
            let score = seen as f32 + f32::from(is_over_land) - up;
            if score > best.0 {
                best = (score, eye);
            }
        }
    }
    Camera {
        eye: best.1,
        ahead: (target - best.1).normalize(),
        spread: 0.55,
        is_underground: false,
    }
}

impl Camera {
    /// Without the arch or the cave that `look` asks for, it shows the whole. `bearing` is the way that it then faces.
    pub fn new(volume: &Volume, look: Look, bearing: f32) -> Self {
        let cave = volume.caves.first();
        match (look, volume.arches.first(), cave) {
            (Look::Arch, Some(arch), _) => facing(
                volume,
                (arch.at + 0.6 * arch.rise * Vec3::Z, 0.9 * arch.span),
                &[arch.way.perp(), -arch.way.perp()],
            ),
            (Look::Mouth, _, Some(cave)) => {
                let (outside, porch) = (cave.ways[0][0], cave.ways[0][3]);
                facing(
                    volume,
                    (porch.at + 0.8 * porch.height * Vec3::Z, 2.0 * porch.height),
                    &[(outside.at - porch.at).truncate().normalize()],
                )
            }
            (Look::Inside, _, Some(cave)) => {
                let ends = cave.ways.iter().zip(&cave.chambers);
                let (way, [hall, _]) = ends
                    .max_by(|a, b| a.1[0].half_width.total_cmp(&b.1[0].half_width))
                    .expect("a cave has a way");
                let door = way
                    .iter()
                    .rev()
                    .find(|knot| knot.at.distance(hall.at) > 0.9 * hall.half_width)
                    .unwrap_or(&way[0]);
                let eye = door.at + 0.45 * door.height * Vec3::Z;
                Self {
                    eye,
                    ahead: (hall.at + 0.33 * hall.height * Vec3::Z - eye).normalize(),
                    spread: 1.05,
                    is_underground: true,
                }
            }
            _ => {
                let size = Vec3::from(volume.tree.size.map(|side| side as f32));
                let (low, high) = volume.ground.range().unwrap_or_default();
                let middle = (0.5 * size).with_z(0.25 * (low + high));
                let ahead = turned(-Vec2::Y, bearing).extend(-0.55).normalize();
                Self {
                    eye: middle - 2.0 * size.with_z(high).length() * ahead,
                    ahead,
                    spread: 0.265,
                    is_underground: false,
                }
            }
        }
    }
}
