//! Lays a town out on the fields of a world.

use crate::{StreetPlan, Town, TownLand, rim_m};
use landwright_core::maths::max;
use landwright_core::{Attribute, Grid, Path, Paths, Point, Raster, Regions, Result, Segment};
use landwright_field::{Engine, Field};
use landwright_graph::{Context, Frame};
use landwright_models::Model;
use std::sync::Arc;

pub const MOST_PEOPLE: u32 = 100_000;

/// The most that the cells measure on which the land is read.
const CELL_M: f64 = 2.0;

/// The ids of each village start this much further on.
const IDS: usize = 1_000_000;

/// A town with its graded land.
#[derive(Clone)]
pub struct Settled {
    pub town: Arc<Town>,
    pub land: Arc<TownLand>,
    /// Its buildings and bridges, around its centre at sea level.
    pub model: Arc<Model>,
    /// The smaller places that come with it. Their buildings are part of its model.
    pub villages: Vec<Self>,
}

/// The size at which a town reads the world, and the corners of the land that its main roads reach.
pub fn town_bounds(frame: &Frame, centre_m: Point, population: usize) -> (usize, [Point; 2]) {
    let rim_m = rim_m(population.min(MOST_PEOPLE as usize)) + 60.0;
    let size = (frame.extent_m[0] / frame.halved_to(CELL_M).spacing_m).round() as usize;
    (size, [-rim_m, rim_m].map(|off_m| centre_m.map(|at| at + off_m)))
}

fn land_on(grid: Grid, [height, water]: &[Field; 2], engine: &Engine) -> Result<TownLand> {
    engine
        .sample([height, water], &grid)
        .map(|[height_m, water_m]| TownLand::new(grid, height_m, water_m))
}

impl Settled {
    /// On the ground and the water of `fields`, at the best site if no centre is given. `roads` gives those near a grid.
    pub fn found(
        (plan, centre_m): (StreetPlan, Option<Point>),
        name: String,
        fields: &[Field; 2],
        roads: impl FnOnce(&Grid) -> Result<Vec<Segment>>,
        cx: &Context,
    ) -> Result<Self> {
        let (population, frame) = (plan.population, cx.frame);
        let mut plan = StreetPlan { population: population.min(MOST_PEOPLE as usize), ..plan };
        if population > plan.population {
            cx.note(format!("only the middle of the town is built, for {MOST_PEOPLE} people"));
        }
        plan.centre = match centre_m {
            Some(centre_m) => centre_m.into(),
            None => {
                let lattice =
                    frame.halved_to((frame.extent_m[0].max(frame.extent_m[1]) / 512.0).max(CELL_M));
                land_on(Grid::around(lattice, [[0.0; 2], frame.extent_m]), fields, cx.engine)?
                    .best_site(plan.radius_m())
            }
        };
        let grid = Grid::around(
            frame.halved_to(CELL_M),
            town_bounds(frame, plan.centre.into(), population).1,
        );
        let mut land = land_on(grid, fields, cx.engine)?;
        // They are drawn as far as a picture of the town shows them.
        let [low, high] = grid.padded(2000).bounds_m();
        let shown = |road: &Segment| {
            road.within(low, high)
                .map(|[from, to]| Segment { from: road.at(from), to: road.at(to) })
        };
        let roads = Vec::from_iter(roads(&grid)?.iter().filter_map(shown));
        let town = Town { name, population, ..Town::lay_out(&plan, &land, &roads)? };
        land.height_m = Arc::new(town.graded(&grid, &land.height_m, &land.water_m));
        cx.holds(3 * land.height_m.bytes());
        Ok(Self {
            town: town.into(),
            land: land.into(),
            model: Arc::default(),
            villages: Vec::new(),
        })
    }

    /// Its own, and those of its villages.
    pub fn towns(&self) -> impl Iterator<Item = &Arc<Town>> {
        [self].into_iter().chain(&self.villages).map(|settled| &settled.town)
    }

    /// As [`Town::surfaces`], of them all.
    pub fn surfaces(&self, grid: &Grid) -> [Raster; 2] {
        let mut all = self.town.surfaces(grid);
        for village in &self.villages {
            for (all, own) in all.iter_mut().zip(village.town.surfaces(grid)) {
                all.values.iter_mut().zip(own.values).for_each(|(all, own)| *all = max(*all, own));
            }
        }
        all
    }

    pub fn street_lines(&self) -> Paths {
        let own = |(first, town): (u64, &Arc<Town>)| {
            town.street_lines().0.into_iter().map(move |path| Path { id: first + path.id, ..path })
        };
        Paths((0..).step_by(IDS).zip(self.towns()).flat_map(own).collect())
    }

    /// Those that `of` gives for each town. The whole numbers among their attributes are ids too.
    pub fn regions(&self, of: fn(&Town) -> Regions) -> Regions {
        let mut all = Vec::new();
        for (first, town) in (0..).step_by(IDS).zip(self.towns()) {
            for mut region in of(town).0 {
                region.id += first;
                for (_, attribute) in &mut region.attributes {
                    if let Attribute::Integer(id) = attribute {
                        *id += first as i64;
                    }
                }
                all.push(region);
            }
        }
        Regions(all)
    }
}
