//! A closer look only adds: hamlets, a planet's regions, and the windows of an endless world.

use super::*;
use landwright_geometry::line::distance;
use std::collections::BTreeMap;

const PLANET: &str = r#"
    format = 1
    world.planet = 400000

    [nodes]
    crust = { op = "simplex", wavelength = 500000, amplitude = 900, octaves = 6 }
    rock = { op = "geology" }
    land = { op = "amplify", height = "crust + 250", strata = "rock", resolution = 48, planet_rivers = true }
    towns = { op = "settlements", land = "land", count = 120, resolution = 128 }
    realms = { op = "realms", atlas = "towns" }
    roads = { op = "roads", atlas = "realms" }
    names = { op = "names", atlas = "roads" }
    near = { op = "region", atlas = "names", land = "land", resolution = 96 }

    [outputs]
    settlements = "near"
"#;

const ENDLESS: &str = r#"
    format = 1
    world = { extent = 32768, endless = true }

    [nodes]
    land = { op = "simplex", wavelength = 19000, amplitude = 120, octaves = 4 }
    people = { op = "villages", height = "land + 50", spacing = 4000 }

    [outputs]
    settlements = "people"
    roads = "people"
"#;

fn world(text: &str, overrides: &[&str]) -> World {
    let recipe =
        overrides.iter().fold(Recipe::parse(text).unwrap(), |recipe, set| recipe.set(set).unwrap());
    World::new(&recipe).unwrap()
}

fn by_id(world: &World, output: &str, request: &Request) -> BTreeMap<u64, Value> {
    features(world, output, request)
        .into_iter()
        .map(|own| (own["id"].as_u64().unwrap(), own))
        .collect()
}

#[test]
fn regions_keep_the_planets_towns_and_agree_on_their_own() {
    let towns =
        |overrides: &[&str]| by_id(&world(PLANET, overrides), "settlements", &Request::new());
    let degrees = |town: &Value| ["lon", "lat"].map(|key| town[key].as_f64().unwrap());
    let planet = towns(&[]);
    let [lon, lat] = planet
        .values()
        .map(degrees)
        .find(|[lon, lat]| lon.abs() < 120.0 && lat.abs() < 20.0)
        .unwrap();
    let [west, east] = [0.0, 8.0].map(|off| {
        towns(&[&format!("world.center=[{}, {lat}]", lon + off), "world.extent=\"300km\""])
    });
    let identity =
        |town: &Value| ["name", "realm", "kind", "population"].map(|key| town[key].clone());

    // The region reaches 21 degrees from its middle.
    let inside = Vec::from_iter(
        planet.iter().filter(|(_, town)| distance(degrees(town), [lon, lat]) < 18.0),
    );
    inside.iter().for_each(|(id, town)| assert_eq!(identity(&west[id]), identity(town)));
    assert!(west.len() >= 3 * west.keys().filter(|id| planet.contains_key(id)).count());

    let shared = Vec::from_iter(
        west.iter().filter(|(_, town)| distance(degrees(town), [lon + 4.0, lat]) < 12.0),
    );
    shared.iter().for_each(|(id, town)| assert_eq!(identity(&east[id]), identity(town)));
    assert!(shared.len() > inside.len());
}

#[test]
fn hamlets_change_no_other_settlement_and_have_tracks() {
    let country = country(1, &[]);
    let [all, roads] = ["more", "tracks"].map(|output| country.features(output));
    let (hamlets, others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|town| town["kind"] == "hamlet");
    assert_eq!(others, country.towns());
    let is_reached = |hamlet: &&Value| {
        roads.iter().any(|road| road["from"] == hamlet["id"] || road["to"] == hamlet["id"])
    };
    assert!(
        hamlets.len() > 10 && 10 * hamlets.iter().filter(is_reached).count() >= 9 * hamlets.len()
    );
}

#[test]
fn an_endless_worlds_villages_are_the_same_in_any_window_and_build() {
    let world = world(ENDLESS, &[]);
    let [wide, narrow] = [(-70_000.0, 140_000.0), (-9000.0, 20_000.0)]
        .map(|(from_m, side_m)| Request::new().cell(128.0).area(from_m, from_m, side_m, side_m));
    let [all, some] = [&wide, &narrow].map(|request| by_id(&world, "settlements", request));
    assert!(some.len() > 8 && some.iter().all(|(id, own)| all[id] == *own));

    let roads = by_id(&world, "roads", &wide);
    let is_whole = |road: &&Value| {
        ["from", "to"].iter().all(|end| some.contains_key(&road[end].as_u64().unwrap()))
    };
    let near = by_id(&world, "roads", &narrow);
    assert!(near.values().filter(is_whole).count() > 6);
    for road in near.values().filter(is_whole) {
        assert_eq!(road["length_m"], roads[&road["id"].as_u64().unwrap()]["length_m"]);
        if road["at"][0][0].is_number() {
            assert!(apart(&road["at"][0], &all[&road["from"].as_u64().unwrap()]["at"]) < 0.01);
            assert!(road["at"].as_array().unwrap().iter().all(|at| at[2].as_f64().unwrap() >= 0.0));
        }
    }

    let (id, village) = some.iter().min_by_key(|(_, own)| own["population"].as_u64()).unwrap();
    let built = world.with_recipe(&world.site(&id.to_string()).unwrap()).unwrap();
    let places = features(&built, "places", &Request::new());
    assert!(places.iter().any(|place| apart(&place["at"], &village["at"]) < 100.0));
}
