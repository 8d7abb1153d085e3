//! Gives each settlement a district of its own, which is laid out without a look at the ground.
//!
//! Ranks, populations and names belong to districts, and the ground only says where in each its settlement
//! stands. So a change to the ground reaches no further than the districts that it touches.

use super::sites::luck;
use super::{HARBOUR_CELLS, Settling, choose, spacing};
use crate::cells::{NONE, SurveyCells};
use crate::{Rank, Settlement, Survey};
use landwright_core::maths::{max, min};
use landwright_core::{Raster, hash};
use landwright_terrain::distance::to_marked;

/// What the best homeland counts for: about as much as a river, fields and level ground do at a site.
const APPEAL: f32 = 2.0;

/// It counts for so many times as much in the choice of capitals and towns, whose spacing weighs more too.
const APPEAL_TO_GREAT: f32 = 3.0;

/// The true shore lies within this share of the spacing from the homeland's. Outlying districts start beyond it.
const OFFING: f32 = 0.25;

/// Places that are tried for a hearth along one spacing.
const TRIES: f32 = 12.0;

/// A district reaches at most so many spacings from its hearth.
const REACH: f32 = 1.5;

/// A site is clear of a border if the next hearth is this share of the spacing further off than its own.
const CLEAR: f32 = 0.4;

/// How much a capital, a town and a village mind standing by a border. The lesser make room for the greater.
const SHYNESS: [f32; 3] = [0.3, 0.6, 0.8];

/// The middle of a district, and what its settlement is to be.
#[derive(Clone, Copy, Debug)]
pub struct Hearth {
    pub cell: usize,
    pub rank: Rank,
    pub population: u32,
    /// The homeland there. It is 0 for a district beyond it, which is empty unless land is drawn there.
    pub appeal: f32,
}

#[derive(Debug)]
pub struct Districts {
    /// The greatest first.
    pub hearths: Vec<Hearth>,
    /// For each cell, the nearest of them, if any is near.
    pub owners: Vec<u32>,
}

impl Districts {
    pub fn hearth_at(&self, cell: usize) -> Option<&Hearth> {
        self.hearths.get(self.owners[cell] as usize)
    }

    /// Those within the homeland.
    pub fn planned(&self) -> &[Hearth] {
        &self.hearths[..self.hearths.partition_point(|hearth| hearth.appeal > 0.0)]
    }
}

/// For each cell, the nearest hearth, and how much further off the next one is.
/// `abroad` is each cell's distance from the homeland.
fn share_out(
    cells: SurveyCells,
    hearths: &[Hearth],
    abroad: &[f32],
    spacing: f32,
) -> (Vec<u32>, Vec<f32>) {
    let mut owners = vec![NONE; cells.count()];
    let mut distances = vec![[f32::MAX; 2]; cells.count()];
    for (number, hearth) in (0..).zip(hearths) {
        let may_own =
            |&(cell, _): &(usize, f32)| hearth.appeal > 0.0 || abroad[cell] > OFFING * spacing;
        for (cell, distance) in cells.around(hearth.cell, REACH * spacing).filter(may_own) {
            let [nearest, next] = distances[cell];
            distances[cell] = [min(nearest, distance), min(next, max(nearest, distance))];
            if distance < nearest {
                owners[cell] = number;
            }
        }
    }
    (owners, distances.into_iter().map(|[nearest, next]| next - nearest).collect())
}

