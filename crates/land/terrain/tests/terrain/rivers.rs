use crate::meanders::any_cross;
use crate::{seeded, white};
use landwright_core::{Attribute, Cpu, Grid, Path, Paths, Raster, Rect, SegmentIndex};
use landwright_terrain::flow::Routing;
use landwright_terrain::lakes::{Balance, Budget};
use landwright_terrain::rivers::{Beds, Descent, INTO, Settings, clip, trace};
use landwright_terrain::{Topology, sea};
use proptest::prelude::*;
use std::sync::Arc;

const CELL_M: f64 = 100.0;

/// Heights as a function of the distance from the centre, which is 1 at the sides, plus noise.
fn round(seed: u64, side: usize, noise_m: f32, z: fn(f32) -> f32) -> Raster {
    let (noise, half) = (white(seed, side, side), 0.5 * side as f32);
    let radius =
        |x: usize, y: usize| libm::hypotf(x as f32 + 0.5 - half, y as f32 + 0.5 - half) / half;
    Raster::from_fn(side, side, |x, y| z(radius(x, y)) + noise_m * noise.at(x, y))
}

fn whole(heights: &Raster, size: usize) -> Grid {
    Grid::covering([heights.width as f64 * CELL_M; 2], size)
}

fn rivers(heights: &Raster) -> Paths {
    jittered_rivers(heights, 0.0)
}

fn jittered_rivers(heights: &Raster, jitter: f32) -> Paths {
    let is_sea = sea::find(heights);
    let drainage = whole(heights, heights.width).route(
        Cpu::best(),
        heights,
        &Routing {
            sea: Some(&is_sea),
            deepest_hollow_m: Some(100.0),
            jitter,
            ..Routing::default()
        },
    );
    let (grid, rain) = (whole(heights, heights.width), vec![1000.0; is_sea.len()]);
    let budget = Budget {
        runoff_mm: &rain,
        rain_mm: &rain,
        evaporation_mm: &rain,
        seepage_m: 0.0,
        has_lakes: false,
    };
    let water = Balance::new(&grid, &heights.values, &drainage.network, &is_sea, budget);
    let settings =
        Settings { catchment_m2: 2e5, width_factor: 1.0, channels: &[], springs: &[], kept: &[] };
    trace(&heights.values, &grid, &water, &is_sea, &settings)
}

pub fn end(river: &Path) -> &Attribute {
    &river.attributes.iter().find(|(name, _)| *name == INTO).unwrap().1
}

