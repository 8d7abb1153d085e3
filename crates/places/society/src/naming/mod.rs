//! Names everything in the language of its place, from a hash of its id.

mod stock;
mod tongues;

pub use tongues::Tongues;

use crate::language::{Language, Taboos, folded};
use crate::settlements::Districts;
use crate::succession::{keep_subjects, rekeyed};
use crate::{Edit, LandmarkKind, Name, Rank, Settlement, SiteKind, Society, Survey, landmarks};
use landwright_core::{Error, Result, hash};
use std::collections::btree_map::{BTreeMap, Entry};
use stock::Stock;

/// Draws before a language gives up a letter of its memory, and before it gives up.
const PATIENCE: u64 = 200;
const MOST_DRAWS: u64 = 8 * PATIENCE;

const TITLES: [&str; 6] =
    ["Kingdom of", "Kingdom of", "Duchy of", "Principality of", "Republic of", "March of"];

/// Ways to word a landmark's name, which stands for the `*`.
pub(crate) fn wordings(kind: LandmarkKind) -> &'static [&'static str] {
    match kind {
        LandmarkKind::Sea => &["* Sea", "Sea of *"],
        LandmarkKind::Range => &["* Mountains", "* Range", "* Fells", "* Heights"],
        LandmarkKind::River => &["*"],
        LandmarkKind::Lake => &["Lake *"],
        LandmarkKind::Island => &["* Isle", "Isle of *", "*"],
        LandmarkKind::Bay => &["* Bay", "Gulf of *", "* Sound"],
        LandmarkKind::Forest => &["* Forest", "* Wood", "Forest of *"],
    }
}

pub(crate) fn site_wordings(kind: SiteKind) -> &'static [&'static str] {
    match kind {
        SiteKind::Ruin => &["Ruins of *", "* Keep", "Tomb of *", "Old *"],
        SiteKind::Cave => &["* Cave", "* Caverns", "* Grotto", "* Deep"],
    }
}

pub struct Naming {
    /// The first culture has the first, and so on round.
    languages: Vec<Language>,
    taboos: Taboos,
    seed: u64,
    /// By their subjects and ids.
    drawn: BTreeMap<(String, u64), String>,
    /// For the landmarks and sites of a land with districts.
    stock: Option<Stock>,
}

impl Naming {
    pub fn new(languages: Vec<Language>, taboos: Taboos, seed: u64) -> Self {
        Self { languages, taboos, seed, drawn: BTreeMap::new(), stock: None }
    }

    /// The same subject always gets the same name, which no other gets after it.
    fn draw(
        &mut self,
        culture: usize,
        (subject, id): (&str, u64),
        is_short: bool,
    ) -> Result<String> {
        let key = (subject.to_string(), id);
        if let Some(name) = self.drawn.get(&key) {
            return Ok(name.clone());
        }
        let language = &self.languages[culture % self.languages.len()];
        let seed = hash::derive(hash::salted(self.seed, subject), id);
        let mut names = (0..MOST_DRAWS).filter_map(|attempt| {
            language.draw(hash::derive(seed, attempt), is_short, (attempt / PATIENCE) as usize)
        });
        let name = names.find(|name| self.taboos.claim(name)).ok_or_else(|| {
            Error::input(
                format!("the list `{}` is too short to learn enough new names from", language.name),
                "add more names to it, and more varied ones; a hundred or more work well",
            )
        })?;
        self.drawn.insert(key, name.clone());
        Ok(name)
    }

    fn pick<T: Copy>(&self, choices: &[T], id: u64) -> T {
        choices[(hash::derive(self.seed, id) % choices.len() as u64) as usize]
    }

