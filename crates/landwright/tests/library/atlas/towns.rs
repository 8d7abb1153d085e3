//! Each settlement's own town, against its atlas.

use super::*;
use landwright_geometry::line::{Pieces, between, densified, distance};

struct Built {
    world: World,
    streets: Vec<Value>,
    walls: Vec<Value>,
    works: Vec<Value>,
}

fn pieces<'a>(lines: impl IntoIterator<Item = &'a Value>) -> Pieces {
    let lines = Vec::from_iter(lines.into_iter().map(line));
    Pieces::new(lines.iter().flat_map(|line| line.windows(2).map(|pair| [pair[0], pair[1]])))
}

impl Built {
    fn new(atlas: &World, town: &Value) -> Self {
        let world = atlas.with_recipe(&atlas.site(&town["id"].to_string()).unwrap()).unwrap();
        let [streets, walls, works] =
            ["streets", "walls", "works"].map(|output| features(&world, output, &Request::new()));
        Self { world, streets, walls, works }
    }

    fn deepest_m(&self, [x, y]: [f64; 2], reach_m: f64) -> f32 {
        let near =
            Request::new().cell(2.0).area(x - reach_m, y - reach_m, 2.0 * reach_m, 2.0 * reach_m);
        self.world
            .layer("water", &near)
            .map_or(0.0, |layer| layer.values.into_iter().fold(0.0, f32::max))
    }

    fn harbour_fault(&self, town: &Value) -> Option<String> {
        let corners = |kind: &'static str| {
            self.works
                .iter()
                .filter(move |work| work["kind"] == kind)
                .flat_map(|work| line(&work["at"][0]))
        };
        let height_m = town["at"][2].as_f64().unwrap_or(0.0);
        let mut berths = corners("pier").chain(corners("quay"));
        match corners("quay").next() {
            None => Some("has no quay".into()),
            Some(_) if !berths.any(|at| self.deepest_m(at, 12.0) >= 1.5) => {
                Some("has no deep berth".into())
            }
            Some(_) => (height_m > 30.0).then(|| format!("stands {height_m} m up")),
        }
    }

    /// A street must run where the road leaves the town's fields.
    fn road_fault(&self, town: &Value, road: &Value) -> Option<String> {
        let (centre, mut way) = (point(&town["at"]), densified(&line(&road["at"]), 4.0));
        if road["to"] == town["id"] {
            way.reverse();
        }
        let rim_m = landwright_towns::rim_m(town["population"].as_u64().unwrap() as usize);
        let exit = way.into_iter().find(|&at| distance(at, centre) > rim_m)?;
        let off_m = pieces(self.streets.iter().map(|street| &street["at"])).nearest(exit).distance;
        (off_m > 0.25 * rim_m)
            .then(|| format!("has no street within {off_m:.0} m of road {}", road["id"]))
    }

    fn wall_fault(&self) -> Option<String> {
        let streets = pieces(self.streets.iter().map(|street| &street["at"]));
        let ends = Vec::from_iter(
            self.walls
                .iter()
                .map(|part| line(&part["at"]))
                .flat_map(|line| [line[0], line[line.len() - 1]]),
        );
        let is_open = |&at: &[f64; 2]| {
            ends.iter().filter(|&&end| distance(end, at) < 1.1).count() < 2
                && self.deepest_m(at, 6.0) == 0.0
        };
        if let Some(at) = ends.iter().copied().find(is_open) {
            return Some(format!("has a wall that ends at {at:?}"));
        }
        let is_blind = |gate: &Value| {
            let ends = line(&gate["at"]);
            (0..=8).all(|step| {
                streets.nearest(between(ends[0], ends[1], f64::from(step) / 8.0)).distance > 2.0
            })
        };
        let blind = self.walls.iter().find(|part| part["kind"] == "gate" && is_blind(part));
        blind.map(|gate| format!("has a gate with no street at {}", gate["at"][0]))
    }

    fn overlap_fault(&self) -> Option<String> {
        let houses = features(&self.world, "buildings", &Request::new());
        let rings = Vec::from_iter(
            houses
                .iter()
                .chain(&self.works)
                .filter(|own| own["kind"] != "ship")
                .map(|own| &own["at"][0]),
        );
        let all = pieces(
            rings
                .iter()
                .copied()
                .chain(self.walls.iter().chain(&self.streets).map(|own| &own["at"])),
        );
        // A house's own sides are just outside its shrunken ring, and nothing else may cross that.
        houses.iter().find_map(|house| {
            let ring = line(&house["at"][0]);
            let inner = Vec::from_iter(
                ring.iter().map(|&at| between(at, between(ring[0], ring[2], 0.5), 0.01)),
            );
            let is_crossed =
                inner.windows(2).any(|side| all.crossings([side[0], side[1]]).next().is_some());
            is_crossed.then(|| format!("has something through the house at {:?}", ring[0]))
        })
    }
}