pub fn assert_sound(rivers: &Paths) {
    for river in &rivers.0 {
        assert!(
            river
                .segments()
                .all(|s| s.to.height_m <= s.from.height_m && s.to.width_m >= s.from.width_m)
        );
        if let Attribute::Integer(id) = end(river) {
            let (main, mouth) = (
                rivers.0.iter().find(|r| r.id == *id as u64).unwrap(),
                river.vertices.last().unwrap(),
            );
            assert!(
                main.vertices
                    .iter()
                    .any(|v| v.position_m == mouth.position_m && v.height_m == mouth.height_m)
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn water_never_rises_and_never_lies_under_the_ground(seed: u64, size in 20usize..400) {
        let heights = round(seed, 96, 60.0, |r| 300.0 * (0.8 - r));
        let rivers = Arc::new(rivers(&heights));
        prop_assert!(rivers.0.len() > 20);
        assert_sound(&rivers);
        let grid = whole(&heights, size);
        let ground = Raster::from_fn(size, size, |x, y| heights.at(x * 96 / size, y * 96 / size));
        let beds = Beds { rivers: &SegmentIndex::new(&rivers), bank_m: 50.0, keeps_coast: false, descent: Descent::Carried };
        let [cut, water] = beds.cut(&grid, ground.clone(), &Raster::filled(size, size, 1.0));
        prop_assert!(cut.values.iter().zip(&ground.values).all(|(cut, ground)| cut <= ground));
        for segment in rivers.0.iter().flat_map(Path::segments) {
            for point in [0.0, 0.3, 0.7, 1.0].map(|along| segment.at(along)) {
                let [x, y] = grid.lattice.index(point.position_m).map(|index| index.round() as usize);
                prop_assert!(cut.at(x, y) < point.height_m && water.at(x, y) > 0.0);
            }
        }
    }

    #[test]
    fn where_two_ways_down_cross_one_river_captures_the_other(seed: u64) {
        // On an even slope, so much jitter sends neighbours across each other in dozens of places.
        let rivers = jittered_rivers(&round(seed, 96, 1.0, |r| 300.0 * (0.9 - r)), 0.9);
        prop_assert!(rivers.0.len() > 20 && !any_cross(&rivers.0));
        assert_sound(&rivers);
    }

    #[test]
    fn clipped_rivers_stay_inside_and_end_somewhere(seed: u64, x in 0i64..50, y in 0i64..50) {
        let heights = round(seed, 96, 60.0, |r| 300.0 * (0.8 - r));
        let window = whole(&heights, 96).with_rect(Rect { x, y, width: 40, height: 33 });
        let (all, clipped) = (rivers(&heights), clip(&rivers(&heights), &window));
        assert_sound(&clipped);
        prop_assert_eq!(&clip(&all, &whole(&heights, 96)), &all);
        for vertex in clipped.0.iter().flat_map(|river| &river.vertices) {
            let [column, row] = window.lattice.index(vertex.position_m).map(|index| index.round() as i64);
            prop_assert!(window.rect.columns().contains(&column) && window.rect.rows().contains(&row));
        }
    }
}

#[test]
fn rivers_favour_no_axis_and_no_quadrant() {
    let (mut quadrants, mut axes) = ([0.0; 4], [0.0; 2]);
    for seed in 0..8 {
        for segment in
            rivers(&round(seed, 200, 20.0, |r| 300.0 * (0.9 - r))).0.iter().flat_map(Path::segments)
        {
            let [dx, dy] =
                [0, 1].map(|axis| segment.to.position_m[axis] - segment.from.position_m[axis]);
            let [east, north] = segment.from.position_m.map(|at| usize::from(at > 100.0 * CELL_M));
            quadrants[2 * north + east] += libm::hypot(dx, dy);
            axes = [axes[0] + dx.abs(), axes[1] + dy.abs()];
        }
    }
    let mean = quadrants.iter().sum::<f64>() / 4.0;
    assert!(quadrants.iter().all(|length| (length / mean - 1.0).abs() < 0.04), "{quadrants:?}");
    assert!((axes[0] / axes[1] - 1.0).abs() < 0.02, "{axes:?}");
}

#[test]
fn rivers_end_in_deep_basins_and_in_those_below_the_sea() {
    let craters: [fn(f32) -> f32; 2] =
        [|r| 400.0 - 600.0 * (r - 0.5).abs(), |r| 40.0 - 160.0 * (r - 0.5).abs()];
    for crater in craters {
        let rivers = rivers(&round(3, 96, 4.0, crater));
        assert_sound(&rivers);
        let from_centre = |river: &Path, at: usize| {
            let [x, y] = river.vertices[at].position_m;
            libm::hypot(x - 4800.0, y - 4800.0) / 4800.0
        };
        assert!(rivers.0.iter().any(|river| *end(river) == Attribute::Text("sink".into())));
        for river in rivers.0.iter().filter(|river| from_centre(river, 0) < 0.45) {
            assert!(from_centre(river, river.vertices.len() - 1) < 0.5, "a river crosses the rim");
        }
    }
}

#[test]
fn discharge_is_the_runoff_of_the_catchment() {
    let valley = Raster::from_fn(41, 41, |x, y| 500.0 + 10.0 * (x as f32 - 20.0).abs() - y as f32);
    let rivers = rivers(&valley);
    let expected_m3s = 39.0 * 39.0 * 1e4 / (365.25 * 86_400.0);
    let Attribute::Number(discharge_m3s) = rivers.0[0].attributes[0].1 else { panic!() };
    assert!((discharge_m3s / expected_m3s - 1.0).abs() < 1e-3, "{discharge_m3s}");
    assert_eq!(*end(&rivers.0[0]), Attribute::Text("edge".into()));
}