    /// Returns what the user should know.
    ///
    /// What the land gave draws before what edits add, so that no edit changes another settlement's name.
    pub fn name(
        &mut self,
        survey: &Survey,
        society: &mut Society,
        edits: &[Edit],
    ) -> Result<Vec<String>> {
        let (notable, lesser): (Vec<_>, Vec<_>) = landmarks::find(survey)
            .into_iter()
            .partition(|landmark| landmarks::is_notable(survey.cells, landmark));
        society.landmarks = notable;
        society.cultures.resize(society.cultures.len().max(1), Default::default());
        match society.districts.clone() {
            Some(districts) => self.draw_for_districts(survey, society, &districts)?,
            None => self.draw_for_founded(survey, society)?,
        }
        self.stock = society.districts.is_some().then(|| self.set_aside(survey, society));
        self.name_landmarks(survey, society)?;
        for site in society.found_sites.iter() {
            self.worded(survey, society, site.home, ("site", site.id), site_wordings(site.kind))?;
        }
        let mut notes = Vec::new();
        keep_subjects(survey, society, &lesser, edits, &mut notes)?;
        self.name_settlements(society, |_| true)?;
        self.name_realms(survey, society)?;
        self.name_provinces(society)?;
        self.name_landmarks(survey, society)?;
        for index in 0..society.sites.len() {
            let crate::Site { id, kind, home, .. } = society.sites[index];
            society.sites[index].name.drawn =
                self.worded(survey, society, home, ("site", id), site_wordings(kind))?;
        }
        let edits = rekeyed(survey, society, edits);
        notes.extend(rename(society, &edits).into_iter().chain(namesakes(society)));
        Ok(notes)
    }

    /// Draws for each district, whether it has a settlement or not.
    fn draw_for_districts(
        &mut self,
        survey: &Survey,
        society: &mut Society,
        districts: &Districts,
    ) -> Result<()> {
        let subjects =
            [("settlement", Rank::Village), ("realm", Rank::Capital), ("province", Rank::Town)];
        for (subject, least) in subjects {
            for hearth in districts.planned().iter().filter(|hearth| hearth.rank <= least) {
                let id = survey.cells.id(hearth.cell);
                self.draw(society.culture_at(hearth.cell), (subject, id), false)?;
            }
        }
        self.name_cultures(society)
    }

    /// Draws for the settlements that the land gave or a pin holds, and then for the rest of its people.
    fn draw_for_founded(&mut self, survey: &Survey, society: &mut Society) -> Result<()> {
        // Of two that draw the same name, the one with the lesser id keeps it.
        let pinned = (society.settlements.iter())
            .filter(|own| own.repels_sites && survey.cells.of_id(own.id).is_some());
        let mut founded: Vec<&Settlement> = society.founded.iter().chain(pinned).collect();
        founded.sort_by_key(|settlement| settlement.id);
        let mut spare = Vec::new();
        for &Settlement { id, home, .. } in founded {
            let name = self.draw(society.culture_at(home), ("settlement", id), false)?;
            spare.extend(society.removed.contains(&id).then_some(name));
        }
        spare.iter().for_each(|name| self.taboos.free(name));
        self.name_settlements(society, |settlement| settlement.repels_sites)?;
        self.name_realms(survey, society)?;
        self.name_cultures(society)?;
        self.name_provinces(society)
    }

    fn name_settlements(
        &mut self,
        society: &mut Society,
        is_due: impl Fn(&Settlement) -> bool,
    ) -> Result<()> {
        let mut order: Vec<usize> = (0..society.settlements.len()).collect();
        order.retain(|&index| is_due(&society.settlements[index]));
        order.sort_by_key(|&index| society.settlements[index].name_id);
        for index in order {
            let Settlement { name_id, home, .. } = society.settlements[index];
            society.settlements[index].name.drawn =
                self.draw(society.culture_at(home), ("settlement", name_id), false)?;
        }
        Ok(())
    }

    fn name_realms(&mut self, survey: &Survey, society: &mut Society) -> Result<()> {
        for index in 0..society.realms.len() {
            let (all, realm) = (&society.settlements, &society.realms[index]);
            let id =
                society.successor(survey.cells, realm.id).map_or(realm.id, |at| all[at].name_id);
            let home = survey.cells.of_id(id).unwrap_or(all[realm.capital].home);
            society.realms[index].name.drawn =
                self.draw(society.culture_at(home), ("realm", id), false)?;
            society.realms[index].title = self.pick(&TITLES, id);
        }
        Ok(())
    }

