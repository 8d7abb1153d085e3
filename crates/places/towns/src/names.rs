//! Names a town's streets, districts and buildings, and lists the places of its key.

use crate::convex::middle;
use crate::{Charter, Kind, Town, Zone};
use glam::DVec2;
use landwright_core::hash::{self, Dice};
use landwright_geometry::line::Pieces;
use std::collections::BTreeSet;

const TRADES: [&str; 24] = [
    "Weavers",
    "Tanners",
    "Coopers",
    "Dyers",
    "Fullers",
    "Saddlers",
    "Potters",
    "Glovers",
    "Masons",
    "Bakers",
    "Brewers",
    "Chandlers",
    "Cutlers",
    "Drapers",
    "Fletchers",
    "Ropers",
    "Salters",
    "Skinners",
    "Smiths",
    "Spicers",
    "Tilers",
    "Vintners",
    "Wrights",
    "Scribes",
];
const RURAL: [&str; 14] = [
    "Back", "Well", "Orchard", "Pound", "Drove", "Meadow", "Barn", "Goose", "Hollow", "Long",
    "Croft", "Thorn", "Moor", "Sheep",
];
const WARES: [&str; 10] =
    ["Corn", "Cloth", "Horse", "Hay", "Salt", "Wool", "Spice", "Cattle", "Timber", "Butter"];
const LOOKS: [&str; 12] = [
    "Red",
    "White",
    "Black",
    "Golden",
    "Green",
    "Blue",
    "Old",
    "Crooked",
    "Sleeping",
    "Laughing",
    "Silver",
    "Wandering",
];
const SIGNS: [&str; 16] = [
    "Lion", "Hart", "Boar", "Swan", "Crown", "Bell", "Ram", "Heron", "Lantern", "Wheel", "Fox",
    "Kettle", "Star", "Oak", "Hound", "Pilgrim",
];
const SEA_SIGNS: [&str; 6] = ["Anchor", "Mermaid", "Herring", "Gull", "Compass", "Whale"];
const COMPASS: [&str; 8] =
    ["East", "North-East", "North", "North-West", "West", "South-West", "South", "South-East"];

/// The key lists no more than so many of one kind.
const MOST_OF_A_KIND: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum PlaceKind {
    Castle,
    Temple,
    Hall,
    Market,
    Quay,
    Gate,
    Bridge,
    Inn,
    Mill,
    Smithy,
}

/// An entry of the key. Its number is its place among them, from 1.
#[derive(Clone, Debug)]
pub struct Place {
    pub kind: PlaceKind,
    pub name: String,
    pub at: DVec2,
}

#[derive(Clone, Debug)]
pub struct District {
    pub name: String,
    pub at: DVec2,
}

/// Gives no name twice.
struct Namer<'a> {
    charter: &'a Charter,
    dice: Dice,
    used: BTreeSet<String>,
}

impl Namer<'_> {
    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.dice.below(words.len())]
    }

    /// A name of the town's own language, in the place of the `*`.
    fn local(&mut self, wording: &str) -> String {
        let (tongues, culture) = &self.charter.tongues;
        let stem = tongues.draw(*culture, ("town", self.dice.bits()), true, |stem| {
            self.used.insert(wording.replace('*', stem))
        });
        wording.replace('*', &stem)
    }

    /// The first of some names that is new, or else a local one.
    fn first(&mut self, names: impl IntoIterator<Item = String>, wording: &str) -> String {
        names
            .into_iter()
            .find(|name| self.used.insert(name.clone()))
            .unwrap_or_else(|| self.local(wording))
    }

    fn of_trade(&mut self, noun: &str) -> String {
        let trades = [(); 3].map(|()| format!("{}’ {noun}", self.pick(&TRADES)));
        self.first(trades, &format!("* {noun}"))
    }
}

fn compass(way: DVec2) -> &'static str {
    COMPASS[(libm::atan2(way.y, way.x) * 4.0 / std::f64::consts::PI + 8.5) as usize % 8]
}

impl Town {
    pub(crate) fn christen(&mut self, charter: &Charter) {
        let namer = &mut Namer {
            charter,
            dice: Dice(hash::derive(charter.plan.seed, 3)),
            used: BTreeSet::new(),
        };
        self.name_streets(charter.plan.rim_m(), namer);
        self.list_works(namer);
        self.list_buildings(namer);
        self.places.sort_by_key(|place| place.kind);
        if !charter.plan.is_village {
            self.draw_districts(namer);
        }
    }

