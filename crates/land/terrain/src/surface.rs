//! The shape of the ground around each cell, from its eight neighbours.

use landwright_core::Raster;

/// A cell and its neighbours, row by row from the north-west.
pub struct Neighbourhood {
    z: [[f32; 3]; 3],
    per_metre: f32,
}

impl Neighbourhood {
    /// The patch around inner cell (x, y), which is `heights`' (x + 1, y + 1).
    /// A neighbour outside the data counts as level with the cell.
    #[inline]
    pub fn at(heights: &Raster, cell_size_m: f32, x: usize, y: usize) -> Self {
        let centre = heights.at(x + 1, y + 1);
        let row = |y| {
            let row = &heights.row(y)[x..x + 3];
            // Relative to the centre, which makes all nine NaN where the centre is.
            [0, 1, 2].map(|x| if row[x].is_nan() { centre } else { row[x] } - centre)
        };
        Self { z: [row(y), row(y + 1), row(y + 2)], per_metre: 1.0 / cell_size_m }
    }

    /// The rise for each metre east and north (Horn 1981).
    #[inline]
    pub fn gradient(&self) -> [f32; 2] {
        let [[a, b, c], [d, _, f], [g, h, i]] = self.z;
        let scale = 0.125 * self.per_metre;
        [
            ((c + i + 2.0 * f) - (a + g + 2.0 * d)) * scale,
            ((a + c + 2.0 * b) - (g + i + 2.0 * h)) * scale,
        ]
    }

    /// The steepest rise for each metre.
    #[inline]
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
    Raster::from_fn(heights.width - 2, heights.height - 2, |x, y| {
        measure(&Neighbourhood::at(heights, cell_size_m, x, y))
    })
}
