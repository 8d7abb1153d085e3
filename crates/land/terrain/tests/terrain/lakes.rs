use crate::lattices::{mesh, sphere};
use crate::rivers::{assert_sound, end};
use crate::{grid_of, seeded, white};
use landwright_core::{Attribute, Cpu, Grid, Raster, Rect};
use landwright_terrain::Topology;
use landwright_terrain::flow::{Network, Routing};
use landwright_terrain::lakes::{Balance, Budget, Flooded, SECONDS_IN_A_YEAR};
use landwright_terrain::rivers::{Settings, trace};
use proptest::prelude::*;

const RUNOFF_MM: f32 = 200.0;
const RAIN_MM: f32 = 500.0;

fn water(
    lattice: &impl Topology,
    ground: &Raster,
    [evaporation_mm, seepage_m, deepest_m]: [f32; 3],
) -> Balance {
    let is_sea = lattice.sea(ground);
    let routing =
        Routing { sea: Some(&is_sea), deepest_hollow_m: Some(deepest_m), ..Routing::default() };
    let [runoff_mm, rain_mm, evaporation_mm] =
        &[RUNOFF_MM, RAIN_MM, evaporation_mm].map(|depth| vec![depth; is_sea.len()]);
    let budget = Budget { runoff_mm, rain_mm, evaporation_mm, seepage_m, has_lakes: true };
    Balance::new(
        lattice,
        &ground.values,
        &lattice.route(Cpu::best(), ground, &routing).network,
        &is_sea,
        budget,
    )
}

fn check(lattice: &impl Topology, ground: &Raster, climate: [f32; 3]) {
    let (water, is_sea) = (water(lattice, ground, climate), lattice.sea(ground));
    let (network, cells) = (&water.drainage.network, 0..lattice.cells());
    let ends = cells.clone().filter(|&cell| network.receiver(cell) == cell);
    assert_eq!(
        water.drainage.order.len() + ends.clone().count(),
        cells.len(),
        "water runs in a ring"
    );
    assert!(!water.lakes.is_empty());
    for lake in &water.lakes {
        let (gains, losses) =
            (lake.inflow_m3s + lake.rain_m3s, lake.evaporation_m3s + lake.outflow_m3s);
        assert!(
            (gains - losses).abs() <= 1e-6 * gains + 1e-12 && lake.outflow_m3s >= 0.0,
            "{lake:?}"
        );
        let is_in = |cell: usize| water.lake_at(cell).is_some_and(|own| own.id == lake.id);
        let outlets = cells.clone().filter(|&cell| is_in(cell) && !is_in(network.receiver(cell)));
        assert!(outlets.eq(lake.outlet.map(|[_, sill]| sill)), "{lake:?}");
    }
    // All that falls either evaporates or leaves.
    if climate[1] == 0.0 {
        let (weights, yearly) =
            (lattice.weights(), |m2: f64, mm: f32| m2 * f64::from(mm) / 1000.0 / SECONDS_IN_A_YEAR);
        let (all_m2, wet_m2) = (
            f64::from(weights.iter().sum::<u32>()) * lattice.unit_m2(),
            water.lakes.iter().map(|lake| lake.area_m2).sum::<f64>(),
        );
        let leaving: f64 = ends
            .filter(|&cell| water.lake_at(cell).is_none())
            .map(|cell| water.discharge_m3s(cell))
            .sum();
        let kept = yearly(all_m2 - wet_m2, RUNOFF_MM) + yearly(wet_m2, RAIN_MM - climate[0]);
        assert!((leaving - kept).abs() < 1e-6 * yearly(all_m2, RUNOFF_MM), "{leaving} for {kept}");
    }
    let settings =
        Settings { catchment_m2: 3e4, width_factor: 1.0, channels: &[], springs: &[], kept: &[] };
    let mut rivers = trace(&ground.values, lattice, &water, &is_sea, &settings);
    // Seepage narrows a river.
    rivers
        .0
        .iter_mut()
        .flat_map(|river| &mut river.vertices)
        .for_each(|vertex| vertex.width_m = 1.0);
    assert_sound(&rivers);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_lake_balances_and_has_at_most_one_outlet(
        seed: u64,
        steps in prop::sample::select(vec![6.0f32, 1e4]),
        evaporation_mm in prop::sample::select(vec![300.0f32, 900.0, 1500.0, 6000.0]),
        seepage_m in prop::sample::select(vec![0.0f32, 2.0]),
        deepest_m in prop::sample::select(vec![0.0f32, 15.0]),
    ) {
        let ground = |width: usize| {
            let values = white(seed, 600, 1).values.iter().map(|z| 100.0 * (z * steps).floor() / steps + 5.0).collect();
            Raster::new(width, 600 / width, values)
        };
        let climate = [evaporation_mm, seepage_m, deepest_m];
        check(&Grid::covering([3000.0, 2000.0], 30), &ground(30), climate);
        check(&mesh(seed), &ground(600), climate);
        let mut with_sea = ground(600);
        with_sea.values[..20].fill(-5.0);
        check(&sphere(), &with_sea, climate);
    }

    #[test]
    fn without_evaporation_lakes_are_the_filled_hollows(seed: u64) {
        let ground = Raster::new(30, 20, white(seed, 30, 20).values.iter().map(|z| z + 1.0).collect());
        let (grid, water) = (grid_of(&ground, 100.0), water(&grid_of(&ground, 100.0), &ground, [0.0; 3]));
        let level = |cell: usize| water.lake_at(cell).map_or(ground.values[cell], |lake| lake.level_m);
        prop_assert_eq!((0..600).map(level).collect::<Vec<_>>(), grid.filled(Cpu::best(), &ground).values);
    }
}

