//! A regular grid of triangles, stitched to a rim that keeps every sample.

use super::{MeshPatch, Sample, corners};
use landwright_core::Rect;

const UNUSED: u32 = u32::MAX;

/// Cells are `stride` samples wide, but there are two or more along each side.
pub fn patch(rect: Rect, stride: usize) -> MeshPatch {
    let [[west, north], _, [east, south], _] = corners(rect);
    let stride = if rect.width.min(rect.height) > 2 { stride } else { 1 };
    let cuts = |from: i32, to: i32| -> Vec<i32> {
        (from..to).step_by(stride.min(((to - from) as usize).div_ceil(2))).chain([to]).collect()
    };
    let (mut patch, mut numbers) = (MeshPatch::default(), vec![UNUSED; rect.area()]);
    let (columns, mut ring) = (cuts(west, east), Vec::new());
    for rows in cuts(north, south).windows(2) {
        for columns in columns.windows(2) {
            let (&[left, right], &[top, bottom]) = (columns, rows) else { continue };
            let cell = [[left, top], [left, bottom], [right, bottom], [right, top]];
            let is_rim = [left == west, bottom == south, right == east, top == north];
            // The fan starts from a corner whose own sides hold no further samples.
            let apex =
                (0..4).find(|&corner| stride == 1 || !(is_rim[corner] || is_rim[(corner + 3) % 4]));
            ring.clear();
            for side in (0..4).map(|step| (apex.unwrap_or(0) + step) % 4) {
                let (from, to): (Sample, Sample) = (cell[side], cell[(side + 1) % 4]);
                let count =
                    if is_rim[side] { (to[0] - from[0] + to[1] - from[1]).abs() } else { 1 };
                ring.extend((0..count).map(|step| {
                    let [x, y] =
                        [0, 1].map(|axis| from[axis] + step * (to[axis] - from[axis]).signum());
                    let number =
                        &mut numbers[(y - north) as usize * rect.width + (x - west) as usize];
                    if *number == UNUSED {
                        *number = patch.samples.len() as u32;
                        patch.samples.push([x, y]);
                    }
                    *number
                }));
            }
            patch.triangles.extend(ring[1..].windows(2).map(|pair| [ring[0], pair[0], pair[1]]));
        }
    }
    patch
}
