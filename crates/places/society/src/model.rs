//! What is known of a land's people.

use crate::Changes;
use crate::cells::SurveyCells;
use crate::naming::Tongues;
use crate::roads::RoadStyle;
use crate::settlements::Districts;
use landwright_core::{Planet, Point, Vertex};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;
use strum::{Display, EnumString, VariantNames};

/// A name that was drawn by chance, and the user's in its place.
#[derive(Clone, Debug, Default)]
pub struct Name {
    /// Empty until the land is named.
    pub drawn: String,
    pub given: Option<String>,
}

impl Name {
    pub fn text(&self) -> &str {
        self.given.as_ref().unwrap_or(&self.drawn)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Rank {
    Capital,
    Town,
    Village,
    /// Only a regional sheet shows one.
    Hamlet,
}

/// Why a settlement stands where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize, Deserialize)]
#[strum(serialize_all = "lowercase")]
pub enum Reason {
    Market,
    Harbor,
    Crossing,
    Height,
}

impl Rank {
    /// Those that every map shows.
    pub const ALL: [Self; 3] = [Self::Capital, Self::Town, Self::Village];
}

#[derive(Clone, Debug)]
pub struct Settlement {
    pub id: u64,
    pub name: Name,
    /// What its name is drawn from: its own id, or that of its district's hearth.
    pub name_id: u64,
    pub rank: Rank,
    pub population: u32,
    pub position_m: Point,
    /// The land cell that gives it its realm.
    pub cell: usize,
    /// The land cell where its roads end. It differs once the settlement has moved to its reason.
    pub stand: usize,
    pub reason: Reason,
    /// The height of its ground, where that was read on finer cells than the survey's.
    pub height_m: Option<f32>,
    /// Whether it is a planet's, and lies beyond this region. Its cells then mean nothing.
    pub is_abroad: bool,
    /// The cell whose culture it has: its own before any move, or its district's hearth.
    pub home: usize,
    /// The cell of the sea that its ships lie in.
    pub anchorage: Option<usize>,
    /// Those of its edit, if it has one.
    pub changes: Option<Changes>,
    /// Whether it bears on sites, by keeping them away and by drawing its name before them. One that an edited
    /// neighbour crowds does not, nor one that the land has lost and no `pin` holds.
    pub repels_sites: bool,
}

#[derive(Clone, Debug)]
pub struct Realm {
    pub id: u64,
    pub name: Name,
    /// Such as "Kingdom of". It goes before a name that was drawn.
    pub title: &'static str,
    /// The user's, such as "Duchy", or with a `*` for the name.
    pub given_title: Option<String>,
    /// Among the settlements.
    pub capital: usize,
    pub colour: [u8; 4],
}

#[derive(Clone, Debug)]
pub struct Province {
    pub name: Name,
    pub realm: usize,
    /// Among the settlements. Its id is the province's.
    pub seat: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Culture {
    pub name: Name,
    pub language: String,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    VariantNames,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum RoadKind {
    Highway,
    Road,
    Track,
    Sea,
}

/// A way from one settlement to another. Where roads share a trunk, they have the same vertices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Road {
    /// Among the settlements.
    pub ends: [usize; 2],
    pub kind: RoadKind,
    pub name: Option<String>,
    pub vertices: Vec<Vertex>,
    pub bridges: usize,
    pub fords: usize,
}

/// A part of the network between two junctions, with the greatest kind that runs on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stretch {
    /// Whether it serves only hamlets.
    pub is_minor: bool,
    pub kind: RoadKind,
    pub vertices: Vec<Vertex>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum LandmarkKind {
    Sea,
    Range,
    River,
    Lake,
    Island,
    Bay,
    Forest,
}

/// A named part of nature.
#[derive(Clone, Debug)]
pub struct Landmark {
    pub kind: LandmarkKind,
    /// A river's own, or else that of `cell`.
    pub id: u64,
    pub name: Name,
    /// Its summit, its mouth or its heart.
    pub cell: usize,
    /// Those that it covers, rising. A river has none.
    pub cells: Arc<[u32]>,
    /// Its area, or a river's length, in metres.
    pub size: f64,
}

impl Landmark {
    /// What edits and labels know it by.
    pub fn key(&self) -> String {
        format!("{}-{}", self.kind, self.id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum SiteKind {
    Ruin,
    Cave,
}

impl SiteKind {
    pub const ALL: [Self; 2] = [Self::Ruin, Self::Cave];

    /// The one that builds its level.
    pub fn preset(self) -> &'static str {
        if self == Self::Ruin { "dungeon" } else { "cavern" }
    }
}

/// A place with a level under it.
#[derive(Clone, Debug)]
pub struct Site {
    /// That of `home`, unless an edit added it.
    pub id: u64,
    pub kind: SiteKind,
    /// The kind in its full id, which no edit changes.
    pub first_kind: SiteKind,
    pub name: Name,
    pub position_m: Point,
    /// The land cell that it stands on.
    pub cell: usize,
    /// The cell whose culture it has: its own, before any move.
    pub home: usize,
    /// That of its level.
    pub seed: u64,
    /// The key of the edit that added it.
    pub word: Option<String>,
    pub is_edited: bool,
}

impl Site {
    /// Its full id, which edits and labels know it by.
    pub fn key(&self) -> String {
        format!("{}-{}", self.first_kind, self.id)
    }
}

/// Stages that have not run leave their parts empty.
#[derive(Clone, Default)]
pub struct Society {
    pub name: Name,
    /// The greatest first.
    pub settlements: Vec<Settlement>,
    /// Those that the land gave, before any edit.
    pub founded: Arc<[Settlement]>,
    /// The ids of those that edits removed.
    pub removed: BTreeSet<u64>,
    pub districts: Option<Arc<Districts>>,
    pub realms: Vec<Realm>,
    pub provinces: Vec<Province>,
    pub cultures: Vec<Culture>,
    /// For each cell, at sea too.
    pub province_of: Arc<[u32]>,
    pub culture_of: Arc<[u32]>,
    pub roads: Vec<Road>,
    pub stretches: Vec<Stretch>,
    pub landmarks: Vec<Landmark>,
    pub sites: Vec<Site>,
    /// Those that were found, before their own edits, in the order in which they draw names.
    pub found_sites: Arc<[Site]>,
    pub removed_sites: BTreeSet<u64>,
    /// What the seeds of their levels derive from.
    pub site_seed: Option<u64>,
    /// How its roads were built and its names drawn, for later stages that add more.
    pub road_style: Option<RoadStyle>,
    pub tongues: Option<Arc<Tongues>>,
    pub planet: Option<Planet>,
    pub history: Option<Arc<crate::history::History>>,
}

impl Society {
    /// Makes the names of a file's towns their own, so that a crowded map may leave some out.
    pub fn adopt_imported_names(&mut self) {
        for Settlement { name, changes, .. } in &mut self.settlements {
            if let Some(given) =
                name.given.take_if(|_| changes.as_ref().is_some_and(|it| it.is_imported))
            {
                name.drawn = given;
            }
        }
    }

    pub fn province_at(&self, cell: usize) -> Option<&Province> {
        self.provinces.get(*self.province_of.get(cell)? as usize)
    }

    pub fn realm_at(&self, cell: usize) -> Option<&Realm> {
        Some(&self.realms[self.province_at(cell)?.realm])
    }

    /// Without realms there is one culture.
    pub fn culture_at(&self, cell: usize) -> usize {
        self.culture_of.get(cell).map_or(0, |&culture| culture as usize)
    }

    pub fn find(&self, id: u64) -> Option<usize> {
        self.settlements.iter().position(|settlement| settlement.id == id)
    }

    /// The settlement that a user means by its id, perhaps after its kind, or by its name.
    pub fn settlement_called(&self, key: &str) -> Option<&Settlement> {
        let key = key.trim().to_lowercase();
        let keys = |own: &Settlement| {
            [
                own.id.to_string(),
                format!("settlement-{}", own.id),
                format!("{}-{}", own.rank, own.id),
                own.name.text().to_lowercase(),
            ]
        };
        self.settlements
            .iter()
            .find(|own| !own.is_abroad && !key.is_empty() && keys(own).contains(&key))
    }

    /// The same for a ruin or a cave, which the key of the edit that added it names too.
    pub fn site_called(&self, key: &str) -> Option<&Site> {
        let keys = |own: &Site| {
            [
                Some(own.key()),
                Some(format!("{}-{}", own.kind, own.id)),
                Some(own.id.to_string()),
                own.word.clone(),
            ]
        };
        self.sites.iter().find(|own| {
            keys(own).into_iter().flatten().any(|own| own.eq_ignore_ascii_case(key.trim()))
        })
    }

    /// The settlement with this id, or else that of the district where one with this id would stand.
    pub fn successor(&self, cells: SurveyCells, id: u64) -> Option<usize> {
        self.find(id).or_else(|| {
            let hearth = self.districts.as_ref()?.hearth_at(cells.of_id(id)?)?;
            let name_id = cells.id(hearth.cell);
            self.settlements.iter().position(|settlement| settlement.name_id == name_id)
        })
    }

    /// The ids of its ends, one after the other.
    pub fn road_id(&self, road: &Road) -> u64 {
        let [from, to] = road.ends.map(|end| self.settlements[end].id);
        from * crate::cells::ID_LIMIT + to
    }
}

impl Settlement {
    pub fn ground_m(&self, survey: &crate::Survey) -> f32 {
        self.height_m.unwrap_or_else(|| survey.top_at(self.position_m))
    }

    /// Whether only a regional sheet shows it.
    pub fn is_minor(&self) -> bool {
        self.rank == Rank::Hamlet && self.changes.is_none()
    }

    /// The cells around its place, if it has moved off the middle of a cell. A shore may leave some of them at sea.
    pub(crate) fn precinct(&self, cells: SurveyCells) -> impl Iterator<Item = usize> {
        let under = cells
            .under(self.position_m)
            .filter(|_| self.reason != Reason::Market && !self.is_abroad);
        let around =
            under.map(|cell| Vec::from_iter(cells.around(cell, 1.5).map(|(near, _)| near)));
        around.into_iter().flatten()
    }
}

impl Realm {
    pub fn full_name(&self) -> String {
        if let Some(title) = &self.given_title {
            let (name, bare) = (self.name.text(), title.trim_end_matches(" of"));
            return match bare {
                "" => name.into(),
                _ if title.contains('*') => title.replace('*', name),
                _ => format!("{bare} of {name}"),
            };
        }
        self.name
            .given
            .clone()
            .unwrap_or_else(|| format!("{} {}", self.title, self.name.drawn).trim().into())
    }
}
