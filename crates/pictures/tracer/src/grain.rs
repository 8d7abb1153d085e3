//! Cheap noise for one point at a time.

use glam::{Vec2, Vec3};
use landwright_core::hash::mix32;
use landwright_core::maths::lerp;

/// From -1 to 1.
pub fn speck(x: i32, y: i32, z: i32) -> f32 {
    let bits = (x as u32).wrapping_mul(0x8da6_b343)
        ^ (y as u32).wrapping_mul(0xd816_3841)
        ^ (z as u32).wrapping_mul(0xcb1a_b31f);
    mix32(bits) as i32 as f32 / i32::MAX as f32
}

/// A cell, and the eased share of the way across it.
pub fn split(at: f32) -> (i32, f32) {
    let cell = (at as i32).wrapping_sub(i32::from(at < 0.0));
    let share = (at - cell as f32).clamp(0.0, 1.0);
    (cell, share * share * (3.0 - 2.0 * share))
}

fn corners(at: Vec2, layer: i32) -> ([f32; 4], Vec2) {
    let [(x, east), (y, north)] = at.to_array().map(split);
    (
        [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(i, j)| speck(x.wrapping_add(i), y.wrapping_add(j), layer)),
        Vec2::new(east, north),
    )
}

pub fn flat(at: Vec2, layer: i32) -> f32 {
    let ([a, b, c, d], share) = corners(at, layer);
    lerp(lerp(a, b, share.x), lerp(c, d, share.x), share.y)
}

pub fn solid(at: Vec3) -> f32 {
    let (z, up) = split(at.z);
    lerp(flat(at.truncate(), z), flat(at.truncate(), z.wrapping_add(1)), up)
}

/// From one octave to the next. The turn hides the lattice.
pub fn finer(at: Vec2) -> Vec2 {
    at.rotate(Vec2::new(1.72, 1.26))
}

/// The octaves between a greatest and a least width, each `gain` times as strong as the next wider. They fade in and
/// out at both ends, and lie still as those change.
pub fn layered(at: Vec2, [most, least]: [f32; 2], gain: f32, layer: i32) -> f32 {
    const TURNS: [Vec2; 4] =
        [Vec2::new(0.8, 0.6), Vec2::new(0.28, 0.96), Vec2::new(0.96, -0.28), Vec2::new(0.6, -0.8)];
    // The powers of two below the greatest.
    let exponent = most.to_bits() >> 23;
    let (mut width, mut sum, mut weight) = (f32::from_bits(exponent << 23), 0.0, 1.0);
    let risen = most / width - 1.0;
    for octave in 0..7 {
        if width <= least {
            break;
        }
        let own = exponent.wrapping_sub(octave);
        let share = if octave == 0 { risen } else { weight * (1.0 - risen * (1.0 - gain)) };
        sum += share
            * (width / least - 1.0).min(1.0)
            * flat(at.rotate(TURNS[own as usize % 4]) / width, layer + 16 * own as i32);
        (width, weight) = (0.5 * width, if octave == 0 { 1.0 } else { weight * gain });
    }
    sum
}

/// The cell of a Voronoi pattern around a place.
pub struct Shard {
    /// Each from -1 to 1.
    pub luck: Vec3,
    /// From its middle to the place.
    pub out: Vec2,
    /// About twice the distance to its edge.
    pub inset: f32,
}

/// Its cells are about 1 wide.
pub fn shard(at: Vec2, layer: i32) -> Shard {
    let [x, y] = at.to_array().map(|part| split(part).0);
    let (mut nearest, mut second) = ((f32::MAX, [x, y], Vec2::ZERO), f32::MAX);
    for step in 0..9 {
        let [column, row] = [x.wrapping_add(step % 3 - 1), y.wrapping_add(step / 3 - 1)];
        let aside = Vec2::new(speck(column, row, layer), speck(column, row, layer + 1));
        let out = at - Vec2::new(column as f32, row as f32) - 0.5 - 0.45 * aside;
        second = second.min(out.length_squared().max(nearest.0));
        if out.length_squared() < nearest.0 {
            nearest = (out.length_squared(), [column, row], out);
        }
    }
    let (first, [column, row], out) = nearest;
    let luck = Vec3::from([2, 3, 4].map(|draw| speck(column, row, layer + draw)));
    Shard { luck, out, inset: second.sqrt() - first.sqrt() }
}
