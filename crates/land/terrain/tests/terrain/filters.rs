use crate::{seeded, white};
use landwright_core::Raster;
use landwright_terrain::surface::Neighbourhood;
use landwright_terrain::{blur, distance};
use proptest::prelude::*;

/// The patch at the origin of a surface over (east, north), on 2 m cells.
fn patch(z: fn(f32, f32) -> f32) -> Neighbourhood {
    Neighbourhood::at(
        &Raster::from_fn(3, 3, |x, y| z(2.0 * (x as f32 - 1.0), 2.0 * (1.0 - y as f32))),
        2.0,
        0,
        0,
    )
}

#[test]
fn planes_and_domes_have_their_known_shapes() {
    assert_eq!(patch(|x, y| 0.75 * x - y).slope(), 1.25);
    assert_eq!(patch(|_, y| -y).aspect_degrees(), 0.0);
    assert_eq!(patch(|x, _| -x).aspect_degrees(), 90.0);
    assert_eq!(patch(|x, y| x + y).aspect_degrees(), 225.0);
    assert_eq!(patch(|_, _| 4.0).aspect_degrees(), -1.0);
    assert_eq!(patch(|x, y| x - 0.25 * x * x + 0.5 * y * y).curvatures(), [0.5, -1.0]);
    let [along, across] = patch(|x, y| x + y - x * y).curvatures();
    assert!((along - 1.0).abs() < 1e-5 && (across + 1.0).abs() < 1e-5);
}

#[test]
fn a_blurred_spike_keeps_its_mass_and_has_the_stated_spread() {
    let blurred = blur::gaussian(
        &Raster::from_fn(61, 61, |x, y| f32::from(u8::from(x == 30 && y == 30))),
        4.0,
    );
    let weighted = |weight: fn(f32) -> f32| -> f32 {
        blurred
            .values
            .iter()
            .enumerate()
            .map(|(i, v)| v * weight((i % blurred.width) as f32 - 18.0))
            .sum()
    };
    assert!((weighted(|_| 1.0) - 1.0).abs() < 1e-4);
    assert!((weighted(|x| x * x).sqrt() - 4.0).abs() < 0.05);
}

#[test]
fn a_blur_does_not_spread_holes() {
    let blurred = blur::gaussian(
        &Raster::from_fn(15, 15, |x, y| if x == 7 && y == 7 { f32::NAN } else { 5.0 }),
        1.0,
    );
    assert_eq!(blurred.values.iter().filter(|v| (*v - 5.0).abs() < 1e-4).count(), 80);
    assert!(blurred.at(4, 4).is_nan());
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn distances_equal_a_full_search(seed: u64, width in 1usize..40, height in 1usize..40, share in 0.0f32..0.1) {
        let marks: Vec<bool> = white(seed, width, height).values.iter().map(|&v| v < share).collect();
        let searched = Raster::from_fn(width, height, |x, y| {
            let to = |i: usize| (((i % width).abs_diff(x).pow(2) + (i / width).abs_diff(y).pow(2)) as f32).sqrt();
            (0..marks.len()).filter(|&i| marks[i]).map(to).fold(f32::INFINITY, f32::min)
        });
        prop_assert_eq!(distance::to_marked(width, height, &marks), searched);
    }
}
