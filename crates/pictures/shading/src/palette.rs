//! The colour of the land's biomes around each sample, whose own counts most.

use crate::runs::{Lanes, RUN, Run, lanes, set_lane};
use landwright_core::Raster;
use std::ops::Range;

/// The first indices of a palette are those of water.
pub(crate) const WATERS: usize = 2;

/// Those of three samples, along a row and down a column alike.
const WEIGHTS: [u64; 3] = [2, 3, 2];

/// Some rows of biomes, blended along the rows. Each number packs four sums of 16 bits: red, green, blue and weight.
pub(crate) struct BiomeColours {
    sums: Vec<u64>,
    width: usize,
    top: usize,
}

impl BiomeColours {
    /// For these inner rows of `biomes`, which has a halo of one.
    pub fn new(palette: &[[u8; 4]], biomes: &Raster, rows: Range<usize>) -> Self {
        let mut packed = [0; 256];
        for (packed, &[red, green, blue, _]) in packed.iter_mut().zip(palette).skip(WATERS) {
            *packed =
                [u8::MAX, blue, green, red].iter().fold(0, |all, &own| all << 16 | u64::from(own));
        }
        let indices = &biomes.values[rows.start * biomes.width..(rows.end + 2) * biomes.width];
        let colours = Vec::from_iter(indices.iter().map(|&index| packed[usize::from(index as u8)]));
        let sum = |&[a, b, c]: &[u64; 3]| WEIGHTS[0] * a + WEIGHTS[1] * b + WEIGHTS[2] * c;
        Self {
            sums: colours.array_windows().map(sum).collect(),
            width: biomes.width,
            top: rows.start,
        }
    }

    /// Red, green and blue. They are NaN where there is only water.
    #[inline(always)]
    pub fn around(&self, Run { x, y }: Run) -> [Lanes; 3] {
        let (mut sums, mut colours) = ([0; RUN], [[0.0; RUN]; 3]);
        for (row, weight) in (y - self.top..).zip(WEIGHTS) {
            for (sum, own) in sums.iter_mut().zip(&lanes(&self.sums[row * self.width + x..])) {
                *sum += weight * own;
            }
        }
        for (lane, &sum) in sums.iter().enumerate() {
            let total = f32::from((sum >> 48) as u16);
            let [red, green, blue] = [sum as u16, (sum >> 16) as u16, (sum >> 32) as u16];
            let colour =
                [f32::from(red) / total, f32::from(green) / total, f32::from(blue) / total];
            set_lane(&mut colours, lane, colour);
        }
        colours
    }
}