fn bowl() -> Raster {
    Raster::from_fn(101, 101, |x, y| {
        let radius = libm::hypotf(x as f32 - 50.0, y as f32 - 50.0);
        500.0 - 5.0 * (radius - 45.0).abs()
    })
}

#[test]
fn a_closed_lake_shrinks_until_it_evaporates_its_inflow() {
    let (ground, grid) = (bowl(), grid_of(&bowl(), 100.0));
    let water = water(&grid, &ground, [2300.0, 0.0, 10.0]);
    let [lake] = &water.lakes[..] else { panic!() };
    // A tenth of the basin loses 1800 mm, and the rest gives 200.
    let radius = 45.0 * 0.1f32.sqrt();
    assert!(
        lake.outlet.is_none() && (lake.level_m - (275.0 + 5.0 * radius)).abs() < 1.5,
        "{lake:?}"
    );
    let settings =
        Settings { catchment_m2: 1e5, width_factor: 1.0, channels: &[], springs: &[], kept: &[] };
    let rivers = trace(&ground.values, &grid, &water, &[false; 101 * 101], &settings);
    let inflows: Vec<_> =
        rivers.0.iter().filter(|river| *end(river) == Attribute::Text("lake".into())).collect();
    assert!(
        inflows.len() > 4
            && inflows.iter().all(|river| river.vertices.last().unwrap().height_m == lake.level_m)
    );
}

#[test]
fn finer_ground_that_dips_at_the_rim_does_not_drain_a_lake() {
    let (root, fine) = (grid_of(&bowl(), 100.0), Grid::covering([10_100.0; 2], 1010));
    let water = water(&root, &bowl(), [0.0, 0.0, 10.0]);
    let (bowl, noise, mut flooded) =
        (bowl(), white(1, 1010, 1010), Flooded::dry(Rect::sized(1010, 1010)));
    let mut ground = Raster::from_fn(1010, 1010, |x, y| {
        bowl.bilinear([x, y].map(|at| (at as f64 - 4.5) / 10.0)) - 8.0 * noise.at(x, y)
    });
    water.shores(&root).unwrap().flood(&fine, |_| true, &mut ground, &mut flooded);
    let is_wet = |cell: usize| flooded.levels_m.values[cell] > ground.values[cell];
    assert!((0..fine.cells()).filter(|&cell| is_wet(cell)).count() > 500_000);
    for cell in (0..fine.cells()).filter(|&cell| is_wet(cell)) {
        let holds = |(other, run): (usize, f32)| {
            run > 1.0 || is_wet(other) || ground.values[other] >= water.lakes[0].level_m
        };
        assert!(fine.neighbours(cell).all(holds), "it leaks at {cell}");
    }
}

