//! Carries the people of a whole planet to a region of it, and adds those that a closer look shows.

mod landmarks;
mod lesser;

use crate::cells::NONE;
use crate::naming::site_wordings;
use crate::roads::Inherited;
use crate::settlements::{Reasons, rounded};
use crate::{Atlas, Country, Reason, RoadKind, Settlement, Site, Society, SurfaceKind, Survey};
use landwright_core::{Planet, Point, Result, hash};
use landwright_geometry::line::{densified, distance};
use landwright_graph::Context;
use lesser::{LEVELS, Lesser, Spot, width_m};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// A region shows the levels that have at most so many squares across it, and further ones until it has
/// that many times the planet's settlements.
const MOST_SQUARES: f64 = 20.0;
const LEAST_GAIN: usize = 4;

/// A lesser settlement is a port if the sea lies within this share of its square's width.
const COASTAL: f64 = 0.3;

/// No two settlements stand nearer.
const APART_CELLS: f32 = 3.0;

/// Borders stray from the planet's cells by noises of these wavelengths and sizes, in those cells.
const RAGGEDNESS: [(f64, f64); 3] = [(1.6, 0.9), (0.6, 0.4), (0.2, 0.15)];

/// The width of the region in which every settlement of a planet shows.
pub fn closest_m(planet: Planet) -> f64 {
    0.9 * MOST_SQUARES * width_m(planet, LEVELS - 1)
}

/// Roughly where on a planet's map the lesser place with this id lies, and the width of a region that shows it.
pub fn lesser_place_m(planet: Planet, id: u64) -> Option<(Point, f64)> {
    Spot::of_id(id).map(|spot| {
        (spot.middle_m(planet), closest_m(planet).max(2.0 * width_m(planet, spot.level)))
    })
}

/// Smooth, from -0.5 to 0.5, with a new value at each whole place.
fn noise(seed: u64, [x, y]: Point) -> f64 {
    let corner = |east: f64, north: f64| {
        f64::from(hash::unit(hash::derive(
            hash::derive(seed, (x.floor() + east) as u64),
            (y.floor() + north) as u64,
        )))
    };
    let row =
        |north: f64| corner(0.0, north) + (corner(1.0, north) - corner(0.0, north)) * x.fract();
    row(0.0) + (row(1.0) - row(0.0)) * y.fract() - 0.5
}

pub struct Region<'a> {
    pub planet: &'a Atlas,
    pub map: Planet,
    pub survey: &'a Survey,
    pub seed: u64,
}

