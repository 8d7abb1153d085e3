//! Marching cubes (Lorensen and Cline 1987), with a row's signs in one word, so that only cubes at the surface cost time.

use super::RockPatch;
use super::cases::CASES;
use glam::Vec3;
use landwright_core::maths::clamp;

/// Cubes along a side.
pub const MOST_CUBES: usize = 127;

/// A vertex keeps this far from both ends of its edge, so that no two coincide.
const INSET: f32 = 1.0 / 32.0;

fn each_bit(bits: u128, mut visit: impl FnMut(usize)) {
    for (first, mut bits) in [(0, bits as u64), (64, (bits >> 64) as u64)] {
        while bits != 0 {
            visit(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

fn signs(row: &[f32]) -> u128 {
    // The product gathers the lowest bit of each byte into the highest byte.
    let gather = |eight: &[f32; 8]| {
        (u64::from_le_bytes(eight.map(|density| u8::from(density > 0.0)))
            .wrapping_mul(0x0102_0408_1020_4080)
            >> 56) as u8
    };
    let ((eights, rest), mut bytes) = (row.as_chunks::<8>(), [0; 16]);
    bytes.iter_mut().zip(eights).for_each(|(byte, eight)| *byte = gather(eight));
    (0..)
        .zip(rest)
        .for_each(|(bit, &density)| bytes[eights.len()] |= u8::from(density > 0.0) << bit);
    u128::from_le_bytes(bytes)
}

/// The surface within a block of densities, whose outermost serve only the normals. `first` is the place of the
/// first that is not outermost. Two blocks that share a face give the same bits on it.
pub fn march(densities: &[f32], size: [usize; 3], first: [i32; 3], patch: &mut RockPatch) {
    let (cases, strides, [columns, rows, layers]) =
        (&*CASES, [1, size[0], size[0] * size[1]], size.map(|side| side - 2));
    assert!(columns <= MOST_CUBES + 1);
    let index = |x: usize, y: usize, z: usize| x + 1 + (y + 1) * strides[1] + (z + 1) * strides[2];
    let rock: Vec<u128> = (0..layers)
        .flat_map(|z| (0..rows).map(move |y| signs(&densities[index(0, y, z)..][..columns])))
        .collect();
    let fall = |at: usize| {
        Vec3::from(strides.map(|stride| densities[at - stride] - densities[at + stride]))
    };
    let cubes = (1 << (columns - 1)) - 1;
    // The vertex on each edge from each sample of this layer and the last.
    let mut vertices = vec![[0_u32; 3]; 2 * columns * rows];
    let slot = |x: usize, y: usize, z: usize| ((z & 1) * rows + y) * columns + x;
    for z in 0..layers {
        for y in 0..rows {
            let (row, own) = (z * rows + y, rock[z * rows + y]);
            let cut = [
                (own ^ own >> 1) & cubes,
                if y + 1 < rows { own ^ rock[row + 1] } else { 0 },
                if z + 1 < layers { own ^ rock[row + rows] } else { 0 },
            ];
            for axis in 0..3 {
                each_bit(cut[axis], |x| {
                    let (from, to) = (index(x, y, z), index(x, y, z) + strides[axis]);
                    let share = clamp(
                        densities[from] / (densities[from] - densities[to]),
                        INSET,
                        1.0 - INSET,
                    );
                    let place = Vec3::new(
                        (first[0] + x as i32) as f32,
                        (first[1] + y as i32) as f32,
                        (first[2] + z as i32) as f32,
                    );
                    let normal = fall(from).lerp(fall(to), share).try_normalize();
                    vertices[slot(x, y, z)][axis] = patch.places.len() as u32;
                    patch.places.push(place + share * Vec3::AXES[axis]);
                    patch.normals.push(normal.unwrap_or_else(|| {
                        Vec3::AXES[axis] * (densities[from] - densities[to]).signum()
                    }));
                });
            }
        }
        for y in (0..rows - 1).filter(|_| z > 0) {
            let lower = (z - 1) * rows + y;
            let [a, b, c, d] =
                [lower, lower + 1, lower + rows, lower + rows + 1].map(|row| rock[row]);
            let (any, all) = (a | b | c | d, a & b & c & d);
            let corners: [usize; 8] = std::array::from_fn(|corner| {
                slot(corner & 1, y + (corner >> 1 & 1), z - 1 + (corner >> 2))
            });
            each_bit((any | any >> 1) & !(all & all >> 1) & cubes, |x| {
                let case = (a >> x & 3) | (b >> x & 3) << 2 | (c >> x & 3) << 4 | (d >> x & 3) << 6;
                let vertex = |(corner, axis): (u8, u8)| {
                    vertices[corners[usize::from(corner & 7)] + x][usize::from(axis)]
                };
                patch
                    .triangles
                    .extend(cases[case as usize].iter().map(|triangle| triangle.map(vertex)));
            });
        }
    }
}
