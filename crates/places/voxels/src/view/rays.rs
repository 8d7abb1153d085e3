//! Rays through a tree of densities.

use super::clearance::Clearance;
use crate::tree::{BAND, Tree};
use glam::Vec3;

/// In cells, at the surface and at the edge of the band. A density may overstate the distance to a thin fin.
const LEAST_STEP: f32 = 0.4;
const LONGEST_STEP: f32 = 1.6;

/// The stretch of a ray that lies within a box.
#[inline]
pub fn span([low, high]: [Vec3; 2], from: Vec3, way: Vec3) -> [f32; 2] {
    let way = Vec3::select(way.cmpeq(Vec3::ZERO), Vec3::splat(1e-12), way);
    let (near, far) = ((low - from) / way, (high - from) / way);
    [near.min(far).max_element(), near.max(far).min_element()]
}

pub fn bounds(tree: &Tree, margin: f32) -> [Vec3; 2] {
    [Vec3::splat(-margin), Vec3::from(tree.size.map(|side| side as f32 - 1.0 + margin))]
}

/// The distance to the first rock within `reach`. For many rays, a `clearance` is worth its making.
pub fn hit(
    (tree, clearance): (&Tree, Option<&Clearance>),
    from: Vec3,
    way: Vec3,
    reach: f32,
) -> Option<f32> {
    let [enter, leave] = span(bounds(tree, 1.0), from, way);
    let (mut gone, mut clear) = (enter.max(0.0), enter.max(0.0));
    while gone < leave.min(reach) {
        let place = from + gone * way;
        let free = clearance.map_or(0.0, |clearance| clearance.ahead(place, way));
        if free > LONGEST_STEP {
            (clear, gone) = (gone + free, gone + free + LEAST_STEP);
            continue;
        }
        let density = tree.density(place);
        if density > 0.0 {
            return Some(surface(|far| tree.density(from + far * way), clear, (gone, density)));
        }
        (clear, gone) = (gone, gone + LEAST_STEP - (LONGEST_STEP - LEAST_STEP) / BAND * density);
    }
    None
}

/// Where a density passes 0 between air and rock, by two steps of false position.
fn surface(density: impl Fn(f32) -> f32, clear: f32, rock: (f32, f32)) -> f32 {
    let crossing =
        |(near, air): (f32, f32), (far, rock): (f32, f32)| near + (far - near) * air / (air - rock);
    let air = (clear, density(clear).min(0.0));
    let first = crossing(air, rock);
    match density(first) {
        found if found > 0.0 => crossing(air, (first, found)),
        found => crossing((first, found), rock),
    }
}

pub fn normal(tree: &Tree, place: Vec3) -> Vec3 {
    Vec3::from(
        Vec3::AXES.map(|axis| tree.density(place - 0.7 * axis) - tree.density(place + 0.7 * axis)),
    )
    .normalize_or(Vec3::Z)
}
