//! Moves each settlement from the middle of its cell to what it is there for: a harbour, a crossing or a height.

use crate::cells::SurveyCells;
use crate::survey::slopes;
use crate::{Country, Rank, Reason, Settlement, SurfaceKind, Survey};
use landwright_core::{Grid, Lattice, Paths, Point, Raster, Rect, Result, Segment, SegmentIndex};
use landwright_field::Engine;
use landwright_geometry::line::distance;
use landwright_graph::Context;
use landwright_terrain::distance::to_marked;
use rayon::prelude::*;

/// A shore is searched on cells no wider than this, in a square of twice that many.
const FINEST_M: f64 = 32.0;
const HALF_WINDOW: usize = 32;

/// On cells as wide as a planet's, the search ends on cells that are so many times finer. A region looks closer.
const MOST_FINER: f64 = 16.0;
const PLANET_CELL_M: f64 = 10_000.0;

/// A port's market lies at least so far from any water, best at the second distance from the sea, and within the third.
const ASHORE_M: [f32; 3] = [70.0, 100.0, 240.0];

/// No port stands higher. A finer look may add some metres.
const HIGHEST_M: f32 = 20.0;

/// Ships need water this deep.
const DRAUGHT_M: f32 = 2.0;

/// Each of these counts as much against a harbour: its height, its slope, and the way out to deep water.
const DRAWBACKS: [f32; 3] = [6.0, 0.06, 90.0];

/// An edit's `port` looks for the sea within this many cells.
const ASKED_CELLS: f32 = 24.0;

/// A town at a crossing: the cells within which its river lies, the least width of that, and the market's distances from the bank.
const RIVER_CELLS: f64 = 2.6;
const NARROWEST_M: f32 = 3.0;
const FROM_BANK_M: [f64; 4] = [70.0, 110.0, 160.0, 220.0];

/// A fort's hill lies within this many cells, and stands out from the land around by a height between these.
const HILL_CELLS: f32 = 2.0;
const HILL_M: [f32; 2] = [20.0, 160.0];

/// Wider samples than this cannot show a settlement as dry and by its water too.
const TELLING_M: f64 = 500.0;

pub struct Reasons<'a> {
    pub country: &'a Country,
    pub survey: &'a Survey,
    pub engine: &'a Engine,
}

/// A place, and the height of its ground if that was read.
type Found = Option<(Point, Option<f32>)>;

/// The samples around a place.
fn window(lattice: Lattice, middle_m: Point, half: usize) -> Grid {
    Grid::around(lattice, [middle_m; 2]).padded(half)
}

