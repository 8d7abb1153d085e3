//! Snow that slides off steep ground, and comes to rest below (after Bernhardt and Schulz 2010).

use landwright_core::maths::{max, smoothstep};
use landwright_core::{Raster, Rect};

/// Snow moves one cell in each.
const STEPS: usize = 8;

/// The cells that [`slide`] depends on.
pub const REACH: usize = STEPS + 1;

/// All snow rests on the first slope, and none on the second: 29° and 48°.
const SLOPES: [f32; 2] = [0.55, 1.1];

/// A function of each inner cell's greater drop along its row, and along its column. They are negative toward west and north.
fn from_drops(z: &Raster, of: impl Fn(f32, f32) -> f32 + Sync) -> Raster {
    Raster::from_rows(z.width - 2, z.height - 2, |y, out| {
        let columns = z.row(y)[1..].iter().zip(&z.row(y + 2)[1..]);
        for ((out, row), (north, south)) in out.iter_mut().zip(z.row(y + 1).windows(3)).zip(columns)
        {
            let drop = |back: f32, on: f32| {
                let (back, on) = (max(0.0, row[1] - back), max(0.0, row[1] - on));
                if on >= back { on } else { -back }
            };
            *out = of(drop(row[0], row[2]), drop(*north, *south));
        }
    })
}

/// Where `fallen` lies in the end. None is lost, and none crosses the edge of the data.
pub fn slide(z: &Raster, fallen: &Raster, cell_m: f32) -> Raster {
    let rimmed = z.crop(Rect::sized(z.width, z.height).padded(1));
    // The shares that go on east and south in a step. They are negative for west and north.
    let onward = [0, 1].map(|axis| {
        from_drops(&rimmed, |east, south| {
            let (along, across) = if axis == 0 { (east, south) } else { (south, east) };
            let slope = (along * along + across * across).sqrt() / cell_m;
            smoothstep(SLOPES[0], SLOPES[1], slope) * along / (along.abs() + across.abs() + 1e-9)
        })
    });
    let (width, [east, south]) = (z.width, [&onward[0].values, &onward[1].values]);
    let mut moving: Vec<f32> = fallen.values.iter().map(|&depth| max(0.0, depth)).collect();
    let (mut rest, mut next) = (vec![0.0; moving.len()], moving.clone());
    for _ in 0..STEPS {
        next.fill(0.0);
        for (cell, &depth) in moving.iter().enumerate().filter(|(_, depth)| **depth > 0.0) {
            rest[cell] += depth * (1.0 - east[cell].abs() - south[cell].abs());
            for (share, step) in [(east[cell], 1), (south[cell], width)]
                .into_iter()
                .filter(|(share, _)| *share != 0.0)
            {
                next[if share > 0.0 { cell + step } else { cell - step }] += depth * share.abs();
            }
        }
        std::mem::swap(&mut moving, &mut next);
    }
    Raster::new(
        width,
        z.height,
        rest.iter().zip(moving).map(|(rest, moving)| rest + moving).collect(),
    )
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
}
