//! Blends filled voids into the slopes around them.
//!
//! A harmonic surface meets its rim at a crease, and hangs from each stray sample like a tent from
//! its pole. Near the rim it is therefore relaxed toward a stiff sheet: Smith and Wessel,
//! "Gridding with continuous curvature splines in tension" (1990).

use landwright_core::{Raster, maths};

/// The weight of curvature against slope. Its root is how many cells a slope carries on for.
const STIFFNESS: f32 = 16.0;

/// How far from the rim cells are relaxed.
const BAND_CELLS: usize = 8;

/// Enough for the band to settle, with the over-relaxation below.
const SWEEPS: usize = 48;
const OVER_RELAXATION: f32 = 1.6;

/// `voids` have been filled, and do not touch the edge.
pub fn blend(heights: &mut Raster, voids: &[Vec<u32>]) {
    let band = band(heights, voids);
    let width = heights.width;
    for _ in 0..SWEEPS {
        for &cell in &band {
            let own = bulge(heights, cell);
            let around: f32 = sides(cell, width).map(|side| bulge(heights, side)).iter().sum();
            let excess = (own + STIFFNESS * (4.0 * own - around)) / (4.0 + 20.0 * STIFFNESS);
            // Held between its neighbours, so that the sheet cannot overshoot into a pit.
            let (low, high) = range_around(heights, cell);
            let height = &mut heights.values[cell];
            *height = maths::clamp(*height - OVER_RELAXATION * excess, low, high);
        }
    }
    // A cell's last way down may have risen after the cell itself was moved.
    for cell in voids.iter().flatten().map(|&cell| cell as usize) {
        heights.values[cell] = maths::max(heights.values[cell], range_around(heights, cell).0);
    }
}

fn sides(cell: usize, width: usize) -> [usize; 4] {
    [cell - width, cell - 1, cell + 1, cell + width]
}

/// The void cells near the rim, found by peeling one ring after another.
fn band(heights: &Raster, voids: &[Vec<u32>]) -> Vec<usize> {
    let mut inner: Vec<usize> = voids.iter().flatten().map(|&cell| cell as usize).collect();
    let mut is_inner = vec![false; heights.values.len()];
    inner.iter().for_each(|&cell| is_inner[cell] = true);
    let mut band = Vec::new();
    for _ in 0..BAND_CELLS {
        let ring_start = band.len();
        let is_exposed =
            |cell: &mut usize| sides(*cell, heights.width).iter().any(|&at| !is_inner[at]);
        band.extend(inner.extract_if(.., is_exposed));
        band[ring_start..].iter().for_each(|&cell| is_inner[cell] = false);
    }
    band.sort_unstable();
    band
}

/// How far a cell stands above its four neighbours, summed; 0 if one of them is missing.
fn bulge(heights: &Raster, cell: usize) -> f32 {
    let Raster { width, height, ref values } = *heights;
    if !(1..width - 1).contains(&(cell % width)) || !(1..height - 1).contains(&(cell / width)) {
        return 0.0;
    }
    let bulge: f32 = sides(cell, width).map(|side| values[cell] - values[side]).iter().sum();
    if bulge.is_nan() { 0.0 } else { bulge }
}

fn range_around(heights: &Raster, cell: usize) -> (f32, f32) {
    let neighbours = sides(cell, heights.width).map(|side| heights.values[side]);
    let widen = |(low, high), x| (maths::min(low, x), maths::max(high, x));
    neighbours.into_iter().fold((f32::MAX, f32::MIN), widen)
}
