use crate::{grid_of, is_rim, neighbours, seeded, white};
use landwright_core::{Cpu, Raster};
use landwright_terrain::flow::{Network, Routing};
use landwright_terrain::{Topology, fill, sea};
use proptest::prelude::*;

/// Rough ground of any shape, with few or many distinct heights, and sometimes holes.
fn ground() -> impl Strategy<Value = Raster> {
    (
        any::<u64>(),
        1usize..50,
        1usize..50,
        prop::sample::select(vec![1.0f32, 3.0, 9.0, 1e6]),
        any::<bool>(),
    )
        .prop_map(|(seed, width, height, steps, has_holes)| {
            let (noise, holes) = (white(seed, width, height), white(!seed, width, height));
            Raster::from_fn(width, height, |x, y| {
                if has_holes && holes.at(x, y) < 0.01 {
                    f32::NAN
                } else {
                    ((noise.at(x, y) - 0.2) * steps).floor()
                }
            })
        })
}

/// Lowers a flood until nothing changes (Planchon and Darboux 2001).
fn plain_fill(ground: &Raster) -> Vec<f32> {
    let z = &ground.values;
    let mut water: Vec<f32> = (0..z.len())
        .map(|c| if is_rim(ground, c) || z[c].is_nan() { z[c] } else { f32::MAX })
        .collect();
    loop {
        let lowered =
            |c: usize| neighbours(ground, c).map(|n| water[n]).fold(water[c], f32::min).max(z[c]);
        let next: Vec<f32> =
            (0..z.len()).map(|c| if z[c].is_nan() { z[c] } else { lowered(c) }).collect();
        if same(&next, &water) {
            return water;
        }
        water = next;
    }
}

fn same(a: &[f32], b: &[f32]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b || (a.is_nan() && b.is_nan()))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn fill_equals_a_plain_flood(ground in ground()) {
        prop_assert!(same(&grid_of(&ground, 1.0).filled(Cpu::best(), &ground).values, &plain_fill(&ground)));
    }

    #[test]
    fn a_sloped_fill_leaves_every_cell_a_lower_neighbour(ground in ground(), rise in prop::sample::select(vec![0.0f32, 1e-3])) {
        let (z, level) = (fill::sloped(&grid_of(&ground, 1.0), Cpu::best(), &ground, rise).values, plain_fill(&ground));
        for cell in (0..z.len()).filter(|&cell| !is_rim(&ground, cell) && !z[cell].is_nan()) {
            prop_assert!(neighbours(&ground, cell).any(|other| z[other] < z[cell]));
            prop_assert!(z[cell] >= level[cell] && z[cell] - level[cell] < 0.2 + level[cell].abs() * 1e-4);
        }
    }

    #[test]
    fn water_leaves_by_the_lowest_way_and_none_is_lost(ground in ground(), jitter in prop::sample::select(vec![0.0f32, 0.5])) {
        let routing = Routing { jitter, ..Routing::default() };
        let drainage = grid_of(&ground, 1.0).route(Cpu::best(), &ground, &routing);
        let (z, level) = (&ground.values, plain_fill(&ground));
        let mut counts = vec![0; z.len()];
        for start in 0..z.len() {
            let (mut cell, mut highest) = (start, z[start]);
            counts[cell] += 1;
            while drainage.network.receiver(cell) != cell {
                prop_assert!(neighbours(&ground, cell).any(|other| other == drainage.network.receiver(cell)));
                cell = drainage.network.receiver(cell);
                highest = highest.max(z[cell]);
                counts[cell] += 1;
                prop_assert!(counts[cell] as usize <= z.len(), "a loop");
            }
            prop_assert!(is_rim(&ground, cell) || z[cell].is_nan());
            prop_assert!(same(&[highest], &[level[start]]));
        }
        prop_assert_eq!(drainage.accumulate(vec![1; z.len()]), counts);
        prop_assert_eq!(grid_of(&ground, 1.0).route(Cpu::scalar(), &ground, &routing).order, drainage.order);
    }

    #[test]
    fn the_sea_is_the_low_ground_that_a_flood_from_the_edge_reaches(ground in ground()) {
        let flooded: Vec<bool> = plain_fill(&ground).iter().map(|&level| level <= 0.0).collect();
        prop_assert_eq!(sea::find(&ground), flooded);
    }
}

#[test]
fn a_tilted_plane_drains_straight_down() {
    let plane = Raster::from_fn(5, 6, |_, y| -(y as f32));
    let grid = grid_of(&plane, 10.0);
    let area = grid.drained_m2(&grid.route(Cpu::best(), &plane, &Routing::default()));
    assert_eq!(
        (0..6).map(|y| area[5 * y + 2]).collect::<Vec<_>>(),
        [100.0, 100.0, 200.0, 300.0, 400.0, 500.0]
    );
}
