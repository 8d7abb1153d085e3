use super::{apart, country, point};
use landwright::{Request, World};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

#[test]
fn settlements_are_dry_distinct_ranked_and_joined() {
    for seed in 1..=3 {
        let country = country(seed, &[]);
        let (towns, roads) = (country.towns(), country.features("roads"));
        assert_eq!(BTreeSet::from_iter(country.names()).len(), 30);
        assert!(towns.is_sorted_by_key(|town| -town["population"].as_i64().unwrap()));
        assert_eq!(towns.iter().filter(|town| town["kind"] == "capital").count(), 3);
        for town in &towns {
            assert!([1024, 1500, 8192].iter().all(|&size| country.sample(
                "water",
                size,
                &town["at"]
            ) == 0.0));
            let mut reached = vec![&town["id"]];
            for _ in &towns {
                for road in roads.iter().filter(|road| road["kind"] != "sea") {
                    match [&road["from"], &road["to"]].map(|end| (end, reached.contains(&end))) {
                        [(new, false), (_, true)] | [(_, true), (new, false)] => reached.push(new),
                        _ => {}
                    }
                }
            }
            assert_eq!(
                reached.len(),
                towns.iter().filter(|other| other["landmass"] == town["landmass"]).count()
            );
        }
    }
}

#[test]
fn roads_end_at_their_towns_and_share_trunks() {
    let country = country(1, &["roads.detour=1.1"]);
    let (towns, mut users) = (country.towns(), BTreeMap::new());
    for road in country.features("roads").iter().filter(|road| road["kind"] != "sea") {
        let line = road["at"].as_array().unwrap();
        for (end, at) in [("from", &line[0]), ("to", &line[line.len() - 1])] {
            assert!(
                apart(&towns.iter().find(|town| town["id"] == road[end]).unwrap()["at"], at) < 1.0
            );
        }
        line[1..line.len() - 1]
            .iter()
            .for_each(|at| *users.entry(point(at).map(|metres| metres as i64)).or_insert(0) += 1);
    }
    assert!(10 * users.values().filter(|&&count| count > 1).count() > users.len());
}

#[test]
fn a_lesser_grade_makes_roads_longer_and_gentler() {
    let [steep, gentle] = ["roads.grade=1", "roads.grade=0.01"].map(|grade| {
        let roads =
            country(2, &[grade, "roads.sea_lanes=false", "roads.reuse=1"]).features("roads");
        let steps = roads.iter().flat_map(|road| road["at"].as_array().unwrap().windows(2));
        let rise =
            |step: &[Value]| (step[0][2].as_f64().unwrap() - step[1][2].as_f64().unwrap()).abs();
        let (rise_m, run_m) = steps
            .fold((0.0, 0.0), |sum, step| (sum.0 + rise(step), sum.1 + apart(&step[0], &step[1])));
        let direct =
            |road: &Value| apart(&road["at"][0], road["at"].as_array().unwrap().last().unwrap());
        (rise_m / run_m, run_m / roads.iter().map(direct).sum::<f64>())
    });
    assert!(gentle.0 < 0.85 * steep.0 && gentle.1 > steep.1, "{gentle:?} {steep:?}");
}

#[test]
fn grading_brings_the_ground_to_the_road() {
    let country = country(1, &[]);
    let road = country.features("roads").remove(0);
    let dry = road["at"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|at| country.sample("water", 60000, at) == 0.0);
    let (mut before_m, mut after_m) = (0.0, 0.0_f64);
    for at in dry.take(12) {
        let off =
            |output| (f64::from(country.sample(output, 60000, at)) - at[2].as_f64().unwrap()).abs();
        (before_m, after_m) = (off("height").max(before_m), after_m.max(off("graded")));
    }
    assert!(after_m < 0.15 && before_m > 2.0 * after_m, "{before_m} {after_m}");
}

#[test]
fn hexes_hold_every_town_and_their_roads_join_neighbours() {
    let country = country(3, &[]);
    let file: Value = serde_json::from_str(&country.text("hexes.json")).unwrap();
    let hexes = file["hexes"].as_array().unwrap();
    for town in country.towns() {
        let nearest = hexes
            .iter()
            .min_by(|a, b| {
                apart(&a["center"], &town["at"]).total_cmp(&apart(&b["center"], &town["at"]))
            })
            .unwrap();
        assert!(nearest["sites"].as_array().unwrap().iter().any(|site| site["id"] == town["id"]));
        assert_ne!(nearest["terrain"], "sea");
    }
    for kind in ["roads", "rivers"] {
        let links: Vec<_> = hexes
            .iter()
            .flat_map(|hex| hex[kind].as_array().unwrap().iter().map(move |link| (hex, link)))
            .collect();
        assert!(!links.is_empty());
        for (hex, link) in links {
            let other = hexes.iter().find(|other| other["number"] == link["to"]).unwrap();
            assert!((apart(&hex["center"], &other["center"]) - 5000.0).abs() < 2.0);
        }
    }
}

#[test]
#[ignore = "slow: scripts/check-all runs it"]
fn every_capital_is_labelled_in_every_style() {
    for (seed, style) in (1..).zip(["fantasy", "engraved", "political"]) {
        let country = country(seed, &[&format!("map.style={style}"), "map.text_size=2"]);
        let map = country.text("map.svg");
        for capital in &country.towns()[..3] {
            assert!(map.contains(&format!("id=\"label-settlement-{}\"", capital["id"])));
        }
    }
}

#[test]
fn each_site_has_a_level_of_its_own_under_its_name() {
    let (country, mut plans) = (country(1, &[]), std::collections::BTreeSet::new());
    let sites = country.features("sites");
    assert!(sites.len() >= 2);
    for site in &sites {
        let recipe = country.world.site(&site["id"].to_string()).unwrap();
        let world = World::new(&recipe.set(r#"formats.level=["txt", "json"]"#).unwrap()).unwrap();
        world.write(&Request::new(), &country.folder).unwrap();
        assert!(country.text("level.json").contains(site["name"].as_str().unwrap()));
        assert!(plans.insert(country.text("level.txt")));
    }
    assert!(country.world.site("ruin-1").is_err_and(|error| error.to_string().contains("no site")));
}

#[test]
fn a_settlement_has_a_town_of_its_name_and_size() {
    let country = country(1, &[]);
    let village = country.towns().pop().unwrap();
    let recipe =
        country.world.site(&village["id"].to_string()).unwrap().set("formats.plan=svg").unwrap();
    World::new(&recipe)
        .unwrap()
        .write(&Request::new().only(["plan", "buildings"]), &country.folder)
        .unwrap();
    let plan = country.text("plan.svg");
    assert!(
        plan.contains(village["name"].as_str().unwrap())
            && plan.contains(&format!(">{} people", village["population"]))
    );
    assert!(country.features("buildings").len() > 20);
}
