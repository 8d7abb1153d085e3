//! Rays through a tree of densities.

use crate::tree::{BRICK, Brick, FULL, Tree, offset, sample_before};
use glam::Vec3;

/// The stretch of a ray that lies within a box.
pub fn span([low, high]: [Vec3; 2], from: Vec3, way: Vec3) -> [f32; 2] {
    let way = Vec3::select(way.cmpeq(Vec3::ZERO), Vec3::splat(1e-12), way);
    let (near, far) = ((low - from) / way, (high - from) / way);
    [near.min(far).max_element(), near.max(far).min_element()]
}

pub fn bounds(tree: &Tree, margin: f32) -> [Vec3; 2] {
    [Vec3::splat(-margin), Vec3::from(tree.size.map(|side| side as f32 - 1.0 + margin))]
}

/// The distance to the first rock within `reach`.
pub fn hit(tree: &Tree, from: Vec3, way: Vec3, reach: f32) -> Option<f32> {
    let [enter, leave] = span(bounds(tree, 1.0), from, way);
    let (mut gone, mut clear) = (enter.max(0.0), enter.max(0.0));
    while gone < leave.min(reach) {
        let place = from + gone * way;
        let sample = sample_before(place + 0.5).to_array();
        let step = match tree.brick_at(sample) {
            Some(Brick::Even(value)) if *value < 0 => {
                let corner = Vec3::from(sample.map(|at| (at as usize / BRICK * BRICK) as f32));
                span([corner, corner + (BRICK - 1) as f32], place, way)[1].max(0.0) + 0.55
            }
            Some(Brick::Mixed(samples))
                if samples[offset(sample.map(|at| at as usize))] <= -FULL =>
            {
                1.2
            }
            _ => match tree.density(place) {
                density if density <= 0.0 => 0.3 - 0.25 * density,
                _ => {
                    for _ in 0..7 {
                        let middle = 0.5 * (clear + gone);
                        *if tree.density(from + middle * way) > 0.0 {
                            &mut gone
                        } else {
                            &mut clear
                        } = middle;
                    }
                    return Some(clear);
                }
            },
        };
        (clear, gone) = (gone + (step - 2.0).max(0.0), gone + step);
    }
    None
}

pub fn normal(tree: &Tree, place: Vec3) -> Vec3 {
    Vec3::from(
        Vec3::AXES.map(|axis| tree.density(place - 0.7 * axis) - tree.density(place + 0.7 * axis)),
    )
    .normalize_or(Vec3::Z)
}
