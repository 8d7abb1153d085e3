//! Sand across the mouth of one bay.

use landwright_core::Raster;
use landwright_terrain::spits::Drift;

/// The columns and rows of the spit. The land lies north of row 40, with a bay from column 40 to 59.
fn spit(from_degrees: f32, depth_m: f32) -> Vec<[usize; 2]> {
    let is_sea = |x: usize, y: usize| y >= 40 || y >= 15 && (40..60).contains(&x);
    let z = Raster::from_fn(100, 100, |x, y| if is_sea(x, y) { -depth_m } else { 30.0 });
    let is_sea = Vec::from_iter(z.values.iter().map(|&z| z < 0.0));
    let cells = Drift { share: 0.6, from_degrees }.spits(&z, &is_sea, 100.0);
    cells.into_iter().map(|cell| [cell % 100, cell / 100]).collect()
}

#[test]
fn a_spit_grows_from_the_headland_that_the_waves_pass_first_and_leaves_an_inlet() {
    for (from_degrees, root, inlet) in [(225.0, 40, 56), (135.0, 59, 43)] {
        let cells = spit(from_degrees, 10.0);
        assert!(
            cells.iter().all(|[x, y]| (40..60).contains(x) && (34..41).contains(y)),
            "{cells:?}"
        );
        let reaches = |column: usize| cells.iter().any(|&[x, _]| x == column);
        assert!(reaches(root) && reaches(50) && !reaches(inlet), "{cells:?}");
    }
}

#[test]
fn none_grows_in_deep_water_or_in_the_lee() {
    assert!(spit(225.0, 200.0).is_empty() && spit(0.0, 10.0).is_empty());
}
