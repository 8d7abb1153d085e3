use landwright_core::{Raster, Rect};
use landwright_terrain::coast::{Waves, inland};
use landwright_terrain::dunes::{Desert, Wind};

#[test]
fn waves_reach_the_side_of_an_island_that_faces_them_and_not_its_cove() {
    let island = Raster::from_fn(200, 200, |x, y| {
        let from = |east: f32, south: f32| libm::hypotf(x as f32 - east, y as f32 - south);
        (50.0 - from(100.0, 100.0)).min(from(100.0, 64.0) - 15.0)
    });
    let exposure = Waves { from_degrees: 270.0, fetch: 40 }.exposure(&island);
    let [west, east, cove] = [(50, 100), (150, 100), (100, 78)].map(|(x, y)| exposure.at(x, y));
    assert!(west > 0.8 && east < 0.3 && cove < 0.35, "{west} {east} {cove}");
    assert!((inland(&island).at(100, 142) - 8.0).abs() < 0.6);
}

/// The sand and the wear, after a west wind over 180 by 60 cells of 10 m.
fn blown(sand_m: impl Fn(usize) -> f32 + Sync, dryness: f32) -> [Raster; 2] {
    let [rock_m, dryness, wear_m] =
        &[50.0, dryness, 3.0].map(|value| Raster::filled(180, 60, value));
    let desert = Desert {
        rect: Rect::sized(180, 60),
        rock_m,
        sand_m: &Raster::from_fn(180, 60, |x, _| sand_m(x)),
        dryness,
        wear_m,
    };
    Wind { from_degrees: 270.0, steps: 50, cell_m: 10.0, seed: 1 }
        .blow(&desert, |_| Ok(()))
        .unwrap()
}

#[test]
fn dunes_lie_across_the_wind_with_their_steep_side_downwind() {
    let [sand, wear] = blown(|_| 6.0, 1.0);
    let rises = |east: usize, south: usize| {
        (0..2500)
            .map(move |at| (120 + at % 50, 5 + at / 50))
            .map(move |(x, y)| (x, y, x + east, y + south))
    };
    let power = |east, south, power: i32| -> f32 {
        rises(east, south)
            .map(|(x, y, to_x, to_y)| libm::powf(sand.at(to_x, to_y) - sand.at(x, y), power as f32))
            .sum()
    };
    // Heaps with no direction would slope alike both ways. Wavy crests slope a little along themselves.
    let [along, across, skew] = [power(1, 0, 2), power(0, 1, 2), power(1, 0, 3)];
    assert!(along > 2500.0 && along > 1.5 * across && skew < 0.0, "{along} {across} {skew}");
    assert!(wear.values.iter().sum::<f32>() < 0.1 * 3.0 * 10_800.0, "sand shields the rock");
}

#[test]
fn wind_wears_bare_rock_and_damp_ground_has_no_dunes() {
    let [_, wear] = blown(|_| 0.0, 1.0);
    assert!((wear.values.iter().sum::<f32>() / 10_800.0 - 3.0).abs() < 0.15);
    assert!(blown(|_| 6.0, 0.0).iter().all(|raster| raster.range() == Some((0.0, 0.0))));
}
