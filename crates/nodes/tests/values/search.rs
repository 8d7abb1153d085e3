//! Agents, evolved formulas and strategy maps.

use crate::{features, refusal, world};
use landwright::{ErrorKind, Options, Recipe, Request, World};
use serde_json::Value;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use tempfile::TempDir;

fn agents(seed: u64, setting: &str) -> World {
    let text = "format = 1\nnodes.it.op = 'terrain_agents'\n\
                outputs = { height = 'it', beach = 'it.beach', ridges = 'it.ridges', rivers = 'it.rivers' }";
    World::new(&Recipe::parse(text).unwrap().seed(seed).set(setting).unwrap()).unwrap()
}

fn values(world: &World, name: &str) -> Vec<f32> {
    world.layer(name, &Request::new().size(256)).unwrap().values
}

fn points(line: &Value) -> Vec<[f64; 3]> {
    serde_json::from_value(line["geometry"]["coordinates"].clone()).unwrap()
}

fn length(world: &World, name: &str) -> f64 {
    let of = |line| {
        points(line)
            .windows(2)
            .map(|ends| libm::hypot(ends[0][0] - ends[1][0], ends[0][1] - ends[1][1]))
            .sum::<f64>()
    };
    features(world, name, 256).iter().map(of).sum()
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn each_agents_setting_raises_its_own_measure() {
    let land = |world: &World| values(world, "height").iter().filter(|&&z| z > 0.0).count() as f64;
    let beach = |world: &World| {
        let (heights, beach) = (values(world, "height"), values(world, "beach"));
        let is_shore = |&cell: &usize| {
            [cell - 1, cell + 1, cell - 256, cell + 256].iter().any(|&next| heights[next] < 0.0)
        };
        (256..255 * 256).filter(|&cell| beach[cell] > 0.5).filter(is_shore).count() as f64
    };
    let bulk = |world: &World| values(world, "height").iter().map(|&z| f64::from(z)).sum();
    let rivers = |world: &World| features(world, "rivers", 256).len() as f64;
    type Measure<'a> = &'a dyn Fn(&World) -> f64;
    let settings: [(&str, [u32; 2], Measure); 10] = [
        ("coast_agents", [12, 24], &land),
        ("coast_life", [600, 1100], &land),
        ("beach_agents", [3, 12], &beach),
        ("beach_life", [20, 60], &beach),
        ("mountain_agents", [2, 5], &|world| length(world, "ridges")),
        ("mountain_life", [30, 90], &|world| length(world, "ridges")),
        ("hill_agents", [6, 24], &bulk),
        ("hill_life", [8, 40], &bulk),
        ("river_agents", [4, 12], &rivers),
        ("river_life", [15, 120], &|world| length(world, "rivers")),
    ];
    for seed in 0..std::env::var("LANDWRIGHT_SEEDS").map_or(2, |count| count.parse().unwrap()) {
        for (param, ends, measure) in settings {
            let [less, more] =
                ends.map(|value| measure(&agents(seed, &format!("it.{param}={value}"))));
            assert!(less < more, "seed {seed}: {param} gives {less}, then {more}");
        }
        let roughness = |count: u32| {
            let heights = values(&agents(seed, &format!("it.smoothing_agents={count}")), "height");
            heights
                .windows(3)
                .map(|row| f64::from(row[0] - 2.0 * row[1] + row[2]).abs())
                .sum::<f64>()
        };
        assert!(roughness(400) < roughness(0), "seed {seed}");

        let world = agents(seed, "it.river_agents=40");
        let heights = values(&world, "height");
        for river in features(&world, "rivers", 256) {
            let cells =
                Vec::from_iter(points(&river).iter().map(|[x, y, _]| {
                    ((61440.0 - y) / 240.0) as usize * 256 + (x / 240.0) as usize
                }));
            assert!(
                cells.windows(2).all(|pair| heights[pair[1]] < heights[pair[0]]),
                "seed {seed}"
            );
            let mouth = cells[cells.len() - 1];
            assert!(
                [mouth - 1, mouth + 1, mouth - 256, mouth + 256]
                    .iter()
                    .any(|&next| heights[next] < 0.0)
            );
        }
    }
}

const EVOLVED: &str = r#"format = 1
    world.extent = [5000, 3300.7]
    nodes.it = { op = "evolve_terrain", generations = 12, population = 16, resolution = 32 }
    outputs = { height = "it", winner = "it.winner" }
"#;

#[test]
fn the_winners_recipe_gives_the_same_heights_at_any_size() {
    for (seed, setting) in [
        (1, "it.picks=[]"),
        (2, "it.picks=['3 1', '2']"),
        (u64::MAX, "it.salt='a\"b'"),
        (4, "it.generations=0"),
    ] {
        let evolved =
            World::new(&Recipe::parse(EVOLVED).unwrap().seed(seed).set(setting).unwrap()).unwrap();
        let folder = TempDir::new().unwrap();
        evolved.write(&Request::new().size(8), &folder).unwrap();
        let saved = World::new(&Recipe::open(folder.path().join("winner.toml")).unwrap()).unwrap();
        for request in
            [Request::new().size(70), Request::new().size(90_000).window(500, 7000, 30, 30)]
        {
            assert_eq!(
                saved.layer("height", &request).unwrap(),
                evolved.layer("height", &request).unwrap()
            );
        }
    }
}

#[test]
fn a_pick_that_is_no_land_is_refused() {
    assert!(refusal("it = { op = 'evolve_terrain', picks = ['2 13'] }").contains("no land `13`"));
    let clash = "format = 1\nnodes.it.op = 'evolve_terrain'\noutputs.Recipe = 'it.winner'";
    assert!(
        World::new(&Recipe::parse(clash).unwrap())
            .is_err_and(|error| error.to_string().contains("over recipe.toml"))
    );
}

const ARENA: &str =
    "op = 'rts_map', generations = 12, population = 16, resolution = 48, resources = 2";

#[test]
fn an_interrupted_search_keeps_its_best_and_carries_on_to_the_same_end() {
    let arena = format!("format = 1\nnodes.it = {{ {ARENA} }}\noutputs.height = 'it'");
    for text in [EVOLVED, &arena] {
        let (recipe, folder, request) =
            (Recipe::parse(text).unwrap(), TempDir::new().unwrap(), Request::new().size(40));
        // Returns the generations that it began.
        let build = |folder: &TempDir, stop_at: f32| {
            let begun = Arc::new(AtomicUsize::new(0));
            let count = begun.clone();
            let options = Options::new().progress(move |task, done| {
                count.fetch_add(
                    usize::from(task == "it" && done > 0.0 && done < 1.0),
                    Ordering::Relaxed,
                );
                task != "it" || done < stop_at
            });
            World::with_options(&recipe, &options)?
                .write(&request, folder)
                .map(|_| begun.load(Ordering::Relaxed))
        };
        assert_eq!(build(&folder, 0.7).unwrap_err().kind(), ErrorKind::Cancelled);
        let best =
            World::new(&Recipe::open(folder.path().join("unfinished-search/it.toml")).unwrap())
                .unwrap();
        best.write(&request.clone().only(["height"]), &folder).unwrap();

        let unbroken = TempDir::new().unwrap();
        assert_eq!([&folder, &unbroken].map(|folder| build(folder, 2.0).unwrap()), [3, 11]);
        let [resumed, whole] =
            [&folder, &unbroken].map(|folder| fs::read(folder.path().join("height.tif")).unwrap());
        assert!(resumed == whole && !folder.path().join("unfinished-search").exists());
    }
}

#[test]
fn an_arenas_sites_stand_on_gentle_dry_ground_at_even_walks() {
    let nodes = format!("it = {{ {ARENA}, players = 3 }}");
    let sites = features(&world(&nodes, "it.sites").unwrap(), "result", 48);
    let [heights, floor] = ["it", "it.walkable"].map(|port| {
        world(&nodes, port).unwrap().layer("result", &Request::new().size(48)).unwrap()
    });
    for cell in (0..48 * 48).filter(|&cell| floor.values[cell] == 1.0) {
        let rise = |by: usize| {
            f64::from(heights.values[cell + by] - heights.values[cell - by])
                / (2.0 * heights.cell_size_m)
        };
        assert!(heights.values[cell] > 0.0 && libm::hypot(rise(1), rise(48)) < 0.3641);
    }
    let mut walks = vec![Vec::new(); 3];
    for site in &sites {
        let [x, y] = [0, 1].map(|axis| site["geometry"]["coordinates"][axis].as_f64().unwrap());
        assert_eq!(crate::at(&floor, x, y), 1.0);
        walks[site["properties"]["player"].as_u64().unwrap() as usize - 1]
            .push(site["properties"]["walk_m"].as_f64().unwrap());
    }
    walks.iter_mut().for_each(|own| own.sort_by(f64::total_cmp));
    assert!(
        (1..3).all(|rank| walks.iter().all(|a| walks.iter().all(|b| a[rank] <= 1.0401 * b[rank]))),
        "{walks:?}"
    );
    assert!(refusal(&format!("it = {{ {ARENA}, member = 17 }}")).contains("no more maps"));
}
