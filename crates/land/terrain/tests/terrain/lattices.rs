//! The same flow code on a raster, a Voronoi mesh and a sphere.

use crate::{seeded, stream_power::step, white};
use landwright_core::{Cpu, Grid, Planet, Raster};
use landwright_geometry::{Mesh, Sphere, SphereValues, voronoi};
use landwright_terrain::flow::{Network, Routing};
use landwright_terrain::flux::FluxErosion;
use landwright_terrain::stream_power::StreamPower;
use landwright_terrain::{Topology, fill::above};
use proptest::prelude::*;
use std::sync::Arc;

const EXTENT_M: [f64; 2] = [3000.0, 2000.0];
const CELLS: usize = 600;

pub fn mesh(seed: u64) -> Arc<Mesh> {
    Arc::new(Mesh::new(EXTENT_M, voronoi::scatter(EXTENT_M, CELLS, seed).unwrap()))
}

pub fn sphere() -> Arc<Sphere> {
    Arc::new(Sphere::new(Planet::whole(700.0), 10))
}

fn rough(seed: u64, width: usize) -> Raster {
    let values = white(seed, CELLS, 1).values.iter().map(|z| 10.0 + 100.0 * z).collect();
    Raster::new(width, CELLS / width, values)
}

/// As published: flood all, and drain by sweeps until nothing changes.
fn plain_planchon_darboux(lattice: &impl Topology, z: &[f32], rise_m: Option<f32>) -> Vec<f32> {
    let flooded = |cell: usize| if lattice.is_edge(cell) { z[cell] } else { f32::INFINITY };
    let mut water: Vec<f32> = (0..z.len()).map(flooded).collect();
    loop {
        let before = water.clone();
        for cell in 0..z.len() {
            for (other, run) in lattice.neighbours(cell) {
                let least = rise_m.map_or(water[other], |rise_m| above(water[other], rise_m * run));
                water[cell] = water[cell].min(least.max(z[cell]));
            }
        }
        if water == before {
            return water;
        }
    }
}

fn check_flux(lattice: &impl Topology, ground: &Raster) {
    let law = FluxErosion {
        river_rate_m: &[60.0; CELLS],
        creep_rate_m: &[3.0; CELLS],
        cap_m: 5.0,
        gradient: 0.002,
        strata: None,
    };
    let (mut heights, routing) = (ground.clone(), Routing::default());
    law.fill(lattice, &mut heights.values, &routing);
    let rise_m = law.gradient * lattice.spacing_m() as f32;
    assert_eq!(heights.values, plain_planchon_darboux(lattice, &ground.values, Some(rise_m)));
    assert_ne!(&heights, ground);

    let filled = heights.values.clone();
    law.erode(lattice, Cpu::best(), &mut heights, &routing);
    let wear: Vec<f32> = filled.iter().zip(&heights.values).map(|(old, new)| old - new).collect();
    assert!(wear.iter().all(|wear_m| (0.0..=5.001).contains(wear_m)));
    assert!(wear.iter().any(|&wear_m| wear_m > 1.0));
}

fn check_drainage(lattice: &impl Topology, ground: &Raster) {
    let level = plain_planchon_darboux(lattice, &ground.values, None);
    assert_eq!(lattice.filled(Cpu::best(), ground).values, level);
    let drainage = lattice.route(Cpu::best(), ground, &Routing::default());
    let mut highest = ground.values.clone();
    for (cell, receiver) in drainage.links().rev() {
        assert!(lattice.neighbours(cell).any(|(other, _)| other == receiver));
        highest[cell] = highest[cell].max(highest[receiver]);
    }
    assert_eq!(highest, level, "water leaves by the lowest way");
    let areas_m2 = lattice.drained_m2(&drainage);
    let outlets = (0..CELLS).filter(|&cell| drainage.network.receiver(cell) == cell);
    let total_m2: f32 =
        outlets.inspect(|&cell| assert!(lattice.is_edge(cell))).map(|cell| areas_m2[cell]).sum();
    assert!((total_m2 / 6e6 - 1.0).abs() < 1e-3, "{total_m2}");
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn flux_erosion_fills_as_planchon_and_darboux_do_and_keeps_its_cap(seed: u64) {
        check_flux(&Grid::covering(EXTENT_M, 30), &rough(seed, 30));
        check_flux(&mesh(seed), &rough(seed, CELLS));
    }

    #[test]
    fn all_the_land_drains_to_the_edge(seed: u64) {
        check_drainage(&Grid::covering(EXTENT_M, 30), &rough(seed, 30));
        check_drainage(&mesh(seed), &rough(seed, CELLS));
    }
}

#[test]
fn steady_slopes_balance_uplift_on_a_mesh() {
    let (mesh, mut heights) = (mesh(1), rough(1, CELLS));
    let law = StreamPower {
        uplift_m_per_year: &[1e-3; CELLS],
        erodibility: &[2e-5; CELLS],
        area_exponent: 0.5,
        slope_exponent: 1.0,
        greatest_slope: 10.0,
        fills_hollows: false,
        step_years: 1e5,
        strata: None,
    };
    (0..300).for_each(|_| step(&law, &mesh, &mut heights));
    let drainage = mesh.route(Cpu::best(), &heights, &Routing::default());
    let (z, areas_m2) = (&heights.values, mesh.drained_m2(&drainage));
    let balance = |(cell, receiver): (usize, usize)| {
        let run_m = landwright_geometry::line::distance(mesh.site(cell), mesh.site(receiver));
        2e-5 * areas_m2[cell].sqrt() * (z[cell] - z[receiver]) / run_m as f32 / 1e-3
    };
    let mut balances: Vec<f32> = drainage.links().map(balance).collect();
    balances.sort_by(f32::total_cmp);
    assert!((balances[balances.len() / 2] - 1.0).abs() < 0.01, "{balances:?}");
}

#[test]
fn a_sphere_has_mutual_neighbours_even_cells_and_no_seam() {
    let sphere = sphere();
    for cell in 0..CELLS {
        assert_eq!(sphere.cell_at(sphere.position_m(cell)), cell);
        assert!(sphere.neighbours(cell).count() >= 7);
        for (other, run) in sphere.neighbours(cell) {
            assert!(
                sphere.neighbours(other).any(|back| back == (cell, run))
                    && (0.6..1.9).contains(&run)
            );
        }
    }
    let total_m2 = f64::from(sphere.weights().iter().sum::<u32>()) * sphere.unit_m2();
    assert!((total_m2 / (4.0 * std::f64::consts::PI * 700.0 * 700.0) - 1.0).abs() < 0.01);

    let smooth = |[x, y, z]: [f64; 3]| (x - 2.0 * y + 0.5 * z) as f32;
    let values = SphereValues::new(
        &sphere,
        &(0..CELLS).map(|cell| smooth(sphere.centre(cell))).collect::<Vec<_>>(),
    );
    for step in 0..5000 {
        let direction = sphere.planet.direction([f64::from(step) * 37.0, f64::from(step) * 0.44]);
        assert!((values.at(&sphere, direction) - smooth(direction)).abs() < 0.04, "{direction:?}");
    }
}

#[test]
fn a_planet_without_a_sea_drains_to_its_lowest_point() {
    let (sphere, ground) = (sphere(), rough(3, CELLS));
    let drainage = sphere.route(Cpu::best(), &ground, &Routing::default());
    let lowest = ground.values.iter().position(|&z| z == ground.range().unwrap().0).unwrap();
    assert_eq!(drainage.accumulate(vec![1; CELLS])[lowest], CELLS);
}
