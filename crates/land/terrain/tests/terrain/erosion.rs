//! Droplets and sliding debris.

use crate::{plain_droplets, seeded, white};
use landwright_core::{Cpu, Raster, Rect};
use landwright_terrain::droplets::{Droplets, RainedGround};
use landwright_terrain::thermal::Thermal;
use proptest::prelude::*;

const CELL_M: f32 = 10.0;
const SIDE: usize = 160;

fn offset(x: usize, y: usize) -> [f32; 2] {
    [x, y].map(|at| at as f32 + 0.5 - 0.5 * SIDE as f32)
}

/// It stands on a plain, and is 64 cells in radius.
fn cone(slope: f32) -> Raster {
    Raster::from_fn(SIDE, SIDE, |x, y| {
        let [east, south] = offset(x, y);
        10.0 + slope * CELL_M * (64.0 - libm::hypotf(east, south)).max(0.0)
    })
}

fn hillside(seed: u64) -> Raster {
    let noise = white(seed, 90, 70);
    Raster::from_fn(90, 70, |x, y| 20.0 + 6.0 * y as f32 + 9.0 * noise.at(x, y))
}

fn droplets(seed: u64) -> Droplets {
    Droplets {
        cell_m: CELL_M,
        life: 4,
        density: 1.0,
        wear_m: 30.0,
        filling: 10.0,
        settling: 5.0,
        inertia: 0.5,
        sea_m: 0.0,
        seed,
    }
}

/// The eroded ground, and what left it.
fn rained(law: &Droplets, ground: &Raster) -> [Raster; 2] {
    let (mut after, rain) = (ground.clone(), vec![1.0; ground.values.len()]);
    let surface =
        RainedGround { rect: Rect::sized(ground.width, ground.height), rain: &rain, strata: None };
    let outflow = law.erode(Cpu::best(), &mut after, &surface, |_| Ok(())).unwrap();
    [after, outflow]
}

fn slid(ground: &Raster, talus: f32, steps: usize) -> Raster {
    let talus_m = vec![talus * CELL_M; ground.values.len()];
    Thermal { talus_m: &talus_m, strata: None }
        .run(Cpu::best(), ground, steps, &|_| Ok(()))
        .unwrap()
}

fn changes(before: &Raster, after: &Raster) -> Vec<f64> {
    before.values.iter().zip(&after.values).map(|(&a, &b)| f64::from(b) - f64::from(a)).collect()
}

/// What is not accounted for, as a share of what was worn away.
fn imbalance(before: &Raster, after: &Raster, outflow_m: f64) -> f64 {
    let changes = changes(before, after);
    let wear_m: f64 = changes.iter().map(|change| -change.min(0.0)).sum();
    assert!(wear_m > 100.0, "hardly anything moved");
    (changes.iter().sum::<f64>() + outflow_m).abs() / wear_m
}

/// The greatest departure from their mean, of the soil moved along the axes, the diagonals and between.
fn axis_bias(changes: &[f64]) -> f64 {
    let mut sectors = [[0.0; 2]; 3];
    for (cell, change) in changes.iter().enumerate() {
        let [a, b] = offset(cell % SIDE, cell / SIDE).map(f32::abs);
        if libm::hypotf(a, b) < 78.0 {
            let sector = (libm::atan2f(a.min(b), a.max(b)).to_degrees() / 15.0).min(2.0) as usize;
            sectors[sector] = [sectors[sector][0] + change.abs(), sectors[sector][1] + 1.0];
        }
    }
    let means = sectors.map(|[sum, count]| sum / count);
    let mean = means.iter().sum::<f64>() / 3.0;
    means.iter().map(|own| (own / mean - 1.0).abs()).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn no_soil_is_made_or_lost(seed: u64) {
        let ground = hillside(seed);
        let [after, outflow] = rained(&droplets(seed), &ground);
        let outflow_m: f64 = outflow.values.iter().map(|&depth| f64::from(depth)).sum();
        prop_assert!(outflow_m > 100.0);
        prop_assert!(imbalance(&ground, &after, outflow_m) < 1e-3);
        prop_assert!(imbalance(&ground, &slid(&ground, 0.4, 50), 0.0) < 1e-3);
    }

    #[test]
    fn droplets_do_what_a_plain_version_does(seed: u64) {
        // Deeper wear would steer the droplets by their own rounding.
        let (law, ground) = (Droplets { wear_m: 3.0, ..droplets(seed) }, cone(0.6));
        let mut plain = ground.clone();
        plain_droplets::erode(&law, &mut plain);
        let total = |changes: Vec<f64>| changes.iter().map(|change| change.abs()).sum::<f64>();
        let share = total(changes(&plain, &rained(&law, &ground)[0])) / total(changes(&ground, &plain));
        prop_assert!(share < 0.03, "{share}");
    }
}

#[test]
fn neither_favours_an_axis_on_a_cone() {
    let (ground, mut sum) = (cone(0.6), vec![0.0; SIDE * SIDE]);
    for seed in 0..8 {
        let changes = changes(&ground, &rained(&droplets(seed), &ground)[0]);
        sum.iter_mut().zip(changes).for_each(|(sum, change)| *sum += change.abs());
    }
    let biases = [axis_bias(&sum), axis_bias(&changes(&cone(1.2), &slid(&cone(1.2), 0.6, 300)))];
    println!("{biases:?}");
    assert!(biases.iter().all(|&bias| bias < 0.04), "{biases:?}");
}

#[test]
fn a_tower_crumbles_to_its_talus_angle_and_gentler_ground_stays() {
    let tower =
        Raster::from_fn(
            61,
            61,
            |x, y| if x.abs_diff(30) + y.abs_diff(30) < 4 { 900.0 } else { 0.0 },
        );
    let heap = slid(&tower, 0.6, 6000);
    for (x, y, run) in [(8, 0, 8.0), (6, 6, 72f32.sqrt())] {
        let slope = (heap.at(30, 30) - heap.at(30 + x, 30 + y)) / (run * CELL_M);
        assert!((slope - 0.6).abs() < 0.04, "{slope}");
    }
    assert_eq!(slid(&cone(0.5), 0.6, 10), cone(0.5));
}
