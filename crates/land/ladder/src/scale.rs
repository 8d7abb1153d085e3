//! How hard the land is worked at each size of cell.

/// The constants of one rung.
#[derive(Clone, Copy)]
pub struct Scale {
    /// Steps of erosion.
    pub steps: usize,
    /// The share of its way to the steady slope that a hilltop goes in one step.
    pub rate: f32,
    /// The share of its Laplacian that creep adds to a cell in one step.
    pub creep: f32,
    /// The deviation of the noise in the rock, over the drop across a cell.
    pub roughness: f32,
    /// The deviation of the noise in the steepness.
    pub patchiness: f32,
    /// The deviation of the nodes' shifts, in parent cells.
    pub wander: f32,
}

/// The least cell width in metres, then the fields of [`Scale`]. The first four rows are fitted to
/// the statistics of real elevation data at 30 m and 90 m. The last two are set by eye.
const SCALES: [(f32, usize, [f32; 5]); 6] = [
    (170.0, 10, [0.085, 0.03, 0.36, 0.17, 0.38]),
    (85.0, 8, [0.07, 0.035, 0.36, 0.17, 0.38]),
    (42.0, 8, [0.04, 0.015, 0.34, 0.13, 0.38]),
    (21.0, 6, [0.028, 0.009, 0.23, 0.13, 0.38]),
    (5.0, 5, [0.022, 0.03, 0.16, 0.09, 0.24]),
    (0.0, 3, [0.012, 0.08, 0.09, 0.09, 0.18]),
];

impl Scale {
    pub fn of(cell_m: f32) -> Self {
        let row = SCALES.iter().take_while(|row| cell_m < row.0).count();
        let (_, steps, [rate, creep, roughness, patchiness, wander]) = SCALES[row];
        Self { steps, rate, creep, roughness, patchiness, wander }
    }
}
