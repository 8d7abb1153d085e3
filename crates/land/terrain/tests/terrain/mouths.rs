use crate::meanders::{any_cross, straight};
use crate::rivers::end;
use crate::seeded;
use landwright_core::{Attribute, Path, Paths, Point};
use landwright_terrain::lakes::SECONDS_IN_A_YEAR;
use landwright_terrain::rivers::{DISCHARGE, Deposition, chord};
use proptest::prelude::*;

fn discharge(river: &Path) -> f32 {
    let Some(&Attribute::Number(discharge)) = river.attribute(DISCHARGE) else { panic!() };
    discharge
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_delta_holds_the_sediment_and_shares_the_water(seed: u64, waves in 0.0f32..1.0) {
        let sea = || Attribute::Text("sea".into());
        let ground_m = |[_, y]: Point| 0.005 * y as f32;
        let mut brook = straight(2, [[-900.0, 3000.0], [-60.0, -10.0]], 0.0, sea());
        brook.set(DISCHARGE, Attribute::Number(1.0));
        let mut rivers = Paths(vec![straight(1, [[0.0, 3000.0], [0.0, -10.0]], 0.0, sea()), brook]);
        let law = Deposition { ground_m: &ground_m, sediment_kg: &|_| 0.1, years: 4000.0, waves, least_discharge_m3s: 2.0, seed };
        let lines = Vec::from_iter(rivers.0.iter().flat_map(Path::segments).map(chord));
        let [delta] = &law.build(&mut rivers, |_, _| Ok(lines.clone())).unwrap()[..] else { panic!() };

        let places = (0..160_000).map(|cell| [cell % 400, cell / 400].map(|at| f64::from(at - 200) * 30.0));
        let volume_m3: f64 = places.map(|at| 900.0 * f64::from((delta.surface_m(at, 1.0) - ground_m(at)).max(0.0))).sum();
        let share = volume_m3 / (8.0 * 0.1 * SECONDS_IN_A_YEAR * 4000.0 / 1600.0);
        prop_assert!((0.85..1.1).contains(&share), "{share}");
        let mouths: Vec<&Path> = rivers.0.iter().filter(|river| *end(river) == sea()).collect();
        prop_assert!(mouths.len() >= 4 && !any_cross(&rivers.0));
        prop_assert!((mouths.iter().map(|river| discharge(river)).sum::<f32>() - 9.0).abs() < 1e-3);
        prop_assert!(mouths.iter().all(|river| delta.surface_m(river.vertices.last().unwrap().position_m, 1.0) < 0.0));
    }
}