/// Those of the settlements that are `wanted`.
fn faults(atlas: &World, wanted: impl Fn(&Value) -> bool) -> Vec<String> {
    let [towns, roads] =
        ["settlements", "roads"].map(|output| features(atlas, output, &Request::new()));
    let own = |town: &Value| {
        let built = Built::new(atlas, town);
        let roads = roads.iter().filter(|road| {
            road["kind"] != "sea" && (road["from"] == town["id"] || road["to"] == town["id"])
        });
        let mut faults = Vec::from_iter(roads.filter_map(|road| built.road_fault(town, road)));
        faults.extend((town["port"] == 1).then(|| built.harbour_fault(town)).flatten());
        if !built.walls.is_empty() {
            faults.extend(built.wall_fault().into_iter().chain(built.overlap_fault()));
        }
        let summary = [town["port"] == 1, !built.walls.is_empty()];
        (summary, Vec::from_iter(faults.into_iter().map(|fault| format!("{} {fault}", town["id"]))))
    };
    let all = Vec::from_iter(towns.iter().filter(|town| wanted(town)).map(own));
    let [ports, walled] = [0, 1].map(|kind| all.iter().filter(|own| own.0[kind]).count());
    println!("{} settlements, {ports} ports, {walled} with walls", all.len());
    assert!(ports > 0 && walled > 0);
    all.into_iter().flat_map(|own| own.1).collect()
}

#[test]
fn towns_have_their_quays_their_roads_and_closed_walls() {
    let country = country(1, &["towns.largest=5000"]);
    let faults = faults(&country.world, |town| town["kind"] == "capital" || town["port"] == 1);
    assert_eq!(faults, [""; 0]);
}

#[test]
#[ignore = "it builds every town of twenty atlases"]
fn so_have_those_of_twenty_atlases() {
    let first = std::env::var("LANDWRIGHT_FIRST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let count = std::env::var("LANDWRIGHT_SEEDS").map_or(20, |count| count.parse().unwrap());
    let own = |seed: u64| {
        let atlas = World::new(&Recipe::preset("atlas").unwrap().seed(seed)).unwrap();
        let faults = faults(&atlas, |town| town["kind"] != "hamlet");
        println!("seed {seed}: {faults:#?}");
        faults.len()
    };
    assert_eq!((first..first + count).map(own).sum::<usize>(), 0);
}

#[test]
fn an_edit_makes_a_port_or_ends_one() {
    let towns = country(1, &[]).towns();
    let id = &towns.iter().find(|town| town["port"] == 1).unwrap()["id"];
    let port = |is_port: bool| {
        let towns =
            country(1, &[&format!("towns.edits={{ {id} = {{ port = {is_port} }} }}")]).towns();
        towns.into_iter().find(|town| town["id"] == *id).unwrap()
    };
    assert_eq!(
        (port(true)["reason"].as_str(), port(false)["port"].as_u64()),
        (Some("harbor"), Some(0))
    );
}

#[test]
fn a_realm_takes_its_title_and_the_gazetteer_its_miles() {
    let id = country(1, &[]).features("realms")[0]["id"].clone();
    let edit = format!("realms.edits={{ {id} = {{ name = \"Orn\", title = \"Free Marches\" }} }}");
    let text = country(1, &[&edit, "gazetteer.miles=true"]).text("gazetteer.md");
    assert!(text.contains("Free Marches of Orn") && !text.contains(" km"), "{text}");
}