    /// The greatest place that lies the way of a point, within 25° as seen from the centre.
    fn destination(&self, at: DVec2, rim_m: f64) -> Option<&str> {
        let leaves = |line: &[DVec2]| {
            line.iter()
                .find(|own| own.distance(self.centre) > rim_m)
                .map(|own| (*own - self.centre).normalize())
        };
        let exit = self.exits.iter().find(|exit| {
            leaves(&exit.line)
                .is_some_and(|way| way.dot((at - self.centre).normalize_or_zero()) > 0.9)
        });
        exit.map(|exit| exit.to.as_str()).filter(|name| !name.is_empty())
    }

    fn name_streets(&mut self, rim_m: f64, namer: &mut Namer) {
        for index in 0..self.streets.len() {
            let (kind, vertices) = (self.streets[index].kind, &self.streets[index].vertices);
            let end = DVec2::from(vertices[vertices.len() - 1].position_m);
            self.streets[index].name = match kind {
                Kind::Main if end.distance(self.centre) > 0.8 * rim_m => {
                    let names = self
                        .destination(end, rim_m)
                        .into_iter()
                        .chain([compass(end - self.centre)]);
                    namer.first(names.map(|to| format!("{to} Road")), "* Road")
                }
                Kind::Main => namer.first(
                    [if self.harbour.aprons.is_empty() { "High Street" } else { "Harbour Street" }
                        .into()],
                    "* Street",
                ),
                Kind::Quay => namer.local("* Quay"),
                _ if self.is_village => {
                    let names = [(); 3].map(|()| format!("{} Lane", namer.pick(&RURAL)));
                    namer.first(names, "* Lane")
                }
                Kind::Street => namer.of_trade("Street"),
                Kind::Lane => {
                    let noun = namer.pick(&["Lane", "Row", "Alley", "Close"]);
                    namer.of_trade(noun)
                }
            };
        }
    }

    /// The gates, the quay and the bridges.
    fn list_works(&mut self, namer: &mut Namer) {
        let mut places = Vec::new();
        for at in self.walls.gates.iter().map(|gate| gate.middle()) {
            let is_wet = self.harbour.aprons.iter().any(|apron| apron[0].distance(at) < 25.0);
            let names = is_wet
                .then_some("Water")
                .into_iter()
                .chain(self.destination(at, namer.charter.plan.rim_m()))
                .chain([compass(at - self.centre)]);
            places.push(Place {
                kind: PlaceKind::Gate,
                name: namer.first(names.map(|name| format!("{name} Gate")), "* Gate"),
                at,
            });
        }
        if let Some(apron) = self.harbour.aprons.get(self.harbour.aprons.len() / 2) {
            let street = self.streets.iter().find(|street| street.kind == Kind::Quay);
            places.push(Place {
                kind: PlaceKind::Quay,
                name: street.map_or("The Landing".into(), |street| street.name.clone()),
                at: middle(apron),
            });
        }
        let mut bridges = Vec::<DVec2>::new();
        for street in self.streets.iter().filter(|street| street.kind == Kind::Main) {
            for at in street
                .pieces()
                .filter(|(_, is_bridge)| *is_bridge)
                .map(|(piece, _)| DVec2::from(piece.at(0.5).position_m))
            {
                if bridges.len() < 3
                    && at.distance(self.centre) < 1.3 * self.radius_m
                    && bridges.iter().all(|other| other.distance(at) > 150.0)
                {
                    bridges.push(at);
                    places.push(Place {
                        kind: PlaceKind::Bridge,
                        name: namer.first(["Old Bridge".into()], "* Bridge"),
                        at,
                    });
                }
            }
        }
        self.places.extend(places);
    }

