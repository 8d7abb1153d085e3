//! Lays a town out on the fields of a world.

use crate::{Charter, Town, TownLand, rim_m};
use landwright_core::maths::max;
use landwright_core::{
    Attribute, Grid, Marker, Path, Paths, Point, Raster, Regions, Result, Segment,
};
use landwright_field::{Engine, Field};
use landwright_graph::Frame;
use landwright_models::Model;
use std::sync::Arc;

pub const MOST_PEOPLE: u32 = 100_000;

/// The most that the cells measure on which the land is read.
const CELL_M: f64 = 2.0;

/// A city of more people reads it on cells twice as wide.
const CITY_PEOPLE: usize = 10_000;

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
    /// On the ground and the water of `fields`. `roads` gives those near a grid.
    pub fn found(
        mut charter: Charter,
        fields: &[Field; 2],
        roads: impl FnOnce(&Grid) -> Result<Vec<Segment>>,
        (frame, engine): (&Frame, &Engine),
    ) -> Result<Self> {
        let (population, plan) = (charter.plan.population, &mut charter.plan);
        plan.population = population.min(MOST_PEOPLE as usize);
        plan.centre = match charter.centre {
            Some(centre) => centre,
            None => {
                let lattice =
                    frame.halved_to((frame.extent_m[0].max(frame.extent_m[1]) / 512.0).max(CELL_M));
                land_on(Grid::around(lattice, [[0.0; 2], frame.extent_m]), fields, engine)?
                    .best_site(plan.radius_m())
            }
        };
        let cell_m = if population > CITY_PEOPLE { 2.0 * CELL_M } else { CELL_M };
        let grid = Grid::around(
            frame.halved_to(cell_m),
            town_bounds(frame, plan.centre.into(), population).1,
        );
        let mut land = land_on(grid, fields, engine)?;
        // They are drawn as far as a picture of the town shows them.
        let [low, high] = grid.padded(2000).bounds_m();
        let shown = |road: &Segment| {
            road.within(low, high)
                .map(|[from, to]| Segment { from: road.at(from), to: road.at(to) })
        };
        let roads = Vec::from_iter(roads(&grid)?.iter().filter_map(shown));
        let laid_out = Town::lay_out(plan, &land, &roads)?;
        let mut town = Town {
            name: charter.name.clone(),
            population,
            exits: std::mem::take(&mut charter.exits),
            ..laid_out
        };
        town.christen(&charter);
        land.height_m = Arc::new(town.graded(&grid, &land.height_m, &land.water_m));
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
    pub fn surfaces(&self, grid: &Grid) -> [Raster; 5] {
        let mut all = self.town.surfaces(grid);
        for village in &self.villages {
            for (all, own) in all.iter_mut().zip(village.town.surfaces(grid)) {
                all.values.iter_mut().zip(own.values).for_each(|(all, own)| *all = max(*all, own));
            }
        }
        all
    }

    /// Those that `of` gives for each town.
    pub fn lines(&self, of: fn(&Self) -> Paths) -> Paths {
        let own = |(first, settled): (u64, &Self)| {
            of(settled).0.into_iter().map(move |path| Path { id: first + path.id, ..path })
        };
        Paths(
            (0..)
                .step_by(IDS)
                .zip([self].into_iter().chain(&self.villages))
                .flat_map(own)
                .collect(),
        )
    }

    /// The entries of each one's key, under their numbers.
    pub fn places(&self) -> Vec<Marker> {
        let all = (0..).step_by(IDS).zip([self].into_iter().chain(&self.villages));
        let own = |(first, Self { town, land, .. }): (u64, &Self)| {
            let marker = |(number, place): (u64, &crate::Place)| Marker {
                id: first + number,
                position_m: place.at.into(),
                height_m: land.surface(place.at) as f32,
                attributes: vec![
                    ("name", Attribute::Text(place.name.clone())),
                    ("kind", Attribute::Text(place.kind.to_string())),
                ],
            };
            Vec::from_iter((1..).zip(&town.places).map(marker))
        };
        all.flat_map(own).collect()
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