impl Settling<'_> {
    /// With each cell's distance from the homeland.
    fn hearths(&self, cells: SurveyCells, homeland: &Raster) -> (Vec<Hearth>, Vec<f32>) {
        let (rect, spacing) = (cells.0.rect, spacing(cells, self.count));
        let is_home: Vec<bool> = homeland.values.iter().map(|&appeal| appeal > 0.0).collect();
        let is_abroad: Vec<bool> = is_home.iter().map(|is_home| !is_home).collect();
        let [abroad, inland] =
            [&is_home, &is_abroad].map(|marks| to_marked(rect.width, rect.height, marks).values);
        let every = |stride: f32| {
            let stride = stride.max(1.0) as usize;
            let row = move |y| (0..rect.width).step_by(stride).map(move |x| y * rect.width + x);
            (0..rect.height).step_by(stride).flat_map(row)
        };
        let seed = hash::salted(self.seed, "hearths");
        let score = |cell: usize| {
            APPEAL * homeland.values[cell]
                + self.weights.chance * luck(hash::derive(seed, cells.id(cell)))
        };
        // A speck of land has no site that is clear of its shore.
        let places: Vec<(usize, f32)> = every(spacing / TRIES)
            .filter(|&cell| is_home[cell] && inland[cell] > min(HARBOUR_CELLS, 0.1 * spacing))
            .map(|cell| (cell, score(cell)))
            .collect();
        let mut landmass_cells = vec![0; cells.count()];
        for part in cells.parts(|cell| is_home[cell]) {
            part.iter().for_each(|&cell| landmass_cells[cell as usize] = part.len() as u32);
        }
        let chosen = choose(cells, &places, &[], self.count, self.weights.spacing);
        let standing = |&(cell, score): &(usize, f32)| {
            (cell, score + (APPEAL_TO_GREAT - 1.0) * APPEAL * homeland.values[cell])
        };
        let standings: Vec<(usize, f32)> = places.iter().map(standing).collect();
        let ranked = self.rank(cells, &standings, chosen, |cell| landmass_cells[cell] as usize);
        let planned = ranked.into_iter().enumerate().map(|(place, (cell, rank))| Hearth {
            cell,
            rank,
            population: self.population(place),
            appeal: homeland.values[cell],
        });
        let is_outlying = |&cell: &usize| self.count > 0 && abroad[cell] > 0.5 * spacing;
        let outlying = every(spacing).filter(is_outlying).map(|cell| Hearth {
            cell,
            rank: Rank::Village,
            population: self.population(self.count),
            appeal: 0.0,
        });
        (planned.chain(outlying).collect(), abroad)
    }

    /// The districts, and a settlement at the best of the `sites` in each that has any.
    pub(super) fn in_districts(
        &self,
        survey: &Survey,
        sites: &[(usize, f32)],
        homeland: &Raster,
    ) -> (Districts, Vec<Settlement>) {
        let (cells, spacing) = (survey.cells, spacing(survey.cells, self.count));
        let (hearths, abroad) = self.hearths(cells, homeland);
        let (owners, margins) = share_out(cells, &hearths, &abroad, spacing);
        let mut best: Vec<Option<(usize, f32)>> = vec![None; hearths.len()];
        for &(cell, score) in sites.iter().filter(|&&(cell, _)| owners[cell] != NONE) {
            let owner = owners[cell] as usize;
            let room = min(margins[cell] / (CLEAR * spacing), 1.0);
            let weight = self.weights.spacing * SHYNESS[hearths[owner].rank as usize];
            let score = score + weight * room * (2.0 - room);
            best[owner] = best[owner].filter(|&(_, best)| best >= score).or(Some((cell, score)));
        }
        let found = |(hearth, best): (&Hearth, &Option<(usize, f32)>)| {
            Some(Settlement {
                name_id: cells.id(hearth.cell),
                rank: hearth.rank,
                population: hearth.population,
                home: hearth.cell,
                ..Settlement::at(survey, (*best)?.0)
            })
        };
        let mut all: Vec<Settlement> = hearths.iter().zip(&best).filter_map(found).collect();
        // The rank of a district that has been drowned passes to the nearest village.
        for (hearth, best) in hearths.iter().zip(&best) {
            if best.is_none() && hearth.rank < Rank::Village {
                let away = |village: &Settlement| cells.distance(village.home, hearth.cell);
                let villages = all.iter_mut().filter(|settlement| settlement.rank == Rank::Village);
                if let Some(heir) = villages.min_by(|a, b| away(a).total_cmp(&away(b))) {
                    (heir.rank, heir.population) = (hearth.rank, hearth.population);
                }
            }
        }
        (Districts { hearths, owners }, all)
    }
}
