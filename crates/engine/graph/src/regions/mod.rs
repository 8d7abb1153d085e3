//! Runs a simulation once for a bounded world, or region by region for an endless one.
//!
//! A region is a square of the simulation's lattice. It is simulated with a wide margin, so that
//! it sees all the water that reaches it, and its neighbours find the same rivers.

mod rasters;

pub use rasters::{RegionalRasters, faded};

use crate::Context;
use landwright_core::{Error, Grid, Raster, Rect, Result};
use landwright_field::{Claim, Engine, Field, Key, apart};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// Cells along a region's side. The origin lies in the middle of one.
pub(crate) const SIDE: i64 = 256;

/// The cells simulated around a region: more than the horizon lets water run, or stand.
const MARGIN: usize = 192;

/// The regions that one window may touch.
const MOST_REGIONS: usize = 1024;

/// The most regions that are simulated side by side.
const MOST_AT_ONCE: usize = 16;

/// The most cells whose inputs are sampled at once: those of four regions a side.
const MOST_SHARED_CELLS: usize = 1 << 21;

/// About how many regions of a lattice with such cells lie under `window`.
pub(crate) fn spanned(window: &Grid, cell_m: f64) -> f64 {
    let sides = [window.rect.width, window.rect.height];
    let regions = |samples: usize| samples as f64 * window.spacing_m() / (SIDE as f64 * cell_m);
    sides.map(|samples| regions(samples).ceil()).iter().product()
}

/// The cells that are simulated side by side for so many regions.
pub(crate) fn cells_at_once(regions: f64) -> f64 {
    let side = SIDE as f64 + 2.0 * MARGIN as f64;
    side * side * regions.min(rayon::current_num_threads().min(MOST_AT_ONCE) as f64)
}

/// A simulation that needs whole basins.
pub trait Solver: Send + Sync + 'static {
    type Solution: Send + Sync + Serialize + DeserializeOwned + 'static;

    /// Runs on `grid`, where the inputs lie. `region` is the part that counts, in an endless world.
    fn solve(
        &self,
        grid: &Grid,
        region: Option<Rect>,
        inputs: &[Arc<Raster>],
        engine: &Engine,
    ) -> Result<Self::Solution>;

    fn bytes(solution: &Self::Solution) -> usize;
}

/// The solutions of a [`Solver`], made as they are needed and kept in the cache.
pub struct Regional<S: Solver> {
    /// The lattice, and on it the whole of a bounded world or the default view of an endless one.
    pub grid: Grid,
    pub inputs: Vec<Field>,
    pub whole: Option<Arc<S::Solution>>,
    solver: S,
    key: Key,
    owner: Arc<str>,
}

impl<S: Solver> Regional<S> {
    /// A bounded world is solved at once.
    pub fn new(cx: &Context, grid: Grid, inputs: Vec<Field>, solver: S) -> Result<Self> {
        let solve = || -> Result<_> {
            let solution = cx.shared(|| {
                solver.solve(&grid, None, &cx.engine.sample_all(&inputs, &grid)?, cx.engine)
            })?;
            cx.holds(S::bytes(&solution));
            Ok(Arc::new(solution))
        };
        let whole = (!cx.frame.is_endless).then(solve).transpose()?;
        Ok(Self { grid, inputs, whole, solver, key: cx.next_key(), owner: cx.name() })
    }

    /// Refuses a `rect` that touches too many regions.
    pub fn check(&self, rect: Rect) -> Result<()> {
        if self.whole.is_some() { Ok(()) } else { self.numbers(rect).map(drop) }
    }

    /// The columns and rows of the regions that `rect` touches.
    fn numbers(&self, rect: Rect) -> Result<Rect> {
        let numbers = |cells: std::ops::Range<i64>| {
            (cells.start + SIDE / 2).div_euclid(SIDE)
                ..(cells.end - 1 + SIDE / 2).div_euclid(SIDE) + 1
        };
        let numbers = Rect::spanning(numbers(rect.columns()), numbers(rect.rows()));
        if numbers.width.saturating_mul(numbers.height) > MOST_REGIONS {
            let message =
                format!("this window spans more than {MOST_REGIONS} regions of `{}`", self.owner);
            return Err(Error::input(message, "ask for a smaller window, or a larger size"));
        }
        Ok(numbers)
    }

