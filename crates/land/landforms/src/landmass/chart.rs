//! How far places lie from belts.

use super::skeleton::Belt;
use landwright_core::Raster;
use landwright_core::maths::{lerp, max, min};

/// Belts are measured on so many cells a side, out to this far from the middle.
const CHART: (usize, f64) = (112, 1.3);

/// How many of their widths each place lies from the nearest of some belts.
pub struct Chart(Raster);

impl Chart {
    const SPACING: f64 = 2.0 * CHART.1 / (CHART.0 - 1) as f64;

    pub fn new(belts: &[Belt]) -> Self {
        let at = |index: usize| (index as f64 * Self::SPACING - CHART.1) as f32;
        let columns = Vec::from_iter((0..CHART.0).map(at));
        Self(Raster::from_rows(CHART.0, CHART.0, |row, squares| {
            squares.fill(f32::MAX);
            for pair in belts.iter().flat_map(|belt| belt.0.windows(2)) {
                let [[x0, y0, w0], [x1, y1, w1]] = [pair[0], pair[1]]
                    .map(|([x, y], width)| [x, y, width].map(|value| value as f32));
                let (east, north, y) = (x1 - x0, y1 - y0, at(row) - y0);
                let inverse = 1.0 / (east * east + north * north + 1e-12);
                for (least, x) in squares.iter_mut().zip(&columns) {
                    let along = min(max(((x - x0) * east + y * north) * inverse, 0.0), 1.0);
                    let [x, y, width] =
                        [x - x0 - along * east, y - along * north, lerp(w0, w1, along)];
                    *least = min(*least, (x * x + y * y) / (width * width));
                }
            }
            squares.iter_mut().for_each(|square| *square = square.sqrt());
        }))
    }

    #[inline]
    pub fn at(&self, point: [f32; 2]) -> f32 {
        let last = (CHART.0 - 1) as f32 - 1e-3;
        let place = |at: f32| min(max((at + CHART.1 as f32) / Self::SPACING as f32, 0.0), last);
        let (x, y) = (place(point[0]), place(point[1]));
        let [column, row] = [x as i32, y as i32];
        let four = &self.0.values[row as usize * CHART.0 + column as usize..][..CHART.0 + 2];
        let along = |first: usize| lerp(four[first], four[first + 1], x - column as f32);
        lerp(along(0), along(CHART.0), y - row as f32)
    }
}

/// How far a place is from being part of a body. It grows without end where two bodies are equally near.
#[inline]
pub fn remoteness(bodies: &[Chart], point: [f32; 2]) -> f32 {
    let nearest = |[first, second]: [f32; 2], widths: f32| {
        [min(first, widths), min(second, max(first, widths))]
    };
    let [first, second] = bodies.iter().map(|body| body.at(point)).fold([1e6; 2], nearest);
    let ratio = first / (second + 1e-6);
    first / (1.0001 - ratio * ratio * ratio)
}
