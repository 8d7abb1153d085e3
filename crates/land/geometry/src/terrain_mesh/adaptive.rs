//! Greedy insertion: the sample that lies furthest from the mesh joins it (Garland and Heckbert 1995).

use super::delaunay::{Delaunay, area};
use super::{MeshPatch, Sample, corners};
use landwright_core::maths::max;
use landwright_core::{Raster, Rect, Result};
use std::collections::BinaryHeap;

/// Insertions between two questions whether to proceed.
const PATIENCE: usize = 1 << 15;

/// Less than any fraction of a column at which a side can cross a row.
const HAIR: f64 = 1e-7;

/// The worst sample of each triangle, and the worst of them all.
struct Misfits<'a> {
    heights_m: &'a Raster,
    /// The first and the last sample within the rim.
    inner: [Sample; 2],
    limit_m: f32,
    /// The bits of each triangle's greatest error, or 0 within the limit, and where it is.
    worst: Vec<(u32, Sample)>,
    /// Those bits, above the triangle's number. An entry is stale if they differ from `worst`.
    queue: BinaryHeap<u64>,
}

/// `count` levels of one chunk, the finest first.
pub fn levels(
    heights_m: &Raster,
    rect: Rect,
    error_m: f32,
    count: usize,
    proceed: &dyn Fn() -> Result<()>,
) -> Result<Vec<MeshPatch>> {
    let [north_west, south_west, south_east, north_east] = corners(rect);
    let mut mesh = Delaunay::new(corners(rect));
    // Each side runs east or south, as it does in the neighbour.
    for side in [
        [north_west, north_east],
        [south_west, south_east],
        [north_west, south_west],
        [north_east, south_east],
    ] {
        simplify(heights_m, side, error_m, |at| mesh.insert(at, mesh.locate(at), |_, _| ()));
    }
    let rows = rect.rows().map(|y| &heights_m.row(y as usize)[rect.x as usize..][..rect.width]);
    let greatest_m =
        rows.map(|row| row.iter().fold(0, |most, z| z.abs().to_bits().max(most))).max();
    // Errors are measured in 32 bits, so each limit leaves room for their rounding.
    let rounding_m = 8.0 * f32::EPSILON * f32::from_bits(greatest_m.unwrap_or(0));
    let limit_m = |level: usize| max(0.0, error_m * (1 << level) as f32 - rounding_m);
    let inner = [north_west.map(|at| at + 1), south_east.map(|at| at - 1)];
    let mut misfits = Misfits {
        heights_m,
        inner,
        limit_m: limit_m(0),
        worst: Vec::new(),
        queue: BinaryHeap::new(),
    };
    (0..mesh.triangles.len()).for_each(|triangle| misfits.measure(&mesh, triangle));

    let mut patches = Vec::new();
    for level in (0..count).rev() {
        while let Some((triangle, at)) = misfits.next_beyond(limit_m(level)) {
            mesh.insert(at, triangle, |mesh, changed| misfits.measure(mesh, changed));
            if mesh.samples.len().is_multiple_of(PATIENCE) {
                proceed()?;
            }
        }
        let triangles = mesh.triangles.iter().map(|triangle| triangle.corners).collect();
        patches.insert(0, MeshPatch { samples: mesh.samples.clone(), triangles });
    }
    Ok(patches)
}

/// Shows `keep` the samples that a side needs to stay within the error (Douglas and Peucker 1973).
fn simplify(
    heights_m: &Raster,
    [first, last]: [Sample; 2],
    error_m: f32,
    mut keep: impl FnMut(Sample),
) {
    let at =
        |step: i32| [0, 1].map(|axis| first[axis] + step * (last[axis] - first[axis]).signum());
    let height_m = |step: i32| f64::from(heights_m.at(at(step)[0] as usize, at(step)[1] as usize));
    let mut spans = vec![(0, last[0] - first[0] + last[1] - first[1])];
    while let Some((from, to)) = spans.pop() {
        let rise_m = (height_m(to) - height_m(from)) / f64::from(to - from);
        let off_m =
            |step: i32| (height_m(step) - height_m(from) - rise_m * f64::from(step - from)).abs();
        let worst = (from + 1..to).max_by(|&a, &b| off_m(a).total_cmp(&off_m(b)));
        if let Some(step) = worst.filter(|&step| off_m(step) > error_m.into()) {
            keep(at(step));
            spans.extend([(from, step), (step, to)]);
        }
    }
}

