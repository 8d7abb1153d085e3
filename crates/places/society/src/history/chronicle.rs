//! Foundings, wars and falls.

use super::{Country, History, Sight};
use crate::survey::HILLS;
use crate::{Rank, Reason, Site, SiteKind, Society};
use std::collections::{BTreeMap, BTreeSet};

/// As shares of the years: when each rank is founded, when realms arise, and when wars are fought.
const FOUNDED: [[f64; 2]; 4] = [[0.0, 0.12], [0.04, 0.36], [0.1, 0.85], [0.5, 0.95]];
const CROWNED: [f64; 2] = [0.13, 0.3];
const WARS: [f64; 2] = [0.4, 0.98];

/// A war is remembered with anger for this share of the years.
const GRUDGE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    World,
    Realm(usize),
    Settlement(usize),
    Site(usize),
    Sight(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Relation {
    Hostile,
    Wary,
    Friendly,
    Allied,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub year: u32,
    /// Such as `founding`, `crowning`, `war`, `battle`, `conquest` or `fall`.
    pub kind: &'static str,
    /// Each `*` stands for the next of the subjects.
    pub text: &'static str,
    pub subjects: Vec<Subject>,
}

impl Subject {
    /// What edits and links know it by.
    pub fn key(self, society: &Society, history: &History) -> String {
        match self {
            Self::World => "world".into(),
            Self::Realm(index) => format!("realm-{}", society.realms[index].id),
            Self::Settlement(index) => format!("settlement-{}", society.settlements[index].id),
            Self::Site(index) => society.sites[index].key(),
            Self::Sight(index) => history.sights[index].key.clone(),
        }
    }

    /// One that has no name goes by its key.
    pub fn name(self, society: &Society, history: &History) -> String {
        let name = match self {
            Self::World => society.name.text(),
            Self::Realm(index) => society.realms[index].name.text(),
            Self::Settlement(index) => society.settlements[index].name.text(),
            Self::Site(index) => society.sites[index].name.text(),
            Self::Sight(index) => &history.sights[index].name,
        };
        if name.is_empty() { self.key(society, history) } else { name.into() }
    }
}

impl Event {
    /// In plain words, after its year.
    pub fn dated(&self, society: &crate::Society, history: &crate::history::History) -> String {
        format!("{}: {}", self.year, self.told(|subject| subject.name(society, history)))
    }

    /// `named` gives what stands for a subject.
    pub fn told(&self, named: impl Fn(Subject) -> String) -> String {
        let names = self.subjects.iter().map(|&subject| named(subject)).chain([String::new()]);
        self.text.split('*').zip(names).map(|(part, name)| format!("{part}{name}")).collect()
    }
}

impl History {
    fn record(&mut self, year: u32, kind: &'static str, text: &'static str, subjects: &[Subject]) {
        self.events.push(Event { year, kind, text, subjects: subjects.into() });
    }

    fn year_within(&self, [from, to]: [f64; 2], luck: f64) -> u32 {
        1 + (f64::from(self.year - 1) * (from + (to - from) * luck)) as u32
    }
}

/// For each two provinces that meet on land, the lesser first, a cell of level ground on their border.
fn borders(Country { survey, society, .. }: Country) -> BTreeMap<[usize; 2], usize> {
    let (mut all, slope) = (BTreeMap::new(), &survey.slope.values);
    let province = |cell: usize| {
        society
            .province_at(cell)
            .filter(|_| survey.is_land(cell))
            .map(|_| society.province_of[cell] as usize)
    };
    for cell in 0..survey.cells.count() {
        for (a, b) in survey
            .cells
            .sides(cell)
            .filter_map(|side| province(cell).zip(province(side)))
            .filter(|(a, b)| a < b)
        {
            let best = all.entry([a, b]).or_insert(cell);
            *best = if slope[cell] < slope[*best] { cell } else { *best };
        }
    }
    all
}

/// Undoes one war after another. Returns the year, the winner and the province of each conquest, the latest first.
fn wars(
    country @ Country { society, .. }: Country,
    history: &mut History,
) -> Vec<(u32, usize, usize)> {
    let (borders, mut dice, mut conquests) =
        (borders(country), country.dice("wars", 0), Vec::new());
    let (mut owners, count) =
        (Vec::from_iter(society.provinces.iter().map(|own| own.realm)), 2 * society.realms.len());
    for [a, b] in
        borders.keys().map(|pair| pair.map(|province| owners[province])).filter(|[a, b]| a != b)
    {
        let faith = |realm: usize| {
            society.culture_at(society.settlements[society.realms[realm].capital].home)
        };
        history.relations.insert(
            [a.min(b), a.max(b)],
            if faith(a) == faith(b) { Relation::Allied } else { Relation::Friendly },
        );
    }
    let (mut fields, mut next) = (BTreeSet::new(), history.year + 1);
    for number in (0..count).rev() {
        let end =
            history.year_within(WARS, (number as f64 + dice.roll()) / count as f64).min(next - 1);
        let start = end
            .saturating_sub(dice.below(5) as u32)
            .max(history.year_within(WARS, number as f64 / count as f64))
            .min(end);
        let is_at_stake = |&(won, from, cell): &(usize, usize, usize)| {
            let seat = society.provinces[won].seat;
            let stood =
                |province: usize| !society.settlements[society.provinces[province].seat].is_abroad;
            let is_capital = society.realms.iter().any(|realm| realm.capital == seat);
            owners[won] != owners[from]
                && !is_capital
                && stood(won)
                && stood(from)
                && history.founded[seat] < start
                && !fields.contains(&cell)
        };
        let stakes = Vec::from_iter(
            borders
                .iter()
                .flat_map(|(&[a, b], &cell)| [(a, b, cell), (b, a, cell)])
                .filter(is_at_stake),
        );
        let Some(&(won, from, cell)) = stakes.get(dice.below(stakes.len().max(1))) else {
            continue;
        };
        let ([winner, loser], seat) =
            ([won, from].map(|province| owners[province]), society.provinces[won].seat);
        let (sides @ [first, second], town) =
            ([winner, loser].map(Subject::Realm), Subject::Settlement(seat));
        let cause = match society.settlements[seat].reason {
            Reason::Harbor => "* makes war on * for the harbour of *.",
            Reason::Crossing => "* makes war on * over the tolls at *.",
            Reason::Height => "* makes war on *, which has been arming *.",
            Reason::Market => "* makes war on * over an old claim to *.",
        };
        let field = Subject::Sight(history.sights.len());
        let sight = Sight::at(
            country,
            cell,
            ["battlefield", "* Field", "Ploughs still turn up arrowheads here."],
            &history.sights,
        );
        history.sights.push(sight);
        history.record(start, "war", cause, &[sides[0], sides[1], town]);
        history.record(
            start.midpoint(end),
            "battle",
            "At *, * defeats *.",
            &[field, first, second],
        );
        history.record(
            end,
            "conquest",
            "* passes from * to *, with its province.",
            &[town, second, first],
        );
        let is_fresh = f64::from(history.year - end) < GRUDGE * f64::from(history.year);
        if let Some(relation) = history
            .relations
            .get_mut(&[winner.min(loser), winner.max(loser)])
            .filter(|own| **own != Relation::Hostile)
        {
            *relation = if is_fresh { Relation::Hostile } else { Relation::Wary };
        }
        conquests.push((end, winner, won));
        fields.insert(cell);
        (owners[won], next) = (loser, start);
    }
    conquests
}

/// Its name says what it was, or else its place does. To rename or move one that the land gave changes neither, so its level stays.
fn theme(country @ Country { survey, .. }: Country, site: &Site) -> &'static str {
    let is_watered = country.share(site.home, 6.0, |cell| survey.river_m.values[cell] > 0.0) > 0.0;
    match if site.word.is_some() { site.name.text() } else { &site.name.drawn }.to_lowercase() {
        _ if site.kind == SiteKind::Cave => "cavern",
        name if name.starts_with("tomb ") || name.ends_with(" tomb") => "tomb",
        name if name.ends_with(" keep") || name.ends_with(" castle") => "keep",
        _ if survey.ruggedness.values[site.home] > HILLS => "mine",
        _ if is_watered => "sewer",
        _ if survey.cover.woods.values[site.home] > 0.5 => "lair",
        _ => "temple",
    }
}

