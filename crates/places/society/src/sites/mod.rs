//! Ruins and cave mouths, each with the seed of its level.

mod edits;

pub(crate) use edits::recall;

use crate::settlements::Districts;
use crate::{Edit, Name, Settlement, Site, SiteKind, Society, Survey};
use landwright_core::{Result, hash};

/// As shares of the world's width: from any settlement, and between two sites.
const FROM_SETTLEMENTS: f32 = 1.0 / 36.0;
const APART: f32 = 1.0 / 14.0;

/// Sites in districts of their own lie apart already, and keep only this share of that distance.
const APART_IN_DISTRICTS: f32 = 0.3;

/// JSON holds whole numbers exactly up to so many bits.
const SEED_BITS: u32 = 53;

fn luck(seed: u64, kind: SiteKind, id: u64) -> u64 {
    hash::derive(hash::derive(seed, kind as u64), id)
}

impl Site {
    /// In the middle of a cell. Its id and its seed depend on that place alone.
    fn at(survey: &Survey, cell: usize, kind: SiteKind, seed: u64) -> Self {
        Self::with_id(survey, (survey.cells.id(cell), cell), kind, seed)
    }

    pub(crate) fn with_id(
        survey: &Survey,
        (id, cell): (u64, usize),
        kind: SiteKind,
        seed: u64,
    ) -> Self {
        Self {
            id,
            kind,
            first_kind: kind,
            name: Name::default(),
            position_m: survey.cells.position_m(cell),
            cell,
            home: cell,
            seed: hash::mix(luck(seed, kind, id)) >> (64 - SEED_BITS),
            word: None,
            is_edited: false,
        }
    }
}

pub struct Siting {
    /// The most of each.
    pub ruins: usize,
    pub caves: usize,
    pub seed: u64,
}

impl Siting {
    /// Returns what the user should know.
    pub fn mark(
        &self,
        survey: &Survey,
        society: &mut Society,
        edits: &[Edit],
    ) -> Result<Vec<String>> {
        let founded = || society.founded.iter();
        let mut sites = match &society.districts {
            Some(districts) => self.in_districts(survey, districts, &wilds(survey, founded())),
            None => self.best(survey, wilds(survey, founded())),
        };
        sites.sort_by_key(|site| site.id);
        // The wilds around edited settlements may hold further sites, but none is lost to an edit.
        let edited = society.settlements.iter().filter(|settlement| settlement.repels_sites);
        let cell = |settlement: &Settlement| settlement.cell;
        if society.districts.is_none() && !edited.clone().map(cell).eq(founded().map(cell)) {
            let mut others = self.best(survey, wilds(survey, edited));
            others.sort_by_key(|site| site.id);
            sites.retain(|site| others.iter().all(|other| other.id != site.id));
            sites.splice(0..0, others);
        }
        society.found_sites = sites.clone().into();
        sites.sort_by_key(|site| site.id);
        (society.sites, society.site_seed) = (sites, Some(self.seed));
        edits::apply(survey, society, edits, self.seed)
    }

    fn counts(&self) -> [(SiteKind, usize); 2] {
        [(SiteKind::Cave, self.caves), (SiteKind::Ruin, self.ruins)]
    }

    /// In cells. Many sites must stand closer.
    fn apart(&self, survey: &Survey) -> f32 {
        survey.cells.0.rect.width as f32
            * APART.min(0.3 / ((self.ruins + self.caves) as f32).sqrt())
    }

    fn score(&self, survey: &Survey, kind: SiteKind, cell: usize) -> f32 {
        let rugged = survey.ruggedness.values[cell].min(0.7);
        let fit = match kind {
            SiteKind::Cave => 0.02 + rugged * survey.slope.values[cell].min(0.3) / 0.3,
            SiteKind::Ruin => (0.5 + survey.ridge.values[cell]) * (0.9 - rugged),
        };
        // Most luck is poor and a little is great, so that sites do not crowd the best country.
        fit / (1e-6 + hash::unit(luck(self.seed, kind, survey.cells.id(cell)))).sqrt()
    }

    /// The best places of the whole land.
    fn best(&self, survey: &Survey, mut is_free: Vec<bool>) -> Vec<Site> {
        let mut sites = Vec::new();
        for (kind, count) in self.counts() {
            let mut ranked: Vec<(f32, usize)> = (0..is_free.len())
                .filter(|&cell| is_free[cell])
                .map(|cell| (self.score(survey, kind, cell), cell))
                .collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            let before = sites.len();
            for (_, cell) in ranked {
                if sites.len() - before < count && is_free[cell] {
                    keep_off(survey, &mut is_free, cell, self.apart(survey));
                    sites.push(Site::at(survey, cell, kind, self.seed));
                }
            }
        }
        sites
    }

    /// The best place in each of some districts, which are drawn without a look at the ground.
    fn in_districts(&self, survey: &Survey, districts: &Districts, is_wild: &[bool]) -> Vec<Site> {
        let (hearths, mut is_free) = (districts.planned(), wilds(survey, [].iter()));
        let mut lands = vec![Vec::new(); hearths.len()];
        for cell in (0..is_free.len()).filter(|&cell| is_free[cell]) {
            lands
                .get_mut(districts.owners[cell] as usize)
                .into_iter()
                .for_each(|own| own.push(cell));
        }
        let (mut sites, mut is_used) = (Vec::new(), vec![false; hearths.len()]);
        for (kind, count) in self.counts() {
            let turn = |&number: &usize| {
                let hearth = &hearths[number];
                let draw =
                    hash::unit(hash::mix(luck(self.seed, kind, survey.cells.id(hearth.cell))));
                // Caves lie where few would live.
                let wait = if kind == SiteKind::Cave { hearth.appeal + 0.5 * draw } else { draw };
                (is_used[number], wait.to_bits())
            };
            let mut order: Vec<usize> = (0..hearths.len()).collect();
            order.sort_by_key(turn);
            for &number in order.iter().cycle().take(count) {
                is_used[number] = true;
                let free = lands[number].iter().filter(|&&cell| is_free[cell]);
                let rated = free.map(|&cell| (is_wild[cell], self.score(survey, kind, cell), cell));
                if let Some((.., cell)) =
                    rated.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
                {
                    keep_off(survey, &mut is_free, cell, APART_IN_DISTRICTS * self.apart(survey));
                    sites.push(Site::at(survey, cell, kind, self.seed));
                }
            }
        }
        sites
    }
}

fn keep_off(survey: &Survey, is_free: &mut [bool], cell: usize, radius: f32) {
    survey.cells.around(cell, radius).for_each(|(near, _)| is_free[near] = false);
}

/// Whether each cell is dry land, away from these settlements.
fn wilds<'a>(survey: &Survey, settlements: impl Iterator<Item = &'a Settlement>) -> Vec<bool> {
    let radius = FROM_SETTLEMENTS * survey.cells.0.rect.width as f32;
    let mut is_free: Vec<bool> = (0..survey.cells.count())
        .map(|cell| survey.is_land(cell) && survey.is_safe[cell])
        .collect();
    settlements.for_each(|settlement| keep_off(survey, &mut is_free, settlement.cell, radius));
    is_free
}
