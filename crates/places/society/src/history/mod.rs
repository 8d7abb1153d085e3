//! A past that explains the map, and all else that a guide tells of: faiths, goods, arms and sights.
//!
//! The present is given, so time is run backward from it. Each fact follows from the land, or from a later one.

mod arms;
mod chronicle;
mod faiths;
mod goods;
mod sights;

pub use arms::{Arms, Charge, Ordinary, Tincture};
pub use chronicle::{Event, Relation, Subject};
pub use faiths::Faith;
pub use sights::Sight;

use crate::naming::Tongues;
use crate::{Changes, Edit, Society, Survey};
use landwright_core::hash::{self, Dice};
use landwright_core::{Marker, Result};
use std::collections::{BTreeMap, BTreeSet};

/// The years that are told of, where a recipe does not say.
pub const USUAL_YEARS: u32 = 400;

/// Its lists run beside the society's settlements, realms, sites and cultures.
#[derive(Default)]
pub struct History {
    /// The present. The first year is 1.
    pub year: u32,
    /// The earliest first.
    pub events: Vec<Event>,
    pub founded: Vec<u32>,
    pub goods: Vec<Vec<&'static str>>,
    pub arms: Vec<Arms>,
    pub realm_arms: Vec<Arms>,
    /// Those of neighbours, the lesser number first.
    pub relations: BTreeMap<[usize; 2], Relation>,
    /// That of each site's level.
    pub themes: Vec<&'static str>,
    pub faiths: Vec<Faith>,
    pub sights: Vec<Sight>,
    /// What the user has written, by [`Subject::key`].
    pub notes: BTreeMap<String, Changes>,
}

/// What each part reads.
#[derive(Clone, Copy)]
struct Country<'a> {
    survey: &'a Survey,
    society: &'a Society,
    tongues: &'a Tongues,
    seed: u64,
}

impl Country<'_> {
    /// They depend on their subject alone, so that no change elsewhere tells on it.
    fn dice(&self, subject: &str, id: u64) -> Dice {
        Dice(hash::derive(hash::salted(self.seed, subject), id))
    }

    /// Those of the cells within a radius that are so.
    fn share(&self, cell: usize, radius: f32, is_so: impl Fn(usize) -> bool) -> f32 {
        let around = || self.survey.cells.around(cell, radius);
        around().filter(|&(near, _)| is_so(near)).count() as f32 / around().count() as f32
    }

    fn realm_of(&self, cell: usize) -> Option<usize> {
        self.society.province_at(cell).map(|province| province.realm)
    }
}

impl History {
    pub fn new(survey: &Survey, society: &Society, (years, seed): (u32, u64)) -> Self {
        let tongues = society.tongues.clone().unwrap_or_else(|| Tongues::english(seed).into());
        let country = Country { survey, society, tongues: &tongues, seed };
        let goods = Vec::from_iter(society.settlements.iter().map(|own| goods::of(country, own)));
        let mut history = Self {
            year: years,
            goods,
            faiths: faiths::of(country),
            sights: sights::find(country),
            ..Self::default()
        };
        chronicle::tell(country, &mut history);
        let mut borne = BTreeSet::new();
        let mut grant = |subject: &str, id: u64, charges: &[Charge]| {
            Arms::new(charges, &mut borne, country.dice(subject, id))
        };
        history.realm_arms =
            society.realms.iter().map(|realm| grant("realm", realm.id, &Charge::NOBLE)).collect();
        history.arms = society
            .settlements
            .iter()
            .zip(&history.goods)
            .map(|(own, goods)| grant("arms", own.name_id, &Charge::suiting(own, goods)))
            .collect();
        history
    }

    /// Returns what the user should know.
    pub fn annotate(&mut self, society: &Society, edits: &[Edit]) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for edit in edits {
            let key = edit.key.to_lowercase();
            let index = |id: u64| society.find(id).map(Subject::Settlement);
            let site = || {
                society
                    .site_called(&key)
                    .and_then(|own| society.sites.iter().position(|site| site.id == own.id))
                    .map(Subject::Site)
            };
            let mut others = (0..society.realms.len())
                .map(Subject::Realm)
                .chain((0..self.sights.len()).map(Subject::Sight))
                .chain([Subject::World]);
            let subject = others
                .find(|own| own.key(society, self) == key)
                .or_else(|| index(society.settlement_called(&key)?.id))
                .or_else(site);
            match subject {
                Some(Subject::World | Subject::Realm(_) | Subject::Settlement(_))
                    if edit.changes.is_hidden =>
                {
                    return Err(edit.refused("hides more than a map can", "hide only ruins, caves and landmarks; write what players must not know as its `secret`"));
                }
                Some(subject) => {
                    let known = self.notes.entry(subject.key(society, self)).or_default();
                    let joined = |old: &Option<String>, new: &Option<String>| {
                        old.iter().chain(new).cloned().reduce(|old, new| format!("{old}\n{new}"))
                    };
                    (known.note, known.secret) = (
                        joined(&known.note, &edit.changes.note),
                        joined(&known.secret, &edit.changes.secret),
                    );
                    known.is_hidden |= edit.changes.is_hidden;
                }
                // To hide what is not there could leave it in plain view under another id.
                None if edit.changes.is_hidden => {
                    return Err(edit.refused(
                        "hides no place of this world",
                        "use an id from sites.geojson, or a `key` from landmarks.geojson",
                    ));
                }
                None => notes.push(edit.orphaned("place")),
            }
        }
        Ok(notes)
    }

    /// What it tells of one subject, in order.
    pub fn of(&self, subject: Subject) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(move |event| event.subjects.contains(&subject))
    }

    pub fn markers(&self, survey: &Survey) -> Vec<Marker> {
        use crate::features::text;
        let marker = |(id, sight): (u64, &Sight)| {
            let position_m = survey.cells.position_m(sight.cell);
            let attributes =
                vec![text("name", &sight.name), text("kind", sight.kind), text("key", &sight.key)];
            Marker { id, position_m, height_m: survey.top_at(position_m), attributes }
        };
        (1..).zip(&self.sights).map(marker).collect()
    }
}