    /// The solutions that cover `rect`, row by row, each with its region. A bounded world's one
    /// solution answers for all of `rect`. No two threads simulate one region.
    pub fn covering(&self, rect: Rect, engine: &Engine) -> Result<Vec<(Rect, Arc<S::Solution>)>> {
        if let Some(whole) = &self.whole {
            return Ok(vec![(rect, whole.clone())]);
        }
        let numbers = self.numbers(rect)?;
        let cells = |number: i64| number * SIDE - SIDE / 2..number * SIDE + SIDE / 2;
        let row = |y: i64| numbers.columns().map(move |x| Rect::spanning(cells(x), cells(y)));
        let regions: Vec<Rect> = numbers.rows().flat_map(row).collect();
        let mut found = Vec::from_iter(regions.iter().map(|&region| self.known(region, engine)));
        let mut shared = None;
        loop {
            let mut claimed = Vec::new();
            for (&region, found) in
                regions.iter().zip(&mut found).filter(|(_, found)| found.is_none())
            {
                *found = engine.cache.get(self.key_of(region));
                let has_room = claimed.len() < rayon::current_num_threads().min(MOST_AT_ONCE);
                if found.is_none()
                    && has_room
                    && let Some(claim) = engine.cache.claims.take(self.key_of(region))
                {
                    // Its last holder may have just finished.
                    *found = engine.cache.get(self.key_of(region));
                    claimed.extend(found.is_none().then_some((region, found, claim)));
                }
            }
            let was_busy = !claimed.is_empty();
            if was_busy {
                apart(|| {
                    if shared.is_none() {
                        shared = self.shared_inputs(&regions, engine)?;
                    }
                    self.simulate(claimed, shared.as_ref(), engine)
                })?;
            }
            let done = found.iter().flatten().count();
            let Some(missing) = found.iter().position(Option::is_none) else { break };
            engine.report(&self.owner, done as f32 / regions.len() as f32)?;
            if !was_busy {
                engine.cache.claims.wait(self.key_of(regions[missing]));
            }
        }
        Ok(regions.into_iter().zip(found.into_iter().flatten()).collect())
    }

    fn key_of(&self, region: Rect) -> Key {
        self.key.on(&self.grid.with_rect(region))
    }

    /// From memory, or from an earlier run.
    fn known(&self, region: Rect, engine: &Engine) -> Option<Arc<S::Solution>> {
        let key = self.key_of(region);
        engine.cache.get(key).or_else(|| {
            let solution = Arc::new(engine.disk.as_ref()?.load(key)?);
            engine.cache.put(key, Arc::clone(&solution), S::bytes(&solution));
            Some(solution)
        })
    }

    /// Margins overlap, so a few neighbours that are still to be simulated have their inputs sampled together.
    fn shared_inputs(&self, regions: &[Rect], engine: &Engine) -> Result<Option<Inputs>> {
        let is_missing =
            |region: &&Rect| engine.cache.get::<S::Solution>(self.key_of(**region)).is_none();
        let missing = regions.iter().filter(is_missing).map(|region| region.padded(MARGIN));
        let missing = Vec::from_iter(missing);
        let separate: usize = missing.iter().map(Rect::area).sum();
        let hull = missing.into_iter().reduce(|hull, rect| hull.union(&rect));
        let sampled =
            |hull| Ok((hull, engine.sample_all(&self.inputs, &self.grid.with_rect(hull))?));
        hull.filter(|hull| hull.area() < separate.min(MOST_SHARED_CELLS)).map(sampled).transpose()
    }

    fn simulate(
        &self,
        claimed: Vec<Claimed<S::Solution>>,
        shared: Option<&Inputs>,
        engine: &Engine,
    ) -> Result<()> {
        engine.report(&self.owner, 0.0)?;
        // Inputs are sampled in turn, so that each has all the threads for the regions that it needs.
        let grid = |region: Rect| self.grid.with_rect(region).padded(MARGIN);
        let inputs = claimed.iter().map(|(region, ..)| {
            let own = grid(*region);
            let Some((hull, rasters)) = shared.filter(|(hull, _)| hull.contains(&own.rect)) else {
                return engine.sample_all(&self.inputs, &own);
            };
            Ok(rasters.iter().map(|all| all.crop(own.rect.relative_to(hull)).into()).collect())
        });
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        claimed.into_par_iter().zip(inputs).try_for_each(|((region, found, _claim), inputs)| {
            let solution =
                self.solver.solve(&grid(region), Some(region), &inputs, &engine.quiet())?;
            engine.disk.iter().for_each(|disk| disk.save(self.key_of(region), &solution));
            let solution = found.insert(Arc::new(solution));
            engine.cache.put(self.key_of(region), solution.clone(), S::bytes(solution));
            Ok(())
        })
    }
}

/// A region that this thread is to simulate, and where its solution goes.
type Claimed<'a, T> = (Rect, &'a mut Option<Arc<T>>, Claim<'a>);

/// The samples of each input on some cells.
type Inputs = (Rect, Vec<Arc<Raster>>);
