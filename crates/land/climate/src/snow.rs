//! Snow that slides off steep ground, and comes to rest below (after Bernhardt and Schulz 2010).

use landwright_core::Raster;
use landwright_core::maths::{max, smoothstep};

/// Snow moves one cell in each.
const STEPS: usize = 8;

/// The cells that [`slide`] depends on.
pub const REACH: usize = STEPS + 1;

/// All snow rests on the first slope, and none on the second: 29° and 48°.
const SLOPES: [f32; 2] = [0.55, 1.1];

/// Where `fallen` lies in the end. None is lost, and none crosses the edge of the data.
pub fn slide(z: &Raster, fallen: &Raster, cell_m: f32) -> Raster {
    // The shares that go on east and south in a step. They are negative for west and north.
    let onward = [[1, 0], [0, 1]].map(|own: [i64; 2]| {
        Raster::from_fn(z.width, z.height, |x, y| {
            let drop = |[east, south]: [i64; 2]| {
                let below = |sign: i64| {
                    max(
                        0.0,
                        z.at(x, y) - z.clamped(x as i64 + sign * east, y as i64 + sign * south),
                    )
                };
                if below(1) >= below(-1) { below(1) } else { -below(-1) }
            };
            let (along, across) = (drop(own), drop([own[1], own[0]]));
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
