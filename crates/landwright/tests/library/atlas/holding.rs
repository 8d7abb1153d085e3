//! Edits hold when the land changes, and change nothing beside them.

use super::{Country, apart, country};
use serde_json::{Value, json};

const LAND: &str = "hills + 1100 * sqrt(disc) - 380";
const DISTRICTS: [&str; 2] =
    ["towns.homeland=hills + 1100 * sqrt(disc) - 380 > 0", "towns.peaks=900"];

/// Without districts, and with them.
const WAYS: [&[&str]; 2] = [&[], &DISTRICTS];

fn with(seed: u64, way: &[&str], more: &[&str]) -> Country {
    country(seed, &[way, more].concat())
}

/// A mountain whose flank covers a place.
fn raised(at: &Value) -> String {
    format!(
        "land.height={LAND} + 3000 * smoothstep(6000, 0, hypot(x - {} - 2500, y - {}))",
        at[0], at[1]
    )
}

fn find<'a>(all: &'a [Value], key: &str, value: &Value) -> &'a Value {
    all.iter().find(|own| own[key] == *value).unwrap_or_else(|| panic!("no {key} is {value}"))
}

#[track_caller]
fn assert_stay<'a>(before: impl IntoIterator<Item = &'a Value>, after: &[Value]) {
    for old in before {
        let new = find(after, "id", &old["id"]);
        for key in ["name", "kind", "population", "seed", "at"] {
            assert_eq!(old[key], new[key], "the {key} of {}", old["id"]);
        }
    }
}

/// The kind, the id and the name of each landmark in the gazetteer, and its place.
fn landmarks(country: &Country) -> Vec<([String; 3], Value)> {
    let text = country.text("gazetteer.csv");
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let x = rows[0].iter().position(|&title| title == "x").unwrap();
    let is_natural = |row: &&Vec<&str>| {
        ["river", "range", "forest", "bay", "sea", "lake", "island"].contains(&row[0])
    };
    let read = |row: &Vec<&str>| {
        let at = [x, x + 1].map(|column| row[column].parse::<f64>().unwrap());
        ([0, 1, 2].map(|column| row[column].to_string()), json!(at))
    };
    rows.iter().filter(is_natural).map(read).collect()
}

#[test]
fn an_edit_changes_no_other_town_site_or_landmark() {
    for (seed, way) in (1..).zip(WAYS) {
        let before = with(seed, way, &[]);
        let (towns, sites) = (before.towns(), before.features("sites"));
        let beside =
            |place: &Value| json!([place["at"][0].as_f64().unwrap() + 200.0, place["at"][1]]);
        let edits = format!(
            "towns.edits={{ {} = {{ at = {} }}, {} = {{ remove = true }}, twin = {{ add = true, kind = 'capital', at = {} }}, squat = {{ add = true, at = {} }} }}",
            towns[28]["id"],
            beside(&towns[5]),
            towns[29]["id"],
            beside(&towns[20]),
            beside(&sites[0])
        );
        let after = with(seed, way, &[&edits]);
        assert_stay(&towns[..28], &after.towns());
        assert_stay(&sites, &after.features("sites"));
        assert_eq!(after.towns().len(), 31);
        assert_eq!(landmarks(&before), landmarks(&after));
        let map = after.text("map.svg");
        for town in [5, 20, 28].map(|index| &towns[index]["id"]) {
            assert!(map.contains(&format!("id=\"settlement-{town}\"")));
            assert!(map.contains(&format!("id=\"label-settlement-{town}\"")));
        }
    }
}

#[test]
fn renamed_and_moved_towns_outlast_a_new_range() {
    for way in WAYS {
        let towns = with(2, way, &[]).towns();
        for (town, change) in [(&towns[0], "name = 'Ys'"), (&towns[20], "at = [30100, 29700]")] {
            let (edit, range) =
                (format!("towns.edits={{ {} = {{ {change} }} }}", town["id"]), raised(&town["at"]));
            assert!(with(2, way, &[&range]).towns().iter().all(|own| own["id"] != town["id"]));
            let [before, after] = [with(2, way, &[&edit]), with(2, way, &[&edit, &range])]
                .map(|country| find(&country.towns(), "id", &town["id"]).clone());
            // A port whose harbour is gone returns to the cell of its id.
            let id = town["id"].as_u64().unwrap();
            let cell = serde_json::json!([
                625.0 * (id % 10_000) as f64 - 312.5,
                60_312.5 - 625.0 * (id / 10_000) as f64
            ]);
            let home = if before["port"] == after["port"] { &before["at"] } else { &cell };
            assert!(before["name"] == after["name"] && apart(home, &after["at"]) < 1500.0);
            assert!(way.is_empty() || before["kind"] == after["kind"]);
        }
    }
}

