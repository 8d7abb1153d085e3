use crate::{grid_of, white};
use landwright_core::{Cpu, Raster};
use landwright_terrain::Topology;
use landwright_terrain::flow::{Network, Routing};
use landwright_terrain::stream_power::StreamPower;

pub fn step(law: &StreamPower, lattice: &impl Topology, heights: &mut Raster) {
    let rises_m = law.rises_m(lattice, &heights.values, &vec![false; lattice.cells()]);
    law.step((lattice, Cpu::best()), heights, &rises_m, &Routing::default(), &mut Vec::new());
}

#[test]
fn steady_slopes_balance_uplift() {
    for (m, n, k) in [(0.5, 1.0, 2e-5), (0.4, 0.7, 2e-5), (0.9, 2.0, 1e-6)] {
        let mut heights = white(1, 32, 32);
        let law = StreamPower {
            uplift_m_per_year: &[1e-3; 1024],
            erodibility: &[k; 1024],
            area_exponent: m,
            slope_exponent: n,
            greatest_slope: 10.0,
            fills_hollows: n > 1.0,
            step_years: 1e5,
            strata: None,
        };
        let grid = grid_of(&heights, 200.0);
        (0..300).for_each(|_| step(&law, &grid, &mut heights));
        let drainage = grid.route(Cpu::best(), &heights, &Routing::default());
        let (z, area) = (&heights.values, grid.drained_m2(&drainage));
        for (cell, receiver) in drainage.links() {
            let slope = (z[cell] - z[receiver]) / (200.0 * drainage.network.run(cell));
            let erosion = k * libm::powf(area[cell], m) * libm::powf(slope, n);
            assert!((erosion / 1e-3 - 1.0).abs() < 0.01, "m {m}, n {n}: {erosion}");
        }
        assert_eq!(heights.row(0), white(1, 32, 32).row(0));
    }
}

#[test]
fn a_lake_shields_its_floor_unless_sediment_fills_it() {
    // A valley that falls to the west, with a hollow behind a sill.
    let floor_m = [0.0, 10.0, 30.0, 20.0, 12.0, 40.0, 90.0];
    for fills_hollows in [false, true] {
        let mut heights = Raster::new(7, 3, [[99.0; 7], floor_m, [99.0; 7]].concat());
        let law = StreamPower {
            uplift_m_per_year: &[1e-3; 21],
            erodibility: &[1e-2; 21],
            area_exponent: 0.5,
            slope_exponent: 1.0,
            greatest_slope: 10.0,
            fills_hollows,
            step_years: 1e3,
            strata: None,
        };
        step(&law, &grid_of(&heights, 100.0), &mut heights);
        let z = heights.row(1);
        assert!(z[2] < 3.0, "the sill is cut");
        assert_eq!(z.is_sorted(), fills_hollows);
        assert_eq!((z[3] - 21.0).abs() + (z[4] - 13.0).abs() < 1e-4, !fills_hollows);
    }
}