    /// And the world, in the language of the first.
    fn name_cultures(&mut self, society: &mut Society) -> Result<()> {
        for (number, culture) in society.cultures.iter_mut().enumerate() {
            culture.name.drawn = self.draw(number, ("culture", number as u64), true)?;
            culture.language = self.languages[number % self.languages.len()].name.clone();
        }
        society.name.drawn = self.draw(0, ("world", 0), false)?;
        Ok(())
    }

    fn name_provinces(&mut self, society: &mut Society) -> Result<()> {
        for index in 0..society.provinces.len() {
            let seat = &society.settlements[society.provinces[index].seat];
            society.provinces[index].name.drawn =
                self.draw(society.culture_at(seat.home), ("province", seat.name_id), false)?;
        }
        Ok(())
    }

    fn name_landmarks(&mut self, survey: &Survey, society: &mut Society) -> Result<()> {
        for index in 0..society.landmarks.len() {
            let crate::Landmark { kind, id, cell, .. } = society.landmarks[index];
            society.landmarks[index].name.drawn =
                self.worded(survey, society, cell, (&kind.to_string(), id), wordings(kind))?;
        }
        Ok(())
    }

    /// A short list may leave some of the stock empty.
    fn set_aside(&mut self, survey: &Survey, society: &Society) -> Stock {
        Stock::new(survey.cells, |cell, number| {
            let language = &self.languages[society.culture_at(cell) % self.languages.len()];
            let seed = hash::derive(hash::salted(self.seed, "stock"), number);
            (0..PATIENCE)
                .filter_map(|attempt| language.draw(hash::derive(seed, attempt), true, 0))
                .find(|name| self.taboos.claim(name))
        })
    }

    /// The name of a landmark or a site at `cell`, in one of its `wordings`.
    fn worded(
        &mut self,
        survey: &Survey,
        society: &Society,
        cell: usize,
        (subject, id): (&str, u64),
        wordings: &[&str],
    ) -> Result<String> {
        if let Some(stock) = &mut self.stock
            && let Entry::Vacant(entry) = self.drawn.entry((subject.into(), id))
            && let Some(stem) = stock.take(survey.cells, cell, hash::salted(0, subject))
        {
            entry.insert(stem);
        }
        let stem = self.draw(society.culture_at(cell), (subject, id), true)?;
        let choice = if self.stock.is_some() { hash::salted(0, &stem) } else { id };
        Ok(self.pick(wordings, choice).replace('*', &stem))
    }
}

fn rename(society: &mut Society, edits: &[Edit]) -> Vec<String> {
    let Society { name, settlements, provinces, cultures, landmarks, sites, .. } = society;
    let mut names: BTreeMap<String, &mut Name> = BTreeMap::from([("world".into(), name)]);
    names.extend(provinces.iter_mut().map(|province| {
        (format!("province-{}", settlements[province.seat].id), &mut province.name)
    }));
    names.extend(
        (1..).zip(cultures).map(|(id, culture)| (format!("culture-{id}"), &mut culture.name)),
    );
    names.extend(landmarks.iter_mut().map(|landmark| (landmark.key(), &mut landmark.name)));
    names.extend(sites.iter_mut().map(|site| (site.key(), &mut site.name)));
    let mut notes = Vec::new();
    for edit in edits {
        match names.get_mut(&edit.key.to_lowercase()) {
            Some(name) => name.given = edit.changes.name.clone().or(name.given.take()),
            None => notes.push(edit.orphaned("landmark, site, province or culture")),
        }
    }
    notes
}

fn namesakes(society: &Society) -> Vec<String> {
    let mut ids = BTreeMap::new();
    let is_own = |it: &&crate::Settlement| !it.changes.as_ref().is_some_and(|it| it.is_imported);
    let twins = society.settlements.iter().filter(is_own).filter_map(|settlement| {
        Some((ids.insert(folded(settlement.name.text()), settlement.id)?, settlement))
    });
    twins
        .map(|(first, second)| {
            format!("{first} and {} are both called {}", second.id, second.name.text())
        })
        .collect()
}
