//! How hard the land is worked at each size of cell.

/// Rungs with cells this wide or narrower are [dissected](crate::dissect), and wider ones [worn](crate::wear).
const DISSECTED_M: f32 = 120.0;

/// Those with cells this wide or narrower also get the forms that show from [close](crate::close) by.
const CLOSE_M: f32 = 21.0;

/// A rung changes the large forms by more than a small world can hide, if the square of its cells' width is over this
/// times the world's: 43 m at 2 km, and 120 m at 16 km. Such a rung is worn too, as the root is.
const SHAPING_M: f32 = 0.9;

/// The constants of one rung.
#[derive(Clone, Copy)]
pub struct Scale {
    pub is_dissected: bool,
    pub is_close: bool,
    /// Steps of erosion. The finest rungs have none, since no valley is so small.
    pub steps: usize,
    /// The share of its way to the steady slope that a hilltop goes in one step.
    pub rate: f32,
    /// The steady slope, over the one that is measured on the parent.
    pub gain: f32,
    /// The share of its Laplacian that creep adds to a cell in one step.
    pub creep: f32,
    /// The deviation of the lumps in the rock, over the drop across a cell.
    pub lumps: f32,
    /// The same for the ribs that run down its slopes, and for the clefts along its joints.
    pub ribs: f32,
    pub clefts: f32,
    /// The same for the outcrops that are added after erosion.
    pub outcrops: f32,
    /// The same for the swells whose broad part outlasts the erosion.
    pub swells: f32,
    /// The deviation of the nodes' shifts, in parent cells.
    pub wander: f32,
    /// The share of the drift from the parent that is undone even with full freedom. Without it,
    /// ridges would climb a little on every rung.
    pub restraint: f32,
    /// The depth of the notch of a stream that is too small to be a river, over the cell's width.
    pub rill: f32,
    /// The share of the way to a blur that the last rung goes.
    pub softening: f32,
}

/// The width in metres that its cells exceed, then the fields of [`Scale`].
type Row = (f32, usize, [f32; 3], [f32; 5], [f32; 4]);

/// Stored worlds depend on these.
#[rustfmt::skip]
const WORN: [Row; 4] = [
    //                steps  rate   gain  creep    lumps ribs  clefts outcrops swells wander restraint rill softening
    (170f32.next_down(), 10, [0.085,  1.2,   0.03 ], [0.36,  0.0,   0.0,   0.0,    0.0], [0.38,  0.1,   0.05,  0.27]),
    (85.0,               8,  [0.07,   1.2,   0.035], [0.36,  0.0,   0.0,   0.0,    0.0], [0.38,  0.1,   0.05,  0.27]),
    (42.0,               8,  [0.04,   1.2,   0.015], [0.34,  0.0,   0.0,   0.0,    0.0], [0.38,  0.1,   0.05,  0.27]),
    (CLOSE_M,            6,  [0.028,  1.2,   0.009], [0.23,  0.0,   0.0,   0.0,    0.0], [0.38,  0.1,   0.05,  0.27]),
];

/// The rows for 120, 60 and 30 m start from a fit by which real land, shrunk to 240 m and amplified, gets its texture
/// back. Blind comparisons decided the rest.
#[rustfmt::skip]
const DISSECTED: [Row; 8] = [
    //                steps  rate   gain  creep    lumps ribs  clefts outcrops swells wander restraint rill softening
    (85.0,               8,  [0.18,   1.25,  0.06 ], [0.03,  0.25,  0.15,  0.015,  0.0], [0.38,  0.6,   0.0,   0.3 ]),
    (42.0,               7,  [0.16,   1.33,  0.08 ], [0.04,  0.47,  0.2,   0.045,  0.3], [0.38,  0.45,  0.0,   0.35]),
    (CLOSE_M,            5,  [0.08,   1.12,  0.06 ], [0.06,  0.52,  0.2,   0.085,  0.2], [0.26,  0.5,   0.0,   0.4 ]),
    (10.5,               5,  [0.12,   1.05,  0.14 ], [0.02,  0.3,   0.05,  0.0,    0.0], [0.3,   0.9,   0.0,   0.3 ]),
    (5.0,                4,  [0.12,   1.05,  0.12 ], [0.02,  0.1,   0.03,  0.0,    0.0], [0.3,   0.9,   0.0,   0.25]),
    (2.5,                2,  [0.04,   1.0,   0.08 ], [0.02,  0.04,  0.01,  0.0,    0.0], [0.3,   0.5,   0.0,   0.1 ]),
    (1.25,               0,  [0.0,    1.0,   0.0  ], [0.02,  0.04,  0.01,  0.0,    0.0], [0.3,   0.0,   0.0,   0.0 ]),
    (0.0,                0,  [0.0,    1.0,   0.0  ], [0.0,   0.0,   0.0,   0.0,    0.0], [0.3,   0.0,   0.0,   0.0 ]),
];

impl Scale {
    pub fn of(cell_m: f32, extent_m: f32) -> Self {
        let is_dissected = cell_m <= (SHAPING_M * extent_m).sqrt().clamp(CLOSE_M, DISSECTED_M);
        let rows: &[Row] = if is_dissected { &DISSECTED } else { &WORN };
        let (_, steps, [rate, gain, creep], noises, [wander, restraint, rill, softening]) =
            rows[rows.iter().take_while(|row| cell_m <= row.0).count()];
        let [lumps, ribs, clefts, outcrops, swells] = noises;
        Self {
            is_dissected,
            is_close: cell_m <= CLOSE_M,
            steps,
            rate,
            gain,
            creep,
            lumps,
            ribs,
            clefts,
            outcrops,
            swells,
            wander,
            restraint,
            rill,
            softening,
        }
    }
}
