//! Snow that slides off steep ground, and comes to rest below (after Bernhardt and Schulz 2010).

use landwright_core::maths::{max, smoothstep};
use landwright_core::{Raster, Rect};
use rayon::prelude::*;

/// Snow moves one cell in each.
const STEPS: usize = 8;

/// The cells that [`slide`] depends on.
pub const REACH: usize = STEPS + 1;

/// All snow rests on the first slope, and none on the second: 29° and 48°.
const SLOPES: [f32; 2] = [0.55, 1.1];

/// The rows that one thread takes at a time.
const BAND_ROWS: usize = 96;

/// The shares that go on east and south in a step. They are negative for west and north. `rimmed` has a halo of one.
fn onward(rimmed: &Raster, cell_m: f32) -> [Vec<f32>; 2] {
    let (z, width) = (&rimmed.values, rimmed.width);
    let [mut easts, mut souths] = [(); 2].map(|()| vec![0.0; z.len()]);
    for y in 1..rimmed.height - 1 {
        let columns = rimmed.row(y - 1)[1..].iter().zip(&rimmed.row(y + 1)[1..]);
        let outs = easts[y * width + 1..].iter_mut().zip(&mut souths[y * width + 1..]);
        for ((out, &[west, own, east]), (&north, &south)) in
            outs.zip(rimmed.row(y).array_windows()).zip(columns)
        {
            let drop = |back: f32, on: f32| {
                let (back, on) = (max(0.0, own - back), max(0.0, own - on));
                if on >= back { on } else { -back }
            };
            let (east, south) = (drop(west, east), drop(north, south));
            let slope = (east * east + south * south).sqrt() / cell_m;
            let (share, total) =
                (smoothstep(SLOPES[0], SLOPES[1], slope), east.abs() + south.abs() + 1e-9);
            (*out.0, *out.1) = (share * east / total, share * south / total);
        }
    }
    [easts, souths]
}

/// As [`slide`], for rasters with a halo of one, from which no snow comes.
fn slide_within(z: &Raster, fallen: &Raster, cell_m: f32) -> Vec<f32> {
    let (width, [easts, souths]) = (z.width, onward(z, cell_m));
    let mut moving: Vec<f32> = fallen.values.iter().map(|&depth| max(0.0, depth)).collect();
    let [mut rest, mut next] = [(); 2].map(|()| vec![0.0; moving.len()]);
    for _ in 0..STEPS {
        for (((rest, depth), east), south) in rest.iter_mut().zip(&moving).zip(&easts).zip(&souths)
        {
            *rest += depth * (1.0 - east.abs() - south.abs());
        }
        let arriving = |from: usize, shares: &[f32], sign: f32, next: &mut [f32]| {
            for ((sum, depth), share) in next.iter_mut().zip(&moving[from..]).zip(&shares[from..]) {
                *sum += depth * max(0.0, sign * share);
            }
        };
        let inner = &mut next[width..moving.len() - width];
        inner.fill(0.0);
        arriving(0, &souths, 1.0, inner);
        arriving(width - 1, &easts, 1.0, inner);
        arriving(width + 1, &easts, -1.0, inner);
        arriving(2 * width, &souths, -1.0, inner);
        std::mem::swap(&mut moving, &mut next);
    }
    rest.iter().zip(moving).map(|(rest, moving)| rest + moving).collect()
}

/// Where `fallen` lies in the end. None is lost, and none crosses the edge of the data.
pub fn slide(z: &Raster, fallen: &Raster, cell_m: f32) -> Raster {
    let (whole, mut lying) =
        (Rect::sized(z.width, z.height), Raster::filled(z.width, z.height, 0.0));
    lying.values.par_chunks_mut(BAND_ROWS * z.width).enumerate().for_each(|(band, out)| {
        let own = Rect { y: (band * BAND_ROWS) as i64, height: out.len() / z.width, ..whole };
        let read = own.padded(STEPS).intersection(&whole).padded(1);
        let fallen = fallen.crop(read);
        if fallen.values.iter().any(|&depth| depth > 0.0) {
            let lying = slide_within(&z.crop(read), &fallen, cell_m);
            let rows = lying.chunks(read.width).skip((own.y - read.y) as usize);
            out.chunks_mut(z.width)
                .zip(rows)
                .for_each(|(to, from)| to.copy_from_slice(&from[1..=z.width]));
        }
    });
    lying
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snow_leaves_a_cliff_for_its_foot_and_none_is_lost() {
        let z = Raster::from_fn(12, 5, |x, _| 20.0 * x.clamp(4, 8) as f32);
        let snow = slide(&z, &Raster::filled(12, 5, 1.0), 10.0);
        let expected = [1.0, 1.0, 1.0, 1.0, 5.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
        assert!(
            snow.row(2)
                .iter()
                .zip(expected)
                .all(|(depth, expected)| (depth - expected).abs() < 1e-5)
        );
    }

    #[test]
    fn snow_crosses_from_one_band_to_the_next() {
        let (start, size) = (BAND_ROWS - 1, 2 * BAND_ROWS);
        let z = Raster::from_fn(3, size, |_, y| -20.0 * y as f32);
        let snow = slide(&z, &Raster::from_fn(3, size, |_, y| f32::from(y == start)), 10.0);
        assert_eq!(snow, Raster::from_fn(3, size, |_, y| f32::from(y == start + STEPS)));
    }
}