impl Misfits<'_> {
    fn next_beyond(&mut self, limit_m: f32) -> Option<(usize, Sample)> {
        loop {
            let entry =
                *self.queue.peek().filter(|&entry| (entry >> 32) as u32 > limit_m.to_bits())?;
            self.queue.pop();
            let triangle = entry as u32 as usize;
            let (bits, at) = self.worst[triangle];
            if bits == (entry >> 32) as u32 {
                return Some((triangle, at));
            }
        }
    }

    fn measure(&mut self, mesh: &Delaunay, triangle: usize) {
        let corners = mesh.corners(triangle);
        // At a corner there is only rounding.
        let worst = self.furthest(corners).filter(|(_, at)| !corners.contains(at));
        self.worst.resize(mesh.triangles.len(), Default::default());
        self.worst[triangle] = worst.unwrap_or_default();
        self.queue.extend(worst.map(|(bits, _)| u64::from(bits) << 32 | triangle as u64));
    }

    /// The bits of the greatest error in a triangle, and its place, if that is past the limit.
    fn furthest(&self, mut corners: [Sample; 3]) -> Option<(u32, Sample)> {
        corners.sort_unstable_by_key(|&[x, y]| (y, x));
        let [top, middle, bottom] = corners;
        let [z, z_middle, z_bottom] =
            corners.map(|[x, y]| f64::from(self.heights_m.at(x as usize, y as usize)));
        let [[ax, ay], [bx, by]] =
            [middle, bottom].map(|at| [0, 1].map(|axis| f64::from(at[axis] - top[axis])));
        let per_area = 1.0 / area(top, middle, bottom) as f64;
        let eastward = ((z_bottom - z) * ay - (z_middle - z) * by) * per_area;
        let southward = ((z_middle - z) * bx - (z_bottom - z) * ax) * per_area;
        let lean = |from: Sample, to: Sample| {
            f64::from(to[0] - from[0]) / f64::from((to[1] - from[1]).max(1))
        };
        let (long, upper, lower) = (lean(top, bottom), lean(top, middle), lean(middle, bottom));

        let ([first, last], rise) = (self.inner, eastward as f32);
        let (mut worst, mut place) = (self.limit_m.to_bits(), None);
        for y in top[1].max(first[1])..=bottom[1].min(last[1]) {
            let (from, short) = if y < middle[1] { (top, upper) } else { (middle, lower) };
            let a = f64::from(top[0]) + long * f64::from(y - top[1]);
            let b = f64::from(from[0]) + short * f64::from(y - from[1]);
            let (left, right) = if a < b { (a, b) } else { (b, a) };
            let left = first[0].max((left + (1.0 - HAIR)) as i32);
            let right = last[0].min((right + HAIR) as i32);
            if left > right {
                continue;
            }
            let start = (z
                + eastward * f64::from(left - top[0])
                + southward * f64::from(y - top[1])) as f32;
            let row = &self.heights_m.row(y as usize)[left as usize..=right as usize];
            // The bits of positive floats keep their order, and whole numbers vectorise.
            let off = |step: usize, z: f32| {
                (z - (start + rise * step as i32 as f32)).abs().to_bits() as i32
            };
            let most = row.iter().enumerate().fold(0, |most, (step, &z)| off(step, z).max(most));
            if most as u32 > worst {
                (worst, place) = (most as u32, Some((left, y, start)));
            }
        }
        let (left, y, start) = place?;
        let mut row = self.heights_m.row(y as usize)[left as usize..].iter().zip(0..);
        let step =
            row.position(|(z, step)| (z - (start + rise * step as f32)).abs().to_bits() == worst)?;
        Some((worst, [left + step as i32, y]))
    }
}