fn ruins(
    country @ Country { society, .. }: Country,
    history: &mut History,
    conquests: &[(u32, usize, usize)],
) {
    history.themes = society.sites.iter().map(|site| theme(country, site)).collect();
    for (index, site) in society.sites.iter().enumerate() {
        let [rise, fall] = match history.themes[index] {
            "tomb" => [
                "* is dug for a line of chiefs.",
                "The last of the line is laid in *, and the door is sealed.",
            ],
            "keep" => [
                "* is built to watch the country round.",
                "The garrison of * goes unpaid, and marches away.",
            ],
            "mine" => [
                "Ore is struck in the heights at *.",
                "The miners of * break into something, and will not go down again.",
            ],
            "sewer" => [
                "A town is laid out near the river at *, with drains of stone.",
                "Plague empties *. Only its drains are left.",
            ],
            "lair" => [
                "Woodcutters settle at *.",
                "Something comes out of the woods, and dens in the cellars of *.",
            ],
            "temple" => [
                "A temple is raised at *.",
                "The priests of * fall out, and its lamps are left to die.",
            ],
            _ => continue,
        };
        let (mut dice, subject) = (country.dice("ruin", site.id), Subject::Site(index));
        history.record(history.year_within([0.0, 0.3], dice.roll()), "founding", rise, &[subject]);
        match conquests
            .iter()
            .rev()
            .find(|own| society.province_of.get(site.home) == Some(&(own.2 as u32)))
        {
            Some(&(year, winner, _)) => history.record(
                year,
                "fall",
                "* is sacked by the army of *, and never restored.",
                &[subject, Subject::Realm(winner)],
            ),
            None => history.record(
                history.year_within([0.35, 0.9], dice.roll()),
                "fall",
                fall,
                &[subject],
            ),
        }
    }
}

pub fn tell(country @ Country { society, .. }: Country, history: &mut History) {
    for (index, own) in society.settlements.iter().enumerate() {
        let year = history
            .year_within(FOUNDED[own.rank as usize], country.dice("founding", own.name_id).roll());
        let text = match own.reason {
            Reason::Harbor => "Fishers settle on the harbour at *.",
            Reason::Crossing => "* grows up where the river can be crossed.",
            Reason::Height => "A fort is raised on the hill of *.",
            Reason::Market if own.rank <= Rank::Town => "A market is first held at *.",
            Reason::Market => "The land is cleared at *.",
        };
        history.founded.push(year);
        history.record(year, "founding", text, &[Subject::Settlement(index)]);
    }
    for (index, realm) in society.realms.iter().enumerate() {
        let year = history.year_within(CROWNED, country.dice("crowning", realm.id).roll());
        history.record(
            year,
            "crowning",
            "The lords of * make themselves rulers of *.",
            &[Subject::Settlement(realm.capital), Subject::Realm(index)],
        );
    }
    let conquests = wars(country, history);
    ruins(country, history, &conquests);
    history.events.sort_by_key(|event| event.year);
}