#[test]
fn a_river_dries_up_where_its_bed_takes_all() {
    let ground = Raster::from_fn(21, 200, |x, y| 500.0 + 10.0 * (x as f32 - 10.0).abs() - y as f32);
    let (grid, is_sea) = (grid_of(&ground, 100.0), vec![false; 4200]);
    let rain: Vec<f32> = (0..4200).map(|cell| if cell < 21 * 50 { 1000.0 } else { 0.0 }).collect();
    let budget = Budget {
        runoff_mm: &rain,
        rain_mm: &rain,
        evaporation_mm: &[1000.0; 4200],
        seepage_m: 600.0,
        has_lakes: true,
    };
    let water = Balance::new(
        &grid,
        &ground.values,
        &grid.route(Cpu::best(), &ground, &Routing::default()).network,
        &is_sea,
        budget,
    );
    let settings =
        Settings { catchment_m2: 1e6, width_factor: 1.0, channels: &[], springs: &[], kept: &[] };
    let [river] = &trace(&ground.values, &grid, &water, &is_sea, &settings).0[..] else { panic!() };
    // dQ/dx = −s × 7√Q, so it runs on for 2√Q / 7s.
    let run_m =
        2.0 * (19.0 * 49.0 * 1e4 / SECONDS_IN_A_YEAR).sqrt() * SECONDS_IN_A_YEAR / (7.0 * 600.0);
    assert_eq!(*end(river), Attribute::Text("sink".into()));
    assert!((15_000.0 - river.vertices.last().unwrap().position_m[1] - run_m).abs() < 400.0);
}

#[test]
fn water_that_spills_toward_another_lake_seeps_on_its_way() {
    // A valley with a lake in the rain, 14 km of desert, and then a deep hollow.
    let ground = Raster::from_fn(21, 200, |x, y| {
        let dip_m =
            [(45, 30.0), (190, 90.0)].iter().find(|(row, _)| y.abs_diff(*row) < 3).map(|dip| dip.1);
        let wall_m = if y == 199 { 500.0 } else { 0.0 };
        500.0 + 40.0 * (x as f32 - 10.0).abs() - y as f32 - dip_m.unwrap_or(0.0) + wall_m
    });
    let (grid, is_sea) = (grid_of(&ground, 100.0), vec![false; 4200]);
    let rain: Vec<f32> = (0..4200).map(|cell| if cell < 21 * 50 { 1000.0 } else { 0.0 }).collect();
    let routing = Routing { deepest_hollow_m: Some(10.0), ..Routing::default() };
    let network = grid.route(Cpu::best(), &ground, &routing).network;
    let evaporation: Vec<f32> = rain.iter().map(|rain| 6000.0 - 5.0 * rain).collect();
    let lower_lake_m2 = |seepage_m: f32| {
        let (runoff_mm, rain_mm, evaporation_mm) = (&rain[..], &rain[..], &evaporation[..]);
        let budget = Budget { runoff_mm, rain_mm, evaporation_mm, seepage_m, has_lakes: true };
        let water = Balance::new(&grid, &ground.values, &network, &is_sea, budget);
        assert!(water.lake_at(45 * 21 + 10).unwrap().outflow_m3s > 0.1);
        water.lake_at(192 * 21 + 10).unwrap().area_m2
    };
    assert!(lower_lake_m2(0.0) > 1e5);
    assert_eq!(lower_lake_m2(600.0), 0.0);
}