    fn list_buildings(&mut self, namer: &mut Namer) {
        let (is_village, mut markets) = (namer.charter.plan.is_village, Vec::<DVec2>::new());
        for index in 0..self.lots.len() {
            let (zone, at) = (self.lots[index].zone, middle(&self.lots[index].ring));
            let count =
                |kind: PlaceKind| self.places.iter().filter(|place| place.kind == kind).count();
            let (kind, name) = match zone {
                Zone::Keep => (PlaceKind::Castle, namer.local("* Castle")),
                Zone::Temple if is_village => (PlaceKind::Temple, namer.local("Shrine of *")),
                Zone::Temple if count(PlaceKind::Temple) == 0 && self.population > 10_000 => {
                    (PlaceKind::Temple, namer.local("Great Temple of *"))
                }
                Zone::Temple => (PlaceKind::Temple, namer.local("Temple of *")),
                Zone::Hall if count(PlaceKind::Hall) == 0 => (PlaceKind::Hall, "Town Hall".into()),
                Zone::Hall => (PlaceKind::Hall, namer.of_trade("Hall")),
                Zone::Square if markets.iter().all(|other| other.distance(at) > 150.0) => {
                    markets.push(at);
                    let own = if is_village { "The Well" } else { "Market Square" }.into();
                    let wares = [(); 3].map(|()| format!("{} Market", namer.pick(&WARES)));
                    (PlaceKind::Market, namer.first([own].into_iter().chain(wares), "* Market"))
                }
                Zone::Inn => {
                    let signs =
                        if self.harbour.aprons.iter().any(|apron| apron[0].distance(at) < 90.0) {
                            &SEA_SIGNS[..]
                        } else {
                            &SIGNS
                        };
                    let names = [(); 4]
                        .map(|()| format!("The {} {}", namer.pick(&LOOKS), namer.pick(signs)));
                    (PlaceKind::Inn, namer.first(names, "* Inn"))
                }
                Zone::Mill => (PlaceKind::Mill, namer.local("* Mill")),
                Zone::Windmill => (PlaceKind::Mill, namer.local("* Windmill")),
                Zone::Industry | Zone::Farm
                    if count(PlaceKind::Smithy) == 0
                        && self.population > 150
                        && self.streets[self.lots[index].street].kind == Kind::Main =>
                {
                    (PlaceKind::Smithy, namer.local("*’s Smithy"))
                }
                _ => continue,
            };
            // A building stands at the front of its lot.
            let front = self.lots[index].frontage[0].midpoint(self.lots[index].frontage[1]);
            let at = if matches!(kind, PlaceKind::Castle | PlaceKind::Temple | PlaceKind::Market) {
                at
            } else {
                front.move_towards(at, 7.0)
            };
            let place =
                (count(kind) < MOST_OF_A_KIND).then(|| Place { kind, name: name.clone(), at });
            self.places.extend(place);
            self.lots[index].name = Some(name);
        }
    }

    /// Around the market, the castle and the quay, and then wherever is furthest from those so far.
    fn draw_districts(&mut self, namer: &mut Namer) {
        let (spots, count) = (
            Vec::from_iter(self.lots.iter().map(|lot| middle(&lot.ring))),
            2 + self.population.isqrt() / 22,
        );
        let mut hearts = vec![(self.centre, "Old Town".to_string())];
        for (kind, name) in [(PlaceKind::Castle, "Castle Ward"), (PlaceKind::Quay, "Harbourside")] {
            let own = self.places.iter().find(|place| {
                place.kind == kind && place.at.distance(self.centre) > 0.3 * self.radius_m
            });
            hearts.extend(own.map(|place| (place.at, name.into())));
        }
        let circuit =
            Pieces::new(landwright_core::edges(&self.walls.ring).map(|side| side.map(Into::into)));
        let nearest = |hearts: &[(DVec2, String)], at: DVec2| {
            (0..hearts.len())
                .map(|own| (hearts[own].0.distance(at), own))
                .min_by(|a, b| a.0.total_cmp(&b.0))
        };
        while hearts.len() < count {
            let built = spots
                .iter()
                .zip(&self.lots)
                .filter(|(_, lot)| lot.rank < 0.95)
                .filter_map(|(&at, _)| Some((nearest(&hearts, at)?.0, at)));
            let Some((_, at)) = built.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let name = match !self.walls.ring.is_empty() && !circuit.encloses(at.into()) {
                true => namer.local("* End"),
                false if hearts.len() % 2 == 0 => namer.of_trade("Quarter"),
                false => namer.local("* Ward"),
            };
            hearts.push((at, name));
        }
        for (lot, &at) in self.lots.iter_mut().zip(&spots) {
            lot.district = nearest(&hearts, at).map(|(_, own)| own);
        }
        for (number, (heart, name)) in hearts.into_iter().enumerate() {
            let own = spots
                .iter()
                .zip(&self.lots)
                .filter(|(_, lot)| lot.district == Some(number))
                .map(|(&at, _)| at);
            let at = middle(&Vec::from_iter(own.chain([heart])));
            let is_within = !self.walls.ring.is_empty() && circuit.encloses(at.into());
            self.districts.push(District {
                name: if is_within { name.replace(" End", " Ward") } else { name },
                at,
            });
        }
    }
}