impl Region<'_> {
    /// Its people, with their roads if the planet has any.
    pub fn society(&self, country: &Country, cx: &Context) -> Result<Society> {
        let (cells, above) = (self.survey.cells, &self.planet.society);
        let owners: Vec<usize> = (0..cells.count())
            .into_par_iter()
            .map(|cell| self.planets_cell(self.map.on_whole(cells.position_m(cell))))
            .collect();
        let mut society = Society {
            name: above.name.clone(),
            realms: above.realms.clone(),
            provinces: above.provinces.clone(),
            cultures: above.cultures.clone(),
            tongues: above.tongues.clone(),
            planet: Some(self.map),
            ..Society::default()
        };
        // With each settlement, the planet's cells that give it its province and its culture.
        let reach_m = 1.5 * self.planet.survey.cells.spacing_m();
        let carried = |own: &Settlement| {
            (
                self.carried(own.clone(), own.anchorage.map_or(0.0, |_| reach_m)),
                [own.cell, own.home],
            )
        };
        let mut all = Vec::from_iter(above.settlements.iter().map(carried));
        society.sites =
            above.sites.iter().filter_map(|site| self.carried_site(site.clone())).collect();
        self.add_lesser(&mut all, &mut society.sites);
        let homes: Vec<[usize; 2]>;
        (society.settlements, homes) = all.into_iter().unzip();
        self.set_apart(&mut society.settlements);
        Reasons { country, survey: self.survey, engine: cx.engine }.seek(
            &mut society.settlements,
            true,
            cx,
        )?;

        // Each needs a cell of its own, to keep its realm.
        let mut taken = BTreeSet::new();
        for own in society.settlements.iter_mut().filter(|own| !own.is_abroad) {
            own.cell = cells
                .nearest(own.stand, |cell| self.survey.is_land(cell) && !taken.contains(&cell))
                .unwrap_or(own.stand);
            own.home = own.cell;
            taken.insert(own.cell);
        }
        let mut owners = [owners.clone(), owners];
        for radius in [2.5, 0.0] {
            for (own, homes) in
                society.settlements.iter().zip(&homes).filter(|(own, _)| !own.is_abroad)
            {
                cells
                    .around(own.cell, radius)
                    .for_each(|(cell, _)| [owners[0][cell], owners[1][cell]] = *homes);
            }
        }
        society.province_of = owners[0]
            .iter()
            .map(|&cell| above.province_of.get(cell).copied().unwrap_or(NONE))
            .collect();
        society.culture_of = owners[1].iter().map(|&cell| above.culture_at(cell) as u32).collect();
        society.landmarks = self.landmarks();
        if let Some(style) = above.road_style {
            let inherited = self.roads(&society.settlements);
            style.on((country, self.survey), &1.0.into(), cx, |building| {
                building
                    .build(self.survey, &mut society, (&[], &inherited), &|done| cx.progress(done))
            })?;
        }
        Ok(society)
    }

    /// The one whose realm and culture a point of the planet's map has.
    fn planets_cell(&self, at_m: Point) -> usize {
        let cells = self.planet.survey.cells;
        let (cell_m, [_, extent_m]) = (cells.spacing_m(), cells.0.bounds_m());
        let strayed = |axis: usize| {
            let offsets = (0..).zip(RAGGEDNESS).map(|(draw, (wavelength, size))| {
                size * noise(
                    hash::derive(self.seed, 2 * draw + axis as u64),
                    at_m.map(|at| at / (wavelength * cell_m)),
                )
            });
            (at_m[axis] + cell_m * offsets.sum::<f64>())
                .clamp(0.5 * cell_m, extent_m[axis] - 0.6 * cell_m)
        };
        cells.under([0, 1].map(strayed)).unwrap_or(0)
    }

    /// The nearest cell to a place where something can stand, if that place is in the region.
    fn footing(&self, position_m: Point) -> Option<usize> {
        let Survey { cells, is_safe, .. } = self.survey;
        let under = cells.under(position_m)?;
        let near = cells.nearest(under, |cell| self.survey.is_land(cell));
        // A small island has no cell that is well clear of the water.
        let is_near = |cell: &usize| near.is_some_and(|near| cells.distance(near, *cell) < 6.0);
        cells
            .nearest(near?, |cell| is_safe[cell] && self.survey.is_land(cell))
            .filter(is_near)
            .or(near)
    }

    /// Two that the sea has driven to one cape go their ways.
    fn set_apart(&self, settlements: &mut [Settlement]) {
        let (cells, mut is_free) = (self.survey.cells, self.survey.is_safe.clone());
        let mut is_taken = vec![false; cells.count()];
        for own in settlements.iter_mut().filter(|own| !own.is_abroad) {
            let free =
                || cells.nearest(own.cell, |cell| is_free[cell] && self.survey.is_land(cell));
            if let Some(cell) = is_taken[own.cell].then(free).flatten() {
                (own.cell, own.stand, own.position_m) = (cell, cell, cells.position_m(cell));
                own.anchorage = own.anchorage.and_then(|_| self.survey.sea_near(cell, 8.0));
            }
            cells
                .around(own.cell, APART_CELLS)
                .for_each(|(near, _)| (is_taken[near], is_free[near]) = (true, false));
        }
    }

    /// A settlement of the planet's map, on the region's land. It is a port if the sea lies within `reach_m`.
    fn carried(&self, own: Settlement, reach_m: f64) -> Settlement {
        let (cells, position_m) = (self.survey.cells, self.map.of_whole(own.position_m));
        let own = Settlement { reason: Reason::Market, height_m: None, changes: None, ..own };
        let Some(mut cell) = self.footing(position_m) else {
            return Settlement {
                position_m,
                cell: 0,
                stand: 0,
                home: 0,
                anchorage: None,
                is_abroad: true,
                ..own
            };
        };
        let anchorage = self.survey.sea_near(cell, (reach_m / cells.spacing_m()) as f32);
        cell = anchorage.and_then(|sea| self.footing(cells.position_m(sea))).unwrap_or(cell);
        let anchorage = anchorage.and_then(|_| self.survey.sea_near(cell, 8.0));
        Settlement {
            position_m: cells.position_m(cell),
            cell,
            stand: cell,
            home: cell,
            anchorage,
            ..own
        }
    }

    fn carried_site(&self, site: Site) -> Option<Site> {
        let cell = self.footing(self.map.of_whole(site.position_m))?;
        Some(Site { position_m: self.survey.cells.position_m(cell), cell, home: cell, ..site })
    }

    fn add_lesser(&self, all: &mut Vec<(Settlement, [usize; 2])>, sites: &mut Vec<Site>) {
        let (cells, whole, above) =
            (self.survey.cells, Planet::whole(self.map.radius_m), &self.planet.society);
        let count =
            |all: &[(Settlement, [usize; 2])]| all.iter().filter(|(own, _)| !own.is_abroad).count();
        let (wanted, [_, extent_m]) = (LEAST_GAIN * count(all), cells.0.bounds_m());
        for level in 0..LEVELS {
            let square_m = width_m(whole, level);
            if extent_m[0].max(extent_m[1]) > MOST_SQUARES * square_m && count(all) >= wanted {
                break;
            }
            // These points lie closer than the squares are narrow, short of the ice.
            let steps = extent_m.map(|side_m| (6.0 * side_m / square_m).ceil() as usize + 12);
            let point = |step: usize| {
                [step % steps[0], step / steps[0]].map(|at| (at as f64 / 6.0 - 1.0) * square_m)
            };
            let ids = BTreeSet::from_iter(
                (0..steps[0] * steps[1])
                    .map(|step| Spot::under(whole, level, self.map.on_whole(point(step))).id()),
            );
            for spot in ids.into_iter().filter_map(Spot::of_id) {
                let (id, position_m) = (spot.id(), spot.position_m(whole, self.seed));
                let Some(lesser) = cells
                    .under(self.map.of_whole(position_m))
                    .and_then(|_| spot.bears(self.planet, whole, self.seed))
                else {
                    continue;
                };
                let (home, tongues) = (self.planets_cell(position_m), above.tongues.as_deref());
                match lesser {
                    Lesser::Settlement(rank, people) => {
                        let mut own = Settlement {
                            id,
                            name_id: id,
                            rank,
                            population: rounded(people),
                            position_m,
                            ..Settlement::at(self.survey, 0)
                        };
                        own.name.drawn = tongues
                            .map(|tongues| {
                                tongues.draw(
                                    above.culture_at(home),
                                    ("settlement", id),
                                    false,
                                    |_| true,
                                )
                            })
                            .unwrap_or_default();
                        all.push((self.carried(own, COASTAL * square_m), [home; 2]));
                    }
                    Lesser::Site(kind) => {
                        let mut own = Site {
                            position_m,
                            ..Site::with_id(self.survey, (id, 0), kind, self.seed)
                        };
                        own.name.drawn = tongues
                            .map(|tongues| {
                                tongues.worded(
                                    above.culture_at(home),
                                    ("site", id),
                                    site_wordings(kind),
                                )
                            })
                            .unwrap_or_default();
                        sites.extend(self.carried_site(own));
                    }
                }
            }
        }
    }

    /// Those of the planet that pass through the region.
    fn roads(&self, settlements: &[Settlement]) -> Vec<Inherited> {
        let Survey { cells, surface, .. } = self.survey;
        let (middle_m, [_, extent_m]) = (cells.0.centre_m(), cells.0.bounds_m());
        let inherited = |road: &crate::Road| {
            let mut line = Vec::from_iter(
                road.vertices.iter().map(|vertex| self.map.of_whole(vertex.position_m)),
            );
            line.retain(|&at| {
                distance(at, middle_m)
                    < distance([0.0; 2], extent_m) + 4.0 * self.planet.survey.cells.spacing_m()
            });
            let wanted =
                if road.kind == RoadKind::Sea { SurfaceKind::Sea } else { SurfaceKind::Land };
            let within = Vec::from_iter(
                densified(&line, cells.spacing_m()).into_iter().filter_map(|at| cells.under(at)),
            );
            let exit =
                |end: usize, cell: Option<&usize>| match settlements[road.ends[end]].is_abroad {
                    true => cells.nearest(*cell?, |cell| surface[cell] == wanted).map(Some),
                    false => Some(None),
                };
            let exits = [exit(0, within.first())?, exit(1, within.last())?];
            (exits[0].is_none() || exits[0] != exits[1]).then(|| Inherited {
                ends: road.ends,
                kind: road.kind,
                name: road.name.clone(),
                exits,
            })
        };
        self.planet.society.roads.iter().filter_map(inherited).collect()
    }
}
