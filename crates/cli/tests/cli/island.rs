//! The default preset makes an island whose rivers behave, as its files show it.

use crate::Desk;
use landwright_core::Raster;
use serde_json::Value;
use std::collections::BTreeMap;

struct River {
    /// Column, row and water level, downstream.
    points: Vec<[f64; 3]>,
    into: Value,
}

struct Island {
    ground: Raster,
    water: Raster,
    rivers: BTreeMap<u64, River>,
}

impl Island {
    fn generate(seed: u64) -> Self {
        let desk = Desk::new();
        desk.run(&format!("generate island --seed {seed} --size 320"));
        let ground = desk.raster("out/height.tif");
        let cell_m = desk.json("out/world.json")["cell_size_m"].as_f64().unwrap();
        let river = |feature: &Value| {
            let points: Vec<[f64; 3]> =
                serde_json::from_value(feature["geometry"]["coordinates"].clone()).unwrap();
            let in_cells =
                |&[x, y, level]: &[f64; 3]| [x / cell_m, ground.height as f64 - y / cell_m, level];
            let facts = &feature["properties"];
            assert!(facts["discharge_m3s"].as_f64().unwrap() > 0.0);
            (
                facts["id"].as_u64().unwrap(),
                River {
                    points: points.iter().map(in_cells).collect(),
                    into: facts["into"].clone(),
                },
            )
        };
        let collection = desk.json("out/rivers.geojson");
        let features = collection["features"].as_array().unwrap();
        let rivers: BTreeMap<_, _> = features.iter().map(river).collect();
        assert_eq!(rivers.len(), features.len(), "two rivers share an id");
        Self { water: desk.raster("out/water.tif"), ground, rivers }
    }

    fn assert_ends_properly(&self, river: &River) {
        let [x, y, level] = *river.points.last().unwrap();
        let (column, row) = (x as i64, y as i64);
        let Some(id) = river.into.as_u64() else {
            let side = self.ground.width as f64;
            let is_wet = self.water.clamped(column, row) > 0.0;
            let arrives = match river.into.as_str().unwrap() {
                "sea" => is_wet && level == 0.0,
                "lake" => is_wet,
                "edge" => x.min(y).min(side - x).min(side - y) < 2.0,
                _ => false,
            };
            return assert!(arrives, "a river ends in {} at {x}, {y}", river.into);
        };
        let meets = |&[east, south, there]: &[f64; 3]| {
            (east - x).abs().max((south - y).abs()) < 1.0 && there <= level
        };
        assert!(self.rivers[&id].points.iter().any(meets), "a river misses {id} at {x}, {y}");
        let onward =
            std::iter::successors(Some(river), |river| self.rivers.get(&river.into.as_u64()?));
        assert!(
            onward.take(self.rivers.len() + 1).count() <= self.rivers.len(),
            "{id} runs in a ring"
        );
    }
}

#[test]
fn it_is_land_in_a_sea_with_rivers_that_run_down_to_it() {
    for seed in [1, 2, u64::MAX] {
        println!("seed {seed}");
        let island = Island::generate(seed);
        let Island { ground, water, rivers } = &island;
        let land = ground.values.iter().filter(|&&z| z > 0.0).count() as f64;
        assert!((0.15..=0.8).contains(&(land / ground.values.len() as f64)));
        assert!(water.values.iter().all(|&depth| depth >= 0.0));
        assert!(rivers.len() >= 10);
        for river in rivers.values() {
            island.assert_ends_properly(river);
            assert!(river.points.is_sorted_by(|above, below| above[2] >= below[2]), "water rises");
            for &[x, y, level] in &river.points {
                let bed = ground.clamped(x as i64, y as i64);
                assert!(level >= bed.into(), "water at {level} lies under {bed} at {x}, {y}");
            }
        }
    }
}
