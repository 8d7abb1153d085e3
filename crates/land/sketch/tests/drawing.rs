//! Drawn features against the geometry that they state.

use landwright_core::{Cpu, Grid, Location, Point, Raster, Result};
use landwright_formats::{Feature, FeatureKind};
use landwright_sketch::{DrawingArea, Drawn, Hand, draw};
use std::f64::consts::TAU;

const SIZE: usize = 80;
const EXTENT_M: [f64; 2] = [8000.0; 2];

fn feature(kind: &str, points_m: Vec<Point>) -> Feature {
    Feature::new(kind.into(), FeatureKind::named(kind).unwrap(), points_m, Location::named("test"))
}

fn drawn(features: Vec<Feature>) -> Result<Drawn> {
    let area = DrawingArea { extent_m: EXTENT_M, grid: &Grid::covering(EXTENT_M, SIZE) };
    draw(
        features,
        &Hand { bays: 0.0, adds_land: false, is_smooth: false, roughness: 0.0, seed: 1 },
        area,
        Raster::filled(SIZE, SIZE, 50.0),
        Cpu::best(),
    )
}

fn island(turn: f64) -> Feature {
    let point = |step: i32| {
        [libm::cos(turn * f64::from(step) / 64.0), libm::sin(turn * f64::from(step) / 64.0)]
    };
    feature("coast", (0..64).map(|step| point(step).map(|part| 4000.0 + 2500.0 * part)).collect())
}

#[test]
fn a_coast_parts_land_from_sea_whichever_way_it_runs() {
    let grid = Grid::covering(EXTENT_M, SIZE);
    for turn in [TAU, -TAU] {
        let Drawn { ground, drawing, .. } = drawn(vec![island(turn)]).unwrap();
        for (cell, inland_m) in drawing.inland_m(&grid).unwrap().into_iter().enumerate() {
            let [x, y] = grid.position_of(cell % SIZE, cell / SIZE);
            let true_m = 2500.0 - libm::hypot(x - 4000.0, y - 4000.0) as f32;
            assert!(
                true_m.abs() > 300.0 || (inland_m - true_m).abs() < 10.0,
                "{inland_m} for {true_m}"
            );
            assert!(
                true_m.abs() < 100.0 || (ground.values[cell] > 0.0) == (true_m > 0.0),
                "{x}, {y}"
            );
        }
    }
}

#[test]
fn a_ridge_has_its_height_on_its_line_and_changes_nothing_far_from_it() {
    let line = feature("ridge", vec![[2000.0, 3950.0], [6000.0, 3950.0]]);
    let ground = drawn(vec![Feature { height_m: Some(900.0), width_m: Some(1500.0), ..line }])
        .unwrap()
        .ground;
    let highest = (0..SIZE).max_by(|&a, &b| ground.at(40, a).total_cmp(&ground.at(40, b))).unwrap();
    assert_eq!(highest, 40);
    let peak_m = (20..60).map(|x| ground.at(x, 40)).fold(0.0, landwright_core::maths::max);
    assert!((peak_m - 900.0).abs() < 90.0, "{peak_m}");
    assert_eq!([ground.at(40, 2), ground.at(40, 77)], [50.0; 2]);
}

#[test]
fn rivers_that_cross_are_refused() {
    let rivers = [[[2500.0, 4000.0], [7000.0, 4000.0]], [[4000.0, 2500.0], [4000.0, 7000.0]]];
    let features =
        [island(TAU)].into_iter().chain(rivers.map(|line| feature("river", line.into())));
    assert!(drawn(features.collect()).err().unwrap().to_string().contains("cross"));
}
