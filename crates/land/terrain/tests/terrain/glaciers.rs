//! Ice in one valley with straight sides.

use crate::grid_of;
use landwright_core::{Cpu, Raster};
use landwright_terrain::Topology;
use landwright_terrain::flow::Routing;
use landwright_terrain::glaciers::{Carved, Icefield, carve, ice, snow_line_m};

const CELL_M: f32 = 100.0;
const MIDDLE: usize = 40;

/// It falls to the south by 5%, to `end_m`, and its sides rise by 45%.
fn valley(end_m: f32) -> Raster {
    Raster::from_fn(2 * MIDDLE + 1, 400, |x, y| {
        end_m + CELL_M * (0.05 * (399 - y) as f32 + 0.45 * x.abs_diff(MIDDLE) as f32)
    })
}

fn under<T>(ground: &Raster, line_m: f32, work: impl Fn(&Icefield) -> T) -> T {
    let (grid, cells) = (grid_of(ground, CELL_M.into()), ground.values.len());
    let is_sea = Vec::from_iter(ground.values.iter().map(|&z| z <= 0.0));
    let routing = Routing { sea: Some(&is_sea), ..Routing::default() };
    work(&Icefield {
        height_m: ground,
        cell_m: CELL_M,
        drainage: &grid.route(Cpu::best(), ground, &routing),
        is_sea: &is_sea,
        snow_line_m: &vec![line_m; cells],
        rain_mm: &vec![1500.0; cells],
    })
}

fn carved(ground: &Raster, line_m: f32) -> Carved {
    under(ground, line_m, |field| carve(field, |_, _| 1.0, &vec![0.0; ground.values.len()]))
}

#[test]
fn the_snow_line_follows_the_published_fit() {
    // At a summer's 3 °C, the fit needs 645 + 888 + 81 mm.
    assert!((snow_line_m(9.0, 1614.0) - (9.0 + 7.0 - 3.0) / 0.0065).abs() < 1.0);
    assert!(snow_line_m(9.0, 400.0) > snow_line_m(9.0, 2500.0) + 500.0);
}

#[test]
fn land_below_the_snow_line_is_left_alone() {
    let ground = valley(300.0);
    assert_eq!(carved(&ground, 9000.0).height_m.values, ground.values);
    assert!(under(&ground, 9000.0, ice).values.iter().all(|&depth| depth == 0.0));
}

#[test]
fn a_valley_becomes_a_parabola_that_its_side_valleys_hang_above() {
    let ground = valley(300.0);
    let after = carved(&ground, 2000.0).height_m;
    let rise = |cells: usize| after.at(MIDDLE + cells, 200) - after.at(MIDDLE, 200);
    assert!((libm::log2f(rise(8) / rise(4)) - 2.0).abs() < 0.2, "{} {}", rise(4), rise(8));
    let cut = |x: usize| ground.at(x, 200) - after.at(x, 200);
    assert!(cut(MIDDLE) > 150.0 && cut(MIDDLE) > cut(MIDDLE + 30) + 100.0);
}

#[test]
fn a_tongue_ends_at_a_moraine_behind_which_the_floor_is_lower() {
    let ground = valley(300.0);
    let Carved { height_m, moraine_m, .. } = carved(&ground, 2700.0);
    let end = (0..400).max_by(|&a, &b| moraine_m.at(MIDDLE, a).total_cmp(&moraine_m.at(MIDDLE, b)));
    let end = end.unwrap();
    assert!(moraine_m.at(MIDDLE, end) > 20.0 && end < 390);
    assert_eq!(height_m.at(MIDDLE, 399), ground.at(MIDDLE, 399));
    assert!((0..end).any(|y| height_m.at(MIDDLE, y) < height_m.at(MIDDLE, end) - 10.0));
}

#[test]
fn at_the_sea_a_trough_is_a_fjord_with_a_sill() {
    // The lower half falls gently to a shore in row 380.
    let mut ground = valley(0.0);
    for (cell, z) in ground.values.iter_mut().enumerate() {
        let rows = (399 - cell / (2 * MIDDLE + 1)) as f32;
        *z -= 4.5 * rows.min(200.0) + 10.0;
    }
    let after = carved(&ground, 300.0).height_m;
    let deepest = (250..380).map(|y| after.at(MIDDLE, y)).fold(0.0, f32::min);
    assert!(after.at(MIDDLE, 380) < 0.0 && deepest < 1.5 * after.at(MIDDLE, 380), "{deepest}");
}

#[test]
fn ice_reaches_below_the_snow_line_only_in_the_valley() {
    let ground = valley(300.0);
    let depth_m = under(&ground, 2400.0, ice);
    assert!(ground.at(MIDDLE, 100) < 2000.0 && depth_m.at(MIDDLE, 100) > 100.0);
    assert_eq!([depth_m.at(MIDDLE + 20, 330), depth_m.at(MIDDLE, 399)], [0.0; 2]);
}

#[test]
fn what_lies_outside_the_data_stays_there() {
    let mut ground = valley(300.0);
    (150..160).for_each(|y| ground.values[y * (2 * MIDDLE + 1) + MIDDLE + 3] = f32::NAN);
    let after = carved(&ground, 2000.0).height_m;
    assert!(ground.values.iter().zip(&after.values).all(|(old, new)| old.is_nan() == new.is_nan()));
}
