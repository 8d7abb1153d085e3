//! Meshes, contours and roughened lines against plain answers.

use landwright_core::{Grid, Point, Raster, Region, Regions, edges, hash};
use landwright_geometry::line::{area_and_centroid, distance, turn};
use landwright_geometry::roughen::Roughening;
use landwright_geometry::{Mesh, contours, rasterize, voronoi};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const EXTENT_M: [f64; 2] = [1600.0, 1200.0];

fn mesh(seed: u64) -> Mesh {
    Mesh::new(EXTENT_M, voronoi::scatter(EXTENT_M, 400, seed).unwrap())
}

/// Cells of 100 m that are 0 or 1 at random: as many saddles and holes as can be.
fn speckles(seed: u64) -> (Grid, Raster) {
    let bit = |x: usize, y: usize| (hash::derive(seed, (16 * y + x) as u64) & 1) as f32;
    (Grid::covering(EXTENT_M, 16), Raster::from_fn(16, 12, bit))
}

/// Whether any two sides meet, but for those that follow each other.
fn any_meet(rings: &[Vec<Point>]) -> bool {
    let sides: Vec<[Point; 2]> = rings.iter().flat_map(|ring| edges(ring)).collect();
    let meet = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
        let overlaps = |axis: usize| {
            a[axis].min(b[axis]) <= c[axis].max(d[axis])
                && c[axis].min(d[axis]) <= a[axis].max(b[axis])
        };
        (0..2).all(overlaps)
            && b != c
            && a != d
            && turn(a, b, c) * turn(a, b, d) <= 0.0
            && turn(c, d, a) * turn(c, d, b) <= 0.0
    };
    sides
        .iter()
        .enumerate()
        .any(|(index, &one)| sides[..index].iter().any(|&other| meet(one, other)))
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn cells_tile_the_world_and_hold_what_is_nearest_to_their_sites(seed: u64, x in 0.0..1600.0, y in 0.0..1200.0) {
        let mesh = mesh(seed);
        let total_m2: f64 = mesh.polygons().0.iter().map(|cell| area_and_centroid(&cell.rings[0]).0).sum();
        prop_assert!((total_m2 / (1600.0 * 1200.0) - 1.0).abs() < 1e-6);
        let away = |cell: &usize| distance(mesh.site(*cell), [x, y]);
        prop_assert_eq!(Some(mesh.cell_at([x, y])), (0..400).min_by(|a, b| away(a).total_cmp(&away(b))));
        let plane = |[x, y]: Point| (3.0 * x - 2.0 * y) as f32;
        let values: Vec<f32> = (0..400).map(|cell| plane(mesh.site(cell))).collect();
        prop_assert!((mesh.interpolate(&values, [x, y]) - plane([x, y])).abs() < 0.01);
    }

    #[test]
    fn each_of_lloyd_s_steps_evens_out_the_areas(seed: u64) {
        let spread = |mesh: Mesh| mesh.areas_m2().iter().map(|area| (area - 4800.0) * (area - 4800.0)).sum::<f32>();
        let meshes = std::iter::successors(Some(mesh(seed)), |mesh| Some(voronoi::relaxed(mesh)));
        let spreads: Vec<f32> = meshes.take(4).map(spread).collect();
        prop_assert!(spreads.is_sorted_by(|a, b| a > b), "{spreads:?}");
    }

    #[test]
    fn contours_enclose_just_the_samples_above_their_level(seed: u64) {
        let (grid, samples) = speckles(seed);
        let polygons = contours::above(&samples, &grid, 0.5);
        for rings in &polygons {
            prop_assert!(rings.iter().enumerate().all(|(index, ring)| (area_and_centroid(ring).0 > 0.0) == (index == 0)));
        }
        prop_assert!(!any_meet(&polygons.concat()));
        let regions = polygons.into_iter().map(|rings| Region { id: 0, rings, attributes: Vec::new() });
        prop_assert_eq!(rasterize::regions(&Regions(regions.collect()), &grid), samples);
    }

    #[test]
    fn roughened_rings_never_cross(seed: u64) {
        let (grid, samples) = speckles(seed);
        let mut lines = contours::above(&samples, &grid, 0.5).concat();
        lines.iter_mut().for_each(|line| line.push(line[0]));
        let roughening = Roughening { roughness: &|_| 1.0, detail_m: 15.0, bounds_m: grid.bounds_m(), seed };
        let rings: Vec<Vec<Point>> =
            roughening.apply(&lines).iter().map(|stops| stops[1..].iter().map(|stop| stop.0).collect()).collect();
        prop_assert!(rings.concat().len() > 4 * lines.concat().len());
        prop_assert!(!any_meet(&rings));
    }
}
