//! Unit gradients, picked from a table of bytes by one shuffle for each component.

use fearless_simd::{prelude::*, u8x16};

/// Sixteen directions, evenly spread and none along an axis.
const IN_2D: [[i8; 16]; 2] = [
    [125, 106, 71, 25, -25, -71, -106, -125, -125, -106, -71, -25, 25, 71, 106, 125],
    [25, 71, 106, 125, 125, 106, 71, 25, -25, -71, -106, -125, -125, -106, -71, -25],
];

/// The corners of an icosahedron and of a tetrahedron.
const IN_3D: [[i8; 16]; 3] = [
    [0, 67, 108, 0, 67, -108, 0, -67, 108, 0, -67, -108, 73, 73, -73, -73],
    [67, 108, 0, 67, -108, 0, -67, 108, 0, -67, -108, 0, 73, -73, 73, -73],
    [108, 0, 67, -108, 0, 67, 108, 0, -67, -108, 0, -67, 73, -73, -73, 73],
];

/// Sixteen points of a knot on the Clifford torus.
const IN_4D: [[i8; 16]; 4] = [
    [88, 75, 50, 18, -18, -50, -75, -88, -88, -75, -50, -18, 18, 50, 75, 88],
    [18, 50, 75, 88, 88, 75, 50, 18, -18, -50, -75, -88, -88, -75, -50, -18],
    [50, -88, 18, 75, -75, -18, 88, -50, -50, 88, -18, -75, 75, 18, -88, 50],
    [75, 18, -88, 50, 50, -88, 18, 75, -75, -18, 88, -50, -50, 88, -18, -75],
];

/// The length of the gradients that [`Gradients::pick`] returns, with room for their rounding.
pub const LENGTH: f32 = 128.5 * (1 << 24) as f32;

#[inline(always)]
pub fn table(dimensions: usize) -> &'static [[i8; 16]] {
    match dimensions {
        2 => &IN_2D,
        3 => &IN_3D,
        _ => &IN_4D,
    }
}

#[derive(Clone, Copy)]
pub struct Gradients<S: Simd, const N: usize>([S::u8s; N]);

impl<S: Simd, const N: usize> Gradients<S, N> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let table = table(N);
        let mut components = [S::u8s::splat(simd, 0); N];
        for axis in 0..N {
            let bytes = u8x16::from_slice(simd, &table[axis].map(|byte| byte as u8));
            components[axis] = S::u8s::block_splat(bytes);
        }
        Self(components)
    }

    /// Bits 24 to 27 of the hash choose the top byte of each component. The lower bytes repeat
    /// the table's first entry, which moves every gradient by less than its rounding.
    #[inline(always)]
    pub fn pick(&self, simd: S, hash: S::u32s) -> [S::f32s; N] {
        let index: S::u8s = (hash & 0x0f00_0000).bitcast();
        let mut gradient = [S::f32s::splat(simd, 0.0); N];
        for (component, table) in gradient.iter_mut().zip(&self.0) {
            let scaled: S::i32s = table.swizzle_dyn_within_blocks(index).bitcast();
            *component = scaled.to_float();
        }
        gradient
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gradients_have_one_length_and_favour_no_direction() {
        for table in [&IN_2D[..], &IN_3D, &IN_4D] {
            for entry in 0..16 {
                let square: f32 =
                    table.iter().map(|c| f32::from(c[entry]) * f32::from(c[entry])).sum();
                assert!((square.sqrt() - 127.0).abs() < 1.0);
            }
            for (i, a) in table.iter().enumerate() {
                assert_eq!(a.iter().map(|&c| i32::from(c)).sum::<i32>(), 0);
                for (j, b) in table.iter().enumerate() {
                    let moment: f32 =
                        a.iter().zip(b).map(|(&a, &b)| f32::from(a) * f32::from(b)).sum();
                    let even = if i == j { 1.0 / table.len() as f32 } else { 0.0 };
                    assert!((moment / (16.0 * 127.0 * 127.0) - even).abs() < 0.01);
                }
            }
        }
    }
}
