//! Places settlements one by one, each at the best site that is left, or else one in each district.

mod districts;
mod edits;
mod reasons;
mod sites;

pub use crate::placing::added_id;
pub use districts::{Districts, Hearth};
pub(crate) use edits::recall;
pub use reasons::Reasons;
pub use sites::Weights;

use crate::cells::SurveyCells;
use crate::{Edit, Name, Rank, Reason, Settlement, Society, Survey};
use landwright_core::maths::{min, order_key};
use landwright_core::{Raster, Result};
use std::collections::{BTreeSet, BinaryHeap};
use std::sync::Arc;

/// A settlement is a port if the sea lies within this many cells.
const HARBOUR_CELLS: f32 = 3.0;

/// Nothing stands closer than this share of the usual spacing to another, nor within two cells.
const CLOSEST: f32 = 0.22;

/// Populations fall with this power of the rank (Zipf 1949).
const ZIPF: f32 = 1.05;

pub struct Settling<'a> {
    pub count: usize,
    pub capitals: usize,
    pub towns: usize,
    pub largest: f32,
    /// How far the land and luck bend populations from those of their ranks, from 0 to 1.
    pub variety: f32,
    pub weights: Weights,
    /// How well each cell suits a district, from 0 to 1. Without it there are no districts.
    pub homeland: Option<&'a Raster>,
    pub seed: u64,
}

/// The distance in cells at which so many do not crowd each other. It does not depend on the land.
fn spacing(cells: SurveyCells, count: usize) -> f32 {
    0.72 * (cells.count() as f32 / count.max(1) as f32).sqrt()
}

/// Takes up to `count` of the sites, by their score and their distance from those taken before.
/// Scores only fall, so each is worked out again only when it comes to the top (Minoux 1978).
fn choose(
    cells: SurveyCells,
    sites: &[(usize, f32)],
    taken: &[usize],
    count: usize,
    weight: f32,
) -> Vec<usize> {
    let spacing = spacing(cells, count + taken.len());
    let (mut room, mut chosen) = (vec![spacing; cells.count()], Vec::new());
    let take = |room: &mut [f32], cell: usize| {
        cells
            .around(cell, spacing)
            .for_each(|(near, distance)| room[near] = min(room[near], distance))
    };
    taken.iter().for_each(|&cell| take(&mut room, cell));
    let key = |room: &[f32], index: usize| {
        let (cell, score) = sites[index];
        let share = room[cell] / spacing;
        (order_key(score + weight * share * (2.0 - share)), index)
    };
    let mut queue: BinaryHeap<_> = (0..sites.len()).map(|index| key(&room, index)).collect();
    while let Some(top @ (_, index)) = queue.pop().filter(|_| chosen.len() < count) {
        let cell = sites[index].0;
        if room[cell] < (CLOSEST * spacing).max(2.0).min(spacing) {
            continue;
        }
        match key(&room, index) {
            now if now < top => queue.push(now),
            _ => {
                take(&mut room, cell);
                chosen.push(cell);
            }
        }
    }
    chosen
}

/// To two digits, or to tens.
pub(crate) fn rounded(people: f32) -> u32 {
    let step = 10u32.pow((people.max(100.0) as u32).ilog10() - 1);
    (people / step as f32).round().max(2.0) as u32 * step
}

impl Settlement {
    /// An empty village in the middle of a cell.
    pub(crate) fn at(survey: &Survey, cell: usize) -> Self {
        let cells = survey.cells;
        let anchorage = survey.sea_near(cell, HARBOUR_CELLS);
        Self {
            id: cells.id(cell),
            name: Name::default(),
            name_id: cells.id(cell),
            rank: Rank::Village,
            population: 0,
            position_m: cells.position_m(cell),
            cell,
            stand: cell,
            reason: Reason::Market,
            height_m: None,
            is_abroad: false,
            home: cell,
            anchorage,
            changes: None,
            repels_sites: true,
        }
    }
}

impl Settling<'_> {
    fn population(&self, place: usize) -> u32 {
        rounded(self.largest / libm::powf(place as f32 + 1.0, ZIPF))
    }

    /// A society that has only its settlements, and what the user should know.
    pub fn settle(&self, survey: &Survey, edits: &[Edit]) -> Result<(Society, Vec<String>)> {
        let sites = self.weights.sites(survey, self.seed, self.homeland.is_some());
        let (districts, mut settlements) = match self.homeland {
            Some(homeland) => {
                let (districts, settlements) = self.in_districts(survey, &sites, homeland);
                (Some(Arc::new(districts)), settlements)
            }
            None => (None, self.at_best_sites(survey, &sites)),
        };
        for settlement in settlements.iter_mut().filter(|_| self.variety > 0.0) {
            let fortune = sites::fortune(survey, settlement, self.seed);
            settlement.population =
                rounded(settlement.population as f32 * libm::expf(self.variety * fortune));
        }
        let mut notes = Vec::from_iter((settlements.len() < self.count).then(|| {
            format!(
                "the land has room for only {} of {} settlements",
                settlements.len(),
                self.count
            )
        }));
        let founded = settlements.clone().into();
        let mut society = Society { settlements, founded, districts, ..Society::default() };
        self.edit(survey, &mut society, edits, &mut notes)?;
        society
            .settlements
            .sort_by_key(|settlement| (settlement.rank, std::cmp::Reverse(settlement.population)));
        Ok((society, notes))
    }

    fn at_best_sites(&self, survey: &Survey, sites: &[(usize, f32)]) -> Vec<Settlement> {
        let chosen = choose(survey.cells, sites, &[], self.count, self.weights.spacing);
        let landmass_cells =
            |cell: usize| survey.landmasses[survey.landmass_of[cell] as usize].len();
        let found = |(place, (cell, rank))| Settlement {
            rank,
            population: self.population(place),
            ..Settlement::at(survey, cell)
        };
        let ranked = self.rank(survey.cells, sites, chosen, landmass_cells);
        ranked.into_iter().enumerate().map(found).collect()
    }

    /// The `chosen` of the `sites`, the greatest first. Ranks are given afterwards, so that they move nothing.
    fn rank(
        &self,
        cells: SurveyCells,
        sites: &[(usize, f32)],
        chosen: Vec<usize>,
        landmass_cells: impl Fn(usize) -> usize,
    ) -> Vec<(usize, Rank)> {
        // A great town needs a hinterland.
        let standing = |cell: usize| {
            let score = sites
                .binary_search_by_key(&cell, |&(cell, _)| cell)
                .map_or(0.0, |index| sites[index].1);
            let share = landmass_cells(cell) as f32 / cells.count() as f32;
            (cell, score + 4.0 * share / (share + 0.004))
        };
        let (mut left, mut ranked) = (chosen, Vec::<(usize, Rank)>::new());
        for (rank, count) in [(Rank::Capital, self.capitals), (Rank::Town, self.towns)] {
            let (sites, taken): (Vec<_>, Vec<_>) = (
                left.iter().copied().map(standing).collect(),
                ranked.iter().map(|&(cell, _)| cell).collect(),
            );
            let chosen = choose(cells, &sites, &taken, count, 8.0 + 2.0 * self.weights.spacing);
            let is_chosen: BTreeSet<&usize> = chosen.iter().collect();
            left.retain(|cell| !is_chosen.contains(cell));
            ranked.extend(chosen.iter().map(|&cell| (cell, rank)));
        }
        ranked.extend(left.into_iter().map(|cell| (cell, Rank::Village)));
        ranked
    }
}