impl Reasons<'_> {
    /// Ports go to their harbours, and one that has none is no port. Others move only `inland`.
    /// What a user has put somewhere stays there. Returns what that user should know.
    pub fn seek(
        &self,
        settlements: &mut [Settlement],
        inland: bool,
        cx: &Context,
    ) -> Result<Vec<String>> {
        let (notes, places) = cx.shared(|| {
            let notes = self.move_all(settlements, inland)?;
            let place = |own: &Settlement| {
                (own.reason, own.position_m, own.height_m, own.stand, own.anchorage)
            };
            Ok((notes, Vec::from_iter(settlements.iter().map(place))))
        })?;
        for (own, place) in settlements.iter_mut().zip(places) {
            (own.reason, own.position_m, own.height_m, own.stand, own.anchorage) = place;
        }
        Ok(notes)
    }

    fn move_all(&self, settlements: &mut [Settlement], inland: bool) -> Result<Vec<String>> {
        let (cells, engine) = (self.survey.cells, &self.engine.quiet());
        let rivers = if inland {
            self.country.rivers.near(&cells.0.finer(8), 0.0, engine)?
        } else {
            Default::default()
        };
        let (reasons, rivers) = (Reasons { engine, ..*self }, SegmentIndex::new(&rivers));
        let notes: Vec<Result<Option<String>>> = settlements
            .par_iter_mut()
            .filter(|own| !own.is_abroad)
            .map(|own| reasons.place(own, inland.then_some(&rivers)))
            .collect();
        notes.into_iter().filter_map(Result::transpose).collect()
    }

    fn place(
        &self,
        settlement: &mut Settlement,
        rivers: Option<&SegmentIndex>,
    ) -> Result<Option<String>> {
        let (survey, changes) = (self.survey, settlement.changes.clone().unwrap_or_default());
        match changes.is_port {
            Some(true) => settlement.anchorage = survey.sea_near(settlement.cell, ASKED_CELLS),
            Some(false) => settlement.anchorage = None,
            None => {}
        }
        if changes.position_m.is_some() && changes.is_port != Some(true) {
            return Ok(None);
        }
        let harbour = settlement
            .anchorage
            .map(|sea| self.harbour(settlement.cell, sea))
            .transpose()?
            .flatten();
        settlement.anchorage = settlement.anchorage.filter(|_| harbour.is_some());
        let found = match (harbour, rivers.filter(|_| changes.position_m.is_none())) {
            (Some(harbour), _) => Some((Reason::Harbor, harbour)),
            (None, None) => None,
            (None, Some(rivers)) => match self.crossing(settlement, rivers)? {
                Some(bank) => Some((Reason::Crossing, bank)),
                None => self.hill(settlement).map(|top| (Reason::Height, top)),
            },
        };
        if let Some((reason, (position_m, height_m))) = found
            && let Some(stand) = self.stand(settlement.cell, position_m)
        {
            (settlement.reason, settlement.position_m, settlement.height_m, settlement.stand) =
                (reason, position_m, height_m, stand);
        }
        let is_refused = changes.is_port == Some(true) && harbour.is_none();
        Ok(is_refused.then(|| {
            format!(
                "{} is no port, since no low shore lies near it; move it with `at`",
                settlement.id
            )
        }))
    }

    /// The cell by a place that roads from `home` can reach.
    fn stand(&self, home: usize, position_m: Point) -> Option<usize> {
        let Survey { cells, landmass_of, .. } = self.survey;
        let own = cells
            .around(cells.under(position_m)?, 2.5)
            .map(|(cell, _)| cell)
            .filter(|&cell| landmass_of[cell] == landmass_of[home]);
        own.min_by(|&a, &b| {
            distance(cells.position_m(a), position_m)
                .total_cmp(&distance(cells.position_m(b), position_m))
        })
    }

    /// Whether the usual size shows a place as dry, if it can.
    fn looks_dry(&self, position_m: Point) -> bool {
        self.survey.fine.grid.spacing_m() > TELLING_M || self.survey.is_dry_at(position_m)
    }

    /// Looks ever closer at the shore by a cell of the sea.
    fn harbour(&self, home: usize, sea: usize) -> Result<Found> {
        let (mut lattice, mut best_m) =
            (self.survey.cells.0.lattice, self.survey.cells.position_m(sea));
        let is_planet = lattice.spacing_m > PLANET_CELL_M;
        let finest_m = if is_planet { lattice.spacing_m / MOST_FINER } else { FINEST_M };
        loop {
            // The next window then holds two of these cells on each side.
            let finer =
                |lattice: &Lattice| (lattice.spacing_m > finest_m).then(|| lattice.scaled(0.5));
            lattice = std::iter::successors(Some(lattice), finer)
                .take(HALF_WINDOW.ilog2() as usize)
                .last()
                .unwrap_or(lattice);
            let found = self.shore(window(lattice, best_m, HALF_WINDOW), home)?;
            match found {
                Some((position_m, _)) if lattice.spacing_m > finest_m => best_m = position_m,
                _ => return Ok(found),
            }
        }
    }

    /// The best place for a port on some samples.
    fn shore(&self, grid: Grid, home: usize) -> Result<Found> {
        let Country { height, water, .. } = self.country;
        let [z, depth_m, sea] = self.engine.sample([height, water.depth(), &water.sea()], &grid)?;
        let (Rect { width, height, .. }, cell_m) = (grid.rect, grid.spacing_m() as f32);
        let away_m = |is_marked: &dyn Fn(usize) -> bool| -> Raster {
            to_marked(width, height, &Vec::from_iter((0..width * height).map(is_marked)))
                .mapped(|cells| cells * cell_m)
        };
        let is_sea = |at: usize| sea.values[at] > 0.0;
        let (to_sea, to_wet, to_land) =
            (away_m(&is_sea), away_m(&|at| depth_m.values[at] > 0.0), away_m(&|at| !is_sea(at)));
        let to_deep = away_m(&|at| {
            is_sea(at)
                && depth_m.values[at] > DRAUGHT_M
                && to_land.values[at] > 1.9 * cell_m.min(FINEST_M as f32)
        });
        let (samples, slope) =
            (SurveyCells(grid.with_rect(Rect::sized(width, height))), slopes(&z, grid.spacing_m()));
        let (is_last, place) =
            (grid.spacing_m() <= FINEST_M, |at: usize| grid.position_of(at % width, at / width));
        // No road leads to an islet.
        let mut lands = samples.parts(|at| !is_sea(at) && !z.values[at].is_nan());
        lands.retain(|part| part.iter().any(|&at| samples.sides(at as usize).count() < 4));
        let is_fit = |&at: &usize| {
            let is_ashore = match is_last {
                true => {
                    to_wet.values[at] >= ASHORE_M[0]
                        && to_sea.values[at] <= ASHORE_M[2]
                        && z.values[at] <= HIGHEST_M
                        && self.looks_dry(place(at))
                }
                false => to_sea.values[at] < 1.5 * cell_m,
            };
            is_ashore
                && samples.around(at, 2.0).count() == 13
                && self.stand(home, place(at)).is_some()
        };
        let cost = |at: usize| {
            let [high_m, steep, out_m] = DRAWBACKS;
            let scale = (cell_m / FINEST_M as f32).max(1.0);
            let seen_m = if self.survey.fine.grid.spacing_m() > TELLING_M {
                0.0
            } else {
                self.survey.top_at(place(at))
            };
            (z.values[at] + seen_m) / (2.0 * high_m)
                + slope.values[at] / steep
                + (to_deep.values[at].min(1e4 * scale) + (to_sea.values[at] - ASHORE_M[1]).abs())
                    / (out_m * scale)
                + (distance(place(at), grid.centre_m()) / (HALF_WINDOW as f64 * grid.spacing_m()))
                    as f32
        };
        let best = lands
            .iter()
            .flatten()
            .map(|&at| at as usize)
            .filter(is_fit)
            .min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        Ok(best.map(|at| (place(at), Some(z.values[at]))))
    }

    /// The bank of the best river nearby.
    fn crossing(&self, settlement: &Settlement, rivers: &SegmentIndex) -> Result<Found> {
        let (cells, mut lattice) = (self.survey.cells, self.survey.fine.grid.lattice.scaled(0.25));
        let reach_m = RIVER_CELLS * cells.spacing_m();
        let mut pieces = Vec::from_iter(
            rivers.near(&window(lattice, settlement.position_m, 0), reach_m + cells.spacing_m()),
        );
        let best = |pieces: &[Segment], from_m: Point, reach_m: f64| {
            let near = pieces
                .iter()
                .map(|piece| (*piece, piece.nearest(from_m)))
                .filter(|(piece, (_, off_m))| *off_m < reach_m && piece.to.width_m >= NARROWEST_M);
            let worth = |(piece, (_, off_m)): &(Segment, (f64, f64))| {
                f64::from(piece.to.width_m) / (reach_m + 2.0 * off_m)
            };
            near.max_by(|a, b| worth(a).total_cmp(&worth(b)))
                .map(|(piece, (along, _))| (piece, piece.at(along)))
        };
        let Some((mut piece, mut water)) = best(&pieces, settlement.position_m, reach_m) else {
            return Ok(None);
        };
        // A river bends further on finer cells.
        while lattice.spacing_m > 2.0 * FINEST_M {
            let reach_m = 2.0 * lattice.spacing_m + f64::from(water.width_m);
            lattice = lattice.scaled(0.125);
            let finer: std::sync::Arc<Paths> = self.country.rivers.near(
                &window(lattice, water.position_m, 16),
                reach_m,
                self.engine,
            )?;
            pieces = SegmentIndex::new(&finer)
                .near(&window(lattice, water.position_m, 16), reach_m)
                .collect();
            let Some(found) = best(&pieces, water.position_m, reach_m) else { return Ok(None) };
            (piece, water) = found;
        }
        let ([from, to], half_m) =
            ([piece.from.position_m, piece.to.position_m], 0.5 * f64::from(water.width_m));
        let aside =
            [from[1] - to[1], to[0] - from[0]].map(|part| part / distance(from, to).max(1e-9));
        let is_clear = |&at: &Point| {
            pieces.iter().all(|own| {
                own.nearest(at).1 > 0.5 * f64::from(own.to.width_m) + 0.8 * FROM_BANK_M[0]
            }) && self.looks_dry(at)
                && cells.under(at).is_some_and(|cell| {
                    cells.around(cell, 1.5).all(|(near, _)| self.survey.dry.values[near] == 1.0)
                })
        };
        let banks = FROM_BANK_M.into_iter().find_map(|off_m| {
            let sides = [-1.0, 1.0].map(|side| {
                [0, 1].map(|axis| water.position_m[axis] + side * (half_m + off_m) * aside[axis])
            });
            sides
                .into_iter()
                .filter(is_clear)
                .min_by(|&a, &b| self.survey.top_at(a).total_cmp(&self.survey.top_at(b)))
        });
        Ok(banks.map(|position_m| (position_m, None)))
    }

    /// The top of a hill by a town.
    fn hill(&self, settlement: &Settlement) -> Found {
        let (survey, z) = (self.survey, &self.survey.height_m.values);
        let around =
            |cell: usize, radius: f32| survey.cells.around(cell, radius).map(|(near, _)| near);
        let top = around(settlement.cell, HILL_CELLS)
            .filter(|&cell| survey.is_safe[cell] && survey.is_land(cell))
            .max_by(|&a, &b| z[a].total_cmp(&z[b]))?;
        let mean_m = around(top, HILL_CELLS).map(|cell| z[cell]).sum::<f32>()
            / around(top, HILL_CELLS).count() as f32;
        let is_fort = settlement.rank <= Rank::Town
            && survey.fine.grid.spacing_m() <= TELLING_M
            && (HILL_M[0]..HILL_M[1]).contains(&(z[top] - mean_m));
        is_fort.then(|| (survey.cells.position_m(top), None))
    }
}

impl Survey {
    /// The nearest cell of the sea within a radius.
    pub(crate) fn sea_near(&self, cell: usize, radius: f32) -> Option<usize> {
        let sea = self
            .cells
            .around(cell, radius)
            .filter(|&(near, _)| self.surface[near] == SurfaceKind::Sea);
        sea.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(near, _)| near)
    }
}
