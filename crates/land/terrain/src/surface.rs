//! The shape of the ground around each cell, from its eight neighbours.

use fearless_simd::dispatch;
use landwright_core::{Cpu, Raster};
use std::hint::select_unpredictable;

/// A cell and its neighbours, row by row from the north-west.
pub struct Neighbourhood {
    z: [[f32; 3]; 3],
    per_metre: f32,
}

/// Those of one inner row. A loop over them runs on vectors.
pub struct Patches<'a> {
    z: [[&'a [f32]; 3]; 3],
    cell_size_m: f32,
}

impl<'a> Patches<'a> {
    #[inline(always)]
    pub fn of_row(heights: &'a Raster, cell_size_m: f32, y: usize) -> Self {
        let (mut z, width) = ([[&[][..]; 3]; 3], heights.width - 2);
        for (south, row) in z.iter_mut().enumerate() {
            for (east, cells) in row.iter_mut().enumerate() {
                *cells = &heights.row(y + south)[east..][..width];
            }
        }
        Self { z, cell_size_m }
    }

    #[inline(always)]
    pub fn at(&self, x: usize) -> Neighbourhood {
        let mut z = [0.0; 9];
        for (own, cells) in z.iter_mut().zip(self.z.as_flattened()) {
            *own = cells[x];
        }
        Neighbourhood::of(z, self.cell_size_m)
    }
}

impl Neighbourhood {
    /// From nine heights, row by row.
    #[inline(always)]
    pub fn of(heights: [f32; 9], cell_size_m: f32) -> Self {
        let (centre, mut z) = (heights[4], [[0.0; 3]; 3]);
        for (own, height) in z.as_flattened_mut().iter_mut().zip(&heights) {
            // Relative to the centre, which makes all nine NaN where the centre is.
            *own = select_unpredictable(height.is_nan(), centre, *height) - centre;
        }
        Self { z, per_metre: 1.0 / cell_size_m }
    }

    /// The patch around inner cell (x, y), which is `heights`' (x + 1, y + 1).
    /// A neighbour outside the data counts as level with the cell.
    #[inline(always)]
    pub fn at(heights: &Raster, cell_size_m: f32, x: usize, y: usize) -> Self {
        Patches::of_row(heights, cell_size_m, y).at(x)
    }

    /// The sum of both [`Self::curvatures`].
    #[inline(always)]
    pub fn convexity(&self) -> f32 {
        let [[_, b, _], [d, _, f], [_, h, _]] = self.z;
        -((d + f) + (b + h)) * self.per_metre * self.per_metre
    }

    /// The rise for each metre east and north (Horn 1981).
    #[inline(always)]
    pub fn gradient(&self) -> [f32; 2] {
        let [[a, b, c], [d, _, f], [g, h, i]] = self.z;
        let scale = 0.125 * self.per_metre;
        [
            ((c + i + 2.0 * f) - (a + g + 2.0 * d)) * scale,
            ((a + c + 2.0 * b) - (g + i + 2.0 * h)) * scale,
        ]
    }

    /// The steepest rise for each metre.
    #[inline(always)]
    pub fn slope(&self) -> f32 {
        let [east, north] = self.gradient();
        (east * east + north * north).sqrt()
    }

    /// The way that the ground faces, in degrees clockwise from north; −1 where it is level.
    pub fn aspect_degrees(&self) -> f32 {
        let [east, north] = self.gradient();
        if east == 0.0 && north == 0.0 {
            return -1.0;
        }
        (libm::atan2f(east, north).to_degrees() + 180.0) % 360.0
    }

    /// Second derivatives along the fall line and across it, per metre, positive where convex
    /// (Zevenbergen and Thorne 1987).
    pub fn curvatures(&self) -> [f32; 2] {
        let [[a, b, c], [d, _, f], [g, h, i]] = self.z;
        let (xx, yy, xy) = (d + f, b + h, 0.25 * ((c + g) - (a + i)));
        let ([east, north], slope) = (self.gradient(), self.slope());
        let along = if slope > 1e-12 {
            let (u, v) = (east / slope, north / slope);
            xx * u * u + 2.0 * xy * u * v + yy * v * v
        } else {
            0.5 * (xx + yy)
        };
        [along, xx + yy - along].map(|bend| -bend * self.per_metre * self.per_metre)
    }
}

/// Measures every inner cell. The result is smaller by one sample on every side.
pub fn measure(
    heights: &Raster,
    cell_size_m: f32,
    measure: impl Fn(&Neighbourhood) -> f32 + Sync,
) -> Raster {
    #[inline(always)]
    fn fill(patches: Patches, row: &mut [f32], measure: &impl Fn(&Neighbourhood) -> f32) {
        for (x, value) in row[..patches.z[0][0].len()].iter_mut().enumerate() {
            *value = measure(&patches.at(x));
        }
    }
    Raster::from_rows(heights.width - 2, heights.height - 2, |y, row| {
        dispatch!(Cpu::best().0, _ => fill(Patches::of_row(heights, cell_size_m, y), row, &measure));
    })
}