#[test]
fn a_removed_town_does_not_come_back_elsewhere_in_its_district() {
    let town = country(2, &DISTRICTS).towns().remove(20);
    let edit = format!("towns.edits={{ {} = {{ remove = true }} }}", town["id"]);
    let names = with(2, &DISTRICTS, &[&edit, &raised(&town["at"])]).names();
    assert!(names.len() == 29 && names.iter().all(|name| town["name"] != **name));
}

#[test]
fn named_realms_roads_provinces_and_labels_outlast_their_capital() {
    for way in WAYS {
        let plain = with(2, way, &[]);
        let (capital, roads) = (plain.towns().remove(0), plain.features("roads"));
        let id = &capital["id"];
        let is_own =
            |road: &&Value| road["kind"] != "sea" && (road["from"] == *id || road["to"] == *id);
        let road = &roads.iter().find(is_own).unwrap()["id"];
        let after = with(
            2,
            way,
            &[
                &raised(&capital["at"]),
                &format!("realms.edits={{ {id} = {{ name = 'Lyonesse' }} }}"),
                &format!("roads.edits={{ {road} = {{ name = 'Salt Way' }} }}"),
                &format!("names.edits={{ province-{id} = {{ name = 'Cornouaille' }} }}"),
                &format!("map.edits={{ settlement-{id} = {{ name = 'Old Ys' }} }}"),
            ],
        );
        assert_eq!(find(&after.features("realms"), "name", &json!("Lyonesse"))["realm"], *id);
        find(&after.features("roads"), "name", &json!("Salt Way"));
        assert!(after.text("gazetteer.csv").contains("Cornouaille"));
        assert!(after.text("map.svg").contains(">Old Ys<") && !after.has_note("does nothing"));
    }
}

#[test]
fn named_rivers_and_features_outlast_their_ids() {
    let all = landmarks(&country(1, &[]));
    for kind in ["river", "range", "forest"] {
        let ([_, id, _], at) = all.iter().find(|([own, ..], _)| own == kind).unwrap();
        let edit = format!("names.edits={{ {kind}-{id} = {{ name = 'Mine' }} }}");
        let mountain = raised(at);
        assert!(landmarks(&country(1, &[&mountain])).iter().all(|(row, _)| row[1] != *id));
        let after = landmarks(&country(1, &[&mountain, &edit]));
        let (row, place) = after.iter().find(|(row, _)| row[2] == "Mine").expect(kind);
        assert!(row[0] == kind && apart(place, at) < 15_000.0, "{kind}");
    }
}

#[test]
fn with_districts_a_new_range_changes_nothing_far_away() {
    for seed in 1..=3 {
        let before = country(seed, &DISTRICTS);
        let (towns, sites) = (before.towns(), before.features("sites"));
        assert_eq!(towns.len(), 30);
        let at = &towns[1]["at"];
        let after = with(seed, &DISTRICTS, &[&raised(at)]);
        let is_far = |place: &&Value| apart(&place["at"], at) > 22_000.0;
        assert!(towns.iter().filter(is_far).count() >= 10);
        assert_stay(towns.iter().filter(is_far), &after.towns());
        assert_stay(sites.iter().filter(is_far), &after.features("sites"));
        // Even under the range, towns only shift.
        let ranks = |towns: &[Value]| {
            Vec::from_iter(
                towns.iter().map(|town| [&town["name"], &town["kind"]].map(Value::clone)),
            )
        };
        assert_eq!(ranks(&towns), ranks(&after.towns()[..30]));
    }
}

#[test]
fn land_beyond_the_homeland_is_settled_and_drowned_capitals_have_heirs() {
    let towns = country(1, &["towns.homeland=x < 9000"]).towns();
    assert_eq!(towns.iter().filter(|town| town["kind"] == "capital").count(), 3);
    assert!(towns.iter().filter(|town| town["at"][0].as_f64().unwrap() > 25_000.0).count() > 10);
}
